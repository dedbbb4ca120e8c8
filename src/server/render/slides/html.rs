//! A deck as HTML. `js/deck` presents it.

use super::{Content, Frame, Part, SCOPE, Slide, laid_out};
use crate::domain::text::escape_html;
use crate::server::render::{Audience, Embeds};

/// Only the app shows the speaker's notes, and says that a slide overflows.
pub fn html(text: &str, embeds: &Embeds, audience: Audience) -> String {
    let is_owner = matches!(audience, Audience::Owner(_));
    let drawn = |text: &str| embeds.document(text, if is_owner { Audience::Owner(SCOPE) } else { audience });
    let part = |Part { content, frame: Frame { x, y, width, height }, size }: &Part| {
        let (class, inner) = match content {
            Content::Title(text) => ("title", drawn(text)),
            Content::Text(text) => ("text", drawn(text)),
            Content::Table(text) => ("table", drawn(text)),
            Content::Small(text) => ("small", drawn(text)),
            Content::Caption(text) => ("small slide-caption", drawn(text)),
            Content::Picture(text) | Content::Diagram(text) => ("picture", drawn(text)),
            Content::Chart { title, drawn, is_titled, .. } => (
                "picture",
                format!(
                    "<div role=\"img\" aria-label=\"Chart: {}\">{}</div>",
                    escape_html(title),
                    drawn.on_slide(*is_titled, *width)
                ),
            ),
        };
        format!(
            "<div class=\"slide-{class}\" dir=\"auto\" style=\"--x:{x:.1};--y:{y:.1};--width:{width:.1};--height:{height:.1};--size:{size}\">{inner}</div>"
        )
    };
    let slide = |(number, Slide { parts, notes, is_cover, overflows }): (usize, Slide)| {
        let notes = (is_owner && !notes.is_empty()).then(|| {
            format!(
                "<div class=\"slide-notes\" role=\"note\" aria-label=\"Speaker notes\" dir=\"auto\">{}</div>",
                drawn(&notes)
            )
        });
        format!(
            "<div class=\"slide\" role=\"group\" aria-label=\"Slide {number}\"><div class=\"slide-face{}\" data-page=\"{number}\">{}</div>{}{}</div>",
            if is_cover { " cover" } else { "" },
            parts.iter().map(part).collect::<String>(),
            if overflows && is_owner {
                "<p class=\"slide-overflow\">This is too much for one slide. Shorten it, or split it in two.</p>"
            } else {
                ""
            },
            notes.unwrap_or_default()
        )
    };
    let slides: String = (1..).zip(laid_out(text, embeds, is_owner)).map(slide).collect();
    format!("<tandem-deck>{slides}</tandem-deck>")
}
