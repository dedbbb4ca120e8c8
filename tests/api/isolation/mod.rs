//! One user's data against another user and nobody: on every table in the catalogue, and through
//! every route and server function in the source. A new one is covered without being listed.

mod roles;

use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::attachments::file;
use crate::exports::word;
use crate::harness::pdfs::{page, pdf};
use crate::harness::{Answer, Client, Gate, TestApp, eventually, text};
use crate::pictures;

pub const SECRET: &str = "zanzibar";
const NUMBER: &str = "[1](artifact:1?column=n)";
const COLLEAGUE: &str = "colleague@example.com";

/// Ids of one user's things, each holding [`SECRET`].
pub struct Belongings {
    thread: String,
    artifact: i64,
    options: i64,
    message: i64,
    token: i64,
    attachment: i64,
    dataset: i64,
    chart: i64,
    picture: i64,
    notes: i64,
    source: i64,
    share: i64,
    comment: i64,
    project: Option<Shelved>,
}

/// A project of the same user's, with one other member.
struct Shelved {
    id: String,
    member: String,
    source: i64,
    dataset: i64,
}

impl Belongings {
    async fn with_project(self, owner: &Client, colleague: &str) -> Self {
        let project = owner.project(SECRET).await;
        owner.send(Method::PATCH, &project, json!({"instructions": SECRET})).await.ok();
        let shelved = Shelved {
            id: project.trim_start_matches("/projects/").into(),
            member: owner.add_member(&project, colleague, "editor").await,
            source: owner.source(&project, "shelved.txt", SECRET).await.ok()["id"].as_i64().unwrap(),
            dataset: owner.upload(&project, "shelved.csv", format!("a\n{SECRET}\n")).await.ok()["id"].as_i64().unwrap(),
        };
        Self { project: Some(shelved), ..self }
    }

    async fn moved_in(self, owner: &Client) -> Self {
        let project = self.project.as_ref().map(|project| &*project.id);
        owner.move_to(&format!("/threads/{}", self.thread), project).await.ok();
        self
    }
}

pub async fn seed(owner: &Client) -> Belongings {
    let thread = owner.thread().await;
    owner.save(&thread, SECRET, 0).await.ok();
    let artifact = owner.artifact(&thread, "html", SECRET, json!({"content": SECRET, "language": SECRET})).await;
    owner.send(Method::PUT, &format!("{artifact}/storage"), json!({"items": {"note": SECRET}})).await.ok();
    let turn = json!({"text": SECRET, "attachments": [file(SECRET, SECRET.as_bytes())]});
    let start = owner.start_turn(&thread, turn).await.through("complete").await.remove(0).data;
    let message = start["user_message_id"].as_i64().unwrap();
    owner.send(Method::PUT, &format!("/messages/{message}/star"), json!({})).await.ok();
    let dataset = owner.upload(&thread, SECRET, format!("k,n\n{SECRET},1\n")).await.ok()["id"].as_i64().unwrap();
    let chart = owner.tool(&thread, "chart_generator", json!({"chart_type": "bar", "query": {"group_by": "k"}})).await;
    let option = json!({"label": SECRET, "content": SECRET});
    let notes = owner.artifact(&thread, "markdown", SECRET, json!({"content": format!("{SECRET} {NUMBER}")})).await;
    // A search fills the documents' index.
    owner.get("/threads?q=a").await.ok();
    owner
        .post(&format!("{thread}/brief"), json!({"changes": [{"change": "set_objective", "text": SECRET}]}))
        .await
        .ok();
    Belongings {
        project: None,
        comment: owner.post(&format!("{thread}/comments"), json!({"text": SECRET, "from": 0, "to": 3})).await.ok()["id"].as_i64().unwrap(),
        source: owner.source(&thread, SECRET, pdf(&[page(SECRET)])).await.ok()["id"].as_i64().unwrap(),
        picture: pictures::add(owner, &thread, &pictures::png(1)).await.ok()["id"].as_i64().unwrap(),
        notes: notes.trim_start_matches("/artifacts/").parse().unwrap(),
        thread: thread.trim_start_matches("/threads/").into(),
        artifact: artifact.trim_start_matches("/artifacts/").parse().unwrap(),
        options: owner.tool(&thread, "propose_options", json!({"title": SECRET, "options": [option, option]})).await["artifact_id"].as_i64().unwrap(),
        message,
        dataset,
        chart: chart["artifact_id"].as_i64().unwrap(),
        share: owner.post(&format!("{artifact}/shares"), json!({})).await.ok()["id"].as_i64().unwrap(),
        attachment: start["attachments"][0]["id"].as_i64().unwrap(),
        token: owner.post("/tokens", json!({"name": SECRET})).await.ok()["id"].as_i64().unwrap(),
    }
}

