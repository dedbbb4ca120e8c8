//! Keeping what people changed in an artifact when the model writes it whole.

use std::collections::HashSet;

use similar::{DiffTag, TextDiff};

use crate::domain::artifact::derived::Request;
use crate::domain::artifact::{Artifact, Author, Pick};
use crate::domain::document::merge::{Merged, merge};
use crate::domain::document::number::without_values;
use crate::domain::document::words::Bag;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::text::{counted, shorten};
use crate::server::store::{Tx, artifacts};

const MOST_EARLIER: usize = 50;
const LINES_NAMED: usize = 3;
/// Of a rewrite's lines, those that a changed line is compared with.
const MOST_COMPARED: usize = 500;
/// At this likeness, a line is one that a person added, reworded.
const RECOGNISED: f32 = 0.5;

/// Each is the versions before and after it.
pub struct HandEdits {
    /// Saved while the turn was writing.
    meanwhile: Vec<(Artifact, Artifact)>,
    /// From before a turn that is to bring it up to date.
    earlier: Vec<(Artifact, Artifact)>,
    /// As the model last wrote it, if people have changed it since.
    unedited: Option<String>,
    now: String,
}

impl HandEdits {
    pub async fn load(tx: &mut Tx, thread: ThreadId, turn: Option<i32>, id: ArtifactId) -> AppResult<Self> {
        let (meanwhile, mut edits) = (artifacts::added_beside(tx, thread, turn, id).await?, Vec::new());
        let (latest, mut earlier) = (artifacts::get(tx, Pick::latest(id)).await?, Vec::new());
        if let Some(Request::Update(_)) = super::derived::request(tx, thread, turn).await? {
            let by_hand =
                artifacts::versions(tx, id).await?.into_iter().skip(1).filter(|made| made.author == Author::User);
            earlier.extend(by_hand.map(|made| made.version).filter(|version| !meanwhile.contains(version)));
            earlier.drain(..earlier.len().saturating_sub(MOST_EARLIER));
        }
        for &version in earlier.iter().chain(&meanwhile) {
            let before = artifacts::get(tx, Pick::at(id, version - 1)).await?;
            edits.push((before, artifacts::get(tx, Pick::at(id, version)).await?));
        }
        let unedited = match artifacts::last_by_model(tx, id).await?.filter(|version| *version < latest.version) {
            Some(version) => Some(artifacts::get(tx, Pick::at(id, version)).await?.source()),
            None => None,
        };
        Ok(Self { meanwhile: edits.split_off(earlier.len()), earlier: edits, unedited, now: latest.source() })
    }

    /// They stand in a conflict. Other lines by hand are not put back, since the user may have asked for just that.
    pub fn merged_into(self, text: String) -> (Merged, LeftOut) {
        let (Self { meanwhile, earlier, unedited, now }, mut merged) = (self, Merged { text, conflicts: Vec::new() });
        let edits = earlier.iter().map(|edit| (edit, true)).chain(meanwhile.iter().map(|edit| (edit, false)));
        for ((before, edited), was_seen) in edits {
            let (mut before, syntax, edited) = (before.source(), edited.syntax(), edited.source());
            // A figure that was checked is no claim on its line: the rewrite may have a newer one.
            if without_values(&before) == without_values(&edited) {
                continue;
            }
            if was_seen {
                // What has been changed again since does not come back, nor what the model went on from.
                before = unheeded(&before, &edited, &merged.text);
                before = still_standing(&before, &edited, &now);
            }
            let Merged { text, conflicts } = merge(&before, &edited, &merged.text, syntax);
            merged.text = text;
            merged.conflicts.extend(conflicts);
        }
        let lines = unedited.iter().flat_map(|unedited| left_out(unedited, &now, &merged.text));
        let lines = LeftOut(lines.map(|line| shorten(line.trim(), 80)).collect());
        (merged, lines)
    }
}

/// The lines by hand that a rewrite lacks.
pub struct LeftOut(Vec<String>);

impl LeftOut {
    /// A sentence about the `rewrite`, and `who` wrote them.
    pub fn told(&self, rewrite: &str, who: &str) -> Option<String> {
        let named: Vec<_> = self.0.iter().take(LINES_NAMED).map(|line| format!("“{line}”")).collect();
        let count = counted(self.0.len(), "line");
        (!named.is_empty())
            .then(|| format!("{rewrite} leaves out {count} that {who} wrote by hand: {}.", named.join("; ")))
    }
}

/// The lines that an edit wrote, and that a rewrite neither has nor went on from.
fn left_out<'a>(before: &str, edited: &'a str, rewrite: &str) -> Vec<&'a str> {
    let heeded = unheeded(before, edited, rewrite);
    let kept: HashSet<_> = heeded.lines().chain(rewrite.lines()).map(without_values).collect();
    edited
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric) && !kept.contains(&without_values(line)))
        .collect()
}

/// `before`, with those of the edit's changes made for which `is_settled` holds, given their old and new lines.
fn with_changes(before: &str, edited: &str, is_settled: impl Fn(&[&str], &[&str]) -> bool) -> String {
    let [old, new] = [before, edited].map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_slices(&old, &new);
    let mut lines: Vec<&str> = Vec::new();
    for (tag, were, are) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
        let (were, are) = (&old[were], &new[are]);
        let size = if were.len() == are.len() { 1 } else { usize::MAX };
        for nth in 0..were.len().max(are.len()).div_ceil(size) {
            let [were, are] = [were, are].map(|lines| lines.chunks(size).nth(nth).unwrap_or_default());
            lines.extend(if tag == DiffTag::Equal || is_settled(were, are) { are } else { were });
        }
    }
    lines.join("\n") + if edited.ends_with('\n') { "\n" } else { "" }
}

/// The base against which an edit has only the changes that the `rewrite` did not go on from.
fn unheeded(before: &str, edited: &str, rewrite: &str) -> String {
    let [old, new, all]: [HashSet<_>; 3] = [before, edited, rewrite].map(|text| text.lines().collect());
    let own = rewrite.lines().filter(|line| !old.contains(line) && !new.contains(line));
    let own: Vec<_> = own.take(MOST_COMPARED).map(Bag::of).collect();
    let presence = |lines: &[&str]| {
        let of_line = |line: &&&str| match all.contains(**line) {
            true => 1.0,
            false => {
                let words = Bag::of(line);
                own.iter().map(|other| words.likeness(other)).fold(0.0, f32::max)
            }
        };
        let worded: Vec<_> = lines.iter().filter(|line| line.contains(char::is_alphanumeric)).collect();
        worded.iter().map(of_line).sum::<f32>() / worded.len().max(1) as f32
    };
    with_changes(before, edited, |were, are| presence(are) > presence(were).max(RECOGNISED))
}

/// The base against which an edit has only the changes that the text still has `now`.
fn still_standing(before: &str, edited: &str, now: &str) -> String {
    let now: HashSet<_> = now.lines().collect();
    let is_back = |were: &[&str]| were.iter().any(|line| line.contains(char::is_alphanumeric) && now.contains(line));
    with_changes(before, edited, |were, are| {
        !are.iter().all(|line| now.contains(line)) || (are.is_empty() && is_back(were))
    })
}
