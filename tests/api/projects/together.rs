//! Several people in one document.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Team, each, id, team};
use crate::archives::path;
use crate::harness::{Client, Events, Gate, call, named, text};

fn applied(text: &str, splices: &Value) -> String {
    splices.as_array().unwrap().iter().rev().fold(text.to_owned(), |mut text, splice| {
        let [at, remove] = ["at", "remove"].map(|field| splice[field].as_u64().unwrap() as usize);
        text.replace_range(at..at + remove, splice["insert"].as_str().unwrap());
        text
    })
}

/// Knows the document only from its stream, and from where it left off.
struct Follower {
    user: Client,
    events: Option<Events>,
    last_id: String,
    revision: i64,
    text: String,
}

impl Follower {
    async fn reach(&mut self, thread: &str, revision: i64) {
        if self.events.is_none() {
            self.events = Some(self.user.follow(thread, &self.last_id).await);
        }
        while self.revision < revision {
            let event = self.events.as_mut().unwrap().next().await.unwrap();
            if event.name == "document" {
                self.revision += 1;
                assert_eq!(event.data["revision"], self.revision);
                self.text = applied(&self.text, &event.data["splices"]);
            }
            self.last_id = event.id;
        }
    }
}

#[tokio::test]
async fn people_and_the_model_write_go_offline_and_end_with_one_text_and_every_acknowledged_word() {
    let Team { app, project, owner, editor, .. } = team().await;
    let third = app.user_with("third@example.com").await;
    owner.add_member(&project, "third@example.com", "editor").await;
    for seed in 0..4 {
        let (thread, mut rng, mut signs) =
            (owner.thread_in(&project).await, fastrand::Rng::with_seed(seed), Vec::new());
        let start: Vec<_> = ["tides", "winds", "ships", "ports"]
            .map(|topic| format!("A word on {topic}, and why {topic} matter here."))
            .into();
        owner.save(&thread, &start.join("\n\n"), 0).await.ok();
        let follower = |user: &Client| Follower {
            user: user.clone(),
            events: None,
            last_id: "0".into(),
            revision: 0,
            text: String::new(),
        };
        let mut people = [&owner, &editor, &third].map(follower);
        for person in &mut people {
            person.reach(&thread, 1).await;
        }
        for round in 0..12 {
            let (gate, mut turn) = (Gate::default(), None);
            if rng.u8(..4) == 0 {
                let mut blocks: Vec<_> =
                    owner.text(&thread).await.split("\n\n").map(|block| block.replace(" word ", " note ")).collect();
                blocks.rotate_left(1);
                let rewrite = call("update_document", json!({"content": blocks.join("\n\n")}));
                app.model.reply([text("Rewriting"), gate.wait(), rewrite]);
                // The model has seen the text as it is now, and none of this round's typing.
                turn.insert(editor.start_turn(&thread, json!({"text": "Rewrite"})).await).through("text").await;
            }
            // All at once, each from the revision that they last heard of. Each save is sent twice.
            let typing = people.iter().map(|person| {
                let sign = char::from_u32(0x4e00 + signs.len() as u32).unwrap().to_string();
                let ends: Vec<_> = person.text.match_indices([',', '.']).map(|(at, _)| at).collect();
                let (at, thread) = (ends[rng.usize(..ends.len())], &thread);
                signs.push(sign.clone());
                async move {
                    for _ in 0..2 {
                        person.user.edit(thread, person.revision, &sign, &[(at, 0, &sign)]).await.ok();
                    }
                }
            });
            let turn = async {
                gate.open();
                if let Some(turn) = &mut turn {
                    turn.through("complete").await;
                }
            };
            tokio::join!(futures::future::join_all(typing.collect::<Vec<_>>()), turn);
            let latest = owner.document(&thread).await["revision"].as_i64().unwrap();
            for person in &mut people {
                if round < 11 && rng.u8(..3) == 0 { person.events = None } else { person.reach(&thread, latest).await }
            }
        }
        let document = owner.document(&thread).await;
        assert!(people.iter().all(|person| document["content"] == person.text), "seed {seed}");
        for sign in &signs {
            let is_offered = document["offers"].to_string().contains(sign);
            assert!(people[0].text.matches(sign).count() == 1 || is_offered, "seed {seed}: {sign} in {document}");
        }
    }
}