/// Each table with the column that names its space, or else its user.
pub async fn tables(db: &mut PgConnection) -> Vec<(String, String)> {
    let select = "SELECT table_name::text, coalesce(min(column_name::text) FILTER (WHERE column_name IN ('space_id', 'user_id')), 'id')
        FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> '_sqlx_migrations' GROUP BY 1 ORDER BY 1";
    sqlx::query_as(select).fetch_all(db).await.unwrap()
}

async fn user_ids(db: &mut PgConnection) -> Vec<String> {
    sqlx::query_scalar("SELECT id::text FROM users ORDER BY created_at").fetch_all(db).await.unwrap()
}

/// As the app's role and `user`, and then rolled back. Gives the rows touched, or the error's code.
async fn attempt(db: &mut PgConnection, user: &str, statement: &str) -> Result<u64, String> {
    let mut tx = db.begin().await.unwrap();
    let become_user = format!("SET LOCAL ROLE pg_database_owner; SELECT enter(nullif('{user}', '')::uuid, NULL)");
    sqlx::raw_sql(AssertSqlSafe(become_user)).execute(&mut *tx).await.unwrap();
    let result = sqlx::query(AssertSqlSafe(statement)).execute(&mut *tx).await;
    result.map(|done| done.rows_affected()).map_err(|error| error.as_database_error().unwrap().code().unwrap().into())
}

#[tokio::test]
async fn every_table_is_its_owners_alone() {
    let app = TestApp::start().await;
    let (owner, _) = (app.user().await, app.user().await);
    let thread = format!("/threads/{}", seed(&owner).await.thread);
    owner.post("/models", json!({"base_url": app.model.url, "model": "other"})).await.ok();
    owner.post("/invites", json!({})).await.ok();
    word::put_template(&owner, "/account", word::template()).await.ok();
    app.model.reply([text("running"), Gate::default().wait()]);
    owner.start_turn(&thread, json!({"text": "Go"})).await;
    eventually(async || owner.last_message(&thread).await["text"] == "running").await;
    owner.send_from_page(&thread, SECRET).await.ok();

    let db = &mut app.database().await;
    let [owner, other] = &user_ids(db).await[..] else { panic!("two users") };
    let refused = Err("42501".to_owned());
    // `roles` tries these, of which a person's own space has no rows that they could change.
    let of_projects = ["spaces", "members", "names", "notices"];
    for (table, column) in tables(db).await.into_iter().filter(|(table, _)| !of_projects.contains(&&**table)) {
        let theirs = format!("WHERE {column} = '{owner}'");
        let rows: Vec<String> =
            sqlx::query_scalar(AssertSqlSafe(format!("SELECT to_json(t)::text FROM {table} t {theirs}")))
                .fetch_all(&mut *db)
                .await
                .unwrap();
        assert!(!rows.is_empty(), "{table} has no rows of the owner's: seed it above");
        // The policy is checked before the conflict, so the row's own copy tries it.
        let insert = format!(
            "INSERT INTO {table} SELECT * FROM json_populate_record(null::{table}, $row${}$row$) ON CONFLICT DO NOTHING",
            rows[0]
        );
        assert_eq!(attempt(db, owner, &insert).await, Ok(0), "{table}");
        assert_eq!(attempt(db, other, &insert).await, refused, "{table}");
        assert_eq!(attempt(db, "", &insert).await, refused, "{table}");

        for statement in [
            format!("SELECT FROM {table}"),
            format!("UPDATE {table} SET {column} = {column}"),
            format!("DELETE FROM {table}"),
        ] {
            let targeted = format!("{statement} {theirs}");
            assert_eq!(attempt(db, owner, &targeted).await, Ok(rows.len() as u64), "{targeted}");
            assert_eq!(attempt(db, other, &targeted).await, Ok(0), "{targeted}");
            assert_eq!(attempt(db, "", &statement).await, Ok(0), "{statement}");
        }
        assert_eq!(attempt(db, owner, &format!("UPDATE {table} SET {column} = '{other}'")).await, refused, "{table}");

        // Nor can the other user put a row of their own under the owner's thread, artifact or message.
        if table != "threads"
            && ["\"thread_id\"", "\"artifact_id\"", "\"message_id\"", "\"dataset_id\":", "\"text_id\""]
                .iter()
                .any(|parent| rows[0].contains(parent))
        {
            let mut tx = db.begin().await.unwrap();
            sqlx::query(AssertSqlSafe(format!("DELETE FROM {table}"))).execute(&mut *tx).await.unwrap();
            assert_eq!(attempt(&mut tx, other, &insert.replace(owner, other)).await, Err("23503".into()), "{table}");
        }
    }
}

