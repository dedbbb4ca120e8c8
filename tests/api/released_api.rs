//! Each request of the first release's manual, as it was written there, gives the fields that it named.

use std::collections::HashMap;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, PASSWORD, TestApp, named};

/// `METHOD path | body | what the answer has`. `name=/pointer` keeps a value, which `{name}` then stands for.
const REQUESTS: &str = r#"
POST /invites | {} | invite=/id /url
GET /users | | /users /invites
DELETE /invites/{invite} | |
POST /users/{other} | {"action": "disable"} |
POST /users/{other} | {"action": "enable"} |
POST /tokens | {"name": "Script"} | /token
GET /tokens | | token=/tokens/0/id
DELETE /tokens/{token} | |
GET /threads?q=plan | | /threads/0/id
GET {thread} | | /title /brief /last_event_id message=/messages/1/id /messages/1/report/model file=/messages/0/attachments/0/id
GET {thread}?before={message} | | /messages/0
PATCH {thread} | {"title": "Plan", "pinned": true} |
GET {thread}/turns/1/workspace | |
GET /attachments/{file} | |
POST {thread}/stop | |
PUT {thread}/document | {"content": "One.", "base_revision": 0} | /content /revision /conflicts
GET {thread}/document?revision=1 | | /content /revision
GET {thread}/document?turn_index=1 | | /content /revision
POST {thread}/tools/update_document | {"content": "One. Two.", "base_revision": 1} | /success /summary
POST {thread}/tools/append_to_document | {"content": "Three."} | /success
POST {thread}/tools/edit_document | {"edits": [{"find": "Three", "replace": "Four"}]} | /success
POST {thread}/tools/read_document | {"search": "Four"} | /data
POST {thread}/document/review | {"keep": true} | /content
POST {thread}/document/restore | {"revision": 1} | /content
POST {thread}/brief | {"changes": [{"change": "add_todo", "text": "Check"}]} | /todos/0
POST {thread}/tools/update_brief | {"objective": "Plan", "add_todos": ["Send"]} | /success
POST {thread}/tools/propose_options | {"title": "Tone", "options": [{"label": "A", "content": "a"}, {"label": "B", "content": "b"}]} | /artifact_id
GET {thread}/history | | /turns/0
POST {thread}/branch | {"turn_index": 1} | branch=/id
GET {thread}/branches | | /threads/0
POST {thread}/artifacts | {"artifact_type": "html", "title": "Page", "payload": {"content": "<p>a</p>"}} | page=/id
POST /artifacts/{page}/versions | {"payload": {"content": "<p>b</p>"}, "title": "Page", "base_version": 1} | /version
POST {thread}/tools/edit_artifact | {"artifact_id": {page}, "edits": [{"find": "b", "replace": "c"}], "base_version": 2} | /artifact /artifact_id /version
POST {thread}/tools/create_artifact | {"artifact_type": "code", "title": "a.py", "content": "x = 1", "language": "python"} | /artifact_id
POST {thread}/tools/list_artifacts | {} | /data
POST {thread}/tools/get_artifact | {"artifact_id": {page}, "version": 1} | /data/payload/content
GET /artifacts?type=code&language=python&q=x&sort=title | | /artifacts/0/id
GET /artifacts/{page}?version=1 | | /payload/content
PATCH /artifacts/{page} | {"title": "Other"} | /title
GET /artifacts/{page}/versions | | /versions/2
GET /artifacts/{page}/download?version=1 | |
PUT /artifacts/{page}/storage | {"items": {"k": "v"}} |
GET /artifacts/{page}/storage | | /items/k
POST {thread}/datasets?name=a.csv&header_row=1&separator=,&encoding=utf-8 | Region,Revenue\nNorth,120 | data=/id /row_count /columns /warnings /sheets /read_as
GET {thread}/datasets | | /datasets/0/id
GET /datasets/{data} | | /columns
PUT /datasets/{data} | {"header_row": 1, "formats": {"Revenue": "number"}} | /columns
GET /datasets/{data}/rows?offset=0&limit=1 | | /rows/0 /row_count
POST {thread}/tools/query_dataset | {"group_by": ["Region"], "aggregates": [{"fn": "sum", "column": "Revenue"}], "save_as_table": "Sums"} | table=/artifact_id /data
POST {thread}/tools/chart_generator | {"chart_type": "bar", "title": "R", "stacked": true, "horizontal": true, "x_axis_title": "x", "y_axis_title": "y", "query": {"columns": ["Region", "Revenue"]}} | chart=/artifact_id
POST /artifacts/{chart}/refresh | | /payload
GET /artifacts/{chart}/drawing?version=1 | | /html
GET /artifacts/{chart}/download?format=svg | |
GET /artifacts/{chart}/download?format=png | |
GET /artifacts/{chart}/download?format=csv | |
GET /artifacts/{table}/download?format=csv | |
DELETE {thread}/datasets/{data} | |
POST /artifacts/{page}/shares | {"version": 1, "expires_at": "2999-01-01T00:00:00Z"} | share=/id /url
POST {thread}/document/shares | {"revision": 1} | /id /url
GET /shares | | /shares/1
DELETE /shares/{share} | |
GET {thread}/export?format=md | |
GET {thread}/export?format=html | |
GET {thread}/export?format=docx | |
GET {thread}/export?format=transcript | |
GET {thread}/export?format=archive | |
GET /export | |
GET /import | |
PUT /messages/{message}/star | |
GET /library | | /messages/0
DELETE /messages/{message}/star | |
POST /models/offered | {"provider": "openai", "base_url": "{url}", "model": "m"} | /models
POST /models/test | {"provider": "openai", "base_url": "{url}", "model": "m"} | /tools /message
POST /models | {"provider": "openai", "base_url": "{url}", "model": "m", "label": "M", "api_key": "k", "context_tokens": 8000, "images": true} | model=/id
GET /models | | /models/1
DELETE /models/{model} | |
DELETE /artifacts/{page} | |
DELETE /threads/{branch} | |
POST /users/{other} | {"action": "make_admin"} |
POST /account/password | {"password": "{password}", "new_password": "another long one"} |
DELETE /account | {"password": "another long one"} |
"#;

