//! What the model is told at the start of a turn. Payloads stay out: it gets pointers, and asks.

pub mod commenting;
mod datasets;
mod deriving;
mod earlier;
mod files;
mod hand_edits;
mod profile;
mod replay;
mod sources;
mod workspace;

use crate::domain::project::Person;
use files::{Files, Question};
use sources::Sources;

use super::model::Conversation;
use super::tools::{Offer, Sight};
use crate::domain::chat::archive::Seen;
use crate::domain::chat::message::{Message, Role, Step, Summary};
use crate::domain::chat::thread::TurnRequest;
use crate::domain::error::AppResult;
use crate::domain::model::{ModelSpec, ToolMode};
use crate::server::app::Caller;
use crate::server::store::messages::{self, Window};
use crate::server::store::turns::Turn;
use crate::server::store::{artifact_list, briefs, comments, documents};
use crate::server::work::brief::standing_lines;

const SYSTEM_PROMPT: &str = include_str!("system_prompt.md");
/// What a small window is spared.
const ROOMY_PROMPT: &str = include_str!("roomy_prompt.md");
/// The instructions, then example messages from the user and the model in turn.
const TEXT_MODE_PROMPT: &str = include_str!("text_mode_prompt.md");
const EXAMPLE_BREAK: &str = "\n=====\n";

/// No tokenizer fits every model. This errs on the safe side for English, and is near for CJK.
pub const BYTES_PER_TOKEN: usize = 3;
const ROOMY_WINDOW: usize = 16_000;
const MOST_TURNS: usize = 49;
/// For a chat that has grown long with no summary, as an imported one has.
const MOST_MESSAGES_SUMMED: i64 = 2_000;
/// Of those that are left out with their turns.
const FILES_NAMED: usize = 10;
const MOST_SUMMARY_BYTES: usize = 8_000;

/// All that a prompt can be made from, as it was when the turn began.
pub struct Context {
    spec: ModelSpec,
    request: TurnRequest,
    turn_index: i32,
    /// Up to and including this turn's question. Of turns that were summed up long ago, only those that have files.
    history: Vec<Message>,
    /// The last that an earlier turn had written.
    pub summary: Summary,
    files: Files,
    sources: Sources,
    state: workspace::State,
}

pub struct Fitted {
    pub bytes: usize,
    pub dropped_through: i32,
    pub whole_document: bool,
    pub read_limit: usize,
    pub seen: Seen,
    /// The names of the new message's files that there is no room for.
    pub unseen_files: Vec<String>,
    /// The turn that a new summary should reach, so that the next few need none, and its size.
    pub summary_through: i32,
    pub summary_bytes: usize,
}

impl Context {
    /// `caller` is within the turn's space.
    pub async fn load(caller: &Caller, turn: Turn, request: TurnRequest, spec: ModelSpec) -> AppResult<Self> {
        let (mut tx, thread) = (caller.snapshot().await?, turn.thread_id);
        // Whole turns, but for this one's reply.
        let last = |size: i64| Window { before: Some(turn.message_id), reaching: None, size: size - 1 };
        let mut history = messages::list(&mut tx, thread, last(Window::default().size)).await?;
        if history.first().is_some_and(|first| first.turn_index > earlier::summary(&history).through + 1) {
            history = messages::list(&mut tx, thread, last(MOST_MESSAGES_SUMMED)).await?;
        }
        if let Some(first) = history.first().map(|first| first.turn_index).filter(|first| *first > 1) {
            history.splice(..0, messages::with_files(&mut tx, thread, first, files::MOST_FILES).await?);
        }
        name_senders(&mut history);
        let last_answer = history
            .iter()
            .rfind(|message| message.role == Role::Assistant && !(message.text.is_empty() && message.steps.is_empty()));
        let mut state = workspace::State {
            document: documents::get(&mut tx, thread).await?,
            brief: briefs::get(&mut tx, thread).await?,
            standing: standing_lines(&mut tx).await?,
            comments: commenting::open_ones(&comments::of_thread(&mut tx, thread).await?),
            artifacts: artifact_list::of_thread(&mut tx, thread).await?,
            datasets: String::new(),
            task: String::new(),
            hand_edits: match last_answer {
                Some(answer) => hand_edits::since(&mut tx, thread, answer.turn_index).await?,
                None => String::new(),
            },
        };
        state.task = deriving::block(&mut tx, &request, &state.artifacts).await?;
        let files = Files::load(&mut tx, &history, &spec).await?;
        let listed = datasets::list(&mut tx, thread).await?;
        let mut sources = Sources::load(&mut tx, thread, &spec).await?;
        drop(tx);
        let before = history.iter().rev().filter(|message| message.role == Role::User).nth(1);
        sources.search(caller, thread, &request, before.map_or("", |before| &before.text)).await?;
        state.datasets = datasets::block(caller, listed).await?;
        let numbers = super::tools::numbers::verdict(caller, thread, &state.document.content).await?;
        if let Some(told) = numbers.and_then(|verdict| verdict.to_mend) {
            state.datasets += &format!(
                "\n<numbers_that_differ>{}</numbers_that_differ>",
                told["numbers"].to_string().replace('<', "\\u003c")
            );
        }
        Ok(Self {
            spec,
            request,
            turn_index: turn.turn_index,
            summary: earlier::summary(&history),
            history,
            files,
            sources,
            state,
        })
    }

