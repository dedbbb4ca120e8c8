//! The loop of one turn: call the model, run the tools that it asks for, and call it again.

mod listen;
mod narrator;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use listen::Round;
use narrator::Narrator;

use super::conclude::Ending;
use super::context::{self, BYTES_PER_TOKEN, Context};
use super::live::Live;
use super::model::{Cause, Conversation, Model, Shape, ToolRequest};
use super::tools::{self, Envelope, Sight, Tool};
use crate::domain::archive::Seen;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::MODEL_CALLS_PER_TURN;
use crate::domain::message::{Report, Status};
use crate::domain::model::ToolMode;
use crate::domain::text::counted;
use crate::domain::thread::TurnRequest;
use crate::server::work::anchors::Selected;
use crate::server::{Caller, off_thread};

const RETRIES: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const SAME_FAILURES: usize = 3;

pub async fn run(
    caller: Caller,
    model: Model,
    live: Arc<Live>,
    request: TurnRequest,
    selected: Option<Selected>,
) -> Ending {
    let context = match Context::load(&caller, live.turn, request, model.spec.clone()).await {
        Ok(context) => context,
        Err(error) => return Ending::failed(error),
    };
    let mut runner = Runner {
        narrator: Narrator::new(caller.clone(), live.clone()),
        sight: Sight { selected, turn: Some(live.turn.turn), ..context.sight() },
        context: Arc::new(context),
        conversation: Conversation::default(),
        window: model.spec.context_tokens,
        opening_bytes: 0,
        report: Report { model: model.spec.label.clone(), ..Report::default() },
        seen: Seen::default(),
        caller,
        model,
        live,
    };
    let ending = runner.converse().await.unwrap_or_else(Ending::failed);
    let report = Report { reasoning_ms: runner.narrator.finish().await, ..runner.report };
    Ending { account: Some((report, runner.seen)), ..ending }
}

struct Runner {
    caller: Caller,
    model: Model,
    live: Arc<Live>,
    narrator: Narrator,
    context: Arc<Context>,
    conversation: Conversation,
    sight: Sight,
    /// In tokens. It shrinks when the server says that the prompt is too long.
    window: usize,
    opening_bytes: usize,
    report: Report,
    seen: Seen,
}

impl Runner {
    async fn converse(&mut self) -> AppResult<Ending> {
        let mut failures = HashMap::<String, usize>::new();
        let mut to_redo = None;
        for _ in 0..MODEL_CALLS_PER_TURN {
            let Some(Round { answer, said, calls }) = self.ask(to_redo.take()).await? else { return Ok(self.halted()) };
            for (total, more) in
                [&mut self.report.input_tokens, &mut self.report.output_tokens].into_iter().zip(answer.tokens())
            {
                *total = more.map(|more| more.saturating_add(total.unwrap_or(0))).or(*total);
            }
            if calls.is_empty() {
                return Ok(self.ending(answer.hit_length_limit()));
            }

            let (mut results, mut failed) = (Vec::new(), HashSet::new());
            for (step, request) in calls {
                if self.live.halted_as().is_some() {
                    return Ok(self.halted());
                }
                let tool = tools::find(&request.name);
                let (cut, misfit) =
                    (answer.hit_length_limit(), tool.filter(|tool| !tool.fits(request.arguments.as_ref())));
                let envelope = self.run_tool(tool, request, cut).await?;
                if self.model.spec.tools == ToolMode::Text && !envelope.success && !cut {
                    to_redo = misfit.or(to_redo);
                }
                failed.extend((!envelope.success).then(|| envelope.summary.clone()));
                self.narrator.end_step(step, &envelope).await?;
                results.push(envelope);
            }
            for summary in failed {
                let times = failures.entry(summary.clone()).or_default();
                *times += 1;
                if *times == SAME_FAILURES {
                    return Ok(Ending::failed(format!(
                        "The model was stopped, because its call failed {SAME_FAILURES} times: {summary}"
                    )));
                }
            }
            match self.model.spec.tools {
                ToolMode::Native => {
                    self.conversation.add_round(&answer, results.iter().map(Envelope::for_model).collect())
                }
                ToolMode::Text => self.conversation.add_text_round(said, context::text_results(&results)),
            }
        }
        Ok(Ending::failed(format!(
            "The model was stopped after {MODEL_CALLS_PER_TURN} calls in one turn. What it did so far is kept."
        )))
    }

