//! What every product's chat is read into.

use std::collections::{BTreeMap, HashSet};

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::domain::artifact::kind::{Kind, Text};
use crate::domain::artifact::{Author, Draft, Pick, language};
use crate::domain::chat::archive::{Attached, Kept, KeptVersion, Place, Said, Turn};
use crate::domain::chat::attachment::File;
use crate::domain::chat::brief::Brief;
use crate::domain::chat::message::{Report, Status, Step, StepStatus};
use crate::domain::chat::takes::{Effect, Effects};
use crate::domain::chat::thread;
use crate::domain::document;
use crate::domain::ids::ArtifactId;
use crate::domain::limits::TITLE_CHARS;
use crate::domain::text::markdown::{literal, writing};
use crate::domain::text::{one_line, shorten};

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
    pub created_at: DateTime<Utc>,
    /// Where the next turn goes.
    pub spot: Spot,
    /// Those in view come first. Until they are numbered, a turn is known by its place here.
    pub turns: Vec<Read>,
    /// What the product itself kept as artifacts.
    pub made: Vec<Made>,
    pub files: Vec<File>,
    pub left_out: BTreeMap<&'static str, usize>,
    room: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Spot {
    /// The turn that it follows.
    pub after: Option<usize>,
    /// Shared by the turns that come into view together. Those in view have 0.
    pub line: usize,
    /// Takes are in this order.
    pub rank: usize,
}

pub struct Read {
    pub turn: Turn,
    pub spot: Spot,
    pub index: i32,
}

/// An artifact belongs to one line. A take that changes another line's gets one of its own.
pub struct Made {
    pub key: String,
    pub line: usize,
    pub kept: Kept,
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

pub fn short(title: &str) -> String {
    shorten(&one_line(title), TITLE_CHARS - 1)
}

impl Chat {
    pub fn new(product: &'static str, id: &Value, title: &Value, created_at: &Value) -> Self {
        let (spot, turns, made, files, left_out) = Default::default();
        let created_at = time(created_at).unwrap_or_else(Utc::now);
        Self {
            product,
            id: text(id).into(),
            title: short(text(title)),
            pinned: false,
            created_at,
            spot,
            turns,
            made,
            files,
            left_out,
            room: ROOM,
        }
    }

    pub fn turns_in_view(&self) -> usize {
        self.turns.iter().take_while(|read| read.spot.line == 0).count()
    }

    pub fn is_full(&self) -> bool {
        self.room == 0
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
        self.count_if_hidden(text);
        let before = self.spot.after.map(|after| &self.turns[after]);
        let started_at = at.or(before.map(|read| read.turn.started_at)).unwrap_or(self.created_at);
        let index = before.map_or(0, |read| read.index) + 1;
        let turn = Turn {
            place: Place::default(),
            author_id: None,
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
        };
        self.turns.push(Read { turn, spot: self.spot, index });
        self.spot.after = Some(self.turns.len() - 1);
    }

    /// Takes repeat what they share, so they too can outgrow their file.
    fn count_if_hidden(&mut self, text: &str) {
        self.room = self.room.saturating_sub(if self.spot.line > 0 { text.len() } else { 0 });
    }

    fn turn(&mut self) -> &mut Turn {
        if self.spot.after.is_none() {
            self.ask("", None);
        }
        let last = self.turns.len() - 1;
        &mut self.turns[last].turn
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
            self.count_if_hidden(text);
            let turn = self.turn();
            (turn.reply.text, turn.status) =
                (document::append(&turn.reply.text, &writing::without_marks(text)), Status::Done);
        }
    }

    /// A numbered list under the reply, with each id once. A name that is an address becomes a link.
    pub fn list_sources<'a>(&mut self, ids_and_names: impl Iterator<Item = (&'a str, &'a str)>) {
        let mut seen = HashSet::new();
        let line = |(number, (_, name)): (usize, (_, &str))| match url::Url::parse(name) {
            Ok(address) if matches!(address.scheme(), "http" | "https") => format!("\n{number}. <{address}>"),
            _ => format!("\n{number}. {}", literal(&short(name))),
        };
        let list: String = (1..).zip(ids_and_names.filter(|(id, _)| seen.insert(*id))).map(line).collect();
        if !list.is_empty() {
            self.answer(&format!("Sources:\n{list}"));
        }
    }

    pub fn think(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.count_if_hidden(text);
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

    /// The versions that the present turn and those before it wrote, oldest first, with their keys.
    fn versions(&self) -> Vec<(&str, &KeptVersion)> {
        let above: Vec<_> = std::iter::successors(self.spot.after, |nth| self.turns[*nth].spot.after).collect();
        let is_above = |turn: i32| above.binary_search_by(|nth| turn.cmp(&(*nth as i32))).is_ok();
        let all = self.made.iter().flat_map(|made| made.kept.versions.iter().map(|version| (&*made.key, version)));
        let mut versions: Vec<_> = all.filter(|(_, version)| version.turn.is_some_and(is_above)).collect();
        versions.sort_by_key(|(_, version)| version.turn_index);
        versions
    }

    pub fn last_key(&self) -> String {
        self.versions().last().map(|(key, _)| (*key).to_owned()).unwrap_or_default()
    }

    /// `change` gives the next text, or none where the edit does not fit.
    pub fn revise(&mut self, key: &str, change: impl FnOnce(&str) -> Option<String>) {
        let latest = self.versions().into_iter().rfind(|(own, _)| *own == key).map(|(_, version)| version);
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
        self.turn().status = Status::Done;
        let name = draft.title.clone().unwrap_or_default();
        let (line, nth) = (self.spot.line, self.turns.len() - 1);
        let version = version(draft, nth, &self.turns[nth]);
        let index = self.made.iter().position(|made| made.key == key && made.line == line).unwrap_or_else(|| {
            self.made.push(Made { key: key.into(), line, kept: blank(self.made.len(), line) });
            self.made.len() - 1
        });
        let kept = &mut self.made[index].kept;
        kept.title.clone_from(&version.title);
        kept.versions.push(version);
        let pick = Pick::at(kept.id, kept.versions.len() as i32);
        let (tool, verb) =
            if pick.version == Some(1) { ("create_artifact", "Created") } else { ("edit_artifact", "Edited") };
        let reply = &mut self.turn().reply;
        let step = Step::running(
            format!("imported-{}", reply.steps.len()),
            tool.into(),
            format!("{verb} '{name}'."),
            reply.text.len(),
        );
        reply.steps.push(Step { status: StepStatus::Done, artifact: Some(pick), ..step });
    }
}

pub fn blank(index: usize, line: usize) -> Kept {
    Kept {
        id: ArtifactId(index as i64 + 1),
        earlier_ids: Vec::new(),
        title: None,
        written_title: None,
        storage: None,
        hidden: line > 0,
        versions: Vec::new(),
    }
}

/// `nth` is the place of the turn that wrote it.
pub fn version(Draft { artifact_type, title, payload }: Draft, nth: usize, read: &Read) -> KeptVersion {
    KeptVersion {
        author_id: None,
        artifact_type,
        title,
        payload,
        author: Author::Agent,
        turn_index: read.index,
        turn: Some(nth as i32),
        effect: Some(Effect::Done),
        ordinal: None,
        body_key: None,
        created_at: read.turn.started_at,
    }
}
