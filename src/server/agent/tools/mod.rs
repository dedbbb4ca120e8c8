//! The tool table, and the one wrapper that stores what a tool makes and builds its envelope.

mod arguments;
mod brief;
mod chart;
mod dataset;
mod document;
mod options;
mod read_back;
mod record;
mod selection;
mod sight;
mod text_artifact;

use std::sync::LazyLock;

use futures::future::BoxFuture;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

pub use record::Record;
pub use sight::Sight;

use super::model::ToolSpec;
use crate::domain::artifact::{Artifact, Author, Draft, Pick};
use crate::domain::brief::BriefChange;
use crate::domain::document::Document;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::text::{one_line, shorten};
use crate::server::Caller;
use crate::server::store::artifacts::{self, Origin};
use crate::server::store::threads::{self, Locked};
use crate::server::store::{Tx, documents};

const MOST_NAMED: usize = 20;

pub static TOOLS: &[Tool] = &[
    document::UPDATE,
    document::APPEND,
    document::EDIT,
    document::READ,
    selection::REPLACE,
    chart::GENERATE,
    dataset::QUERY,
    text_artifact::CREATE,
    text_artifact::EDIT,
    read_back::LIST,
    read_back::GET,
    brief::UPDATE,
    options::PROPOSE,
];

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// What the transcript says while it runs.
    pub doing: &'static str,
    pub schema: fn() -> Value,
    run: for<'a> fn(Scope<'a>, Value) -> BoxFuture<'a, AppResult<Output>>,
}

impl Tool {
    pub(super) fn spec(&self, queries: bool) -> ToolSpec {
        let lean = self.name == chart::GENERATE.name && !queries;
        let schema = if lean { chart::schema_without_query() } else { (self.schema)() };
        ToolSpec { name: self.name, description: self.description, schema }
    }

    fn required(&self) -> Vec<String> {
        Vec::deserialize(&(self.schema)()["required"]).unwrap_or_default()
    }

    pub fn sole_argument(&self) -> Option<String> {
        <[String; 1]>::try_from(self.required()).ok().map(|[name]| name)
    }

    /// Whether it takes a whole text, which can be shown as a draft while it is written.
    pub fn writes_content(&self) -> bool {
        self.required().iter().any(|name| name == "content")
    }

    /// For arguments that came as text: each as the type that it has here.
    pub fn typed(&self, mut arguments: Value) -> Value {
        let schema = (self.schema)();
        for (name, value) in arguments.as_object_mut().into_iter().flatten() {
            let wanted = schema["properties"][name]["type"].to_string();
            let text = value.as_str().filter(|_| !wanted.contains("string"));
            // Python's spelling is usual there.
            let read =
                |text: &str| serde_json::from_str(text).or_else(|_| text.to_lowercase().parse().map(Value::Bool)).ok();
            if let Some(read) = text.and_then(read) {
                *value = read;
            }
        }
        arguments
    }

    /// Whether there are arguments, with every required one among them.
    pub fn fits(&self, arguments: Option<&Value>) -> bool {
        arguments.is_some_and(|arguments| self.required().iter().all(|name| arguments.get(name).is_some()))
    }
}

/// What a tool can reach: one thread, as its owner.
struct Scope<'a> {
    tx: &'a mut Tx,
    thread: Locked,
    sight: &'a mut Sight,
}

impl Scope<'_> {
    async fn document(&mut self) -> AppResult<Document> {
        documents::get(self.tx, self.thread.id).await
    }

    async fn artifact(&mut self, pick: Pick) -> AppResult<Artifact> {
        let artifact = artifacts::shown_in(self.tx, self.thread.id, pick).await?;
        let version = pick.version.map(|version| format!(" with a version {version}")).unwrap_or_default();
        artifact.ok_or_else(|| {
            AppError::NotFound(format!(
                "This chat has no artifact {}{version}. Call list_artifacts to see what it has.",
                pick.id
            ))
        })
    }
}

#[derive(Default)]
struct Output {
    summary: String,
    artifact: Option<Draft>,
    /// The artifact of which it is the next version.
    revises: Option<ArtifactId>,
    data: Option<Value>,
    undo: Vec<BriefChange>,
    /// Arguments that had no effect, beside those that its schema lacks.
    ignored: Vec<String>,
}

