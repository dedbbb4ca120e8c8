//! Each feature, through each thing that can happen to a chat. A row of the table is one call of `expect`.

use reqwest::Method;
use serde_json::{Value, json};

use crate::archives::path;
use crate::harness::{Answer, Client, TestApp, call, chat, chat_alone, unzip};
use crate::pictures;

const ALL: [&str; 7] = ["picture", "source", "citation", "live number", "comment", "slides", "app"];
const SURVEY: &str = "Slate lasts a century.";
/// What the page draws for a picture that is there, a quote that was found, and a number that agrees with its cell.
const DRAWN: [&str; 3] = ["<img", "citation found", "live-number same"];

/// The first turn makes all that a model can, and the second says nothing.
async fn fill(app: &TestApp, user: &Client, thread: &str) {
    user.upload(thread, "sales.csv", "Region,Sold\nNorth,37\n").await.ok();
    let source = user.source(thread, "survey.txt", SURVEY).await.ok()["id"].clone();
    let picture = pictures::add(user, thread, &pictures::png(1)).await.ok()["id"].clone();
    let table = json!({"sql": "SELECT * FROM sales", "save_as_table": "Sold"});
    let table = user.tool(thread, "query_dataset", table).await["artifact_id"].clone();
    let prose = |title: &str| {
        format!(
            "# {title}\n\nWe sold [37](artifact:{table}?row=North&column=Sold) [roofs](source:{source}#page=1 \"Slate lasts\").\n\n\
             ![A roof](file:{picture})\n"
        )
    };
    let files = json!([
        {"path": "App.jsx", "content": "import Total from './Total';\nexport default function App() { return <Total />; }"},
        {"path": "Total.jsx", "content": "export default function Total() { return <p>Kestrel {tandem.data.sold.length}</p>; }"},
    ]);
    app.model.reply([
        call("update_document", json!({"content": prose("Osprey")})),
        call("create_artifact", json!({"artifact_type": "slides", "title": "Deck", "content": prose("Heron")})),
        call(
            "create_artifact",
            json!({"artifact_type": "react", "title": "App", "files": files, "data": {"sold": "SELECT * FROM sales"}}),
        ),
    ]);
    user.turn(thread, "Make it all").await;
    user.turn(thread, "Thanks").await;
    let revision = user.document(thread).await["revision"].clone();
    user.post(&format!("{thread}/comments"), json!({"text": "Why?", "from": 2, "to": 8, "revision": revision}))
        .await
        .ok();
}

async fn of_type(user: &Client, thread: &str, artifact_type: &str) -> Option<Value> {
    user.artifacts(thread)
        .await
        .into_iter()
        .find(|artifact| artifact["artifact_type"] == artifact_type)
        .map(|found| found["id"].clone())
}

/// The features that work for this reader.
async fn working(user: &Client, thread: &str) -> Vec<&'static str> {
    if user.get(thread).await.status == 404 {
        return Vec::new();
    }
    let content = user.text(thread).await;
    let id = thread.trim_start_matches("/threads/");
    let page = user.server_fn("render_document", json!({"thread": id, "content": content})).await.text;
    let mut picture = false;
    if let Some(file) = content.split("(file:").nth(1).and_then(|rest| rest.split(')').next()) {
        picture =
            page.contains(DRAWN[0]) && user.download(&format!("{thread}/files/{file}")).await.1 == pictures::png(1);
    }
    let mut source = false;
    for listed in user.get(&format!("{thread}/sources")).await.ok()["sources"].as_array().unwrap() {
        source = user.download(&format!("{thread}/sources/{}/file", listed["id"])).await.1 == SURVEY.as_bytes();
    }
    let comment = user.get(&format!("{thread}/comments")).await.ok()["comments"][0].clone();
    let place = comment["from"].as_u64().zip(comment["to"].as_u64());
    let commented = place.and_then(|(from, to)| content.get(from as usize..to as usize)) == Some("Osprey");
    let (mut slides, mut app) = (false, false);
    if let Some(id) = of_type(user, thread, "slides").await {
        let drawn = user.server_fn("load_artifact", json!({"pick": {"id": id}})).await.text;
        let parts = unzip(&user.download(&format!("/artifacts/{id}/download?format=pptx")).await.1);
        let has = |words: &str| String::from_utf8_lossy(&parts["ppt/slides/slide1.xml"]).contains(words);
        slides = DRAWN.iter().all(|mark| drawn.contains(mark)) && has("sold 37") && has("survey.txt") && has("<p:pic>");
    }
    if let Some(id) = of_type(user, thread, "react").await {
        let files = unzip(&user.download(&format!("/artifacts/{id}/download")).await.1);
        app =
            files.contains_key("Total.jsx") && String::from_utf8_lossy(&files["public/tandem-data.js"]).contains("37");
    }
    let works = [picture, source, page.contains(DRAWN[1]), page.contains(DRAWN[2]), commented, slides, app];
    ALL.into_iter().zip(works).filter(|(_, works)| *works).map(|(feature, _)| feature).collect()
}

