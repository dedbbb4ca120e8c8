//! What stands in for a fence that became an artifact: a card for the reader, a pointer for the model.

use std::ops::RangeInclusive;

use super::{Fence, detect};
use crate::domain::artifact::kind::{self, Kind};
use crate::domain::artifact::{self, ArtifactRef};
use crate::domain::text::markdown::repair::repair;
use crate::domain::text::{counted, escape_html, markdown};

/// A fence in a repaired reply, and the stored version that it became or was folded into.
pub struct Placed<'a> {
    pub lines: RangeInclusive<usize>,
    pub artifact: &'a ArtifactRef,
    pub folded: bool,
    /// Of its file.
    pub name: Option<String>,
}

/// Pairs fences with stored versions by `body_key`; order breaks ties. Those paired leave `unplaced`.
pub fn place<'a>(text: &str, unplaced: &mut Vec<&'a ArtifactRef>) -> Vec<Placed<'a>> {
    if unplaced.is_empty() {
        return Vec::new();
    }
    let mut placed = Vec::new();
    for found in detect(text, false) {
        // A part has a version of its own if it was stored as one.
        let mut whole = None;
        for (nth, super::Placed { lines, body_key, name }) in found.fences.into_iter().enumerate() {
            let own = unplaced.iter().position(|stored| stored.body_key.as_ref() == Some(&body_key));
            let own = own.map(|index| unplaced.remove(index));
            whole = if nth == 0 { own } else { whole };
            placed.extend(own.or(whole).map(|artifact| Placed { lines, artifact, folded: own.is_none(), name }));
        }
    }
    placed
}

/// The versions that were found in a reply's text, in its order.
pub fn detected(artifacts: &[ArtifactRef]) -> Vec<&ArtifactRef> {
    let mut detected: Vec<_> = artifacts.iter().filter(|artifact| artifact.ordinal.is_some()).collect();
    detected.sort_by_key(|artifact| artifact.ordinal);
    detected
}

/// A reply with a pointer in place of each fence that became an artifact.
pub fn with_pointers(reply: &str, artifacts: &[ArtifactRef]) -> String {
    let placed = place(reply, &mut detected(artifacts));
    if placed.is_empty() {
        return reply.to_owned();
    }
    let mut out = String::new();
    for (number, line) in (1..).zip(markdown::lines(&repair(reply).text)) {
        match placed.iter().find(|fence| fence.lines.contains(&number)) {
            None => out.push_str(line),
            Some(fence) if number == *fence.lines.start() => {
                let ArtifactRef { artifact_id, version, .. } = fence.artifact;
                out.push_str(&format!(
                    "[Saved in artifact {artifact_id}, version {version}. get_artifact reads it.]\n"
                ));
            }
            Some(_) => {}
        }
    }
    out
}

/// `fence` is the block that it stands in for, if any, at that `place`.
pub fn card(artifact: &ArtifactRef, fence: Option<&Fence>, place: Option<&Placed>) -> String {
    let part = place.filter(|place| place.folded);
    let (folded, own_name) = (part.is_some(), part.and_then(|part| part.name.clone()));
    let name = own_name.unwrap_or_else(|| artifact::name(artifact.title.as_deref(), &artifact.artifact_type));
    let mut facts = vec![match fence.filter(|_| folded) {
        Some(part) => format!("{}, included in the page", language_label(part)),
        None => kind::describe(&artifact.artifact_type, artifact.language.as_deref()),
    }];
    facts.extend(fence.map(|fence| counted(fence.code.lines().count(), "line")));
    facts.extend((artifact.version > 1).then(|| format!("Version {}", artifact.version)));
    facts.extend(fence.filter(|fence| !fence.closed).map(|_| "Cut off".to_owned()));
    let attributes = format!(
        "class=\"{}\" data-artifact=\"{}\" data-version=\"{}\"",
        if folded { "card-part" } else { "card" },
        artifact.artifact_id,
        artifact.version
    );
    button(&attributes, kind::icon(&artifact.artifact_type), &name, &facts.join(" · "))
}

/// For a long fence in a reply that is still running.
pub fn pending(fence: &Fence) -> String {
    let lines = counted(fence.code.lines().count(), "line");
    let facts = if fence.closed { lines } else { format!("Writing… {lines}") };
    button("class=\"card card-pending\" data-draft=\"\"", Kind::Code.facts().icon, language_label(fence), &facts)
}

fn language_label(fence: &Fence) -> &str {
    fence.language.as_deref().map_or("Code", crate::domain::artifact::language::label)
}

fn button(attributes: &str, icon: icondata_core::Icon, name: &str, facts: &str) -> String {
    format!(
        "<button type=\"button\" {attributes}>{}\
         <span class=\"card-text\"><span class=\"card-title\">{}</span> <span class=\"card-facts\">{}</span></span></button>\n",
        kind::icon_html(icon),
        escape_html(name),
        escape_html(facts)
    )
}
