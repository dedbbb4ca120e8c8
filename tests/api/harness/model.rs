//! A model server that says what a test has queued. It speaks Chat Completions, unless given raw bytes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub enum Part {
    /// One chunk's `delta`.
    Delta(Value),
    /// A tool's name, and its arguments as they are sent.
    Call(String, String),
    /// More of the last call's arguments.
    Arguments(String),
    Wait(Gate),
    Pause(std::time::Duration),
    /// Ends the reply with this `finish_reason` in place of `stop`.
    Finish(&'static str),
    /// Ends the reply with these bytes, and nothing after them.
    Raw(Vec<u8>),
    /// Sends these bytes, and goes on.
    Bytes(Vec<u8>),
    /// As the first part: the whole answer.
    Refuse(u16, Value),
    /// As the first part: a 429 with this `Retry-After`.
    Limit(&'static str),
    /// As the first part: sends the rest a byte at a time.
    Trickle,
}

pub fn text(text: impl Into<String>) -> Part {
    Part::Delta(json!({"content": text.into()}))
}

pub fn refuse(status: u16, message: &str) -> Part {
    Part::Refuse(status, json!({"error": {"message": message}}))
}

pub fn call(name: &str, arguments: Value) -> Part {
    Part::Call(name.into(), arguments.to_string())
}

#[derive(Clone, Default)]
pub struct Gate(CancellationToken);

impl Gate {
    pub fn wait(&self) -> Part {
        Part::Wait(self.clone())
    }

    pub fn open(&self) {
        self.0.cancel();
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub url: String,
    replies: Arc<Mutex<VecDeque<Vec<Part>>>>,
    usual: Arc<OnceLock<Script>>,
    requests: Arc<Mutex<Vec<Value>>>,
}

type Script = fn(&Value) -> Vec<Part>;

impl Model {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let model = Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), ..Self::default() };
        let listed = json!({"data": [{"id": "scripted", "meta": {"n_ctx": 8192}}, {"id": "other"}]});
        let router = Router::new()
            .route("/v1/models", get(async move || Json(listed)))
            .route("/v1/chat/completions", post(answer))
            .route("/v1/messages", post(answer))
            .route("/v1beta/models/{call}", post(answer))
            .route("/api/chat", post(answer))
            .layer(DefaultBodyLimit::disable());
        tokio::spawn(axum::serve(listener, router.with_state(model.clone())).into_future());
        model
    }

    /// Queues the answer to one request. With none queued, the answer is "Done."
    pub fn reply(&self, parts: impl IntoIterator<Item = Part>) -> &Self {
        self.replies.lock().unwrap().push_back(parts.into_iter().collect());
        self
    }

    /// What answers a request in place of "Done."
    pub fn usually(&self, script: Script) {
        self.usual.set(script).unwrap();
    }

    /// Each request's body, with its URI and the headers that carry a key added.
    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    /// The role and text of each message of the last request.
    pub fn last_messages(&self) -> Vec<(String, String)> {
        let content = |message: &Value| match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let request = self.requests().pop().unwrap();
        request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .map(|message| (message["role"].as_str().unwrap().into(), content(message)))
            .collect()
    }

    pub fn last_prompt(&self) -> String {
        self.last_messages().into_iter().map(|(_, text)| text + "\n").collect()
    }

    /// The envelopes in the last request.
    pub fn tool_results(&self) -> Vec<Value> {
        let results = self.last_messages().into_iter().filter(|(role, _)| role == "tool");
        results.map(|(_, text)| serde_json::from_str(&text).unwrap()).collect()
    }
}

pub fn is_for_summary(request: &Value) -> bool {
    request["messages"][0]["content"].to_string().contains("Summarise the start")
}

fn chunk(delta: &Value, finish_reason: Option<&str>) -> Vec<u8> {
    let choices = json!([{"index": 0, "delta": delta, "finish_reason": finish_reason}]);
    format!(
        "data: {}\n\n",
        json!({"id": "reply", "object": "chat.completion.chunk", "model": "scripted", "choices": choices})
    )
    .into()
}

async fn answer(State(model): State<Model>, uri: Uri, headers: HeaderMap, Json(mut request): Json<Value>) -> Response {
    request["uri"] = uri.to_string().into();
    for name in ["authorization", "x-api-key", "anthropic-version", "x-goog-api-key"] {
        if let Some(value) = headers.get(name) {
            request[name] = value.to_str().unwrap().into();
        }
    }
    let usual = model.usual.get().map_or_else(|| vec![text("Done.")], |script| script(&request));
    // When these come depends on the chat's length, so they take no queued answer.
    let queued = if is_for_summary(&request) { None } else { model.replies.lock().unwrap().pop_front() };
    model.requests.lock().unwrap().push(request);
    let parts = queued.unwrap_or(usual);
    let piece = match parts.first() {
        Some(Part::Refuse(status, body)) => {
            return (StatusCode::from_u16(*status).unwrap(), Json(body)).into_response();
        }
        Some(Part::Limit(after)) => return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", *after)]).into_response(),
        Some(Part::Trickle) => 1,
        _ => usize::MAX,
    };
    let ending = |reason| [chunk(&json!({}), Some(reason)), b"data: [DONE]\n\n".into()].concat();
    let body = async_stream::stream! {
        let mut calls = 0;
        for part in parts.into_iter().chain([Part::Finish("stop")]) {
            let (bytes, last) = match part {
                Part::Delta(delta) => (chunk(&delta, None), false),
                Part::Call(name, arguments) => {
                    let call = json!({"index": calls, "id": format!("call_{}", fastrand::u32(..)), "type": "function", "function": {"name": name, "arguments": arguments}});
                    calls += 1;
                    (chunk(&json!({"tool_calls": [call]}), None), false)
                }
                Part::Arguments(more) => {
                    (chunk(&json!({"tool_calls": [{"index": calls - 1, "function": {"arguments": more}}]}), None), false)
                }
                Part::Wait(gate) => {
                    gate.0.cancelled().await;
                    continue;
                }
                Part::Pause(time) => {
                    tokio::time::sleep(time).await;
                    continue;
                }
                Part::Finish(reason) => (ending(reason), true),
                Part::Raw(bytes) => (bytes, true),
                Part::Bytes(bytes) => (bytes, false),
                Part::Refuse(..) | Part::Limit(_) | Part::Trickle => continue,
            };
            for piece in bytes.chunks(piece) {
                yield Ok::<_, std::convert::Infallible>(piece.to_vec());
            }
            if last {
                break;
            }
        }
    };
    let media_type = if uri.path() == "/api/chat" { "application/x-ndjson" } else { "text/event-stream" };
    ([("content-type", media_type)], Body::from_stream(body)).into_response()
}
