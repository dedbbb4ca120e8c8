//! `tandem backup` and `tandem restore`.

use std::path::Path;

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::harness::{TestApp, chat, chat_with};
use crate::isolation::{seed, tables};

/// What it printed, or else what it complained of.
fn run(app: &TestApp, arguments: &[&str], file: &Path, setting: Option<(&str, &str)>) -> Result<String, String> {
    let output = app.command().args(arguments).arg(file).envs(setting).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

async fn everything(mut db: PgConnection) -> Vec<(String, Vec<Value>)> {
    let mut all = Vec::new();
    for (table, _) in tables(&mut db).await {
        let select = sqlx::query_scalar(AssertSqlSafe(format!("SELECT to_jsonb(t) FROM {table} t ORDER BY 1")));
        all.push((table, select.fetch_all(&mut db).await.unwrap()));
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

#[tokio::test]
async fn two_users_data_comes_back_whole_in_a_fresh_folder() {
    let app = TestApp::start().await;
    let (mut first, second) = (app.user().await, app.user().await);
    seed(&first).await;
    seed(&second).await;
    first.post("/models", json!({"base_url": app.model.url, "model": "m", "api_key": "sk-sealed"})).await.ok();
    let (folder, fresh) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (file, there) = (folder.path().join("all.dump"), ("TANDEM_DATA", fresh.path().to_str().unwrap()));
    assert!(run(&app, &["backup"], &file, Some(there)).unwrap_err().contains("there is no data"));
    assert!(run(&app, &["backup"], &file, None).unwrap().contains("secret.key"));
    assert!(run(&app, &["restore", "--overwrite"], &file, None).unwrap_err().contains("another Tandem is using"));
    assert!(run(&app, &["restore"], &file, Some(there)).unwrap().contains("Restored 2 accounts"));

    let cut = folder.path().join("cut.dump");
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&cut, &bytes[..bytes.len() - 200]).unwrap();
    assert!(run(&app, &["restore"], &file, Some(there)).unwrap_err().contains("--overwrite"));
    assert!(run(&app, &["restore", "--overwrite"], &cut, Some(there)).unwrap_err().contains("not a whole backup"));
    sqlx::query("UPDATE _sqlx_migrations SET version = 999 WHERE version = 1")
        .execute(&mut app.database().await)
        .await
        .unwrap();
    run(&app, &["backup"], &cut, None).unwrap();
    assert!(run(&app, &["restore", "--overwrite"], &cut, Some(there)).unwrap_err().contains("newer Tandem"));

    let restored = TestApp::with(&[there]).await;
    assert_eq!(everything(restored.database().await).await, everything(app.database().await).await);
    first.url.clone_from(&restored.url);
    seed(&first).await;
    assert_eq!(first.get("/threads").await.ok()["threads"].as_array().unwrap().len(), 2);
    first
        .post(&format!("{}/turns", first.thread().await), json!({"text": "Hi", "model": "m"}))
        .await
        .refused(503, "key");
}

#[tokio::test]
async fn an_ordinary_role_backs_up_and_restores_at_a_url() {
    let host = TestApp::start().await;
    let mut superuser = host.database().await;
    for statement in
        ["CREATE ROLE ordinary LOGIN", "CREATE DATABASE old OWNER ordinary", "CREATE DATABASE new OWNER ordinary"]
    {
        sqlx::query(statement).execute(&mut superuser).await.unwrap();
    }
    let url = |name| {
        format!(
            "postgres://ordinary:p%40ss@localhost/{name}?host={}&options=-c%20work_mem%3D8MB",
            host.cluster().display()
        )
    };
    let (app, mut user, thread) = chat_with(&[("DATABASE_URL", &url("old"))]).await;
    user.save(&thread, "Kept", 0).await.ok();
    let file = app.data.path().join("all.dump");
    run(&app, &["backup"], &file, None).unwrap();
    let mut new = PgConnection::connect(&url("new")).await.unwrap();
    sqlx::query("CREATE TABLE someone_elses ()").execute(&mut new).await.unwrap();
    assert!(run(&app, &["restore"], &file, Some(("DATABASE_URL", &url("new")))).unwrap_err().contains("--overwrite"));
    sqlx::query("DROP TABLE someone_elses").execute(&mut new).await.unwrap();
    run(&app, &["restore"], &file, Some(("DATABASE_URL", &url("new")))).unwrap();
    run(&app, &["backup"], &file, Some(("DATABASE_URL", &url("new")))).unwrap();
    run(&app, &["restore", "--overwrite"], &file, Some(("DATABASE_URL", &url("new")))).unwrap();

    let restored = TestApp::with(&[("DATABASE_URL", &url("new"))]).await;
    user.url.clone_from(&restored.url);
    assert_eq!(user.document(&thread).await["content"], "Kept");
    restored.user().await.get(&thread).await.refused(404, "chat");
}

#[tokio::test]
async fn a_folder_of_another_major_version_says_the_way_across() {
    let (mut app, mut user, thread) = chat().await;
    let mut second = app.command();
    app.restart_after(Signal::SIGTERM, &mut user, |cluster| {
        let (file, version) = (cluster.join("PG_VERSION"), std::fs::read(cluster.join("PG_VERSION")).unwrap());
        std::fs::write(&file, "12\n").unwrap();
        let said = String::from_utf8(second.output().unwrap().stderr).unwrap();
        assert!(said.contains("is from Postgres 12") && said.contains("tandem backup"), "{said}");
        std::fs::write(file, version).unwrap();
    });
    user.get(&thread).await.ok();
}
