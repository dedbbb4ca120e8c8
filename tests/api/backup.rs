//! `tandem backup` and `tandem restore`.

use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::harness::{Answer, PASSWORD, TestApp, chat_alone, eventually};
use crate::isolation::{seed, tables};
use crate::shares::share;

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
    let app = TestApp::alone(&[]).await;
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

    let restored = TestApp::alone(&[there]).await;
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
    let host = TestApp::alone(&[]).await;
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
    let (app, mut user, thread) = chat_alone(&[("DATABASE_URL", &url("old"))]).await;
    user.save(&thread, "Kept", 0).await.ok();
    let file = app.data.path().join("all.dump");
    run(&app, &["backup"], &file, None).unwrap();
    let mut new = PgConnection::connect(&url("new")).await.unwrap();
    sqlx::query("CREATE TABLE someone_elses ()").execute(&mut new).await.unwrap();
    assert!(run(&app, &["restore"], &file, Some(("DATABASE_URL", &url("new")))).unwrap_err().contains("--overwrite"));
    sqlx::query("DROP TABLE someone_elses").execute(&mut new).await.unwrap();
    run(&app, &["restore"], &file, Some(("DATABASE_URL", &url("new")))).unwrap();
    sqlx::raw_sql("CREATE SCHEMA other; CREATE TABLE other.notes ()").execute(&mut new).await.unwrap();
    run(&app, &["backup"], &file, Some(("DATABASE_URL", &url("new")))).unwrap();
    sqlx::query("INSERT INTO other.notes DEFAULT VALUES").execute(&mut new).await.unwrap();
    run(&app, &["restore", "--overwrite"], &file, Some(("DATABASE_URL", &url("new")))).unwrap();
    let others: i64 = sqlx::query_scalar("SELECT count(*) FROM other.notes").fetch_one(&mut new).await.unwrap();
    assert_eq!(others, 1);

    let restored = TestApp::alone(&[("DATABASE_URL", &url("new"))]).await;
    user.url.clone_from(&restored.url);
    assert_eq!(user.document(&thread).await["content"], "Kept");
    restored.user().await.get(&thread).await.refused(404, "chat");
}

#[tokio::test]
async fn a_folder_of_another_major_version_says_the_way_across() {
    let (mut app, mut user, thread) = chat_alone(&[]).await;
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

fn sql_of(backup: &Path) -> String {
    let mut sql = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(backup).unwrap()).read_to_string(&mut sql).unwrap();
    sql
}

#[tokio::test]
async fn a_backup_holds_no_link_and_its_links_work_without_the_key() {
    let (old, mut app) = (Path::new("tests/fixtures/released/schema-3"), TestApp::unstarted(&[]).await);
    run(&app, &["restore"], &old.join("all.dump"), None).unwrap();
    app.launch();
    let mut user = app.nobody();
    user.cookie = Some(user.post("/login", json!({"email": "admin@example.com", "password": PASSWORD})).await.cookie());
    share(&user, &format!("{}/document", user.thread().await), json!({})).await;
    let listed = user.get("/shares").await.ok()["shares"].as_array().unwrap().clone();
    let paths: Vec<_> = listed.iter().map(|link| link["url"].as_str().unwrap().replace(&app.url, "")).collect();
    let recorded: Value = serde_json::from_slice(&std::fs::read(old.join("answers.json")).unwrap()).unwrap();
    assert!(paths.iter().any(|path| recorded["share"] == **path), "an earlier release's link is shown again");

    let file = app.data.path().join("all.dump");
    run(&app, &["backup"], &file, None).unwrap();
    let sql = sql_of(&file);
    assert!(sql.contains("admin@example.com"));
    let mut elsewhere = TestApp::unstarted(&[]).await;
    run(&elsewhere, &["restore"], &file, None).unwrap();
    elsewhere.launch();
    for path in &paths {
        let secret = path.trim_start_matches("/s/");
        assert!(!sql.contains(secret) && !sql.contains(&hex::encode(secret)));
        assert_eq!(Answer::to(elsewhere.nobody().request_at(Method::GET, path)).await.status, 200);
    }
    let listed = user.at(&elsewhere.url).get("/shares").await.ok()["shares"].as_array().unwrap().clone();
    assert!(listed.len() == paths.len() && listed.iter().all(|link| link["url"].is_null()));
}

/// Postgres 17's programs wrote both from a server of version 15.
#[tokio::test]
async fn a_backup_by_newer_programs_is_restored() {
    let (folder, mut app) = (Path::new("tests/fixtures/newer-programs"), TestApp::unstarted(&[]).await);
    assert!(sql_of(&folder.join("all.dump")).contains("SET transaction_timeout"));
    // The format of earlier releases can be read only by programs that are as new.
    match run(&app, &["restore"], &folder.join("earlier-format.dump"), None) {
        Ok(said) => assert!(said.contains("Restored 1 account"), "{said}"),
        Err(said) => assert!(said.contains("postgresql-client-17"), "{said}"),
    }
    run(&app, &["restore", "--overwrite"], &folder.join("all.dump"), None).unwrap();
    app.launch();
    let mut user = app.nobody();
    user.cookie = Some(user.post("/login", json!({"email": "admin@example.com", "password": PASSWORD})).await.cookie());
    let thread = crate::archives::path(&user.get("/threads").await.ok()["threads"][0]);
    assert_eq!(user.text(&thread).await, "Kept\nSET transaction_timeout = 0;");
}

