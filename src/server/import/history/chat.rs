//! What every product's chat is read into, and how that becomes an archive, detection included.

use std::collections::{BTreeMap, HashSet};

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::domain::archive::{Archive, Attached, Kept, KeptVersion, Place, Said, Turn};
use crate::domain::artifact::{Artifact, Author, Draft, Pick, language_of};
use crate::domain::attachment::File;
use crate::domain::brief::Brief;
use crate::domain::chat::takes::Effects;
use crate::domain::detect::{detect, revision};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::domain::kind::{Kind, Text};
use crate::domain::limits::{REVISABLE_ARTIFACTS, TITLE_CHARS};
use crate::domain::message::{Report, Status, Step, StepStatus};
use crate::domain::text::{counted, one_line, shorten};
use crate::domain::{document, language, thread};

pub const FILES: &str = "file";
pub const TOOL_CALLS: &str = "tool call";
pub const OTHER_BRANCHES: &str = "earlier take";
pub const EDITS: &str = "artifact edit";
/// For files and versions, which can be far larger than the text that names them.
const ROOM: usize = 48 << 20;

pub struct Chat {
    pub product: &'static str,
    pub id: String,
    pub title: String,
    pub pinned: bool,
    created_at: DateTime<Utc>,
    turns: Vec<Turn>,
    /// What the product itself kept as artifacts, each with its key there.
    made: Vec<(String, Kept)>,
    files: Vec<File>,
    left_out: BTreeMap<&'static str, usize>,
    room: usize,
}

pub struct Converted {
    pub archive: Archive,
    /// An attachment's id is its place here.
    pub files: Vec<File>,
    pub left_out: Option<String>,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// From RFC 3339, or from seconds or milliseconds since 1970.
pub fn time(value: &Value) -> Option<DateTime<Utc>> {
    let counted = |count: f64| DateTime::from_timestamp_millis(if count > 1e11 { count } else { count * 1e3 } as i64);
    let time = value.as_f64().map_or_else(|| text(value).parse().ok(), counted);
    time.filter(|time| (1..Utc::now().timestamp() + 86_400).contains(&time.timestamp()))
}

/// The messages from the root to `last`, which are those that the user saw last. `find` gives a
/// message and its parent's id.
pub fn path<'a>(last: &'a str, find: impl Fn(&str) -> Option<(&'a Value, &'a str)>) -> Vec<&'a Value> {
    let (mut path, mut met, mut id) = (Vec::new(), HashSet::new(), last);
    while let Some((message, parent)) = find(id).filter(|_| met.insert(id)) {
        path.push(message);
        id = parent;
    }
    path.reverse();
    path
}

fn short(title: &str) -> String {
    shorten(&one_line(title), TITLE_CHARS - 1)
}

impl Chat {
    pub fn new(product: &'static str, id: &Value, title: &Value, created_at: &Value) -> Self {
        let (turns, made, files, left_out) = Default::default();
        let created_at = time(created_at).unwrap_or_else(Utc::now);
        Self {
            product,
            id: text(id).into(),
            title: short(text(title)),
            pinned: false,
            created_at,
            turns,
            made,
            files,
            left_out,
            room: ROOM,
        }
    }

    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    pub fn leave_out(&mut self, what: &'static str, count: usize) {
        *self.left_out.entry(what).or_default() += count;
    }

    fn makes_room(&mut self, bytes: usize) -> bool {
        self.room.checked_sub(bytes).map(|left| self.room = left).is_some()
    }

    /// Starts a turn.
    pub fn ask(&mut self, text: &str, at: Option<DateTime<Utc>>) {
        if self.title.is_empty() {
            self.title = thread::title_from(text);
        }
        let started_at = at.or(self.turns.last().map(|turn| turn.started_at)).unwrap_or(self.created_at);
        self.turns.push(Turn {
            place: Place::default(),
            effects: Effects::default(),
            revision_before: 0,
            brief_before: Brief::default(),
            question: Said { text: text.into(), ..Said::default() },
            reply: Said::default(),
            status: Status::Stopped,
            error: None,
            design: false,
            selection: None,
            report: Report { model: self.product.into(), ..Report::default() },
            seen: None,
            started_at,
            finished_at: Some(started_at),
        });
    }

