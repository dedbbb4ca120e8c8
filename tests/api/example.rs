//! The example chat.

use serde_json::json;

use crate::harness::chat_with;

#[tokio::test]
async fn the_example_needs_no_model_and_its_text_agrees_with_its_data() {
    let (_app, user, _) = chat_with(&[("TANDEM_PROVIDER", ""), ("TANDEM_MODEL", ""), ("TANDEM_BASE_URL", "")]).await;
    let thread = format!("/threads/{}", user.server_fn("create_example", json!({})).await.ok().as_str().unwrap());
    let opened = user.get(&thread).await.ok();
    assert!(opened["title"].as_str().unwrap().starts_with("Example") && opened["messages"] == json!([]));
    let artifacts = user.artifacts(&thread).await;
    assert_eq!(
        artifacts.iter().map(|artifact| &artifact["artifact_type"]).collect::<Vec<_>>(),
        ["pie_chart", "line_chart", "html"]
    );
    let html = String::from_utf8(user.download(&format!("{thread}/export?format=html")).await.1).unwrap();
    assert!(html.contains("This is an example") && html.matches("<figure").count() == 2, "{html}");
    let drawn = json!({"thread": opened["id"], "content": user.text(&thread).await});
    let drawn = user.server_fn("render_document", drawn).await.text;
    assert!(drawn.contains("citation found") && drawn.contains("live-number same"), "{drawn}");

    let months = user.get(&format!("/artifacts/{}", artifacts[1]["id"])).await.ok()["payload"]["data"].clone();
    let grew = |product: &str, from: usize, to: usize| {
        months[to][product].as_f64().unwrap() / months[from][product].as_f64().unwrap()
    };
    assert!(
        grew("Coffee", 0, 11) >= 2.0
            && grew("Coffee", 4, 7) > 1.0
            && grew("Bread", 4, 7) < 1.0
            && grew("Pastries", 4, 7) < 1.0
    );
}
