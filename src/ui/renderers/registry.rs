//! The one place where an artifact's type chooses its renderer.

use leptos::prelude::*;

use super::{chart, fallback, frame, options, text};
use crate::domain::artifact::ArtifactView;
use crate::domain::artifact::kind::Kind;

pub fn draw(ArtifactView { artifact, html, .. }: ArtifactView) -> AnyView {
    let html = match html {
        Ok(html) => html,
        Err(why) => return fallback::view(why, &artifact),
    };
    match Kind::of(&artifact.artifact_type) {
        Some(Kind::Chart(_)) => chart::view(artifact, html),
        Some(Kind::Table) => chart::table(&artifact),
        Some(Kind::Code) => text::code(html),
        Some(Kind::Markdown | Kind::Document | Kind::Slides) => text::markdown(html),
        Some(Kind::Html | Kind::Design | Kind::Svg | Kind::Mermaid | Kind::React) => frame::view(artifact, html),
        Some(Kind::Options) => options::view(&artifact, html),
        // The server knows a kind that this page does not.
        None => fallback::view("Reload the page to see this artifact.".into(), &artifact),
    }
}
