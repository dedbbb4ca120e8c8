//! Pictures in the document and in markdown artifacts, and everywhere that those go.

use base64::prelude::*;
use reqwest::Method;
use serde_json::json;

use crate::archives::path;
use crate::harness::{Answer, Client, chat, unzip};
use crate::shares::{open, share};

/// One pixel. What follows its end makes it a file of its own.
pub fn png(nth: u8) -> Vec<u8> {
    let pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    [BASE64_STANDARD.decode(pixel).unwrap(), vec![nth]].concat()
}

pub async fn add(user: &Client, thread: &str, bytes: &[u8]) -> Answer {
    Answer::to(user.request(Method::POST, &format!("{thread}/files?name=roof.png")).body(bytes.to_vec())).await
}

async fn id_of(user: &Client, thread: &str, nth: u8) -> i64 {
    add(user, thread, &png(nth)).await.ok()["id"].as_i64().unwrap()
}

async fn rendered(user: &Client, thread: &str) -> String {
    let arguments = json!({"thread": thread.trim_start_matches("/threads/"), "content": user.text(thread).await});
    user.server_fn("render_document", arguments).await.ok().as_str().unwrap().into()
}

async fn in_word(user: &Client, path: &str) -> Vec<Vec<u8>> {
    let parts = unzip(&user.download(path).await.1);
    parts.into_iter().filter(|(name, _)| name.starts_with("word/media/")).map(|(_, bytes)| bytes).collect()
}

#[tokio::test]
async fn what_is_no_picture_or_too_large_is_refused_by_name() {
    let (_app, user, thread) = chat().await;
    add(&user, &thread, b"<svg xmlns='http://www.w3.org/2000/svg'/>").await.refused(422, "“roof.png” is not a PNG");
    add(&user, &thread, b"").await.refused(422, "not a PNG");
    add(&user, &thread, &png(1)[..12]).await.refused(422, "damaged");
    add(&user, &thread, &[png(1), vec![0; 10 << 20]].concat()).await.refused(413, "10 MB");
    assert_eq!(id_of(&user, &thread, 1).await, id_of(&user, &thread, 1).await);
    assert_ne!(id_of(&user, &thread, 1).await, id_of(&user, &thread, 2).await);
}

#[tokio::test]
async fn a_picture_is_in_every_export_and_another_chats_is_in_none() {
    let (_app, user, thread) = chat().await;
    let (own, foreign) = (id_of(&user, &thread, 1).await, id_of(&user, &user.thread().await, 2).await);
    user.save(&thread, &format!("![A \"red\" <roof>](file:{own})\n\n![Elsewhere](file:{foreign})\n"), 0).await.ok();

    let page = rendered(&user, &thread).await;
    assert!(
        page.contains(&format!("<img src=\"/api/app{thread}/files/{own}\" alt=\"A &quot;red&quot; &lt;roof&gt;\">")),
        "{page}"
    );
    assert!(page.matches("<img").count() == 1 && page.contains("not in this chat"), "{page}");
    assert_eq!(user.download(&format!("{thread}/files/{own}")).await.1, png(1));
    user.get(&format!("{thread}/files/{foreign}")).await.refused(404, "picture");
    for format in ["md", "html"] {
        let file = String::from_utf8(user.download(&format!("{thread}/export?format={format}")).await.1).unwrap();
        assert_eq!([1, 2].map(|nth| file.matches(&BASE64_STANDARD.encode(png(nth))).count()), [1, 0], "{format}");
    }
    assert_eq!(in_word(&user, &format!("{thread}/export?format=docx")).await, [png(1)]);
}

#[tokio::test]
async fn a_picture_follows_branches_and_archives_and_goes_with_its_last_chat() {
    let (app, user, thread) = chat().await;
    let id = id_of(&user, &thread, 1).await;
    user.save(&thread, &format!("![Roof](file:{id})"), 0).await.ok();
    user.turn(&thread, "Hi").await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    let archive = user.download(&format!("{thread}/export?format=archive")).await.1;
    user.send(Method::DELETE, &thread, json!({})).await.ok();

    let other = app.user().await;
    let imported = path(&other.import(archive).await.ok());
    for (owner, copy) in [(&user, &branch), (&other, &imported)] {
        assert!(rendered(owner, copy).await.contains("<img"));
        assert_eq!(owner.download(&format!("{copy}/files/{id}")).await.1, png(1));
        owner.send(Method::DELETE, copy, json!({})).await.ok();
    }
    let left: i64 =
        sqlx::query_scalar("SELECT count(*) FROM files").fetch_one(&mut app.database().await).await.unwrap();
    assert_eq!(left, 0);
}

#[tokio::test]
async fn a_link_gives_only_the_pictures_that_its_text_shows() {
    let (app, user, thread) = chat().await;
    let ids = [id_of(&user, &thread, 1).await, id_of(&user, &thread, 2).await, id_of(&user, &thread, 3).await];
    user.save(&thread, &format!("![Shown](file:{})\n\n`![Code](file:{})`", ids[0], ids[1]), 0).await.ok();
    let link = share(&user, &format!("{thread}/document"), json!({})).await;
    user.save(&thread, &format!("![Later](file:{})", ids[2]), 1).await.ok();

    let page = open(&app, &link).await.text;
    assert!(page.contains(&format!("<img src=\"?file={}\"", ids[0])) && !page.contains("/api/app"), "{page}");
    let fetch = async |id: i64| reqwest::get(format!("{}?file={id}", link["url"].as_str().unwrap())).await.unwrap();
    assert_eq!(fetch(ids[0]).await.bytes().await.unwrap(), png(1));
    assert_eq!([fetch(ids[1]).await.status(), fetch(ids[2]).await.status()], [404, 404]);
    user.send(Method::DELETE, &format!("/shares/{}", link["id"]), json!({})).await.ok();
    assert_eq!(fetch(ids[0]).await.status(), 404);
}

#[tokio::test]
async fn a_markdown_artifact_shows_and_exports_as_the_document_does() {
    let (app, user, thread) = chat().await;
    let chart = json!({"chart_type": "bar", "title": "Sales", "data": {"North": 3, "South": 4}});
    let (chart, id) =
        (user.tool(&thread, "chart_generator", chart).await["artifact_id"].clone(), id_of(&user, &thread, 1).await);
    let content = format!("# Notes\n\n![Roof](file:{id})\n\n![Sales](artifact:{chart})\n");
    let notes = user.artifact(&thread, "markdown", "Notes", json!({"content": content})).await;
    let archive = user.download(&format!("{thread}/export?format=archive")).await.1;
    let imported = path(&user.import(archive).await.ok());
    let copy = user.artifacts(&imported).await.into_iter().find(|artifact| artifact["title"] == "Notes").unwrap();

    for notes in [notes, format!("/artifacts/{}", copy["id"])] {
        assert_eq!(in_word(&user, &format!("{notes}/download?format=docx")).await.len(), 2);
        let web = String::from_utf8(user.download(&format!("{notes}/download?format=html")).await.1).unwrap();
        let print =
            Answer::to(user.request_at(Method::GET, &notes.replace("/artifacts", "/print/artifact"))).await.text;
        for page in [web, print, open(&app, &share(&user, &notes, json!({})).await).await.text] {
            assert!(page.contains("<img src") && page.contains("North"), "{page:.3000}");
        }
    }
}
