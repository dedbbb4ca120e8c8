//! The brief: an objective, preferences and todos. Both sides change it an item at a time.

use serde::{Deserialize, Serialize};

use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{BRIEF_ITEMS, BRIEF_TEXT_CHARS};
use crate::domain::text::{one_line, shorten};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    Must,
    #[default]
    Prefer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Preference {
    pub id: u32,
    pub text: String,
    pub strength: Strength,
    /// The agent drew it from the user's edits, and the user has not accepted it yet.
    pub suggested: bool,
}

impl Preference {
    /// As the model is told.
    pub fn kind(&self) -> &'static str {
        match self.strength {
            _ if self.suggested => "Suggested, not accepted yet",
            Strength::Must => "Must",
            Strength::Prefer => "Prefer",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Todo {
    pub id: u32,
    pub text: String,
    pub done: bool,
}

/// A user's standing preferences are a brief too, with nothing else in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Brief {
    pub objective: String,
    pub preferences: Vec<Preference>,
    pub todos: Vec<Todo>,
    /// Ids are never used twice, so a late change cannot meet another item.
    pub last_id: u32,
    /// Counts changes, so that a reader can tell the newer of two.
    pub revision: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum BriefChange {
    SetObjective {
        text: String,
    },
    AddPreference {
        text: String,
        #[serde(default)]
        strength: Strength,
        #[serde(default)]
        suggested: bool,
    },
    AddTodo {
        text: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        done: bool,
    },
    Reword {
        id: u32,
        text: String,
    },
    SetStrength {
        id: u32,
        strength: Strength,
    },
    Accept {
        id: u32,
    },
    SetDone {
        id: u32,
        done: bool,
    },
    Remove {
        id: u32,
    },
}

impl BriefChange {
    /// What was typed for it.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::SetObjective { text }
            | Self::AddPreference { text, .. }
            | Self::AddTodo { text, .. }
            | Self::Reword { text, .. } => Some(text),
            _ => None,
        }
    }
}

fn item_text(text: &str) -> AppResult<String> {
    match one_line(text) {
        text if text.is_empty() => Err(AppError::invalid("An item of the brief cannot be empty.")),
        text => bounded(text),
    }
}

fn bounded(text: String) -> AppResult<String> {
    if text.chars().count() > BRIEF_TEXT_CHARS {
        return Err(AppError::TooLarge(format!("A part of the brief can be at most {BRIEF_TEXT_CHARS} characters.")));
    }
    Ok(text)
}

fn missing(id: u32) -> AppError {
    AppError::NotFound(format!("The brief has no such item ({id}). It may have been removed."))
}

/// `key` gives an item's id and text.
fn revert_items<T: Clone + PartialEq>(now: &mut Vec<T>, before: &[T], after: &[T], key: fn(&T) -> (u32, &String)) {
    let counterpart = |items: &[T], item: &T| items.iter().find(|other| key(other).0 == key(item).0).cloned();
    *now = std::mem::take(now)
        .into_iter()
        .filter_map(|item| if after.contains(&item) { counterpart(before, &item) } else { Some(item) })
        .collect();
    for removed in before.iter().filter(|item| counterpart(after, item).is_none()) {
        if now.iter().all(|item| key(item).0 != key(removed).0 && key(item).1 != key(removed).1) {
            now.insert(now.partition_point(|item| key(item).0 < key(removed).0), removed.clone());
        }
    }
}

impl Brief {
    pub fn is_empty(&self) -> bool {
        self.objective.is_empty() && self.preferences.is_empty() && self.todos.is_empty()
    }

