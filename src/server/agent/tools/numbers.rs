//! Telling a writer which of its live numbers are not their cells' values.

use serde_json::json;

use super::citations::Verdict;
use crate::domain::document::number::{Reading, Status};
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;
use crate::domain::text::counted;
use crate::server::app::Caller;
use crate::server::work::numbers;

const MOST_TOLD: usize = 20;
const ADVICE: &str = "The reader sees each cell's value, and not what is written. Write that value, with its sign, or \
    link to the right cell, and make the sentence agree with it. For a fall without its sign, compute abs() in the query.";

/// `None` if the text has no live numbers.
pub async fn verdict(caller: &Caller, thread: ThreadId, text: &str) -> AppResult<Option<Verdict>> {
    let read = numbers::in_text(caller, thread, text).await?.0;
    let count = |status| read.values().filter(|cited| cited.reading.status == status).count();
    let outcomes = [
        (Status::Same, "right"),
        (Status::Changed, "changed since written"),
        (Status::Mistyped, "mistyped"),
        (Status::Gone, "with no cell"),
    ];
    let parts: Vec<_> = outcomes
        .iter()
        .filter(|(status, _)| count(*status) > 0)
        .map(|(status, words)| format!("{} {words}", count(*status)))
        .collect();
    let mut faulty: Vec<_> = read
        .iter()
        .filter(|(_, cited)| cited.reading.status != Status::Same)
        .map(|(number, cited)| (number.markdown(), &cited.reading))
        .collect();
    faulty.sort_by(|a, b| a.0.cmp(&b.0));
    let entry = |(written, Reading { shown, exact, .. }): &(String, &Reading)| match exact {
        Ok(exact) => json!({"written": written, "cell": exact, "reads_as": shown}),
        Err(why) => json!({"written": written, "error": why}),
    };
    let told: Vec<_> = faulty.iter().take(MOST_TOLD).map(entry).collect();
    let mut summary = format!("Checked {}: {}.", counted(read.len(), "live number"), parts.join(", "));
    let doubted = read.values().filter_map(|cited| Some((&cited.reading.shown, cited.reading.likelier.as_ref()?)));
    if let Some((shown, likelier)) = doubted.min() {
        summary += &format!(" {shown} may mean {likelier}, since its column has no format. Check the percentages.");
    }
    Ok((!read.is_empty())
        .then(|| Verdict { summary, to_mend: (!told.is_empty()).then(|| json!({"advice": ADVICE, "numbers": told})) }))
}