#[tokio::test]
async fn each_request_of_the_first_releases_manual_still_works() {
    let app = TestApp::start().await;
    let (mut admin, _other) = (app.user().await, app.user_with("other@example.com").await);
    let thread = admin.thread().await;
    let turn = json!({"text": "A plan", "design": false, "attachments": [{"name": "a.txt", "data": "SGk="}]});
    let events = admin.start_turn(&thread, turn).await.through("complete").await;
    assert_eq!(
        (&named(&events, "start")[0]["text"], &named(&events, "complete")[0]["status"]),
        (&json!("A plan"), &json!("done"))
    );
    let users = admin.get("/users").await.ok();
    let other = users["users"].as_array().unwrap().iter().find(|user| user["email"] == "other@example.com").unwrap();
    let known = [
        ("thread", &*thread),
        ("url", &app.model.url),
        ("password", PASSWORD),
        ("other", other["id"].as_str().unwrap()),
    ];
    let mut known: HashMap<_, _> = known.into_iter().map(|(name, value)| (name, value.to_owned())).collect();

    for line in REQUESTS.trim().lines() {
        let [request, body, fields] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!("{line}") };
        let filled = |text: &str| {
            known
                .iter()
                .fold(text.replace("\\n", "\n"), |text, (name, value)| text.replace(&format!("{{{name}}}"), value))
        };
        let (method, path) = request.split_once(' ').unwrap();
        let answer =
            Answer::to(admin.request(method.parse::<Method>().unwrap(), &filled(path)).body(filled(body))).await;
        assert!(answer.status < 300, "{line}: {} {}", answer.status, answer.text);
        if answer.headers.contains_key("set-cookie") {
            admin.cookie = Some(answer.cookie());
        }
        let given: Value = serde_json::from_str(&answer.text).unwrap_or_default();
        assert_ne!(given["success"], false, "{line}: {given}");
        for field in fields.split_whitespace() {
            let (name, pointer) = field.split_once('=').unwrap_or(("", field));
            let value = given.pointer(pointer).unwrap_or_else(|| panic!("{line}: {given} lacks {pointer}"));
            known.extend((!name.is_empty()).then(|| (name, value.to_string().trim_matches('"').to_owned())));
        }
    }
}
