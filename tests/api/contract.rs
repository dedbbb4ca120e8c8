//! The OpenAPI document, and the examples in the API's manual.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Answer, TestApp, call, text};

/// Where it has changed, see that nothing was taken away.
#[tokio::test]
async fn the_openapi_document_is_its_snapshot() {
    let app = TestApp::start().await;
    let served = Answer::to(app.nobody().request_at(Method::GET, "/api/openapi.json")).await;
    let api = served.ok();
    for reference in served.text.split("\"$ref\": \"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(api.pointer(reference).is_some(), "{reference}");
    }
    insta::assert_snapshot!("openapi", served.text);
}

#[tokio::test]
async fn the_manuals_examples_run() {
    let app = TestApp::start().await;
    let token =
        app.user().await.post("/tokens", json!({"name": "manual"})).await.ok()["token"].as_str().unwrap().to_owned();
    app.model.reply([call("update_document", json!({"content": "An old silent pond"}))]).reply([text("Written.")]);
    let manual = include_str!("../../docs/api.md");
    let script: String = manual.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let folder = tempfile::tempdir().unwrap();
    let mut shell = tokio::process::Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", &script]).current_dir(&folder).envs([
        ("TANDEM", &*app.url),
        ("TOKEN", &token),
        ("no_proxy", "*"),
    ]);
    let output = shell.output().await.unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    for expected in ["Written.", "An old silent pond", "Created a bar chart", "/s/", "\"imported\":1"] {
        assert!(printed.contains(expected), "{expected}: {printed}");
    }
}
