//! `tandem doctor`.

use serde_json::json;

use crate::harness::{TestApp, call, refuse};

#[tokio::test]
async fn a_sound_setup_passes_before_its_first_start_and_while_it_runs() {
    let mut app = TestApp::unstarted(&[]).await;
    app.model.usually(|_| vec![call("save_note", json!({"text": "hello"}))]);
    let (sound, said) = app.run(&["doctor"], &[]).await;
    assert!(sound && said.contains("The first start makes") && said.contains("tool calls work"), "{said}");
    assert!(said.contains("ok    Poppler"), "{said}");
    assert_eq!(std::fs::read_dir(app.data.path()).unwrap().count(), 0);

    app.launch();
    app.user()
        .await
        .post("/models", json!({"base_url": app.model.url, "model": "other", "api_key": "sk-1"}))
        .await
        .ok();
    let (sound, said) = app.run(&["doctor"], &[]).await;
    assert!(sound && said.contains("answers, as the private cluster") && said.contains("ok    Model other"), "{said}");
}

#[tokio::test]
async fn each_fault_comes_with_its_remedy() {
    let app = TestApp::unstarted(&[]).await;
    let file = app.data.path().join("a file");
    std::fs::write(&file, "").unwrap();
    let no_server = format!("postgres://tandem:private@localhost/tandem?host={}", app.data.path().display());
    app.model.reply([refuse(401, "Incorrect API key")]);
    let (sound, said) =
        app.run(&["doctor"], &[("TANDEM_DATA", file.to_str().unwrap()), ("DATABASE_URL", &no_server)]).await;
    for remedy in ["set TANDEM_DATA", "Check that it is running", "TANDEM_API_KEY", "3 problems"] {
        assert!(!sound && said.contains(remedy) && !said.contains("private"), "{remedy}: {said}");
    }
    let (sound, said) = app.run(&["doctor"], &[]).await;
    assert!(!sound && said.contains("TANDEM_TOOLS=text"), "{said}");
}

#[tokio::test]
async fn an_empty_database_is_sound_and_a_missing_one_is_named_once() {
    let host = TestApp::alone(&[]).await;
    sqlx::query("CREATE DATABASE empty").execute(&mut host.database().await).await.unwrap();
    let said_of = async |name: &str| {
        let url = format!("postgres://tandem@localhost/{name}?host={}", host.cluster().display());
        host.run(&["doctor"], &[("DATABASE_URL", &url)]).await.1
    };
    let (empty, missing) = (said_of("empty").await, said_of("absent").await);
    assert!(empty.contains("ok    Postgres") && !empty.contains("internal error"), "{empty}");
    assert!(missing.contains("cannot connect to Postgres: database \"absent\" does not exist. Check"), "{missing}");
}

#[tokio::test]
async fn a_table_that_is_not_tandems_is_named_before_anything_is_migrated() {
    let host = TestApp::alone(&[]).await;
    let url = host.lend_database().await;
    let db = &mut <sqlx::PgConnection as sqlx::Connection>::connect(&url).await.unwrap();
    sqlx::query("CREATE TABLE notes ()").execute(&mut *db).await.unwrap();
    for command in [&["doctor"][..], &[]] {
        let (sound, said) = host.run(command, &[("DATABASE_URL", &url)]).await;
        assert!(!sound && said.contains("not Tandem's: notes"), "{said}");
    }
    let untouched = sqlx::query_scalar::<_, bool>("SELECT to_regclass('threads') IS NULL");
    assert!(untouched.fetch_one(db).await.unwrap());
}
