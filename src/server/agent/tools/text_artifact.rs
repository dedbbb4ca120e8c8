//! `create_artifact` and `edit_artifact`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Revised, Scope, Tool, parse, schema, selection};
use crate::domain::artifact::detect::revision::Rewrite;
use crate::domain::artifact::kind::{Form, Kind, Text};
use crate::domain::artifact::{Artifact, Draft, derived, language};
use crate::domain::document::edits::{self, Edit};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::{counted, one_line};
use crate::server::store::{artifacts, threads};
use crate::server::work;
use crate::server::work::artifacts::{HandEdits, check_base};

pub const CREATE: Tool = Tool {
    name: "create_artifact",
    description: "Create a text artifact: code, a page (html), a component (react), slides, or a separate piece of writing (markdown). With artifact_id, it rewrites that one whole.",
    doing: "Writing an artifact…",
    schema: || {
        let mut schema = schema::<Create>();
        schema["properties"]["artifact_type"]["enum"] = json!(text_types());
        schema
    },
    run: |scope, arguments| Box::pin(create(scope, arguments)),
};

pub const EDIT: Tool = Tool {
    name: "edit_artifact",
    description: "Change parts of a text artifact by exact find and replace. It makes the next version.",
    doing: "Editing an artifact…",
    schema: schema::<Change>,
    run: |scope, arguments| Box::pin(edit(scope, arguments)),
};

#[derive(Deserialize, JsonSchema)]
struct Create {
    artifact_type: String,
    title: String,
    content: String,
    /// For code.
    language: Option<String>,
    /// Only to write the next version of an existing artifact.
    artifact_id: Option<IdArgument>,
    /// Whether these slides or this markdown are made from the document, as a summary is.
    from_document: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    artifact_id: IdArgument,
    edits: Vec<Edit>,
    #[schemars(skip)]
    base_version: Option<i32>,
}

fn text_types() -> Vec<&'static str> {
    Kind::ALL.iter().filter(|kind| kind.is_text()).map(|kind| kind.facts().artifact_type).collect()
}

async fn create(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Create { artifact_type, title, content, language, artifact_id, from_document } = parse(&arguments)?;
    let artifact_type = artifact_type.to_lowercase();
    let means_slides =
        ["slide", "deck", "presentation", "pptx", "powerpoint"].iter().any(|word| artifact_type.contains(word));
    let drafted = |kind: Kind, title, text: &Text| {
        let mut draft = Draft::text(kind, title, text);
        if let Some(said) = from_document.filter(|_| kind.facts().form == Form::Prose) {
            draft.payload[derived::REVISION] = said.into();
        }
        Some(draft)
    };
    let kind = Kind::of(&artifact_type)
        .or(means_slides.then_some(Kind::Slides))
        .filter(|kind| kind.is_text())
        .ok_or_else(|| {
            AppError::Invalid(format!(
                "artifact_type must be one of {}. For a chart, call chart_generator.",
                text_types().join(", ")
            ))
        })?;
    let kind = if scope.sight.design && kind == Kind::Html { Kind::Design } else { kind };
    if content.trim().is_empty() {
        return Err(AppError::invalid("`content` is empty. Give the artifact's whole text."));
    }
    let given = language.as_deref().and_then(language::canonical);
    let language = match kind {
        Kind::Code => given.or_else(|| language::of_file(&title)),
        Kind::React => given.filter(|given| given == "tsx").or(Some("jsx".into())),
        _ => Some(kind.facts().language.into()),
    };
    let text = Text { content, language, cut_off: false };
    let pointed_in = scope.sight.pointed_at().and_then(|element| element.artifact);
    let turn_index = threads::turn_index(&mut scope.read().await?, scope.thread).await?;
    // An update is of the artifact that was asked for, whatever the call names it.
    let title = match work::derived::request(&mut scope.read().await?, scope.thread, scope.sight.turn).await? {
        Some(derived::Request::Update(name)) if kind.facts().form == Form::Prose => name,
        _ => title,
    };
    let rewrite = Rewrite { kind, title, text, pointed_in, turn_index };
    let (earlier, Rewrite { title, text, .. }) = rewritten(&scope, rewrite, artifact_id).await?;
    let Some(earlier) = earlier else {
        let summary = format!("Created '{}' ({}).", one_line(&title), counted(text.content.lines().count(), "line"));
        return Ok(Output { artifact: drafted(kind, title, &text), ..Output::new(summary) });
    };
    scope.sight.refuse_while_fenced()?;
    let mut tx = scope.read().await?;
    let title = if artifacts::is_renamed(&mut tx, earlier.id).await? { earlier.name() } else { title };
    let edits = HandEdits::load(&mut tx, scope.thread, scope.sight.turn, earlier.id).await?;
    drop(tx);
    let merged = scope.caller.compute(move || edits.merged_into(text.content)).await?;
    let revises = Revised::from(&earlier);
    let mut summary = format!("Rewrote '{}', now version {}.", one_line(&title), earlier.version + 1);
    if !merged.conflicts.is_empty() {
        summary += &format!(" In {}, the user's newer edit was kept.", counted(merged.conflicts.len(), "place"));
    }
    let kind = earlier.kind().filter(|own| *own == Kind::Slides).unwrap_or(kind);
    let text = Text { content: merged.text, language: text.language.or(earlier.language), cut_off: false };
    Ok(Output { revises, artifact: drafted(kind, title, &text), ..Output::new(summary) })
}