async fn expect(situation: &str, user: &Client, thread: &str, lacking: &[&str]) {
    let expected: Vec<_> = ALL.into_iter().filter(|feature| !lacking.contains(feature)).collect();
    assert_eq!(working(user, thread).await, expected, "{situation}");
}

/// A newer file reaches the table, the figure in the text and the app, in this chat alone.
async fn expect_to_follow_new_data(situation: &str, user: &Client, thread: &str) {
    user.upload(thread, "sales.csv", "Region,Sold\nNorth,58\n").await.ok();
    for kind in ["table", "react"] {
        let id = of_type(user, thread, kind).await.unwrap();
        assert!(
            user.post(&format!("/artifacts/{id}/refresh"), json!({})).await.text.contains("[\"North\",58]"),
            "{situation}"
        );
    }
    assert!(user.get(&format!("{thread}/export?format=md")).await.text.contains("We sold 58"), "{situation}");
}

#[tokio::test]
async fn through_takes_branches_history_and_delete() {
    let (app, user, thread) = chat().await;
    fill(&app, &user, &thread).await;
    expect("as made", &user, &thread, &[]).await;
    user.retake(&thread, 2, None).await;
    expect("a later turn regenerated", &user, &thread, &[]).await;
    user.retake(&thread, 1, None).await;
    expect(
        "its own turn regenerated",
        &user,
        &thread,
        &["picture", "citation", "live number", "comment", "slides", "app"],
    )
    .await;
    user.switch(&thread, 1, 1).await.ok();
    expect("its take shown again", &user, &thread, &[]).await;

    let branch = async || path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 2})).await.ok());
    let (first, second) = (branch().await, branch().await);
    expect("a branch", &user, &first, &["comment"]).await;
    expect_to_follow_new_data("a branch", &user, &first).await;
    expect("beside a branch with newer data", &user, &thread, &[]).await;

    user.turn(&thread, "Go on").await;
    user.tool(&thread, "update_document", json!({"content": "Nothing."})).await;
    user.upload(&thread, "sales.csv", "Region,Sold\nNorth,58\n").await.ok();
    let table = of_type(&user, &thread, "table").await.unwrap();
    user.post(&format!("/artifacts/{table}/refresh"), json!({})).await.ok();
    let past = json!({"thread": thread.trim_start_matches("/threads/"), "point": {"Turn": 1}});
    let past = user.server_fn("load_past", past).await.text;
    assert!(DRAWN.iter().chain(&["\"slides\"", "\"react\""]).all(|mark| past.contains(mark)), "as of its turn: {past}");

    user.send(Method::DELETE, &thread, json!({})).await.ok();
    expect("deleted", &user, &thread, &ALL).await;
    expect("a branch of a deleted chat", &user, &second, &["comment"]).await;
    expect_to_follow_new_data("a branch of a deleted chat", &user, &second).await;
}

#[tokio::test]
async fn through_a_branch_of_a_branch_that_is_deleted() {
    let (app, user, root) = chat().await;
    fill(&app, &user, &root).await;
    let branch = async |of: &str, turn_index: i32| {
        path(&user.post(&format!("{of}/branch"), json!({"turn_index": turn_index})).await.ok())
    };
    let between = branch(&root, 2).await;
    // The branch's own text has the ids of its copies.
    let deck = of_type(&user, &between, "slides").await.unwrap();
    let slides =
        json!({"artifact_type": "slides", "title": "Deck", "artifact_id": deck, "content": user.text(&between).await});
    app.model.reply([call("create_artifact", slides)]);
    user.turn(&between, "Make the slides again").await;
    let last = branch(&between, 3).await;
    user.send(Method::DELETE, &between, json!({})).await.ok();
    expect("a branch of a deleted branch", &user, &last, &["comment"]).await;
    let copy = path(&user.import(user.download(&format!("{last}/export?format=archive")).await.1).await.ok());
    expect("its archive", &user, &copy, &["comment"]).await;
}

#[tokio::test]
async fn a_source_stays_in_a_branch_when_its_parent_gives_it_to_the_project_and_that_removes_it() {
    let (app, user, thread) = chat().await;
    fill(&app, &user, &thread).await;
    let project = user.project("Roofs").await;
    user.move_to(&thread, Some(&project)).await.ok();
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 2})).await.ok());
    let source = user.get(&format!("{thread}/sources")).await.ok()["sources"][0]["id"].clone();
    let dataset = user.get(&format!("{thread}/datasets")).await.ok()["datasets"][0]["id"].clone();
    let id = thread.trim_start_matches("/threads/");
    user.server_fn("shelve_source", json!({"thread": id, "source": source})).await.ok();
    user.server_fn("shelve_dataset", json!({"thread": id, "dataset": dataset})).await.ok();
    expect("its files given to the project", &user, &thread, &[]).await;
    let listed = user.get(&format!("{branch}/datasets")).await.ok()["datasets"].clone();
    assert!(listed[0]["id"] != dataset && listed[0]["table"] == "sales", "its own copy comes first: {listed}");
    let removal = json!({"project": project.trim_start_matches("/projects/"), "source": source});
    user.server_fn("remove_project_source", removal).await.ok();
    expect("a branch with its own copy", &user, &branch, &["comment"]).await;
}

