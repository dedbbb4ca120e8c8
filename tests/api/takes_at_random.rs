//! Random work in a chat, against a plain account of what must be visible. Each thing that is made has a
//! name such as `m7x` (by the model) or `p7x` (by the person), which is looked for afterwards.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use regex::Regex;
use reqwest::Method;
use serde_json::{Value, json};

use crate::archives::path;
use crate::harness::{Client, Part, TestApp, call, text};

static NAMED: AtomicUsize = AtomicUsize::new(0);

fn name(letter: char) -> String {
    format!("{letter}{}x", NAMED.fetch_add(1, Ordering::Relaxed))
}

fn paragraph(name: &str) -> String {
    ["", "one", "two", "three"].map(|word| format!("{word}{name}")).join(" ")
}

/// It writes the whole document anew, with its blocks in another order, and one more. It also makes an
/// artifact and a todo, and then says their name.
fn model(request: &Value) -> Vec<Part> {
    let last = request["messages"].as_array().unwrap().last().unwrap();
    if last["role"] == "tool" {
        return vec![text(format!("m{}x", NAMED.load(Ordering::Relaxed) - 1))];
    }
    let prompt = last["content"].as_str().or(last["content"][0]["text"].as_str()).unwrap();
    let document = prompt.split_once("<document>\n").and_then(|(_, rest)| rest.split_once("\n</document>"));
    let mut blocks: Vec<_> = document.unwrap().0.split("\n\n").map(String::from).collect();
    let name = name('m');
    let by = NAMED.load(Ordering::Relaxed) % blocks.len();
    blocks.rotate_left(by);
    blocks.insert(by, paragraph(&name));
    vec![
        call("update_document", json!({"content": blocks.join("\n\n")})),
        call("create_artifact", json!({"artifact_type": "markdown", "title": name, "content": paragraph(&name)})),
        call("update_brief", json!({"add_todos": [name]})),
    ]
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Type,
    TypeInABlock,
    AddTodo,
    Turn,
    Regenerate,
    Edit,
    Switch,
    Branch,
    DeleteArtifact,
    Archive,
}

fn actions() -> impl Strategy<Value = Vec<(Action, Index, Index)>> {
    use Action::*;
    let all = [
        Type,
        TypeInABlock,
        AddTodo,
        Turn,
        Turn,
        Regenerate,
        Edit,
        Switch,
        Switch,
        Switch,
        Branch,
        DeleteArtifact,
        Archive,
    ];
    prop::collection::vec((prop::sample::select(all.to_vec()), any::<Index>(), any::<Index>()), 10..30)
}

/// The takes of one turn, each with the turns that follow it.
#[derive(Default)]
struct Takes {
    all: Vec<(String, Takes)>,
    chosen: usize,
}

impl Takes {
    fn line(&self) -> Vec<String> {
        self.all.get(self.chosen).map(|(name, next)| [vec![name.clone()], next.line()].concat()).unwrap_or_default()
    }

    fn after(&mut self, turns: usize) -> &mut Self {
        if turns == 0 { self } else { self.all[self.chosen].1.after(turns - 1) }
    }

    fn add(&mut self, name: String) {
        self.chosen = self.all.len();
        self.all.push((name, Self::default()));
    }
}

struct Chat<'a> {
    user: &'a Client,
    thread: String,
    takes: Takes,
    /// What the person made, each with the turn that it counts as work of.
    typed: BTreeMap<String, usize>,
    todos: BTreeMap<String, usize>,
    /// The model's paragraphs that the person has typed in, which may outlast their take.
    typed_in: BTreeSet<String>,
    deleted: BTreeSet<String>,
}

