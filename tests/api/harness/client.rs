//! A script's view of the API.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

pub const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub cookie: Option<String>,
    http: reqwest::Client,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        Self {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text: response.text().await.unwrap(),
        }
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{self:?}");
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// Checks the status, the error's shape, and that its message holds `cause`.
    #[track_caller]
    pub fn refused(&self, status: u16, cause: &str) {
        let body: Value = serde_json::from_str(&self.text).unwrap_or_default();
        let names_cause = body["error"]["message"].as_str().is_some_and(|message| message.contains(cause));
        assert!(
            self.status == status && body["error"]["code"].is_string() && names_cause,
            "wanted {status} {cause:?}: {self:?}"
        );
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    #[track_caller]
    pub fn cookie(&self) -> String {
        self.ok();
        self.header("set-cookie").split(';').next().unwrap().into()
    }
}

impl Client {
    pub fn new(url: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE);
        Self { url: url.into(), cookie: None, http: http.build().unwrap() }
    }

    /// The same user, at another node.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.into(), ..self.clone() }
    }

    /// `path` is from the root.
    pub fn request_at(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        match &self.cookie {
            Some(cookie) => request.header("cookie", cookie),
            None => request,
        }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.request_at(method, &format!("/api/app{path}"))
    }

    pub async fn send(&self, method: Method, path: &str, body: Value) -> Answer {
        Answer::to(self.request(method, path).json(&body)).await
    }

    pub async fn get(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.send(Method::POST, path, body).await
    }

    pub async fn server_fn(&self, name: &str, arguments: Value) -> Answer {
        Answer::to(self.request_at(Method::POST, &format!("/api/fn/{name}")).json(&arguments)).await
    }

    /// The new thread's path.
    pub async fn thread(&self) -> String {
        format!("/threads/{}", self.post("/threads", json!({})).await.ok()["id"].as_str().unwrap())
    }

    /// The new project's path.
    pub async fn project(&self, name: &str) -> String {
        format!("/projects/{}", self.post("/projects", json!({"name": name})).await.ok()["id"].as_str().unwrap())
    }

    /// Gives their id.
    pub async fn add_member(&self, project: &str, email: &str, role: &str) -> String {
        let added = self.post(&format!("{project}/members"), json!({"email": email, "role": role})).await.ok();
        added["user_id"].as_str().unwrap().into()
    }

    /// The new thread's path.
    pub async fn thread_in(&self, project: &str) -> String {
        let made = self.post("/threads", json!({"project_id": project.trim_start_matches("/projects/")})).await.ok();
        format!("/threads/{}", made["id"].as_str().unwrap())
    }

    /// `project` is a path or an id.
    pub async fn move_to(&self, thread: &str, project: Option<&str>) -> Answer {
        self.send(
            Method::PATCH,
            thread,
            json!({"project_id": project.map(|path| path.trim_start_matches("/projects/"))}),
        )
        .await
    }

    pub async fn send_from_page(&self, thread: &str, text: &str) -> Answer {
        let arguments = json!({"thread": thread.trim_start_matches("/threads/"), "request": {"text": text}});
        self.server_fn("send_message", arguments).await
    }

    pub async fn tool(&self, thread: &str, name: &str, arguments: Value) -> Value {
        self.post(&format!("{thread}/tools/{name}"), arguments).await.ok()
    }

    pub async fn save(&self, thread: &str, content: &str, base_revision: i32) -> Answer {
        self.send(
            Method::PUT,
            &format!("{thread}/document"),
            json!({"content": content, "base_revision": base_revision}),
        )
        .await
    }

    /// Each splice is `(at, remove, insert)`.
    pub async fn edit(&self, thread: &str, base: i64, save_id: &str, splices: &[(usize, usize, &str)]) -> Answer {
        let splices: Vec<_> =
            splices.iter().map(|(at, remove, insert)| json!({"at": at, "remove": remove, "insert": insert})).collect();
        let edits = json!({"base_revision": base, "save_id": save_id, "splices": splices});
        self.post(&format!("{thread}/document/edits"), edits).await
    }

    /// Types just after the first place that has `after`.
    pub async fn type_after(&self, thread: &str, after: &str, typed: &str) {
        let document = self.document(thread).await;
        let at = document["content"].as_str().unwrap().find(after).unwrap() + after.len();
        let save_id = fastrand::u64(..).to_string();
        self.edit(thread, document["revision"].as_i64().unwrap(), &save_id, &[(at, 0, typed)]).await.ok();
    }

    pub async fn text(&self, thread: &str) -> String {
        self.document(thread).await["content"].as_str().unwrap().into()
    }

    pub async fn document(&self, thread: &str) -> Value {
        self.get(&format!("{thread}/document")).await.ok()
    }

    /// The new artifact's path.
    pub async fn artifact(&self, thread: &str, artifact_type: &str, title: &str, payload: Value) -> String {
        let draft = json!({"artifact_type": artifact_type, "title": title, "payload": payload});
        format!("/artifacts/{}", self.post(&format!("{thread}/artifacts"), draft).await.ok()["id"])
    }

    pub async fn upload(&self, thread: &str, name: &str, file: impl Into<reqwest::Body>) -> Answer {
        Answer::to(self.request(Method::POST, &format!("{thread}/datasets?name={name}")).body(file)).await
    }

    pub async fn source(&self, thread: &str, name: &str, file: impl Into<reqwest::Body>) -> Answer {
        Answer::to(self.request(Method::POST, &format!("{thread}/sources?name={name}")).body(file)).await
    }

    /// The file's name and bytes.
    pub async fn download(&self, path: &str) -> (String, Vec<u8>) {
        let response = self.request(Method::GET, path).send().await.unwrap().error_for_status().unwrap();
        let name =
            response.headers()["content-disposition"].to_str().unwrap().split("UTF-8''").nth(1).unwrap().to_owned();
        (url::form_urlencoded::parse(name.as_bytes()).next().unwrap().0.into(), response.bytes().await.unwrap().into())
    }

    pub async fn import(&self, file: impl Into<reqwest::Body>) -> Answer {
        Answer::to(self.request(Method::POST, "/import").body(file)).await
    }

    pub async fn artifacts(&self, thread: &str) -> Vec<Value> {
        let list = self.get(&format!("/artifacts?chatId={}", thread.trim_start_matches("/threads/"))).await.ok();
        list["artifacts"].as_array().unwrap().clone()
    }

    pub async fn last_message(&self, thread: &str) -> Value {
        self.get(thread).await.ok()["messages"].as_array().unwrap().last().unwrap().clone()
    }

    pub async fn start_turn(&self, thread: &str, body: Value) -> Events {
        Events::of(self.request(Method::POST, &format!("{thread}/turns")).json(&body)).await
    }

    /// A whole turn's events.
    pub async fn turn(&self, thread: &str, text: &str) -> Vec<Event> {
        self.start_turn(thread, json!({"text": text})).await.through("complete").await
    }

    /// A whole take's events.
    pub async fn retake(&self, thread: &str, turn_index: usize, text: Option<&str>) -> Vec<Event> {
        let request = self.request(Method::POST, &format!("{thread}/retake"));
        Events::of(request.json(&json!({"turn_index": turn_index, "text": text}))).await.through("complete").await
    }

    pub async fn switch(&self, thread: &str, turn_index: usize, take: usize) -> Answer {
        self.post(&format!("{thread}/takes"), json!({"turn_index": turn_index, "take": take})).await
    }

    /// As a page does, from now on.
    pub async fn watch(&self, thread: &str) -> Events {
        Events::of(self.request(Method::GET, &format!("{thread}/events?views=true"))).await
    }

    pub async fn follow(&self, thread: &str, last_event_id: &str) -> Events {
        Events::of(self.request(Method::GET, &format!("{thread}/events")).header("last-event-id", last_event_id)).await
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    pub id: String,
    pub name: String,
    pub data: Value,
}

