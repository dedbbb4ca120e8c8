//! Live numbers: as figures that open to their source in the app, and as plain text wherever a text leaves it.

use std::borrow::Cow;
use std::collections::HashMap;

use comrak::Arena;
use serde_json::json;

use crate::domain::artifact::Head;
use crate::domain::document::number::{self, Number, Reading, Status};
use crate::domain::document::splice::{self, Splice};
use crate::domain::ids::ThreadId;
use crate::domain::limits::LIVE_NUMBERS;
use crate::domain::text::escape_html;
use crate::domain::text::markdown::{self, Places};

#[derive(Clone)]
pub struct Cited {
    pub reading: Reading,
    /// The version that was read, and where its numbers are from.
    pub origin: Option<(Head, Option<String>)>,
}

impl Cited {
    pub fn gone(why: impl Into<String>) -> Self {
        Self { reading: Reading::gone(why), origin: None }
    }
}

#[derive(Default)]
pub struct Numbers(pub HashMap<Number, Cited>);

impl Numbers {
    pub fn get(&self, number: &Number) -> Cow<'_, Cited> {
        let unread = || Cited::gone(format!("A text can have at most {LIVE_NUMBERS} different live numbers."));
        self.0.get(number).map_or_else(|| Cow::Owned(unread()), Cow::Borrowed)
    }

    /// `js/boot/numbers.ts` shows its facts.
    pub(super) fn html(&self, thread: ThreadId, number: &Number) -> String {
        let Cited { reading: Reading { status, shown, exact, likelier }, origin } = &*self.get(number);
        let finding = match (status, exact) {
            (_, Err(why)) => Some(why.clone()),
            (Status::Changed, _) => Some(format!("It was {}. Check that the sentence is still true.", number.written)),
            (Status::Mistyped, _) => Some(format!(
                "It was written as {}, which is not the cell’s value. Check the sentence.",
                number.written
            )),
            _ => None,
        };
        let head = origin.as_ref().map(|(head, _)| head);
        let facts = json!({
            "name": head.map(Head::name),
            "open": head.map(|head| format!("/c/{thread}?artifact={}&version={}", head.id, head.version)),
            "cell": ([&*number.row, &number.column].into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" · ")),
            "exact": exact.as_ref().ok(),
            "source": origin.as_ref().and_then(|(_, caption)| caption.as_ref()),
            "finding": finding,
            "likelier": likelier,
            "link": number.markdown(),
        });
        let mark = match status {
            Status::Changed => "<span class=\"number-mark\">changed</span>",
            Status::Mistyped => "<span class=\"number-mark\">corrected</span>",
            Status::Same | Status::Gone => "",
        };
        format!(
            "<span class=\"live-number {}\" role=\"button\" tabindex=\"0\" data-number=\"{}\">{}{mark}</span>",
            <&str>::from(status),
            escape_html(&facts.to_string()),
            escape_html(shown)
        )
    }

    pub fn as_plain<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.replaced(text, |shown, begins_a_list| {
            markdown::literal(&shown.written) + if begins_a_list { "\\" } else { "" }
        })
    }

    /// With the figures that a reader sees as the words of their links.
    pub fn as_shown<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.replaced(text, |shown, _| shown.markdown())
    }

    fn replaced<'a>(&self, text: &'a str, by: impl Fn(Number, bool) -> String) -> Cow<'a, str> {
        if !number::has_any(text) {
            return text.into();
        }
        let (text, arena) = (markdown::mended(text), Arena::new());
        let (root, places) = (markdown::parse_for_places(&arena, &text), Places::new(&text));
        let replace = |node| {
            let (number, bytes) = (Number::at(node)?, places.of(node));
            // A year and a full stop at the start of a line would begin a list.
            let is_first = node
                .previous_sibling()
                .is_none_or(|before| matches!(before.data().value, comrak::nodes::NodeValue::SoftBreak));
            let begins_a_list = is_first && text.get(bytes.end..)?.starts_with(['.', ')']);
            let written = self.get(&number).reading.shown.clone();
            Some(Splice::new(bytes, by(Number { written, ..number }, begins_a_list)))
        };
        let mut splices: Vec<_> = root.descendants().filter_map(replace).collect();
        splices.sort_by_key(|splice| splice.at);
        splice::apply(&text, &splices).map_or(text, Cow::Owned)
    }
}