pub struct Door {
    method: Method,
    pub path: String,
    /// Whether the request names something of the owner's.
    takes_id: bool,
}

impl Door {
    /// `models.rs`, `people.rs` and `operations.rs` try these as the admin.
    fn is_the_admins(&self) -> bool {
        let changes_a_model =
            self.path.contains("model") && self.method != Method::GET && !self.path.ends_with("list_models");
        changes_a_model || ["user", "invite", "metrics"].iter().any(|word| self.path.contains(word))
    }

    /// `projects::waiting` tries it.
    fn needs_a_turn(&self) -> bool {
        self.path.ends_with("withdraw_message")
    }

    /// It is knocked at with a wrong one. `people.rs` gives the right one.
    fn takes_the_password(&self) -> bool {
        ["/account", "password", "delete_account"].iter().any(|ending| self.path.ends_with(ending))
    }
}

const OPEN_TO_ALL: [&str; 11] = [
    "/healthz",
    "/frame",
    "/signup",
    "/login",
    "/logout",
    "/who_can_sign_up",
    "/sign_up",
    "/sign_in",
    "/sign_out",
    "/s/{secret}",
    "/openapi.json",
];

async fn guarded_doors(app: &TestApp) -> Vec<Door> {
    let mut doors = doors(app).await;
    doors.retain(|door| !OPEN_TO_ALL.iter().any(|open| door.path.ends_with(open)));
    doors
}

pub async fn doors(app: &TestApp) -> Vec<Door> {
    let source = |path: &std::path::Path| std::fs::read_to_string(path).unwrap();
    let door = |method: &str, path: &str| Door {
        method: method.to_uppercase().parse().unwrap(),
        path: path.into(),
        takes_id: path.contains('{'),
    };
    let mut doors = Vec::new();
    let api = Answer::to(app.nobody().request_at(Method::GET, "/api/openapi.json")).await.ok();
    for (path, item) in api["paths"].as_object().unwrap() {
        doors.extend(
            item.as_object().unwrap().keys().filter(|key| *key != "parameters").map(|method| door(method, path)),
        );
    }
    for route in source("src/server/http/mod.rs".as_ref()).split(".route(").skip(1) {
        let path = route.split('"').nth(1).unwrap();
        doors.extend(
            (!path.starts_with("/api/fn")).then(|| door(if route.contains("get(") { "get" } else { "post" }, path)),
        );
    }
    for file in std::fs::read_dir("src/api").unwrap() {
        for function in source(&file.unwrap().path()).split("endpoint = \"").skip(1) {
            let signature = function.split("->").next().unwrap();
            let takes_id =
                ["Id,", "Id)", "Id>", "Pick", "Filter", "Shared,"].iter().any(|sign| signature.contains(sign));
            doors.push(Door {
                method: Method::POST,
                path: format!("/api/fn/{}", function.split('"').next().unwrap()),
                takes_id,
            });
        }
    }
    doors
}