/// The artifact of which a call writes the next version. A script says which. A model often does not, or
/// makes an id up.
async fn rewritten(
    scope: &Scope<'_>,
    rewrite: Rewrite,
    id: Option<IdArgument>,
) -> AppResult<(Option<Artifact>, Rewrite)> {
    let is_a_turn = scope.sight.turn.is_some();
    if let Some(id) = id.filter(|id| id.0 != 0) {
        match scope.artifact(id.pick(None)).await {
            Ok(named) if rewrite.fits(&named) => return Ok((Some(named), rewrite)),
            Ok(other) => {
                return Err(AppError::Invalid(format!(
                    "Artifact {} has the type {}. Leave out artifact_id to make a new one.",
                    other.id, other.artifact_type
                )));
            }
            Err(AppError::NotFound(_)) if is_a_turn => {}
            Err(error) => return Err(error),
        }
    }
    let earlier = if is_a_turn {
        artifacts::revisable(&mut scope.read().await?, scope.thread, crate::domain::limits::REVISABLE_ARTIFACTS).await?
    } else {
        Vec::new()
    };
    scope.caller.compute(move || (rewrite.of(&earlier).cloned(), rewrite)).await
}

async fn edit(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Change { artifact_id, edits, base_version } = parse(&arguments)?;
    let latest = scope.artifact(artifact_id.pick(None)).await?;
    if let Some(replacement) = scope.sight.fenced_edits(Some(latest.id), &edits)? {
        return selection::replace(scope, &replacement).await;
    }
    check_base(&latest, base_version)?;
    let content = latest.content().ok_or_else(|| {
        AppError::invalid("That artifact is not text. To change a chart, call chart_generator with its artifact_id.")
    })?;
    let pointed_at = scope.sight.pointed_at().filter(|element| element.artifact == Some(latest.id));
    let (content, element, count) =
        (content.to_owned(), pointed_at.map(|element| element.text().to_owned()), edits.len());
    let apply = move || (edits::apply(&content, &edits), element.map(|element| edits::apply(&element, &edits)));
    // Words that the page has more than once mean those in the element.
    let content = match scope.caller.compute(apply).await? {
        (Err(_), Some(Ok(replacement))) => return selection::replace(scope, &replacement).await,
        (whole, _) => whole?,
    };
    let summary =
        format!("Made {} to '{}', now version {}.", counted(count, "edit"), latest.name(), latest.version + 1);
    Ok(Output {
        revises: Revised::from(&latest),
        artifact: Some(latest.with_content(content)?),
        ..Output::new(summary)
    })
}
