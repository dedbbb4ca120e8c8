//! The workspace block: the present state, which leads the newest user message.

use crate::domain::artifact::ArtifactSummary;
use crate::domain::artifact::preview::PreviewReport;
use crate::domain::chat::archive::Seen;
use crate::domain::chat::brief::Brief;
use crate::domain::chat::thread::TurnRequest;
use crate::domain::document::{Document, outline};
use crate::domain::source::Place;
use crate::domain::text::{escape_html, shorten};

const DESIGN_MODE: &str = "<design_mode>Answer with one polished, responsive, self-contained HTML page in a single ```html fence: \
    inline CSS and JavaScript, system fonts, no external files, real content. Call no tool for it.</design_mode>";

const ARTIFACTS_LISTED: usize = 40;

pub struct State {
    pub document: Document,
    pub brief: Brief,
    pub standing: Vec<String>,
    pub comments: String,
    pub artifacts: Vec<ArtifactSummary>,
    pub datasets: String,
    pub hand_edits: String,
    /// What goes with a message from one of the buttons.
    pub task: String,
}

/// `whole` is whether the document fits.
pub fn block(state: &State, whole: bool, sources: &str, request: &TurnRequest) -> Seen {
    let (opening, revision, closing) = match &*state.document.content {
        "" => ("<document empty=\"true\"/>".into(), None, ""),
        _ if whole => ("<document>\n".into(), Some(state.document.revision), "\n</document>"),
        content => {
            let note = "Too long to show. Use read_document and edit_document.";
            let outline = outline::for_model(content);
            (
                format!("<document_outline bytes=\"{}\" note=\"{note}\">\n{outline}", content.len()),
                None,
                "</document_outline>",
            )
        }
    };
    let before = format!("<workspace>\n{}{opening}", brief(&state.brief, &state.standing));
    let mut lines = vec![
        state.datasets.clone(),
        sources.into(),
        state.hand_edits.clone(),
        state.comments.clone(),
        listed(&state.artifacts),
    ];
    lines.extend(state.artifacts.first().map(|latest| pointer("latest_artifact", latest)));
    let open = state.artifacts.iter().find(|artifact| Some(artifact.id) == request.open_artifact_id);
    lines.extend(open.map(|open| pointer("open_artifact", open)));
    lines.extend(request.selection.as_ref().map(|selection| {
        if let Some(Place { source_id, page }) = selection.source {
            let (note, text) = ("The message is about these words of a source.", super::sources::defused(selection.text.trim()));
            return format!("<selection source_id=\"{source_id}\" page=\"{page}\" note=\"{note}\">\n{text}\n</selection>");
        }
        let place = selection.artifact_id.map_or("the document".into(), |id| format!("artifact {id}"));
        let note = match selection.pointed {
            true => "The user pointed at this element. Change it with replace_selection, or any part of the artifact with edit_artifact.",
            false => "The message is about this text. To change it, call replace_selection.",
        };
        format!("<selection in=\"{place}\" note=\"{note}\">\n{}\n</selection>", selection.text.trim())
    }));
    let is_current = |report: &&PreviewReport| {
        let is_about =
            |artifact: &ArtifactSummary| (artifact.id, artifact.version) == (report.artifact_id, report.version);
        !report.problems.is_empty() && state.artifacts.iter().any(is_about)
    };
    lines.extend(request.preview.as_ref().filter(is_current).map(PreviewReport::for_model));
    lines.extend(request.is_design().then(|| DESIGN_MODE.into()));
    lines.extend([state.task.clone(), "</workspace>".into()]);
    lines.retain(|line| !line.is_empty());
    Seen { before, revision, after: format!("{closing}\n{}", lines.join("\n")) }
}

pub fn brief(brief: &Brief, standing: &[String]) -> String {
    let mut lines = Vec::from_iter((!brief.objective.is_empty()).then(|| format!("Objective: {}", brief.objective)));
    lines.extend(standing.iter().cloned());
    lines.extend(brief.preferences.iter().map(|item| format!("{} (id {}): {}", item.kind(), item.id, item.text)));
    lines.extend(
        brief
            .todos
            .iter()
            .map(|todo| format!("{} (id {}): {}", if todo.done { "Done" } else { "To do" }, todo.id, todo.text)),
    );
    if lines.is_empty() { String::new() } else { format!("<brief>\n{}\n</brief>\n", lines.join("\n")) }
}

/// One alone is named as the latest.
fn listed(artifacts: &[ArtifactSummary]) -> String {
    if artifacts.len() < 2 {
        return String::new();
    }
    let line = |artifact: &ArtifactSummary| {
        let title = shorten(artifact.title.as_deref().unwrap_or_default(), 80);
        escape_html(&format!("{} {}: {title}\n", artifact.id, artifact.artifact_type))
    };
    let lines: String = artifacts.iter().take(ARTIFACTS_LISTED).map(line).collect();
    let more = if artifacts.len() > ARTIFACTS_LISTED { "list_artifacts gives the older ones.\n" } else { "" };
    format!("<artifacts>\n{lines}{more}</artifacts>")
}

fn pointer(tag: &str, artifact: &ArtifactSummary) -> String {
    format!(
        "<{tag} id=\"{}\" type=\"{}\" turn_index=\"{}\" title=\"{}\"/>",
        artifact.id,
        escape_html(&artifact.artifact_type),
        artifact.turn_index,
        escape_html(artifact.title.as_deref().unwrap_or_default())
    )
}