/// With one body that has every argument of every door. A stream is left unread.
pub async fn knock(client: &Client, door: &Door, things: &Belongings) -> Answer {
    let Belongings {
        thread,
        artifact,
        options,
        message,
        token,
        attachment,
        dataset,
        chart,
        share,
        picture,
        notes,
        source,
        comment,
        project,
    } = things;
    let is_of_project = door.path.contains("project");
    let (source, dataset) =
        project.as_ref().filter(|_| is_of_project).map_or((source, dataset), |own| (&own.source, &own.dataset));
    let (project, member) = project.as_ref().map_or((thread, thread), |project| (&project.id, &project.member));
    let artifact = match door.path.rsplit('/').next().unwrap() {
        "pick_option" => options,
        "refresh" | "refresh_artifact" | "drawing" | "load_working" | "try_query" | "save_query" => chart,
        "confirm_current" | "rewrite_number" => notes,
        _ if door.path.starts_with("/print") => notes,
        _ => artifact,
    };
    let path = (door.path.replace("{thread}", thread).replace("{tool}", "list_artifacts"))
        .replace("{artifact}", &artifact.to_string())
        .replace("{message}", &message.to_string())
        .replace("{attachment}", &attachment.to_string())
        .replace("{dataset}", &dataset.to_string())
        .replace("{file}", &picture.to_string())
        .replace("{source}", &source.to_string())
        .replace("{project}", project)
        .replace("{member}", member)
        .replace("{comment}", &comment.to_string())
        .replace("{page}", "1")
        .replace("{secret}", SECRET)
        .replace("{turn}", "1")
        .replace("{model}", "1")
        .replace("{invite}", "1")
        .replace("{user}", thread)
        .replace("{share}", &share.to_string())
        .replace("{token}", &token.to_string());
    assert!(!path.contains('{'), "{path} has a new kind of id");
    let body = json!({
        "thread": thread, "artifact": artifact, "message": message, "token": token, "before": message,
        "pick": {"id": artifact}, "filter": {"chatId": thread}, "thumbnails": true, "sort": "recent", "q": "",
        "text": "x", "request": {"text": "x"}, "name": "x", "title": "x", "change": {"title": "x"}, "starred": false,
        "content": "x", "base_revision": 1, "artifact_type": "code", "payload": {}, "version": 1, "from": 1, "to": 1,
        "base": {"Revision": 1}, "revision": 1, "turn_index": 1, "point": {"Turn": 1}, "other": thread, "id": 1, "index": 0,
        "dataset": dataset, "offset": 0, "limit": 1, "reading": {}, "sheet": "x", "records": [{"n": 1}], "query": {"dataset_id": dataset}, "data": {"Of": {"id": chart}},
        "look": {"kind": "Bar", "title": "", "x_axis_title": "", "y_axis_title": "", "stacked": false, "horizontal": false, "omitted": []},
        "share": share, "shared": {"Artifact": artifact}, "terms": {}, "invite": 1, "user": thread, "action": "disable",
        "password": "a wrong one", "new_password": "another one",
        "new": {"password": "a wrong one", "new_password": "another one"},
        "sql": "SELECT 'x' AS x, 1 AS y", "behind": false, "save_id": "x", "splices": [], "base_version": 1, "source": source, "as_text": false, "selected": SECRET,
        "citation": {"source_id": source, "quote": "x"}, "place": {"source_id": source, "page": 1},
        "project": project, "only": project, "member": member, "email": COLLEAGUE, "role": "editor", "comment": comment,
        "set": {"k": "v"}, "said": {"text": "x"}, "errand": {"Answer": comment}, "waiting": 1, "link": NUMBER, "copy": [0, 1], "words": "x",
        "form": {}, "items": {}, "keep": true, "take": true, "changes": [], "item": {"change": "add_preference", "text": "x"},
    });
    let call = json!({"name": "list_threads", "arguments": {}});
    let body = match &*path {
        "/api/app/import" => json!([]),
        _ if path.ends_with("/comments") => json!({"text": "x", "from": 0, "to": 1}),
        "/api/app/projects" => json!({"name": "x"}),
        _ if door.path.ends_with("/comments/{comment}") => json!({"text": "x"}),
        _ if path.ends_with("/review") => json!({"id": 1, "keep": true}),
        _ if path.ends_with("/shares") => json!({"version": 1}),
        _ if path.ends_with("take") || path.ends_with("/takes") => {
            json!({"thread": thread, "turn_index": 1, "take": 1})
        }
        "/api/fn/change_comment" => json!({"comment": comment, "change": {}}),
        "/api/fn/save_typing" => json!({"thread": thread, "base": 1, "save": {"save_id": "x", "splices": []}}),
        "/api/fn/report_preview" => {
            json!({"thread": thread, "started": {"is_shown": true, "report": {"artifact_id": artifact, "version": 1, "problems": []}}})
        }
        "/mcp" => json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
        _ => body,
    };
    let request = client
        .request_at(door.method.clone(), &path)
        .header("accept", "application/json, text/event-stream")
        .json(&body);
    let request = if path.ends_with("/files") { request.body(pictures::png(2)) } else { request };
    let request = if path.ends_with("/template") { request.body(word::template()) } else { request };
    if !path.ends_with("/events") {
        return Answer::to(request).await;
    }
    let response = request.send().await.unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    Answer { status, headers, text: if status == 200 { String::new() } else { response.text().await.unwrap() } }
}