#[tokio::test]
async fn through_projects_and_for_each_role() {
    let (app, user, thread) = chat().await;
    fill(&app, &user, &thread).await;
    let (first, second) = (user.project("First").await, user.project("Second").await);
    let mut members = Vec::new();
    for role in ["owner", "editor", "commenter"] {
        let email = format!("{role}@example.com");
        members.push((role, app.user_with(&email).await));
        user.add_member(&first, &email, role).await;
    }
    expect("before it is moved in", &members[0].1, &thread, &ALL).await;
    user.move_to(&thread, Some(&first)).await.ok();
    for (role, member) in &members {
        expect(role, member, &thread, &[]).await;
    }
    expect("a stranger", &app.user().await, &thread, &ALL).await;
    user.move_to(&thread, Some(&second)).await.ok();
    expect("moved to another project", &user, &thread, &[]).await;
    expect("a member of the project that it left", &members[0].1, &thread, &ALL).await;
    user.move_to(&thread, None).await.ok();
    for project in [first, second] {
        user.send(Method::DELETE, &project, json!({})).await.ok();
    }
    expect("moved out of projects that were then deleted", &user, &thread, &[]).await;
    expect_to_follow_new_data("moved out", &user, &thread).await;
}

#[tokio::test]
async fn through_an_archive_and_a_backup() {
    let (app, mut user, thread) = chat_alone(&[]).await;
    fill(&app, &user, &thread).await;
    let other = app.user().await;
    let copy = path(&other.import(user.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    expect("an archive, for someone else", &other, &copy, &[]).await;
    expect_to_follow_new_data("an archive", &other, &copy).await;

    let file = app.data.path().join("all.dump");
    assert!(app.run(&["backup", file.to_str().unwrap()], &[]).await.0);
    let mut restored = TestApp::unstarted(&[]).await;
    assert!(restored.run(&["restore", file.to_str().unwrap()], &[]).await.0);
    restored.launch();
    user.url.clone_from(&restored.url);
    expect("a backup", &user, &thread, &[]).await;
    expect_to_follow_new_data("a backup", &user, &thread).await;
}

#[tokio::test]
async fn through_links_search_and_mcp() {
    let (app, user, thread) = chat().await;
    fill(&app, &user, &thread).await;
    let [deck, dashboard] =
        [of_type(&user, &thread, "slides").await.unwrap(), of_type(&user, &thread, "react").await.unwrap()];
    let in_prose = ["<img", "We sold 37", "survey.txt", "Slate lasts"];
    for (shared, shown) in [
        (format!("{thread}/document"), &in_prose[..]),
        (format!("/artifacts/{deck}"), &in_prose),
        (format!("/artifacts/{dashboard}"), &["Kestrel", "North&quot;,37"]),
    ] {
        let link =
            user.post(&format!("{shared}/shares"), json!({})).await.ok()["url"].as_str().unwrap().replace(&app.url, "");
        let page = Answer::to(app.nobody().request_at(Method::GET, &link)).await.text;
        assert!(shown.iter().all(|part| page.contains(part)), "{shared}: {page}");
        assert!(["Why?", "a century", "SELECT"].iter().all(|part| !page.contains(part)), "{shared}: {page}");
    }

    for (search, title) in
        [("/threads?q=osprey", "Make it all"), ("/artifacts?q=heron", "Deck"), ("/artifacts?q=kestrel", "App")]
    {
        assert!(user.get(search).await.text.contains(&format!("\"title\":\"{title}\"")), "{search}");
    }

    for (tool, mut arguments, expected) in [
        ("get_document", json!({}), "(file:"),
        ("search_sources", json!({"query": "slate"}), SURVEY),
        ("get_artifact", json!({"artifact_id": deck}), "Heron"),
        ("get_artifact", json!({"artifact_id": dashboard}), "==> Total.jsx <=="),
        ("edit_document", json!({"edits": [{"find": "Slate lasts", "replace": "Tin lasts"}]}), "to_mend"),
        ("edit_document", json!({"edits": [{"find": "[37]", "replace": "[73]"}]}), "numbers_to_mend"),
        (
            "edit_artifact",
            json!({"artifact_id": dashboard, "path": "Total.jsx", "edits": [{"find": "Kestrel", "replace": "Kite"}]}),
            "now version 2",
        ),
    ] {
        arguments["thread_id"] = thread.trim_start_matches("/threads/").into();
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
        let request = user.request_at(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
        let answer = Answer::to(request.json(&call)).await.text;
        assert!(answer.contains(expected), "{tool}: {answer}");
    }
}