    /// One model call, tried again where that can help and nothing of it has been shown. With `to_redo`,
    /// the server is asked to hold the model to that tool's schema. `None` when the turn is halted.
    async fn ask(&mut self, mut to_redo: Option<&'static Tool>) -> AppResult<Option<Round>> {
        let (mut retries, mut trimmed) = (0, false);
        loop {
            if self.opening_bytes == 0 || self.prompt_tokens() > self.window / 8 * 7 {
                self.fit().await?;
            }
            let queries = self.context.offers_queries(self.window);
            let shape = match (self.model.spec.tools, to_redo) {
                (ToolMode::Native, _) => Shape::Tools(tools::specs(queries)),
                (ToolMode::Text, Some(tool)) => Shape::Json(tool.spec(queries).schema),
                (ToolMode::Text, None) => Shape::Free,
            };
            let shown = self.narrator.shown();
            let failure = match listen::call(&self.model, &self.conversation, shape, to_redo, &mut self.narrator).await
            {
                Ok(round) => return Ok(round),
                Err(failure) if self.narrator.shown() != shown => return Err(failure.into()),
                Err(failure) => failure,
            };
            match failure.cause {
                Cause::TooLong(stated) if !trimmed => {
                    trimmed = true;
                    self.window = stated.unwrap_or(usize::MAX).min(self.prompt_tokens() / 4 * 3);
                    self.opening_bytes = 0;
                    self.narrator
                        .notice("The chat was too long for the model. Trying again with less of it.".into())
                        .await?;
                }
                Cause::Refused if to_redo.is_some() => to_redo = None,
                Cause::Busy(Some(wait)) if wait > LONGEST_WAIT => {
                    let minutes = counted(wait.as_secs().div_ceil(60) as usize, "minute");
                    return Err(AppError::Unavailable(format!("{} It asks for a wait of {minutes}.", failure.message)));
                }
                Cause::Busy(wait) if retries < RETRIES => {
                    let wait = wait.unwrap_or(Duration::from_secs(1 << retries));
                    retries += 1;
                    let seconds = wait.as_secs_f64().ceil();
                    self.narrator
                        .notice(format!("Retry {retries} of {RETRIES} in {seconds} s. {}", failure.message))
                        .await?;
                    if tokio::time::timeout(wait, self.live.halting()).await.is_ok() {
                        return Ok(None);
                    }
                }
                _ => return Err(failure.into()),
            }
        }
    }

    fn prompt_tokens(&self) -> usize {
        (self.opening_bytes + self.conversation.round_bytes) / BYTES_PER_TOKEN
    }

    async fn fit(&mut self) -> AppResult<()> {
        let (context, window, mut conversation) =
            (self.context.clone(), self.window, std::mem::take(&mut self.conversation));
        let (fitted, conversation) = off_thread(move || (context.fit(&mut conversation, window), conversation)).await?;
        self.conversation = conversation;
        self.opening_bytes = fitted.bytes;
        self.report.dropped_through = fitted.dropped_through;
        self.sight.only_outline = !fitted.whole_document;
        self.sight.read_limit = Some(fitted.read_limit);
        self.seen = fitted.seen;
        Ok(())
    }

    async fn run_tool(&mut self, tool: Option<&Tool>, request: ToolRequest, cut: bool) -> AppResult<Envelope> {
        Ok(match (tool, request.arguments) {
            (None, _) => Envelope::failure(tools::unknown(&request.name)),
            (Some(_), None) if cut => Envelope::failure(
                "The call was cut off at the model's length limit, so nothing was done. Send less at a time.",
            ),
            (Some(_), None) => Envelope::failure(
                "The arguments were cut off or are not valid JSON, so nothing was done. Send less at a time, as one JSON object.",
            ),
            (Some(tool), Some(arguments)) => {
                drop(self.narrator.lock().await?);
                tools::run(&self.caller, self.live.turn.thread_id, tool, arguments, &mut self.sight).await?
            }
        })
    }

    fn halted(&self) -> Ending {
        Ending::halted(self.live.halted_as().unwrap_or(Status::Stopped))
    }

    fn ending(&mut self, cut: bool) -> Ending {
        match (self.narrator.said_nothing(), cut) {
            (true, true) => Ending::failed("The model reached its length limit before it wrote an answer."),
            (true, false) => Ending::failed("The model sent an empty reply."),
            (false, cut) => {
                self.report.cut_off = cut;
                Ending::done(cut.then_some("The reply stops here because it reached the model's length limit."))
            }
        }
    }
}
