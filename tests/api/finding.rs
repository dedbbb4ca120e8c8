//! Finding a document again: by its words, its name, and the place of a change.

use serde_json::{Value, json};

use crate::archives::path;
use crate::harness::{Client, chat};

async fn found(user: &Client, q: &str) -> Vec<Value> {
    user.get(&format!("/threads?q={q}")).await.ok()["threads"].as_array().unwrap().clone()
}

async fn title(user: &Client, thread: &str) -> Value {
    user.get(thread).await.ok()["title"].clone()
}

#[tokio::test]
async fn a_search_finds_the_documents_words_as_they_are_now_and_shows_the_passage() {
    let (_app, user, thread) = chat().await;
    let text = "# Plan 😀\n\nThe café is new.\n\n- Its **Umsätze** in the [Straße](https://example.com) café rose.\n";
    user.save(&thread, text, 0).await.ok();
    for q in ["umsatze", "UMSÄTZE cafe", "umsa strasse"] {
        let passage = found(&user, q).await[0]["passage"].clone();
        assert_eq!(
            [&passage["before"], &passage["word"], &passage["after"]],
            ["Its ", "Umsätze", " in the Straße café rose."]
        );
        let [from, to] = ["from", "to"].map(|end| passage[end].as_u64().unwrap() as usize);
        assert_eq!(&text[from..to], "Umsätze");
    }
    assert!(found(&user, "umsatze fell").await.is_empty());

    user.turn(&thread, "Hi").await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    user.save(&thread, "Nothing of that.", 1).await.ok();
    assert_eq!(found(&user, "umsatze").await.iter().map(path).collect::<Vec<_>>(), [&*branch]);
    user.send(reqwest::Method::DELETE, &branch, json!({})).await.ok();
    assert!(found(&user, "umsatze").await.is_empty());
}

#[tokio::test]
async fn the_gallery_lists_documents_in_pages_and_leaves_out_blank_ones() {
    let (_app, user, blank) = chat().await;
    user.save(&blank, "Gone soon", 0).await.ok();
    found(&user, "gone").await;
    user.save(&blank, " \n", 1).await.ok();
    for nth in 0..15 {
        user.save(&user.thread().await, &format!("# Report {nth:02}\n\nText"), 0).await.ok();
    }
    for (sort, first) in [("recent", "Report 14"), ("title", "Report 00")] {
        let (mut names, mut cursor) = (Vec::new(), Value::Null);
        while names.is_empty() || !cursor.is_null() {
            let page = user
                .server_fn("list_documents", json!({"sort": sort, "cursor": cursor, "thumbnails": true}))
                .await
                .ok();
            assert!(page["items"][0]["thumbnail"].as_str().unwrap().contains("<h1>Report"));
            names.extend(page["items"].as_array().unwrap().iter().map(|listed| listed["name"].to_string()));
            cursor = page["next"].clone();
        }
        assert_eq!(names[0], json!(first).to_string());
        names.sort();
        names.dedup();
        assert_eq!(names.len(), 15);
    }
    assert_eq!(user.get("/artifacts").await.ok()["artifacts"], json!([]));
}

#[tokio::test]
async fn a_chat_goes_by_its_document_until_a_message_or_the_user_names_it() {
    let (_app, user, thread) = chat().await;
    for (revision, (text, name)) in
        (0..).zip([("Dear *Sam*,", "Dear Sam,"), ("", "New chat"), ("\n# Roof &amp; wall\n", "Roof & wall")])
    {
        user.save(&thread, text, revision).await.ok();
        assert_eq!(title(&user, &thread).await, name);
    }
    user.turn(&thread, "Fix the typos").await;
    user.save(&thread, "# Other", 3).await.ok();
    assert_eq!(title(&user, &thread).await, "Roof & wall");

    let named = user.thread().await;
    user.save(&named, "Draft", 0).await.ok();
    user.send(reqwest::Method::PATCH, &named, json!({"title": "Mine"})).await.ok();
    user.save(&named, "# Final", 1).await.ok();
    assert_eq!(title(&user, &named).await, "Mine");
}

#[tokio::test]
async fn a_change_is_found_where_later_typing_has_moved_it() {
    let (_app, user, thread) = chat().await;
    user.save(&thread, "One.\n\nTwo.\n", 0).await.ok();
    let edited = user.tool(&thread, "edit_document", json!({"edits": [{"find": "Two", "replace": "Three"}]})).await;
    user.type_after(&thread, "One.", " Größer.").await;
    let asked = json!({"thread": thread.trim_start_matches("/threads/"), "revision": edited["data"]["revision"]});
    let place =
        serde_json::from_value::<std::ops::Range<usize>>(user.server_fn("place_of_change", asked).await.ok()).unwrap();
    assert_eq!(&user.text(&thread).await[place], "Three.");
}