async fn rows_of(db: &mut PgConnection, user: &str) -> Vec<Value> {
    let mut rows = Vec::new();
    for (table, column) in tables(db).await {
        let select = format!("SELECT to_jsonb(t) FROM {table} t WHERE {column} = '{user}' ORDER BY 1");
        rows.extend(sqlx::query_scalar::<_, Value>(AssertSqlSafe(select)).fetch_all(&mut *db).await.unwrap());
    }
    rows
}

#[tokio::test]
async fn every_door_opens_for_the_owner_alone() {
    let app = TestApp::start().await;
    let (owner, other) = (app.user().await, app.user().await);
    let db = &mut app.database().await;
    let owner_id = user_ids(db).await.remove(0);
    let doors = guarded_doors(&app).await;
    assert!(
        doors.iter().any(|door| door.path.starts_with("/frame"))
            && doors.iter().any(|door| door.path == "/api/app/shares/{share}")
            && doors.iter().any(|door| door.path == "/api/fn/load_artifact")
    );

    app.user_with(COLLEAGUE).await;
    let things = seed(&owner).await.with_project(&owner, COLLEAGUE).await;
    let before = rows_of(db, &owner_id).await;
    for door in &doors {
        let name = format!("{} {}", door.method, door.path);
        assert_eq!(knock(&app.nobody(), door, &things).await.status, 401, "{name}");
        let answer = knock(&other, door, &things).await;
        assert_eq!(
            answer.status,
            if door.is_the_admins() || door.takes_the_password() {
                403
            } else if door.takes_id {
                404
            } else if door.path.ends_with("/inbox/seen") || door.method == Method::DELETE {
                204
            } else {
                200
            },
            "{name}: {answer:?}"
        );
        assert!(!answer.text.contains(SECRET), "{name}");
    }
    for page in [
        "/artifacts".into(),
        "/library".into(),
        format!("/c/{}?artifact={}", things.thread, things.artifact),
        format!("/history/{}", things.thread),
        format!("/compare/{0}/{0}", things.thread),
        format!("/preview/{}", things.artifact),
        "/settings".into(),
        "/projects".into(),
        format!("/projects/{}", things.project.as_ref().unwrap().id),
    ] {
        let open = |client: &Client| Answer::to(client.request_at(Method::GET, &page).header("accept", "text/html"));
        assert!(open(&owner).await.text.contains(SECRET), "{page}");
        assert!(!open(&other).await.text.contains(SECRET), "{page}");
        let signed_out = open(&app.nobody()).await;
        assert!(
            signed_out.header("location").starts_with("/login?next=") && !signed_out.text.contains(SECRET),
            "{page}"
        );
    }
    assert_eq!(rows_of(db, &owner_id).await, before);

    for door in doors.iter().filter(|door| !door.is_the_admins() && !door.takes_the_password() && !door.needs_a_turn())
    {
        let mut things = seed(&owner).await;
        if ["project", "member", "_template", "shelve", "move_", "list_threads", "list_documents", "list_shares"]
            .iter()
            .any(|word| door.path.contains(word))
        {
            things = things.with_project(&owner, COLLEAGUE).await.moved_in(&owner).await;
        }
        let answer = knock(&owner, door, &things).await;
        assert!((200..300).contains(&answer.status), "{} {}: {answer:?}", door.method, door.path);
        // There are more doors than one user may have tokens.
        owner.send(Method::DELETE, &format!("/tokens/{}", things.token), json!({})).await;
    }
}
