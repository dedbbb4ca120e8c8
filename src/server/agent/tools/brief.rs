//! `update_brief`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Output, Scope, Tool, parse, schema};
use crate::domain::chat::brief::{BriefChange, Strength};
use crate::domain::chat::takes::BriefEdit;
use crate::domain::error::{AppError, AppResult};
use crate::server::store::briefs;

pub const UPDATE: Tool = Tool {
    name: "update_brief",
    description: "Change the brief: its objective, preferences and todos. Give only what changes; items go by id.",
    doing: "Updating the brief…",
    schema: schema::<Arguments>,
    run: |scope, arguments| Box::pin(update(scope, arguments)),
};

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    objective: Option<String>,
    #[serde(alias = "preferences")]
    add_preferences: Option<Vec<NewPreference>>,
    #[serde(alias = "todos")]
    add_todos: Option<Vec<String>>,
    complete_todos: Option<Vec<u32>>,
    remove: Option<Vec<u32>>,
}

#[derive(Deserialize, JsonSchema)]
struct NewPreference {
    text: String,
    strength: Option<Strength>,
    /// True if you drew it from the user's edits, not from their words.
    inferred: Option<bool>,
}

impl Arguments {
    fn changes(self) -> Vec<BriefChange> {
        let preference = |new: NewPreference| BriefChange::AddPreference {
            text: new.text,
            strength: new.strength.unwrap_or_default(),
            suggested: new.inferred.unwrap_or(false),
        };
        // Some models fill every field, and write "" for one that they mean to leave.
        let mut changes = Vec::from_iter(
            self.objective.filter(|text| !text.trim().is_empty()).map(|text| BriefChange::SetObjective { text }),
        );
        changes.extend(self.complete_todos.into_iter().flatten().map(|id| BriefChange::SetDone { id, done: true }));
        changes.extend(self.remove.into_iter().flatten().map(|id| BriefChange::Remove { id }));
        changes.extend(self.add_preferences.into_iter().flatten().map(preference));
        changes.extend(self.add_todos.into_iter().flatten().map(|text| BriefChange::AddTodo { text, done: false }));
        changes
    }
}

async fn update(scope: Scope<'_>, mut arguments: Value) -> AppResult<Output> {
    // Todos are bare strings, so models write preferences that way too.
    let preferences = arguments.get_mut("add_preferences").and_then(Value::as_array_mut).into_iter().flatten();
    preferences.filter(|given| given.is_string()).for_each(|given| *given = serde_json::json!({"text": given}));
    let mut changes = parse::<Arguments>(&arguments)?.changes();
    if changes.is_empty() {
        return Err(AppError::invalid(
            "Give at least one of objective, add_preferences, add_todos, complete_todos and remove.",
        ));
    }
    let (current, asked) = (briefs::get(&mut scope.read().await?, scope.thread).await?, changes.len());
    if let Some(seen) = &scope.sight.brief {
        changes.retain(|change| !current.would_overwrite(seen, change));
    }
    let unknown = changes.iter().find_map(|change| match change {
        BriefChange::Remove { id } if current.text_of(*id).is_none() => Some(id),
        _ => None,
    });
    if let Some(id) = unknown {
        return Err(AppError::NotFound(format!("The brief has no item {id}, so nothing was changed.")));
    }
    let summary = if changes.len() < asked {
        "Updated the brief, except for what the user has just changed."
    } else {
        "Updated the brief."
    };
    let edit = BriefEdit::of(current, changes)?;
    let (current, brief) = (&edit.before, &edit.after);
    // Its own changes count as seen, and the user's still do not.
    if scope.sight.brief.as_ref() == Some(current) {
        scope.sight.brief = Some(brief.clone());
    }
    let (losses, undo): (Vec<_>, _) = current.lost_in(brief).into_iter().unzip();
    let summary = [vec![summary.to_owned()], losses].concat().join(" ");
    Ok(Output { data: Some(json!(brief)), undo, brief: Some(edit), ..Output::new(summary) })
}