pub struct Events {
    response: Response,
    unread: Vec<u8>,
}

impl Events {
    async fn of(request: RequestBuilder) -> Self {
        Self::try_of(request).await.unwrap()
    }

    pub async fn try_of(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.header("accept", "text/event-stream").send().await?;
        Ok(Self { response: response.error_for_status()?, unread: Vec::new() })
    }

    pub async fn next(&mut self) -> Option<Event> {
        loop {
            let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") else {
                self.unread.extend(self.response.chunk().await.ok()??);
                continue;
            };
            let block = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
            let field = |name: &str| block.lines().find_map(|line| line.strip_prefix(name)).map(str::to_owned);
            if let Some(data) = field("data: ") {
                return Some(Event {
                    id: field("id: ").unwrap(),
                    name: field("event: ").unwrap(),
                    data: serde_json::from_str(&data).unwrap(),
                });
            }
        }
    }

    pub async fn until(&mut self, enough: impl Fn(&[Event]) -> bool) -> Vec<Event> {
        let mut events = Vec::new();
        while !enough(&events) {
            let event = self.next().await;
            events.push(event.unwrap_or_else(|| panic!("the stream ended after {events:?}")));
        }
        events
    }

    /// Up to and including the next event of this name.
    pub async fn through(&mut self, name: &str) -> Vec<Event> {
        self.until(|events| events.last().is_some_and(|event| event.name == name)).await
    }
}

/// The data of the events of one name.
pub fn named<'a>(events: &'a [Event], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event.name == name).map(|event| &event.data).collect()
}

pub fn text_of(events: &[Event]) -> String {
    named(events, "text").iter().map(|data| data["delta"].as_str().unwrap()).collect()
}
