//! Candidates side by side, for the user to pick from.

use crate::domain::artifact::options::{Candidate, Options};
use crate::domain::text::escape_html;

/// `prose` renders a text, given a name that keeps its footnotes apart.
pub fn html(options: &Options, read_only: bool, prose: impl Fn(&str, &str) -> String) -> String {
    let card = |(index, option): (usize, &Candidate)| {
        let (label, body) = (escape_html(&option.label), prose(&option.content, &format!("{index}-")));
        if read_only {
            return format!("<h2>{label}</h2>{body}");
        }
        let (pressed, action) = if options.picked == Some(index) { (true, "In use") } else { (false, "Use this") };
        format!(
            "<section class=\"option\" aria-label=\"{label}\"><h3 dir=\"auto\">{label}</h3><div class=\"prose\" dir=\"auto\">{body}</div>\
             <button type=\"button\" class=\"button\" data-option=\"{index}\" aria-pressed=\"{pressed}\">{action}</button></section>"
        )
    };
    options.options.iter().enumerate().map(card).collect()
}
