//! `create_artifact` and `edit_artifact`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{IdArgument, Output, Revised, Scope, Tool, app, parse, schema, selection};
use crate::domain::artifact::detect::revision::Rewrite;
use crate::domain::artifact::kind::{Form, Kind, Text};
use crate::domain::artifact::{Artifact, Draft, derived, files, language};
use crate::domain::data::query::Query;
use crate::domain::document::conflict::Conflict;
use crate::domain::document::edits::{self, Edit};
use crate::domain::error::{AppError, AppResult};
use crate::domain::text::{counted, one_line, shorten};
use crate::server::store::{artifacts, threads};
use crate::server::work;
use crate::server::work::artifacts::check_base;
use crate::server::work::hand_edits::HandEdits;

pub const CREATE: Tool = Tool {
    name: "create_artifact",
    description: "Create a text artifact: code, a page (html), a component (react), slides, or a separate piece of writing (markdown). With artifact_id, it rewrites that one whole.",
    doing: "Writing an artifact…",
    schema: || {
        let mut schema = schema::<Create>();
        schema["properties"]["artifact_type"]["enum"] = json!(text_types());
        schema["required"] = json!(["artifact_type", "title", "content"]);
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

const CLASHES_NAMED: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct Create {
    #[serde(alias = "type")]
    artifact_type: String,
    title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    content: String,
    /// For code.
    language: Option<String>,
    /// Only to write the next version of an existing artifact.
    artifact_id: Option<IdArgument>,
    /// Whether these slides or this markdown are made from the document, as a summary is.
    from_document: Option<bool>,
    /// Other files that the html or react content imports or links. With artifact_id, only those that change.
    #[serde(default, deserialize_with = "app::files", skip_serializing_if = "Vec::is_empty")]
    files: Vec<app::GivenFile>,
    /// For html or react: a name for each SQL query. The code reads its rows as tandem.data.NAME, a list of objects.
    #[serde(default, deserialize_with = "app::queries", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "std::collections::BTreeMap<String, String>")]
    data: Vec<(String, Query)>,
}

/// What a model with little room is not offered.
pub const EXTRAS: [&str; 4] = ["from_document", "files", "data", "path"];

#[derive(Deserialize, JsonSchema)]
struct Change {
    artifact_id: IdArgument,
    edits: Vec<Edit>,
    /// The file to change, where it has several.
    path: Option<String>,
    #[schemars(skip)]
    base_version: Option<i32>,
}

fn text_types() -> Vec<&'static str> {
    Kind::ALL.iter().filter(|kind| kind.is_text()).map(|kind| kind.facts().artifact_type).collect()
}

fn kind_named(artifact_type: &str, in_design_mode: bool) -> AppResult<Kind> {
    let artifact_type = artifact_type.to_lowercase();
    let means_slides =
        ["slide", "deck", "presentation", "pptx", "powerpoint"].iter().any(|word| artifact_type.contains(word));
    match Kind::of(&artifact_type).or(means_slides.then_some(Kind::Slides)).filter(|kind| kind.is_text()) {
        Some(Kind::Html) if in_design_mode => Ok(Kind::Design),
        Some(kind) => Ok(kind),
        None => Err(AppError::Invalid(format!(
            "artifact_type must be one of {}. For a chart, call chart_generator.",
            text_types().join(", ")
        ))),
    }
}

async fn create(scope: Scope<'_>, arguments: Value) -> AppResult<Output> {
    let Create { artifact_type, title, content, language, artifact_id, from_document, files, data } =
        parse(&arguments)?;
    let kind = kind_named(&artifact_type, scope.sight.design)?;
    if !kind.is_app() && files.len() + data.len() > 0 {
        return Err(AppError::invalid("Only the types html and react take `files` and `data`."));
    }
    let given = app::Given::of(kind, content, files)?;
    let asked = language.as_deref().and_then(language::canonical);
    let language = match kind {
        Kind::Code => asked.or_else(|| language::of_file(&title)),
        Kind::React => asked.filter(|asked| asked == "tsx").or(Some("jsx".into())),
        _ => Some(kind.facts().language.into()),
    };
    let text = Text { content: given.as_it_is(), language, cut_off: false };
    let pointed_in = scope.sight.pointed_at().and_then(|element| element.artifact);
    let turn_index = threads::turn_index(&mut scope.read().await?, scope.thread).await?;
    // An update is of the artifact that was asked for, whatever the call names it.
    let title = match work::derived::request(&mut scope.read().await?, scope.thread, scope.sight.turn).await? {
        Some(derived::Request::Update(name)) if kind.facts().form == Form::Prose => name,
        _ => title,
    };
    let rewrite = Rewrite { kind, title, text, pointed_in, turn_index };
    let (earlier, Rewrite { title, text, .. }) = rewritten(&scope, rewrite, artifact_id).await?;
    let may_stay = !data.is_empty();
    let (content, earlier) = scope.caller.compute(move || (given.over(earlier.as_ref(), may_stay), earlier)).await?;
    let content = content?;
    let is_typed = files::is_listed(&content) && content.lines().next().is_some_and(|head| head.contains(".tsx "));
    let text = Text { content, language: is_typed.then(|| "tsx".into()).or(text.language), ..text };

    let mut output = match &earlier {
        Some(earlier) => next_version(&scope, earlier, kind, title, text).await?,
        None => {
            let summary =
                format!("Created '{}' ({}).", one_line(&title), counted(text.content.lines().count(), "line"));
            Output { artifact: Some(Draft::text(kind, title, &text)), ..Output::new(summary) }
        }
    };
    if kind.is_app() {
        app::add_data(&scope, &mut output, data, earlier.as_ref()).await?;
    } else if let Some((draft, said)) = output.artifact.as_mut().zip(from_document)
        && kind.facts().form == Form::Prose
        && draft.payload[derived::REVISION].is_null()
    {
        draft.payload[derived::REVISION] = said.into();
    }
    app::checked(&scope, output).await
}

async fn next_version(
    scope: &Scope<'_>,
    earlier: &Artifact,
    kind: Kind,
    title: String,
    text: Text,
) -> AppResult<Output> {
    scope.sight.refuse_while_fenced()?;
    // A call may change just one file of an app.
    let is_one_text = !earlier.files().is_some_and(|files| files.are_several());
    if let Some(at) = scope.sight.read_to.get(&earlier.id).filter(|at| is_one_text && **at != usize::MAX) {
        return Err(AppError::Invalid(format!(
            "You have read only a part of it, so replacing it would lose text. Read on from offset {at}, or use edit_artifact."
        )));
    }
    let mut tx = scope.read().await?;
    let title = if artifacts::is_renamed(&mut tx, earlier.id).await? { earlier.name() } else { title };
    let edits = HandEdits::load(&mut tx, scope.thread, scope.sight.turn, earlier.id).await?;
    drop(tx);
    let (merged, left_out) = scope.caller.compute(move || edits.merged_into(text.content)).await?;
    let lost = left_out.told(" It", "the user").unwrap_or_default();
    let mut summary = format!("Rewrote '{}', now version {}.{lost}", one_line(&title), earlier.version + 1);
    let kind = earlier.kind().filter(|own| *own == Kind::Slides).unwrap_or(kind);
    let text = Text { content: merged.text, language: text.language.or(earlier.language.clone()), cut_off: false };
    let mut draft = Draft::text(kind, title, &text);
    if !merged.conflicts.is_empty() {
        summary += &format!(" In {}, the user's newer edit was kept:", counted(merged.conflicts.len(), "place"));
        let clash = |Conflict { kept, other, .. }: &Conflict| {
            format!(" “{}” in place of “{}”", shorten(&one_line(kept), 80), shorten(&one_line(other), 80))
        };
        summary += &(merged.conflicts.iter().take(CLASHES_NAMED).map(clash).collect::<Vec<_>>().join(";") + ".");
        if earlier.prose().is_some() {
            draft.payload[derived::REVISION] = derived::UNSETTLED.into();
        }
    }
    Ok(Output { revises: Revised::from(earlier), artifact: Some(draft), ..Output::new(summary) })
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
    let Change { artifact_id, edits, path, base_version } = parse(&arguments)?;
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
    let files = latest.files();
    let apply = move || {
        (app::edited(&content, files, path.as_deref(), &edits), element.map(|element| edits::apply(&element, &edits)))
    };
    // Words that the page has more than once mean those in the element.
    let content = match scope.caller.compute(apply).await? {
        (Err(_), Some(Ok(replacement))) => return selection::replace(scope, &replacement).await,
        (whole, _) => whole?,
    };
    let summary =
        format!("Made {} to '{}', now version {}.", counted(count, "edit"), latest.name(), latest.version + 1);
    let revises = Revised::from(&latest);
    app::checked(&scope, Output { revises, artifact: Some(latest.with_content(content)?), ..Output::new(summary) })
        .await
}