    /// Adding what is already there adds nothing, but it confirms a suggestion and can make it a Must.
    pub fn apply(&mut self, change: BriefChange) -> AppResult<()> {
        match change {
            BriefChange::SetObjective { text } => self.objective = bounded(text.trim().to_owned())?,
            BriefChange::AddPreference { text, strength, suggested } => {
                let text = item_text(&text)?;
                match self.preferences.iter_mut().find(|known| known.text == text) {
                    Some(_) if suggested => {}
                    Some(known) => {
                        known.strength = if known.strength == Strength::Must { Strength::Must } else { strength };
                        known.suggested = false;
                    }
                    None => {
                        let id = self.next_id()?;
                        self.preferences.push(Preference { id, text, strength, suggested });
                    }
                }
            }
            BriefChange::AddTodo { text, done } => {
                let text = item_text(&text)?;
                if self.todos.iter().all(|known| (known.done && !done) || known.text != text) {
                    let id = self.next_id()?;
                    self.todos.push(Todo { id, text, done });
                }
            }
            BriefChange::Reword { id, text } => match self.todo(id) {
                Ok(todo) => todo.text = item_text(&text)?,
                Err(_) => self.preference(id)?.text = item_text(&text)?,
            },
            BriefChange::SetStrength { id, strength } => self.preference(id)?.strength = strength,
            BriefChange::Accept { id } => self.preference(id)?.suggested = false,
            BriefChange::SetDone { id, done } => self.todo(id)?.done = done,
            BriefChange::Remove { id } => {
                self.preferences.retain(|preference| preference.id != id);
                self.todos.retain(|todo| todo.id != id);
            }
        }
        self.revision += 1;
        Ok(())
    }

    /// Whether the change would write over words that differ from those in `seen`.
    pub fn would_overwrite(&self, seen: &Self, change: &BriefChange) -> bool {
        match change {
            BriefChange::SetObjective { .. } => self.objective != seen.objective,
            BriefChange::Reword { id, .. } | BriefChange::Remove { id } => self.text_of(*id) != seen.text_of(*id),
            _ => false,
        }
    }

    pub fn is_changed_by(&self, change: &BriefChange) -> bool {
        let mut after = self.clone();
        after.apply(change.clone()).is_ok() && Self { revision: self.revision, ..after } != *self
    }

    /// Takes back the change from `before` to `after`, but for the parts that have changed since.
    pub fn revert(&mut self, before: &Self, after: &Self) {
        if self.objective == after.objective {
            self.objective.clone_from(&before.objective);
        }
        revert_items(&mut self.preferences, &before.preferences, &after.preferences, |item| (item.id, &item.text));
        revert_items(&mut self.todos, &before.todos, &after.todos, |item| (item.id, &item.text));
    }

    /// What `after` no longer has: each in words, with the change that brings it back.
    pub fn lost_in(&self, after: &Self) -> Vec<(String, BriefChange)> {
        let quoted = |text: &str| format!("“{}”", shorten(&one_line(text), 80));
        let mut lost = Vec::new();
        if !self.objective.is_empty() && self.objective != after.objective {
            let back = BriefChange::SetObjective { text: self.objective.clone() };
            lost.push((format!("Replaced the objective {}.", quoted(&self.objective)), back));
        }
        for Preference { id, text, strength, suggested } in self.preferences.iter().cloned() {
            let name = if strength == Strength::Must { "Must preference" } else { "preference" };
            let words = format!("Removed the {name} {}.", quoted(&text));
            let back = BriefChange::AddPreference { text, strength, suggested };
            lost.extend(after.text_of(id).is_none().then_some((words, back)));
        }
        for Todo { text, done, .. } in self.todos.iter().filter(|todo| after.text_of(todo.id).is_none()).cloned() {
            lost.push((format!("Removed the todo {}.", quoted(&text)), BriefChange::AddTodo { text, done }));
        }
        lost
    }

    pub fn text_of(&self, id: u32) -> Option<&String> {
        let preference = self.preferences.iter().find(|item| item.id == id).map(|item| &item.text);
        preference.or(self.todos.iter().find(|item| item.id == id).map(|item| &item.text))
    }

    fn next_id(&mut self) -> AppResult<u32> {
        if self.preferences.len() + self.todos.len() >= BRIEF_ITEMS {
            return Err(AppError::TooLarge(format!(
                "A brief can have at most {BRIEF_ITEMS} items. Remove some first."
            )));
        }
        self.last_id += 1;
        Ok(self.last_id)
    }

    fn preference(&mut self, id: u32) -> AppResult<&mut Preference> {
        self.preferences.iter_mut().find(|item| item.id == id).ok_or_else(|| missing(id))
    }

    fn todo(&mut self, id: u32) -> AppResult<&mut Todo> {
        self.todos.iter_mut().find(|item| item.id == id).ok_or_else(|| missing(id))
    }
}
