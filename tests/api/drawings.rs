//! A version is drawn once, and a document with more charts than it may draw still opens.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, chat, unzip};
use crate::shares::{open, share};

async fn drawings(admin: &Client) -> usize {
    let metrics = Answer::to(admin.request_at(Method::GET, "/metrics")).await.text;
    metrics.lines().find_map(|line| line.strip_prefix("tandem_drawings_total ")).unwrap().parse().unwrap()
}

async fn chart(user: &Client, thread: &str, label: &str, id: &Value) -> Value {
    let arguments = json!({"chart_type": "bar", "title": "Fruit", "data": {label: 1}, "artifact_id": id});
    user.tool(thread, "chart_generator", arguments).await["artifact_id"].clone()
}

#[tokio::test]
async fn the_panel_the_gallery_links_and_exports_share_one_drawing() {
    let (app, user, thread) = chat().await;
    let id = chart(&user, &thread, "Apples", &json!(0)).await;
    user.save(&thread, &format!("![](artifact:{id})"), 0).await.ok();
    let links = [
        share(&user, &format!("{thread}/document"), json!({"follow": true})).await,
        share(&user, &format!("/artifacts/{id}"), json!({"follow": true})).await,
    ];
    for (version, label) in [(1, "Apples"), (2, "Pears")] {
        let mut shown = join_all((0..8).map(|nth| open(&app, &links[nth % 2]))).await;
        shown.push(user.server_fn("list_artifacts", json!({"filter": {}, "thumbnails": true})).await);
        shown.push(user.server_fn("load_artifact", json!({"pick": {"id": id}})).await);
        for format in ["html", "md"] {
            shown.push(user.get(&format!("{thread}/export?format={format}")).await);
        }
        user.download(&format!("{thread}/export?format=docx")).await;
        assert!(shown.iter().all(|answer| answer.text.contains(label)));
        assert_eq!(drawings(&user).await, version);
        chart(&user, &thread, "Pears", &id).await;
    }
    user.send(Method::DELETE, &format!("/artifacts/{id}"), json!({})).await.ok();
    assert!(!open(&app, &links[0]).await.text.contains("Pears") && open(&app, &links[1]).await.status == 404);
}

#[tokio::test]
async fn each_embed_past_the_limit_names_it_in_every_format() {
    let (app, user, thread) = chat().await;
    let mut text = String::new();
    for nth in 0..105 {
        let table = user
            .artifact(&thread, "table", "Table", json!({"columns": ["n"], "rows": [[format!("cell {nth}.")]]}))
            .await;
        text += &format!("![Table {nth}](artifact:{})\n\n", table.trim_start_matches("/artifacts/"));
    }
    user.save(&thread, &text, 0).await.ok();
    let word = unzip(&user.download(&format!("{thread}/export?format=docx")).await.1);
    for shown in [
        open(&app, &share(&user, &format!("{thread}/document"), json!({})).await).await.text,
        user.server_fn("render_document", json!({"thread": thread.trim_start_matches("/threads/"), "content": text}))
            .await
            .text,
        user.get(&format!("{thread}/export?format=md")).await.text,
        String::from_utf8(word["word/document.xml"].clone()).unwrap(),
    ] {
        assert_eq!(shown.matches("a document draws at most 100 charts and tables").count(), 5);
        assert!(shown.contains("cell 99") && !shown.contains("cell 100") && shown.contains("Table 104"));
    }
}

#[tokio::test]
async fn a_document_has_room_for_only_so_many_bytes_of_drawings() {
    let (app, user, thread) = chat().await;
    let table =
        user.artifact(&thread, "table", "Table", json!({"columns": ["n"], "rows": [["a".repeat(3_500_000)]]})).await;
    user.save(&thread, &format!("![](artifact:{})\n\n", table.trim_start_matches("/artifacts/")).repeat(50), 0)
        .await
        .ok();
    let page = open(&app, &share(&user, &format!("{thread}/document"), json!({})).await).await.text;
    assert_eq!((page.matches("<table").count(), page.matches("at most 24 MB together").count()), (7, 43));
}
