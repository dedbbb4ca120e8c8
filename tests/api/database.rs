//! The private cluster, and a Postgres given by `DATABASE_URL`.

use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::harness::{Gate, TestApp, call, chat_alone, eventually, named, text};

#[tokio::test]
async fn everything_is_there_after_a_restart_and_a_running_turn_ends_cleanly() {
    let (mut app, mut user, thread) = chat_alone(&[]).await;
    let chart = json!({"chart_type": "bar", "title": "Sales", "data": [{"name": "Q1", "value": 3}]});
    app.model.reply([call("update_document", json!({"content": "# Plan"})), call("chart_generator", chart)]);
    user.turn(&thread, "Write and draw").await;
    app.model.reply([text("Half a "), Gate::default().wait()]);
    let mut stream = user.start_turn(&thread, json!({"text": "More"})).await;
    stream.through("text").await;

    app.restart_after(Signal::SIGTERM, &mut user, |cluster| assert!(!cluster.join("postmaster.pid").exists()));
    assert_eq!(named(&stream.through("complete").await, "complete")[0]["status"], "interrupted");
    assert_eq!(user.document(&thread).await["content"], "# Plan");
    assert_eq!(user.artifacts(&thread).await[0]["title"], "Sales");
    assert_eq!(user.last_message(&thread).await["text"], "Half a ");
}

#[tokio::test]
async fn after_a_kill_the_stored_part_of_a_reply_is_kept_and_the_chat_goes_on() {
    let (mut app, mut user, thread) = chat_alone(&[]).await;
    app.model.reply([text("Kept"), Gate::default().wait()]);
    user.start_turn(&thread, json!({"text": "Go"})).await;
    eventually(async || user.last_message(&thread).await["text"] == "Kept").await;

    app.restart(Signal::SIGKILL, &mut user);
    let reply = user.last_message(&thread).await;
    assert_eq!((&reply["text"], &reply["status"]), (&json!("Kept"), &json!("interrupted")));
    assert_eq!(named(&user.turn(&thread, "Again").await, "complete")[0]["status"], "done");
}

#[tokio::test]
async fn a_stale_pid_that_is_now_another_process_is_not_signalled() {
    let (mut app, mut user, thread) = chat_alone(&[]).await;
    let mut bystander = std::process::Command::new("sleep").arg("100").spawn().unwrap();
    app.restart_after(Signal::SIGKILL, &mut user, |cluster| {
        let pid_file = cluster.join("postmaster.pid");
        let recorded = std::fs::read_to_string(&pid_file).unwrap();
        let (pid, rest) = recorded.split_once('\n').unwrap();
        kill(Pid::from_raw(pid.parse().unwrap()), Signal::SIGKILL).unwrap();
        std::fs::write(pid_file, format!("{}\n{rest}", bystander.id())).unwrap();
    });
    user.get(&thread).await.ok();
    assert_eq!(bystander.try_wait().unwrap(), None);
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[tokio::test]
async fn a_second_app_is_refused_the_same_folder() {
    let (app, user, thread) = chat_alone(&[]).await;
    let second = app.command().output().unwrap();
    assert!(!second.status.success() && String::from_utf8_lossy(&second.stderr).contains("another Tandem is using"));
    user.get(&thread).await.ok();
}

#[tokio::test]
async fn a_data_folder_too_deep_for_a_socket_works() {
    let parent = tempfile::tempdir().unwrap();
    std::fs::set_permissions(parent.path(), std::fs::Permissions::from_mode(0o711)).unwrap();
    let deep = parent.path().join("a long name, with spaces ".repeat(5));
    let (_app, user, thread) = chat_alone(&[("TANDEM_DATA", deep.to_str().unwrap())]).await;
    user.get(&thread).await.ok();
}

#[tokio::test]
async fn an_ordinary_owner_is_enough() {
    let host = TestApp::alone(&[]).await;
    let (app, _, thread) = chat_alone(&[("DATABASE_URL", &host.lend_database().await)]).await;
    assert!(!app.cluster().exists());
    app.user().await.get(&thread).await.refused(404, "chat");
}
