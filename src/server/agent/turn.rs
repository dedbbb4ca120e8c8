//! The loop of one turn: call the model, run the tools that it asks for, and call it again.

use std::sync::Arc;

use super::conclude::Ending;
use super::context;
use super::live::Live;
use super::model::{Answer, Conversation, Model, Piece, ToolRequest};
use super::tools::{self, Envelope, Selected, Sight};
use crate::domain::error::{AppError, AppResult};
use crate::domain::event::Reply;
use crate::domain::limits::MODEL_CALLS_PER_TURN;
use crate::domain::message::{Status, Step, StepStatus};
use crate::domain::text;
use crate::domain::think::ThinkSplitter;
use crate::domain::thread::TurnRequest;
use crate::server::Caller;
use crate::server::store::turns::{self, Usage};

pub async fn run(
    caller: Caller,
    model: Arc<Model>,
    live: Arc<Live>,
    request: TurnRequest,
    selected: Option<Selected>,
) -> Ending {
    let mut runner = Runner { caller, model, live, steps_started: 0, usage: Usage::default() };
    let ending = runner.converse(&request, selected).await.unwrap_or_else(Ending::failed);
    Ending { usage: runner.usage, ..ending }
}

struct Runner {
    caller: Caller,
    model: Arc<Model>,
    live: Arc<Live>,
    steps_started: usize,
    usage: Usage,
}

impl Runner {
    async fn converse(&mut self, request: &TurnRequest, selected: Option<Selected>) -> AppResult<Ending> {
        let (mut conversation, sight) =
            context::build(&self.caller, self.live.turn, request, self.model.context_tokens).await?;
        let mut sight = Sight { selected, ..sight };
        for _ in 0..MODEL_CALLS_PER_TURN {
            let mut steps = Vec::new();
            let Some(answer) = self.listen(&conversation, &mut steps).await? else { return Ok(self.halted()) };
            self.count(&answer);
            let requests = answer.tool_requests();
            if requests.is_empty() {
                return Ok(self.ending_of(&answer));
            }

            let mut steps = steps.into_iter();
            let mut results = Vec::new();
            for request in requests {
                if self.live.halted_as().is_some() {
                    return Ok(self.halted());
                }
                let step = match steps.next() {
                    Some(step) => step,
                    None => self.start_step(&request.name).await?,
                };
                results.push(self.run_tool(step, request, &mut sight).await?.for_model());
            }
            conversation.add_round(&answer, results);
        }
        Ok(Ending::failed(format!(
            "The model was stopped after {MODEL_CALLS_PER_TURN} calls in one turn. What it did so far is kept."
        )))
    }

    /// Streams one model call into the reply. `None` when the turn is halted meanwhile.
    async fn listen(&mut self, conversation: &Conversation, steps: &mut Vec<Step>) -> AppResult<Option<Answer>> {
        let model = self.model.clone();
        let mut call = model.call(conversation, tools::TOOLS)?;
        let mut splitter = ThinkSplitter::default();
        let mut first_text = true;
        let outcome = loop {
            let piece = tokio::select! {
                biased;
                () = self.live.halting() => break Ok(None),
                piece = call.next() => piece,
            };
            match piece {
                Ok(Some(Piece::Text(text))) => self.say(splitter.push(&text), &mut first_text)?,
                Ok(Some(Piece::Reasoning(reasoning))) => self.live.push(&Reply { reasoning, ..Reply::default() })?,
                Ok(Some(Piece::ToolCall(name))) => steps.push(self.start_step(&name).await?),
                Ok(None) => break call.finish().await.map(Some),
                Err(error) => break Err(error),
            }
        };
        self.say(splitter.finish(), &mut first_text)?;
        outcome
    }

    /// Each call's text starts a paragraph of its own.
    fn say(&self, mut part: Reply, first_text: &mut bool) -> AppResult<()> {
        if !part.text.is_empty() && std::mem::take(first_text) && !self.live.reply().text.is_empty() {
            part.text.insert_str(0, "\n\n");
        }
        self.live.push(&part)
    }

    async fn start_step(&mut self, tool: &str) -> AppResult<Step> {
        self.steps_started += 1;
        let step = Step {
            step_id: format!("{}-{}", self.live.turn.turn_index, self.steps_started),
            tool: text::shorten(&text::without_nul(tool), 64),
            status: StepStatus::Running,
            summary: tools::find(tool).map_or("Working…", |tool| tool.doing).into(),
            at: self.live.reply().text.len(),
            artifact: None,
        };
        self.record(step.clone()).await?;
        Ok(step)
    }

    async fn run_tool(&self, step: Step, request: ToolRequest, sight: &mut Sight) -> AppResult<Envelope> {
        let envelope = match (tools::find(&request.name), request.arguments) {
            (None, _) => Envelope::failure(tools::unknown(&step.tool)),
            (Some(_), None) => Envelope::failure(
                "The arguments were cut off or are not valid JSON, so nothing was done. Send less at a time, as one JSON object.",
            ),
            (Some(tool), Some(arguments)) => {
                self.live.flush(&self.caller.app.db).await?;
                tools::run(&self.caller, self.live.turn.thread_id, tool, arguments, sight).await?
            }
        };
        let status = if envelope.success { StepStatus::Done } else { StepStatus::Failed };
        self.record(Step { status, summary: envelope.summary.clone(), artifact: envelope.stored(), ..step }).await?;
        Ok(envelope)
    }

    async fn record(&self, step: Step) -> AppResult<()> {
        self.live.flush(&self.caller.app.db).await?;
        let mut tx = self.caller.begin().await?;
        let thread = turns::lock(&mut tx, self.live.turn).await?;
        let thread = thread.ok_or_else(|| AppError::Conflict("The turn has already ended.".into()))?;
        turns::record_step(&mut tx, thread, self.live.turn, step).await?;
        tx.commit().await
    }

    fn count(&mut self, answer: &Answer) {
        let add =
            |total: Option<i64>, more: Option<i64>| more.map(|more| more.saturating_add(total.unwrap_or(0))).or(total);
        let Usage { input_tokens, output_tokens } = answer.usage();
        self.usage.input_tokens = add(self.usage.input_tokens, input_tokens);
        self.usage.output_tokens = add(self.usage.output_tokens, output_tokens);
    }

    fn halted(&self) -> Ending {
        Ending::halted(self.live.halted_as().unwrap_or(Status::Stopped))
    }

    fn ending_of(&self, last: &Answer) -> Ending {
        let said_nothing = self.steps_started == 0 && self.live.reply().text.trim().is_empty();
        match (said_nothing, last.hit_length_limit()) {
            (true, true) => Ending::failed("The model reached its length limit before it wrote an answer."),
            (true, false) => Ending::failed("The model sent an empty reply."),
            (false, cut) => {
                Ending::done(cut.then_some("The reply stops here because it reached the model's length limit."))
            }
        }
    }
}