#[tokio::test]
async fn a_cluster_that_a_too_old_postgres_made_and_never_used_is_set_aside() {
    let mut app = TestApp::unstarted(&[]).await;
    let stuck = app.data.path().join("postgres");
    std::fs::create_dir_all(stuck.join("base/5")).unwrap();
    std::fs::write(stuck.join("base/5/1259"), "").unwrap();
    std::fs::write(stuck.join("PG_VERSION"), "14\n").unwrap();
    app.launch();
    app.user().await.thread().await;
    assert!(app.data.path().join("postgres.unused/base/5/1259").exists());
}

#[tokio::test]
async fn a_backup_goes_through_a_link_and_replaces_no_pipe() {
    let (app, ..) = chat_alone(&[]).await;
    let folder = tempfile::tempdir().unwrap();
    let [kept, link, pipe] = ["kept", "link", "pipe"].map(|name| folder.path().join(name));
    std::fs::write(&kept, "stale").unwrap();
    std::os::unix::fs::symlink(&kept, &link).unwrap();
    run(&app, &["backup"], &link, None).unwrap();
    assert!(link.is_symlink() && sql_of(&kept).contains("dump complete"));
    nix::unistd::mkfifo(&pipe, nix::sys::stat::Mode::S_IRWXU).unwrap();
    assert!(run(&app, &["backup"], &pipe, None).unwrap_err().contains("ordinary file"));
}

#[tokio::test]
async fn a_restore_at_a_url_names_what_is_in_its_way() {
    let host = TestApp::alone(&[]).await;
    let url = host.lend_database().await;
    let (mut app, user, thread) = chat_alone(&[("DATABASE_URL", &url)]).await;
    let file = app.data.path().join("all.dump");
    run(&app, &["backup"], &file, None).unwrap();
    user.save(&thread, "Later", 0).await.ok();
    assert!(run(&app, &["restore", "--overwrite"], &file, None).unwrap_err().contains("another Tandem"));
    assert_eq!(user.text(&thread).await, "Later");
    app.end(Signal::SIGTERM);

    let mut superuser = PgConnection::connect(&url.replace("ordinary@", "tandem@")).await.unwrap();
    sqlx::raw_sql("ALTER SCHEMA public OWNER TO tandem").execute(&mut superuser).await.unwrap();
    let said = run(&app, &["restore", "--overwrite"], &file, None).unwrap_err();
    sqlx::raw_sql(AssertSqlSafe(said.split('`').nth(1).unwrap())).execute(&mut superuser).await.unwrap();

    let mut cramped = std::process::Command::new("sh");
    let script = r#"trap '' XFSZ; ulimit -f 8; exec "$0" restore --overwrite "$1""#;
    cramped.args(["-c", script, env!("CARGO_BIN_EXE_tandem")]).arg(&file);
    let said = cramped.env("TANDEM_DATA", app.data.path()).env("DATABASE_URL", &url).output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains("set TMPDIR"));
    assert!(run(&app, &["restore", "--overwrite"], &file, None).unwrap().contains("Restored 1 account"));
}

/// Runs a command as far as a table that is held, and interrupts it there. Gives its complaint.
async fn interrupted(app: &TestApp, url: &str, arguments: &[&str], file: &Path, temporary: &Path) -> String {
    let connect = async || PgConnection::connect(url).await.unwrap();
    let are_others = async |condition: &str| {
        let query = format!(
            "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE application_name IN ('psql', 'pg_dump') AND {condition})"
        );
        sqlx::query_scalar::<_, bool>(AssertSqlSafe(query)).fetch_one(&mut connect().await).await.unwrap()
    };
    let mut holder = connect().await;
    sqlx::raw_sql("BEGIN; LOCK documents").execute(&mut holder).await.unwrap();
    let running =
        app.command().args(arguments).arg(file).env("TMPDIR", temporary).stderr(Stdio::piped()).spawn().unwrap();
    eventually(async || are_others("wait_event_type = 'Lock'").await).await;
    kill(Pid::from_raw(running.id().cast_signed()), Signal::SIGINT).unwrap();
    let output = running.wait_with_output().unwrap();
    assert!(!output.status.success());
    holder.close().await.unwrap();
    eventually(async || !are_others("true").await).await;
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn an_interrupted_backup_or_restore_changes_nothing_and_leaves_no_file() {
    let host = TestApp::alone(&[]).await;
    let url = host.lend_database().await;
    let (mut app, mut user, thread) = chat_alone(&[("DATABASE_URL", &url)]).await;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("all.dump");
    run(&app, &["backup"], &file, None).unwrap();
    let backup = std::fs::read(&file).unwrap();
    user.save(&thread, "Later", 0).await.ok();
    app.end(Signal::SIGTERM);

    for arguments in [&["backup"][..], &["restore", "--overwrite"]] {
        let said = interrupted(&app, &url, arguments, &file, folder.path()).await;
        assert!(said.contains("it was interrupted"), "{said}");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1, "{arguments:?}");
        assert!(std::fs::read(&file).unwrap() == backup);
    }
    app.launch();
    user.url.clone_from(&app.url);
    assert_eq!(user.text(&thread).await, "Later");
}