impl Chat<'_> {
    async fn act(&mut self, action: Action, first: Index, second: Index) {
        let (user, thread, turns) = (self.user, self.thread.clone(), self.takes.line().len());
        match action {
            Action::Type | Action::TypeInABlock => {
                let (text, name) = (user.text(&thread).await, name('p'));
                let blocks: Vec<_> = text.split("\n\n").collect();
                let block = *first.get(&blocks);
                if matches!(action, Action::Type) {
                    user.type_after(&thread, block, &format!("\n\n{}", paragraph(&name))).await;
                } else {
                    user.type_after(&thread, block, &format!(" {name}")).await;
                    self.typed_in.extend(names(block).into_iter().filter(|name| name.starts_with('m')));
                }
                self.typed.insert(name, turns);
            }
            Action::AddTodo => {
                let name = name('p');
                user.post(&format!("{thread}/brief"), json!({"changes": [{"change": "add_todo", "text": name}]}))
                    .await
                    .ok();
                self.todos.insert(name, turns);
            }
            Action::Turn => {
                user.turn(&thread, "Go on").await;
                self.add_take(turns).await;
            }
            Action::Regenerate | Action::Edit if turns > 0 => {
                let before = first.index(turns);
                user.retake(&thread, before + 1, matches!(action, Action::Edit).then_some("Otherwise")).await;
                self.add_take(before).await;
            }
            Action::Switch if turns > 0 => {
                let choices: Vec<_> = (0..turns).filter(|before| self.takes.after(*before).all.len() > 1).collect();
                let Some(&before) = choices.get(first.index(choices.len().max(1))) else { return };
                let takes = self.takes.after(before);
                takes.chosen = (takes.chosen + 1 + second.index(takes.all.len() - 1)) % takes.all.len();
                user.switch(&thread, before + 1, takes.chosen + 1).await.ok();
                self.count_as_work_of(before);
            }
            Action::Branch => self.branch(first.index(turns + 1), second.index(2) == 0).await,
            Action::DeleteArtifact => {
                let artifacts = user.artifacts(&thread).await;
                let Some(artifact) = artifacts.get(first.index(artifacts.len().max(1))) else { return };
                user.send(Method::DELETE, &format!("/artifacts/{}", artifact["id"]), json!({})).await.ok();
                self.deleted.insert(artifact["title"].as_str().unwrap().into());
            }
            Action::Archive => {
                self.thread =
                    path(&user.import(user.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
            }
            _ => {}
        }
    }

    async fn add_take(&mut self, before: usize) {
        let reply = self.user.last_message(&self.thread).await;
        self.takes.after(before).add(reply["text"].as_str().unwrap().into());
        self.count_as_work_of(before);
    }

    fn count_as_work_of(&mut self, turn: usize) {
        self.typed.values_mut().chain(self.todos.values_mut()).for_each(|made_in| *made_in = turn.min(*made_in));
    }

    async fn branch(&mut self, turn_index: usize, deletes_the_parent: bool) {
        let branch =
            path(&self.user.post(&format!("{}/branch", self.thread), json!({"turn_index": turn_index})).await.ok());
        let parent = std::mem::replace(&mut self.thread, branch);
        if deletes_the_parent {
            self.user.send(Method::DELETE, &parent, json!({})).await.ok();
        }
        for (before, name) in std::mem::take(&mut self.takes).line().into_iter().take(turn_index).enumerate() {
            self.takes.after(before).add(name);
        }
        self.typed.retain(|_, made_in| *made_in <= turn_index);
        self.todos.retain(|_, made_in| *made_in <= turn_index);
    }

    async fn check(&mut self) -> Result<(), TestCaseError> {
        let (opened, line) = (self.user.get(&self.thread).await.ok(), self.takes.line());
        let replies = opened["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "assistant");
        let shown: Vec<_> =
            replies.map(|reply| json!([reply["text"], reply["takes"]["take"].as_u64().unwrap_or(1)])).collect();
        let chosen: Vec<_> =
            line.iter().enumerate().map(|(nth, name)| json!([name, self.takes.after(nth).chosen + 1])).collect();
        prop_assert_eq!(shown, chosen);

        let with_the_line = |own: &BTreeMap<String, usize>| sorted(own.keys().chain(&line).cloned());
        let text = self.user.text(&self.thread).await;
        let mut in_text = names(&text);
        prop_assert!(in_text.windows(2).all(|pair| pair[0] != pair[1]), "something is there twice: {}", text);
        in_text.retain(|name| line.contains(name) || !self.typed_in.contains(name));
        prop_assert_eq!(in_text, with_the_line(&self.typed), "{}", text);
        prop_assert_eq!(names(&opened["brief"].to_string()), with_the_line(&self.todos));
        let artifacts = self.user.artifacts(&self.thread).await.into_iter();
        let titles = sorted(artifacts.map(|artifact| artifact["title"].as_str().unwrap().into()));
        prop_assert_eq!(titles, sorted(line.iter().filter(|name| !self.deleted.contains(*name)).cloned()));
        Ok(())
    }
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

fn names(text: &str) -> Vec<String> {
    sorted(Regex::new(r"\b[mp][0-9]+x\b").unwrap().find_iter(text).map(|name| name.as_str().into()))
}

/// `PROPTEST_CASES` asks for more.
#[test]
fn a_chat_shows_its_chosen_turns_and_all_that_the_person_did() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let app = runtime.block_on(TestApp::start());
    app.model.usually(model);
    let user = runtime.block_on(app.user());
    let cases = std::env::var("PROPTEST_CASES").map_or(10, |asked| asked.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 60,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&actions(), |actions| {
        runtime.block_on(async {
            NAMED.store(0, Ordering::Relaxed);
            let (takes, typed, todos, typed_in, deleted) = Default::default();
            let mut chat = Chat { user: &user, thread: user.thread().await, takes, typed, todos, typed_in, deleted };
            user.save(&chat.thread, "# A title", 0).await.ok();
            for (action, first, second) in actions {
                chat.act(action, first, second).await;
                chat.check().await?;
            }
            Ok(())
        })
    });
    outcome.unwrap();
}
