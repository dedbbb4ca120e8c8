//! Sources: reading them, searching them, citing them, and making one the document.

mod citing;
mod corpus;
mod drafts;
mod pictures;
mod prompts;
mod reading;
mod word;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::Client;
use crate::harness::pdfs::{page, pdf};

/// Its second sentence runs on to the next page, past a footnote, a page number and a running head.
pub fn study() -> Vec<u8> {
    let mut first = page(
        "Roofs of the old town\nA survey of 412 houses.\nGreen roofs cut the runoff by 54% in the\nwet months, and the effect was con-",
    );
    first.extend([(72, 760, 7, "Funded by the council.".into()), (290, 800, 10, "1".into())]);
    let mut second =
        page("firmed in every district of the town.\nSlate lasts a century.\nThatch needs care each spring.");
    second.insert(0, (72, 40, 10, "ROOFS OF THE OLD TOWN".into()));
    pdf(&[first, second, page("Tiles crack in a hard frost.")])
}

async fn added(user: &Client, thread: &str, name: &str, file: impl Into<reqwest::Body>) -> i64 {
    user.source(thread, name, file).await.ok()["id"].as_i64().unwrap()
}

async fn text(user: &Client, thread: &str, id: i64, page: i64) -> String {
    let read = user.tool(thread, "read_source", json!({"source_id": id, "page": page})).await;
    read["data"]["text"].as_str().unwrap_or_else(|| panic!("{read}")).into()
}

fn cite(id: i64, page: usize, quote: &str) -> String {
    format!("[Roofs](source:{id}#page={page} \"{}\")", quote.replace('\\', "\\\\").replace('"', "\\\""))
}

async fn write(user: &Client, thread: &str, content: &str) {
    let revision = user.document(thread).await["revision"].as_i64().unwrap();
    user.save(thread, content, revision as i32).await.ok();
}

async fn statuses(user: &Client, thread: &str) -> Vec<Value> {
    let listed = user.get(&format!("{thread}/citations")).await.ok();
    listed["citations"].as_array().unwrap().iter().map(|citation| citation["status"].clone()).collect()
}

fn pandoc(input: &[u8], arguments: &[&str]) -> Vec<u8> {
    let mut command = Command::new("pandoc");
    let mut child = command
        .args(arguments)
        .args(["-o", "-", "--quiet"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}
