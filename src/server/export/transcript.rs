//! A chat's messages as Markdown, without the reasoning.

use crate::domain::chat::message::{Message, Role, Status, segments};
use crate::domain::project::Person;
use crate::domain::text::markdown::repair::repair;
use crate::domain::text::markdown::{closed, literal, writing};

pub fn write(title: &str, messages: &[Message]) -> String {
    let heading = format!("# {}", literal(title));
    [heading].into_iter().chain(messages.iter().flat_map(blocks)).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn blocks(message: &Message) -> Vec<String> {
    let aside = |text: &str| format!("> {}", literal(text));
    let speaker = match (message.role, &message.report) {
        (Role::User, _) => Person::name_or(message.by.as_ref(), "You"),
        (_, Some(report)) if !report.model.is_empty() => &report.model,
        _ => "Model",
    };
    let mut blocks = vec![format!("## {}", literal(speaker))];
    blocks.extend(message.selection.iter().map(|selection| aside(&format!("About: {}", selection.excerpt()))));
    blocks.extend(message.attachments.iter().map(|file| aside(&format!("Attached: {}", file.name))));
    for (nth, segment) in segments(&message.text, &message.steps).into_iter().enumerate() {
        blocks.push(closed(writing::without_marks(&repair(segment).text).trim_matches(['\n', '\r'])));
        blocks.extend(message.steps.get(nth).map(|step| aside(&step.summary)));
    }
    if message.status != Status::Done {
        blocks.push(aside(message.error.as_deref().unwrap_or("This reply is not complete.")));
    }
    blocks.retain(|block| !block.trim().is_empty());
    blocks
}
