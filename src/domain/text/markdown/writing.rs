//! ChatGPT puts a draft between `:::writing{…}` and `:::`, and other models have learnt to.

use super::repair::Marker;
use super::{lines, literal};

#[derive(Default)]
pub struct Directives {
    /// Such as `:::note`, whose marks stay.
    others_open: usize,
}

impl Directives {
    /// What to show for a line that is one of those marks. A reply is drawn in parts as it grows, so an end
    /// needs no start.
    pub fn in_place_of(&mut self, line: &str) -> Option<String> {
        let name = line.trim().strip_prefix(":::")?.trim_start_matches([':', ' ']);
        if let Some(rest) = name.strip_prefix("writing").filter(|rest| rest.is_empty() || rest.starts_with('{')) {
            let (attributes, text) = rest.rsplit_once('}').unwrap_or((rest, ""));
            let subject = attributes.split_once("subject=\"").and_then(|(_, rest)| rest.split('"').next());
            let subject = subject.filter(|subject| !subject.trim().is_empty());
            return Some(subject.map(|subject| format!("**{}** ", literal(subject))).unwrap_or_default() + text.trim());
        } else if !name.is_empty() {
            self.others_open += 1;
            return None;
        }
        let ends_other = self.others_open > 0;
        self.others_open -= usize::from(ends_other);
        (!ends_other).then(String::new)
    }
}

/// For a text that leaves as markdown.
pub fn without_marks(text: &str) -> String {
    if !text.contains(":::writing") {
        return text.into();
    }
    let (mut out, mut directives, mut fence) = (String::new(), Directives::default(), None::<Marker>);
    for line in lines(text) {
        fence = Marker::open_after(fence, Marker::of(line));
        match fence.is_none().then(|| directives.in_place_of(line)).flatten() {
            Some(shown) if shown.is_empty() && (out.is_empty() || out.ends_with("\n\n")) => {}
            Some(shown) => out.extend([shown.trim_end(), "\n"]),
            None => out += line,
        }
    }
    out.trim_end().into()
}
