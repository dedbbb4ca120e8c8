//! What earlier versions stored opens whole. Each folder of `tests/fixtures/released` has a version's
//! backup and key, an archive, and what its API answered. None is ever changed.

use std::path::Path;

use reqwest::Method;
use serde_json::{Map, Value, json};

use crate::archives::{path, portrait, step};
use crate::harness::{Answer, Client, PASSWORD, TestApp, named};
use crate::isolation::seed;

const RELEASED: &str = "tests/fixtures/released";

/// Later versions may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, field)| now.get(key).is_some_and(|now| holds(now, field)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        // A chat that had no title takes one from its document.
        (Value::String(_), Value::String(then)) if then == "New chat" => true,
        _ => now == then,
    }
}

fn credentials() -> Value {
    json!({"email": "admin@example.com", "password": PASSWORD})
}

async fn restored(folder: &Path) -> (TestApp, Client) {
    let mut app = TestApp::unstarted(&[]).await;
    assert!(app.run(&["restore", folder.join("all.dump").to_str().unwrap()], &[]).await.0);
    app.launch();
    let mut user = app.nobody();
    user.cookie = Some(user.post("/login", credentials()).await.cookie());
    (app, user)
}

#[tokio::test]
async fn stored_words_are_found_with_or_without_their_accents() {
    let mut app = TestApp::unstarted(&[]).await;
    let stored = std::fs::File::open(Path::new(RELEASED).join("schema-6/all.dump")).unwrap();
    let sql = std::io::read_to_string(flate2::read::GzDecoder::new(stored)).unwrap();
    // The first message gets words as that version stored them.
    let (before, rows) = sql.split_at(sql.find("COPY public.message_words").unwrap());
    let changed = before.to_owned() + &rows.replacen("\t'", "\t'umsätze' 'straße' 'οδός' 'łódź' '한글' '글' '", 1);
    let file = app.data.path().join("all.dump");
    let mut packed = flate2::write::GzEncoder::new(std::fs::File::create(&file).unwrap(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, changed.as_bytes()).unwrap();
    packed.finish().unwrap();
    assert!(app.run(&["restore", file.to_str().unwrap()], &[]).await.0);
    app.launch();
    let mut user = app.nobody();
    user.cookie = Some(user.post("/login", credentials()).await.cookie());
    for q in ["Umsätze Straße ΟΔΌΣ Łódź 한글", "umsatze strasse οδος lodz"] {
        assert_eq!(user.get(&format!("/threads?q={q}")).await.ok()["threads"].as_array().unwrap().len(), 1, "{q}");
    }
}

#[tokio::test]
async fn every_released_backup_and_archive_opens_whole() {
    let folders: Vec<_> = std::fs::read_dir(RELEASED).unwrap().map(|folder| folder.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let mut app = TestApp::unstarted(&[]).await;
        let (restored, said) = app.run(&["restore", folder.join("all.dump").to_str().unwrap()], &[]).await;
        assert!(restored, "{said}");
        std::fs::copy(folder.join("secret.key"), app.data.path().join("secret.key")).unwrap();
        app.launch();
        let mut user = app.nobody();
        user.cookie = Some(user.post("/login", credentials()).await.cookie());

        let then: Value = serde_json::from_slice(&std::fs::read(folder.join("answers.json")).unwrap()).unwrap();
        for (path, answer) in then["answers"].as_object().unwrap() {
            let mut now = user.get(path).await.ok();
            // A search finds what it found, and chats by their documents too.
            if let Some(found) = now.get_mut("threads").and_then(Value::as_array_mut) {
                found.retain(|chat| {
                    chat["passage"].is_null() || answer.to_string().contains(chat["id"].as_str().unwrap())
                });
            }
            assert!(holds(&now, answer), "{path}:\n{answer}\n{now}");
        }
        let [thread, token, share] = ["thread", "token", "share"].map(|key| then[key].as_str().unwrap());
        Answer::to(app.nobody().request(Method::GET, thread).bearer_auth(token)).await.ok();
        assert_eq!(Answer::to(app.nobody().request_at(Method::GET, share)).await.status, 200);
        // The saved key opens: only its server is gone.
        let saved = &user.get("/models").await.ok()["models"][1];
        let mut form = saved["spec"].clone();
        form["id"] = saved["id"].clone();
        assert_eq!(user.post("/models", form).await.ok()["has_key"], true);

        let copy = path(&user.import(std::fs::read(folder.join("thread.tandem")).unwrap()).await.ok());
        assert_eq!(portrait(&user, &copy).await, portrait(&user, thread).await);
        assert_eq!(named(&user.turn(thread, "Go on").await, "complete")[0]["status"], "done");
    }
}

/// Schema 3 stored each take as a thread. The fixture has a pinned chat with three takes, and links made in
/// and between them.
#[tokio::test]
async fn takes_that_were_threads_become_branches_with_all_that_they_showed() {
    let folder = Path::new("tests/fixtures/takes-as-threads");
    let (app, user) = restored(folder).await;
    let then: Value = serde_json::from_slice(&std::fs::read(folder.join("answers.json")).unwrap()).unwrap();
    for (path, answer) in then["answers"].as_object().unwrap() {
        let now = user.get(path).await.ok();
        assert!(holds(&now, answer), "{path}:\n{answer}\n{now}");
    }
    for (link, shown) in then["links"].as_object().unwrap() {
        let page = Answer::to(app.nobody().request_at(Method::GET, link)).await.text;
        let paragraphs: Vec<_> = page.split("<p>").skip(1).map(|rest| rest.split("</p>").next().unwrap()).collect();
        assert_eq!(json!(paragraphs), *shown, "{link}");
    }
    let listed = user.get("/threads").await.ok();
    let listed =
        listed["threads"].as_array().unwrap().iter().map(|chat| json!([chat["id"], chat["title"], chat["pinned"]]));
    let takes = then["takes"].as_array().unwrap();
    let expected = [(2, "Fruit (take 3)", true), (1, "Fruit (take 2)", false), (0, "Fruit", false)];
    assert_eq!(listed.collect::<Vec<_>>(), expected.map(|(nth, title, pinned)| json!([takes[nth], title, pinned])));

    // Its turns' own writes can be told from the rest, as they can in its archive.
    let thread = format!("/threads/{}", takes[1].as_str().unwrap());
    let copy = path(&user.import(std::fs::read(folder.join("take-2.tandem")).unwrap()).await.ok());
    for thread in [thread, copy] {
        user.retake(&thread, 1, None).await;
        assert_eq!(user.text(&thread).await, "Typed first.\n\nTyped in take 2.\n\nFrom a script.");
        let titles: Vec<_> = user.artifacts(&thread).await.iter().map(|artifact| artifact["title"].clone()).collect();
        assert_eq!(titles, ["By hand"]);
    }
}

/// Schema 3 shared a dataset between a chat and its branch, and counted subtotals. The fixture has both, and
/// a date that fits two ways.
#[tokio::test]
async fn a_stored_dataset_keeps_its_cells_until_it_is_read_again_in_one_chat() {
    let folder = Path::new("tests/fixtures/shared-dataset");
    let (_app, user) = restored(folder).await;
    let threads = user.get("/threads").await.ok()["threads"].clone();
    let titled = |title: &str| threads.as_array().unwrap().iter().find(|thread| thread["title"] == title).unwrap();
    let (parent, branch) = (titled("Sales"), titled("Sales (branch)"));
    let query = json!({"dataset_id": 1, "group_by": "year(Due)", "aggregates": {"fn": "sum", "column": "n"}});
    let result = async |thread: &Value| user.tool(&path(thread), "query_dataset", query.clone()).await["data"].clone();
    let before = result(branch).await;
    assert_eq!(before["rows"], json!([[2026, 42], [null, 42]]));
    assert!(before["notes"][0].as_str().unwrap().contains("may mean 3 April 2026"), "{before}");

    let answer = &user.get("/datasets/1").await.ok()["doubts"][0]["answers"][1];
    let in_branch = format!("/datasets/1?thread_id={}", branch["id"].as_str().unwrap());
    assert_eq!(
        user.send(Method::PUT, &in_branch, answer["choice"].clone()).await.ok()["columns"][1]["format"],
        "date_day_first"
    );
    assert_eq!(result(branch).await["rows"], json!([[2026, 42]]));
    assert_eq!(result(parent).await, before);
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused() {
    let host = TestApp::alone(&[]).await;
    let url = host.lend_database().await;
    let app = TestApp::alone(&[("DATABASE_URL", &url)]).await;
    let db = &mut <sqlx::PgConnection as sqlx::Connection>::connect(&url).await.unwrap();
    let newer = "INSERT INTO _sqlx_migrations SELECT 999, description, installed_on, success, checksum, 0 FROM _sqlx_migrations LIMIT 1";
    sqlx::query(newer).execute(db).await.unwrap();
    let (started, said) = app.run(&[], &[]).await;
    assert!(!started && said.contains("from a newer Tandem"), "{said}");
}

#[tokio::test]
#[ignore = "run it once for each new schema, to add that version's folder"]
async fn record_this_version() {
    let schema = std::fs::read_dir("migrations").unwrap().count();
    let folder = Path::new(RELEASED).join(format!("schema-{schema}"));
    std::fs::create_dir(&folder).unwrap();
    let app = TestApp::alone(&[]).await;
    let mut user = app.nobody();
    user.cookie = Some(user.post("/signup", credentials()).await.cookie());
    user.post("/models", json!({"base_url": "http://127.0.0.1:9/v1", "model": "saved", "api_key": "not-a-real-key"}))
        .await
        .ok();
    user.post("/invites", json!({})).await.ok();
    seed(&user).await;
    seed(&app.user().await).await;
    let (mut rng, mut thread) = (fastrand::Rng::with_seed(2), user.thread().await);
    for _ in 0..45 {
        step(&mut rng, &app, &user, &mut thread).await;
    }
    let share = user.post(&format!("{thread}/document/shares"), json!({})).await.ok()["url"]
        .as_str()
        .unwrap()
        .replace(&app.url, "");
    let token = user.post("/tokens", json!({"name": "Script"})).await.ok()["token"].clone();

    let list = async |path: &str, key: &str| user.get(path).await.ok()[key].as_array().unwrap().clone();
    let mut paths: Vec<String> =
        ["/threads", "/threads?q=plan", "/artifacts", "/library", "/tokens"].map(Into::into).into();
    for thread in list("/threads", "threads").await.iter().map(path) {
        paths.extend(
            ["", "/document", "/history", "/branches", "/datasets", "/sources", "/citations"]
                .map(|part| format!("{thread}{part}")),
        );
        let revisions = user.document(&thread).await["revision"].as_i64().unwrap();
        paths.extend((0..revisions).map(|revision| format!("{thread}/document?revision={revision}")));
        paths.extend(
            list(&format!("{thread}/datasets"), "datasets")
                .await
                .iter()
                .map(|data| format!("/datasets/{}/rows", data["id"])),
        );
        for artifact in user.artifacts(&thread).await {
            let versions = (1..=artifact["version"].as_i64().unwrap()).map(|version| format!("?version={version}"));
            paths
                .extend(versions.chain(["/storage".into()]).map(|part| format!("/artifacts/{}{part}", artifact["id"])));
        }
    }
    let mut answers = Map::new();
    for path in paths {
        answers.insert(path.clone(), user.get(&path).await.ok());
    }
    let record = json!({"thread": thread, "token": token, "share": share, "answers": answers});
    std::fs::write(folder.join("answers.json"), record.to_string() + "\n").unwrap();
    std::fs::write(folder.join("thread.tandem"), user.download(&format!("{thread}/export?format=archive")).await.1)
        .unwrap();
    std::fs::copy(app.data.path().join("secret.key"), folder.join("secret.key")).unwrap();
    assert!(app.run(&["backup", folder.join("all.dump").to_str().unwrap()], &[]).await.0);
}