#[tokio::test]
async fn an_undo_gives_words_back_to_those_who_wrote_them() {
    let Team { app: _app, thread, owner, editor, .. } = team().await;
    editor.save(&thread, "Slate lasts a century.\n\nTin rusts by the sea.", 0).await.ok();
    owner.tool(&thread, "edit_document", json!({"edits": [{"find": "a century", "replace": "for ages"}]})).await;
    editor.type_after(&thread, "the sea.", "\n\nThatch burns in summer.").await;
    owner.tool(&thread, "update_document", json!({"content": "Slate lasts for ages."})).await;
    let undone = owner.post(&format!("{thread}/document/review"), json!({"keep": false})).await.ok();
    assert_eq!(undone["content"], "Slate lasts a century.\n\nTin rusts by the sea.\n\nThatch burns in summer.");
    let authors =
        owner.server_fn("load_authors", json!({"thread": id(&thread), "revision": undone["revision"]})).await.ok();
    assert_eq!(
        (authors["spans"].as_array().unwrap().len(), &authors["spans"][0]["author"]),
        (1, &json!("user")),
        "{authors}"
    );
    assert_eq!(each(&authors["people"], "/name"), json!(["editor"]));
}

#[tokio::test]
async fn messages_history_versions_and_passages_name_their_authors_in_branches_and_archives() {
    let Team { app, thread, owner, editor, commenter, .. } = team().await;
    owner.save(&thread, "Owner wrote.", 0).await.ok();
    editor.type_after(&thread, "wrote.", " Editor added.").await;
    let page = editor.artifact(&thread, "html", "Page", json!({"content": "x"})).await;
    owner.post(&format!("{page}/versions"), json!({"payload": {"content": "y"}})).await.ok();
    app.model.reply([call("append_to_document", json!({"content": "Model ended."}))]);
    editor.turn(&thread, "Go").await;

    let portrait = async |user: &Client, thread: &str| {
        let authors = user.server_fn("load_authors", json!({"thread": id(thread), "revision": 3})).await.ok();
        let name = |span: &Value| {
            authors["people"]
                .as_array()
                .unwrap()
                .iter()
                .find(|person| person["id"] == span["by"])
                .map(|person| person["name"].clone())
        };
        let passages: Vec<_> =
            authors["spans"].as_array().unwrap().iter().map(|span| json!([span["author"], name(span)])).collect();
        let versions = user.get(&format!("/artifacts/{}/versions", user.artifacts(thread).await[0]["id"])).await.ok();
        let history = user.get(&format!("{thread}/history")).await.ok();
        json!([
            passages,
            each(&versions["versions"], "/by/name"),
            each(&history["turns"][0]["entries"], "/by/name"),
            user.last_message(thread).await["by"]["name"]
        ])
    };
    let expected = |owner: Value, editor: &str| {
        json!([
            [["user", owner], ["user", editor], ["agent", null]],
            [editor, owner],
            [owner, editor, editor, owner],
            editor
        ])
    };
    assert_eq!(portrait(&commenter, &thread).await, expected("owner".into(), "editor"));
    let branch = path(&editor.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    assert_eq!(portrait(&owner, &branch).await, expected("owner".into(), "editor"));
    let copy = path(&owner.import(owner.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    assert_eq!(portrait(&owner, &copy).await, expected(Value::Null, "editor (imported)"));
}

#[tokio::test]
async fn pages_hear_who_is_there_and_who_has_left_and_none_of_it_is_stored() {
    let Team { app: _app, thread, owner, editor, commenter, editor_id, .. } = team().await;
    let (mut page, mut script, theirs) =
        (commenter.watch(&thread).await, owner.follow(&thread, "").await, editor.watch(&thread).await);
    let caret = json!({"revision": 0, "anchor": 0, "head": 0});
    editor.server_fn("tell_presence", json!({"thread": id(&thread), "caret": caret})).await.ok();
    let here = json!({"event": "presence", "user_id": editor_id, "is_here": true, "caret": caret});
    assert_eq!(page.next().await.unwrap().data, here);
    assert_eq!(owner.watch(&thread).await.next().await.unwrap().data, here);

    editor.edit(&thread, 0, "a", &[(0, 0, "Hi")]).await.ok();
    assert_eq!(named(&page.through("document").await, "document")[0]["user_id"], editor_id);
    drop(theirs);
    assert_eq!(page.next().await.unwrap().data["is_here"], false);
    let names: BTreeSet<_> = script.through("document").await.into_iter().map(|event| event.name).collect();
    assert_eq!(names, ["document".into()].into());
}

#[tokio::test]
async fn each_reader_in_a_crowd_gets_every_key_in_order() {
    let Team { app: _app, thread, editor, commenter, .. } = team().await;
    let pages = futures::future::join_all((0..24).map(|_| commenter.watch(&thread))).await;
    for (nth, key) in (0..).zip(["a", "b", "c", "d", "e", "f"]) {
        editor.edit(&thread, nth, key, &[(nth as usize, 0, key)]).await.ok();
    }
    for mut page in pages {
        let events = page.until(|events| named(events, "document").len() == 6).await;
        let text = named(&events, "document").iter().fold(String::new(), |text, step| applied(&text, &step["splices"]));
        assert_eq!(text, "abcdef");
    }
}

#[tokio::test]
async fn a_message_that_is_answered_again_keeps_its_author_unless_it_is_reworded() {
    let Team { app: _app, thread, owner, editor, .. } = team().await;
    let author = async |thread: &str| owner.get(thread).await.ok()["messages"][0]["by"]["name"].clone();
    editor.turn(&thread, "I approve the budget").await;
    owner.retake(&thread, 1, None).await;
    let branch = path(&owner.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    assert_eq!([author(&thread).await, author(&branch).await], ["editor", "editor"]);
    owner.retake(&thread, 1, Some("I doubt the budget")).await;
    assert_eq!(author(&thread).await, "owner");
}

#[tokio::test]
async fn a_script_is_told_when_its_revision_has_words_that_it_has_not_read() {
    let Team { app: _app, thread, owner, editor, .. } = team().await;
    owner.save(&thread, "One.\n\nTwo.", 0).await.ok();
    editor.type_after(&thread, "Two.", " Typed.").await;
    let first = owner.tool(&thread, "update_document", json!({"content": "Uno.\n\nTwo.", "base_revision": 1})).await;
    assert_eq!(first["data"]["content"], "Uno.\n\nTwo. Typed.");
    let next = json!({"content": "Eins.\n\nTwo. Typed.", "base_revision": first["data"]["revision"]});
    assert_eq!(owner.tool(&thread, "update_document", next).await["data"]["content"], Value::Null);
    let added = owner.tool(&thread, "append_to_document", json!({"content": "Three.", "base_revision": 1})).await;
    assert_eq!(added["data"]["content"], owner.text(&thread).await);
}

#[tokio::test]
async fn an_offer_that_is_taken_stays_the_models() {
    let Team { app: _app, thread, owner, .. } = team().await;
    owner.save(&thread, "The budget is 731.", 0).await.ok();
    owner.save(&thread, "The budget is 800.", 1).await.ok();
    owner.tool(&thread, "update_document", json!({"content": "The budget is 900.", "base_revision": 1})).await;
    let offer = owner.document(&thread).await["offers"][0]["id"].clone();
    owner.server_fn("settle_offer", json!({"thread": id(&thread), "id": offer, "take": true})).await.ok();
    let authors = owner.server_fn("load_authors", json!({"thread": id(&thread), "revision": 3})).await.ok();
    assert_eq!(each(&authors["spans"], "/author"), json!(["user", "agent", "user"]));
}

#[tokio::test]
async fn an_offer_is_still_the_models_when_its_take_comes_back() {
    let Team { app, thread, owner, .. } = team().await;
    owner.save(&thread, "The budget is 731.", 0).await.ok();
    let gate = Gate::default();
    app.model.reply([
        text("Rewriting"),
        gate.wait(),
        call("update_document", json!({"content": "The budget is 900."})),
    ]);
    app.model.reply([text("Done.")]);
    app.model.reply([text("I would leave it.")]);
    let mut turn = owner.start_turn(&thread, json!({"text": "Raise it"})).await;
    turn.through("text").await;
    owner.save(&thread, "The budget is 800.", 1).await.ok();
    gate.open();
    turn.through("complete").await;
    owner.retake(&thread, 1, None).await;
    assert_eq!(owner.document(&thread).await["offers"], Value::Null);
    owner.switch(&thread, 1, 1).await.ok();
    let offer = &owner.document(&thread).await["offers"][0];
    assert_eq!(json!([offer["other"], offer["is_agents"]]), json!(["900", true]));
}