    pub fn sight(&self) -> Sight {
        Sight {
            document: Some(self.state.document.content.clone()),
            design: self.request.is_design(),
            brief: Some(self.state.brief.clone()),
            ..Sight::default()
        }
    }

    /// Without a dataset, only a model that has room to spare is told how to query one.
    pub fn offer(&self, window: usize) -> Offer {
        let has_room = self.spec.tools == ToolMode::Native && window >= ROOMY_WINDOW;
        Offer { queries: !self.state.datasets.is_empty() || has_room, sources: !self.sources.is_empty() }
    }

    /// Adds the instructions and the examples, and gives what they and the tools take.
    fn instruct(&self, conversation: &mut Conversation, window: usize) -> usize {
        let (prompt, tool_bytes) = match self.spec.tools {
            ToolMode::Native => (SYSTEM_PROMPT, self.offer(window).bytes()),
            ToolMode::Text => (TEXT_MODE_PROMPT, 0),
        };
        let mut parts = prompt.split(EXAMPLE_BREAK);
        let today = chrono::Utc::now().format("Today is %A, %-d %B %Y (%F) in UTC.").to_string();
        let more = if self.spec.tools == ToolMode::Native && window >= ROOMY_WINDOW / 2 { ROOMY_PROMPT } else { "" };
        let instructions = [parts.next().unwrap_or_default().trim_end(), more.trim_end(), &today];
        conversation.open(&instructions.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"));
        while let (Some(question), Some(answer)) = (parts.next(), parts.next()) {
            conversation.add_user(question.into(), &[]);
            conversation.add_assistant(answer.trim_end().into());
        }
        prompt.len() + more.len() + today.len() + tool_bytes
    }

    /// Gives the conversation the opening that fits `window` tokens, beside the rounds that it has. `done` are
    /// the steps of those that it has dropped.
    pub fn fit(&self, conversation: &mut Conversation, window: usize, summary: &Summary, done: &[Step]) -> Fitted {
        let (earlier, asked) = self.history.split_at(self.history.len().saturating_sub(1));
        let done = match replay::step_lines(done, prompt_room(window) / 6) {
            lines if lines.is_empty() => lines,
            lines => format!("\n\n<steps note=\"What you have done for this message so far.\">\n{lines}</steps>"),
        };
        let instructions = self.instruct(conversation, window);
        let own_room = prompt_room(window).saturating_sub(instructions + self.request.text.len());
        let own_files = self.files.fitting(asked, own_room);
        let fixed = instructions + self.request.text.len() + own_files.bytes + done.len();
        let budget = prompt_room(window).saturating_sub(fixed + conversation.round_bytes());

        let whole_document = self.state.document.content.len() <= budget * 2 / 3;
        let document_bytes = if whole_document { self.state.document.content.len() } else { 0 };
        let sources = self.sources.told((budget - document_bytes) * 2 / 3);
        let seen = workspace::block(&self.state, whole_document, &sources.list, &self.request);
        let document = if seen.revision.is_some() { &*self.state.document.content } else { "" };
        let block = [&*sources.texts, &seen.before, document, &seen.after].concat();

        let past = self.add_past(conversation, earlier, summary, budget.saturating_sub(block.len()));
        // A summary outlasts this turn, so what crowds only this prompt does not shrink it.
        let summary_bytes = summary_share(prompt_room(window).saturating_sub(instructions + block.len()));
        let mut question = past.left_over;
        question.text.insert_str(0, &format!("{block}\n\n"));
        asked.iter().for_each(|asked| own_files.add_message(asked, &mut question));
        conversation.add_user(question.text + &done, &question.images);
        let unseen = asked.iter().flat_map(|asked| &asked.attachments).filter(|listed| !own_files.has(listed));
        Fitted {
            bytes: fixed + block.len() + past.bytes,
            dropped_through: past.dropped_through,
            whole_document,
            read_limit: (budget / 2).max(2_000),
            seen: Seen { before: past.stand_in + &seen.before, ..seen },
            unseen_files: unseen.map(|listed| listed.name.clone()).collect(),
            summary_through: past.summary_through,
            summary_bytes,
        }
    }

    /// Files leave the turns a quarter of `room`, if they need it.
    fn add_past(
        &self,
        conversation: &mut Conversation,
        earlier: &[Message],
        summary: &Summary,
        room: usize,
    ) -> Past<'_> {
        let said: usize = earlier.iter().map(|message| message.text.len()).sum();
        let files = self.files.fitting(earlier, room - said.min(room / 4));
        let (room, summary_bytes) = (room - files.bytes, summary_share(room));
        let asking = self.history.last().map_or("", |asked| &asked.text);
        let newest = |room: usize, most: usize| replay::newest(earlier, asking, room, most);
        let before = |kept: &replay::Kept| kept.first_turn.unwrap_or(self.turn_index) - 1;

        let (mut kept, mut stand_in, mut summary_through) = (newest(room, MOST_TURNS), String::new(), 0);
        if before(&kept) > 0 {
            kept = newest(room.saturating_sub(summary.text.len().min(summary_bytes)), MOST_TURNS);
            let room = room.saturating_sub(summary_bytes);
            if before(&kept) > summary.through {
                kept = newest(room, MOST_TURNS);
            }
            stand_in = earlier::block(earlier, summary, before(&kept), summary_bytes);
            summary_through = before(&newest(room / 2, MOST_TURNS / 2)).max(before(&kept));
        }
        let (dropped_through, bytes) = (before(&kept), kept.bytes + files.bytes + stand_in.len());
        let mut lead = Question { text: stand_in.clone(), images: Vec::new() };
        let dropped = earlier.iter().take_while(|message| message.turn_index <= dropped_through);
        let attached: Vec<_> = dropped.flat_map(|message| &message.attachments).collect();
        let first_named = attached.len().saturating_sub(FILES_NAMED);
        for (_, listed) in attached.iter().enumerate().filter(|(nth, listed)| *nth >= first_named || files.has(listed))
        {
            files.add(listed, &mut lead);
        }
        let left_over = kept.add_to(conversation, &files, lead);
        Past { bytes, dropped_through, stand_in, left_over, summary_through }
    }