    fn turn(&mut self) -> &mut Turn {
        if self.turns.is_empty() {
            self.ask("", None);
        }
        let last = self.turns.len() - 1;
        &mut self.turns[last]
    }

    pub fn attach(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        let name = Some(short(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Attachment".into());
        let Some(file) =
            bytes.filter(|bytes| self.makes_room(bytes.len())).and_then(|bytes| File::of(&name, bytes).ok())
        else {
            return self.leave_out(FILES, 1);
        };
        let id = self.files.len() as i64;
        self.files.push(file);
        self.turn().question.attachments.push(Attached { id, name });
    }

    pub fn answer(&mut self, text: &str) {
        if !text.trim().is_empty() {
            let turn = self.turn();
            (turn.reply.text, turn.status) = (document::append(&turn.reply.text, text), Status::Done);
        }
    }

    pub fn think(&mut self, text: &str) {
        if !text.trim().is_empty() {
            let reply = &mut self.turn().reply;
            reply.reasoning = document::append(&reply.reasoning, text.trim());
        }
    }

    pub fn by_model(&mut self, model: &str) {
        if !model.is_empty() {
            self.turn().report.model = short(model);
        }
    }

    /// `kind` is the product's word for it: a media type, a language or a file's extension.
    pub fn create(&mut self, key: &str, title: &str, kind: &str, content: &str) {
        let (kind, language) = match language::canonical(kind).as_deref().unwrap_or(kind) {
            "html" | "text/html" => (Kind::Html, None),
            "svg" | "image/svg+xml" => (Kind::Svg, None),
            "markdown" | "document" | "text/markdown" => (Kind::Markdown, None),
            "mermaid" | "application/vnd.ant.mermaid" => (Kind::Mermaid, None),
            "react" | "jsx" | "tsx" | "application/vnd.ant.react" => (Kind::React, None),
            language => (
                Kind::Code,
                Some(language.to_owned()).filter(|language| !language.is_empty() && !language.contains('/')),
            ),
        };
        let title = short(if title.trim().is_empty() { key } else { title });
        self.keep(key, Draft::text(kind, title, &Text { content: content.into(), language, cut_off: false }));
    }

    pub fn last_key(&self) -> String {
        self.made
            .iter()
            .max_by_key(|(_, kept)| kept.versions.last().map(|last| last.turn_index))
            .map(|made| made.0.clone())
            .unwrap_or_default()
    }

    /// `change` gives the next text, or none where the edit does not fit.
    pub fn revise(&mut self, key: &str, change: impl FnOnce(&str) -> Option<String>) {
        let latest = self.made.iter().find(|made| made.0 == key).and_then(|(_, kept)| kept.versions.last());
        match latest.and_then(|latest| Some((latest.draft(), change(text(&latest.payload["content"]))?))) {
            Some((mut draft, content)) => {
                draft.payload["content"] = content.into();
                self.keep(key, draft);
            }
            None => self.leave_out(EDITS, 1),
        }
    }

    fn keep(&mut self, key: &str, draft: Draft) {
        let Some((draft, _)) =
            draft.checked().ok().filter(|(draft, _)| self.makes_room(text(&draft.payload["content"]).len()))
        else {
            return self.leave_out(EDITS, 1);
        };
        let (at, name) = (self.turn().started_at, draft.title.clone().unwrap_or_default());
        let version = version(draft, self.turns.len(), at);
        let index = self.made.iter().position(|made| made.0 == key).unwrap_or_else(|| {
            self.made.push((key.into(), blank(self.made.len())));
            self.made.len() - 1
        });
        let kept = &mut self.made[index].1;
        kept.title.clone_from(&version.title);
        kept.versions.push(version);
        let pick = Pick::at(kept.id, kept.versions.len() as i32);
        let (tool, verb) =
            if pick.version == Some(1) { ("create_artifact", "Created") } else { ("edit_artifact", "Edited") };
        let turn = self.turn();
        turn.status = Status::Done;
        turn.reply.steps.push(Step {
            step_id: format!("imported-{}", turn.reply.steps.len()),
            tool: tool.into(),
            status: StepStatus::Done,
            summary: format!("{verb} '{name}'."),
            at: turn.reply.text.len(),
            artifact: Some(pick),
            draft: None,
            undo: Vec::new(),
        });
    }

    pub fn convert(self) -> Converted {
        let Self { title, pinned, created_at, turns, made, files, left_out, .. } = self;
        let mut artifacts: Vec<_> = made.into_iter().map(|(_, kept)| kept).collect();
        let made = artifacts.len();
        for (index, turn) in (1..).zip(&turns) {
            add_detected(&mut artifacts, made, index, turn);
        }
        let left_out: Vec<_> =
            left_out.into_iter().filter(|(_, count)| *count > 0).map(|(what, count)| counted(count, what)).collect();
        let updated_at = turns.iter().map(|turn| turn.started_at).max().unwrap_or(created_at);
        Converted {
            archive: Archive {
                title: Some(title),
                pinned,
                created_at,
                updated_at,
                turns,
                artifacts,
                // One line of turns is what the first version of the format holds.
                version: 1,
                ..Archive::default()
            }
            .upgraded(),
            files,
            left_out: (!left_out.is_empty()).then(|| format!("Imported without {}.", left_out.join(", "))),
        }
    }
}

fn blank(index: usize) -> Kept {
    Kept {
        id: ArtifactId(index as i64 + 1),
        earlier_ids: Vec::new(),
        title: None,
        written_title: None,
        storage: None,
        hidden: false,
        versions: Vec::new(),
    }
}

fn version(Draft { artifact_type, title, payload }: Draft, turn: usize, created_at: DateTime<Utc>) -> KeptVersion {
    KeptVersion {
        artifact_type,
        title,
        payload,
        author: Author::Agent,
        turn_index: turn as i32,
        turn: None,
        effect: None,
        ordinal: None,
        body_key: None,
        created_at,
    }
}

/// By the rules of a live reply. The first `made` artifacts are the product's own, and stay as they are.
fn add_detected(artifacts: &mut Vec<Kept>, made: usize, index: usize, turn: &Turn) {
    let found = detect(&turn.reply.text, false);
    if found.is_empty() {
        return;
    }
    let mut recent: Vec<_> =
        artifacts[made..].iter().rev().filter_map(|kept| Some((kept, kept.versions.last()?))).collect();
    recent.sort_by_key(|(_, latest)| std::cmp::Reverse(latest.turn_index));
    let as_stored = |(kept, latest): (&Kept, &KeptVersion)| Artifact {
        id: kept.id,
        thread_id: ThreadId(uuid::Uuid::nil()),
        turn_index: kept.versions[0].turn_index,
        artifact_type: latest.artifact_type.clone(),
        title: kept.title.clone(),
        language: language_of(&latest.payload),
        payload: latest.payload.clone(),
        created_at: latest.created_at,
        version: kept.versions.len() as i32,
        latest_version: kept.versions.len() as i32,
    };
    let earlier: Vec<_> = recent.into_iter().take(REVISABLE_ARTIFACTS).map(as_stored).collect();
    let revisions = revision::match_revisions(&found, &earlier, index as i32);
    for ((ordinal, mut found), revision) in (0..).zip(found).zip(revisions) {
        let (mut title, mut place) = (found.title.text.clone(), artifacts.len());
        match revision {
            Some(revision::Revision { index, content }) => {
                title = earlier[index].title.clone().filter(|_| !found.title.is_name).unwrap_or(title);
                (place, found.text.content) = (earlier[index].id.0 as usize - 1, content);
            }
            None => artifacts.push(blank(place)),
        }
        let version = version(found.draft(short(&title)), index, turn.started_at);
        artifacts[place].title.clone_from(&version.title);
        artifacts[place].versions.push(KeptVersion {
            ordinal: Some(ordinal),
            body_key: Some(found.body_key),
            ..version
        });
    }
}