impl Output {
    fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Envelope {
    pub success: bool,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    artifact: Option<Draft>,
    #[serde(skip_serializing_if = "Option::is_none")]
    artifact_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
    /// The arguments that had no effect. The summary names them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
    /// For the turn's step.
    #[serde(skip)]
    pub undo: Vec<BriefChange>,
}

impl Envelope {
    pub fn failure(summary: impl ToString) -> Self {
        Self { summary: summary.to_string(), ..Self::default() }
    }

    pub fn stored(&self) -> Option<Pick> {
        self.artifact_id.map(|id| Pick { id, version: self.version })
    }

    pub fn without_payload(&self) -> Value {
        let mut envelope = json!(self);
        if let Some(Value::Object(artifact)) = envelope.get_mut("artifact") {
            artifact.remove("payload");
        }
        envelope
    }
}

pub fn names() -> Vec<&'static str> {
    TOOLS.iter().map(|tool| tool.name).collect()
}

pub fn find(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

pub fn unknown(name: &str) -> AppError {
    AppError::NotFound(format!("There is no tool {name:?}. The tools are {}.", names().join(", ")))
}

/// What a model is offered. The schema of a query is long.
pub fn specs(queries: bool) -> Vec<ToolSpec> {
    static SPECS: LazyLock<[Vec<ToolSpec>; 2]> = LazyLock::new(|| {
        [false, true].map(|queries| {
            TOOLS
                .iter()
                .filter(|tool| queries || tool.name != dataset::QUERY.name)
                .map(|tool| tool.spec(queries))
                .collect()
        })
    });
    SPECS[usize::from(queries)].clone()
}

/// About how much of a prompt that takes.
pub fn definitions_bytes(queries: bool) -> usize {
    static BYTES: LazyLock<[usize; 2]> = LazyLock::new(|| {
        [false, true].map(|queries| {
            specs(queries).iter().map(|spec| spec.description.len() + spec.schema.to_string().len()).sum()
        })
    });
    BYTES[usize::from(queries)]
}

/// A call that the caller can put right gives an envelope with `success: false`, and stores nothing.
pub async fn run(
    caller: &Caller,
    thread: ThreadId,
    tool: &Tool,
    arguments: Value,
    sight: &mut Sight,
) -> AppResult<Envelope> {
    let mut tx = caller.begin().await?;
    let thread = Locked { turn: sight.turn, ..threads::lock(&mut tx, thread).await? };
    let attempt = async {
        let mut unknown = arguments::unknown(tool, &arguments);
        let Output { mut summary, artifact, revises, data, undo, mut ignored } =
            (tool.run)(Scope { tx: &mut tx, thread, sight }, arguments).await?;
        ignored.append(&mut unknown);
        ignored.truncate(MOST_NAMED);
        if !ignored.is_empty() {
            let names: Vec<_> = ignored.iter().map(|name| format!("`{}`", shorten(&one_line(name), 40))).collect();
            summary += &format!(" Not done, since the tool does not take it here: {}.", names.join(", "));
        }
        let mut envelope = Envelope { success: true, summary, data, undo, ignored, ..Envelope::default() };
        if let Some(draft) = artifact {
            let stored = artifacts::write(&mut tx, thread, revises, draft, Origin::By(Author::Agent)).await?;
            (envelope.artifact_id, envelope.version) = (Some(stored.id), Some(stored.version));
            envelope.artifact = Some(stored.into_draft());
        }
        AppResult::Ok(envelope)
    };
    match attempt.await {
        Ok(envelope) => tx.commit_with(envelope).await,
        Err(error) if error.is_passing() => Err(error),
        Err(error) => Ok(Envelope::failure(error)),
    }
}

fn parse<T: DeserializeOwned>(arguments: &Value) -> AppResult<T> {
    T::deserialize(arguments).map_err(|error| {
        AppError::Invalid(format!("The arguments do not fit this tool: {error}. Check its schema and call it again."))
    })
}

/// With no references, which small models cannot follow.
fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.into()
}

// Not a doc comment, which would go in the schema: an id, which models send as a number or as a string.
#[derive(Clone, Copy, JsonSchema)]
struct IdArgument(i64);

impl<'de> Deserialize<'de> for IdArgument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        // Some models fill every field, and write "" or 0 for "none".
        let id = value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()).or((value == "").then_some(0));
        id.map(Self).ok_or_else(|| serde::de::Error::custom("`artifact_id` must be a whole number"))
    }
}

impl IdArgument {
    fn pick(self, version: Option<i32>) -> Pick {
        Pick { id: ArtifactId(self.0), version }
    }
}