    pub fn summary_request(&self, last: &Summary, fitted: &Fitted, window: usize) -> Conversation {
        earlier::request(&self.history, last, fitted.summary_through, fitted.summary_bytes, prompt_room(window))
    }
}

/// Where several people have written, so that the model can tell them apart.
fn name_senders(history: &mut [Message]) {
    if history.windows(2).any(|pair| pair[0].by != pair[1].by) {
        for message in history.iter_mut().filter(|message| message.role == Role::User) {
            message.text.insert_str(0, &format!("{}: ", Person::name_or(message.by.as_ref(), "User")));
        }
    }
}

/// The earlier turns, as they were added.
struct Past<'a> {
    bytes: usize,
    dropped_through: i32,
    /// For those that were dropped.
    stand_in: String,
    /// What goes into the new message.
    left_over: Question<'a>,
    summary_through: i32,
}

fn summary_share(room: usize) -> usize {
    (room / 5).clamp(400, MOST_SUMMARY_BYTES)
}

/// In bytes. A quarter of the window is kept for the answer.
pub fn prompt_room(window: usize) -> usize {
    window.saturating_mul(BYTES_PER_TOKEN) / 4 * 3
}

#[test]
fn the_text_mode_prompt_names_every_tool() {
    let unnamed = super::tools::names().into_iter().filter(|name| !TEXT_MODE_PROMPT.contains(name));
    assert_eq!(unnamed.collect::<Vec<_>>(), [""; 0]);
}
