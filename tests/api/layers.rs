//! Imports point one way, and each layer keeps to its job. `docs/architecture.md` has the same map in words.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

/// The parts of a module, from the lowest up. A part may name only those in earlier groups, so none can be in a cycle.
const LAYERS: [(&str, &[&[&str]]); 4] = [
    ("", &[&["domain"], &["server"], &["api", "fuzzed"], &["ui"], &["embedded"]]),
    (
        "server",
        &[
            &["runtime"],
            &["store", "dataset", "source"],
            &["render", "auth"],
            &["export", "import", "ops", "stream"],
            &["app"],
            &["work"],
            &["agent"],
            &["http", "commands"],
        ],
    ),
    (
        "ui",
        &[
            &["browser"],
            &["state"],
            &["widgets"],
            &["deferred", "renderers", "history"],
            &["comments", "data", "last_look", "moving", "nav", "share", "sources"],
            &["panel"],
            &["panes"],
            &["pages"],
            &["parts"],
        ],
    ),
    ("ui::panes", &[&["canvas", "chat", "side"]]),
];

/// It renders the UI on the server.
const RENDERS_THE_UI: &str = "src/server/http/pages.rs";

const VALUES_ONLY: &[&str] = &["server/dataset", "server/source", "server/render", "server/export", "server/import"];
const DOORS: &[&str] = &["api", "server/http"];

/// Folders, what nothing in them may contain, and why.
const JOBS: [(&[&str], &str, &str); 7] = [
    (&["domain"], r"\b(sqlx::query|tokio|axum|leptos)\b", "it is pure"),
    (&["ui"], r"crate::server\b", "the UI asks through `api`"),
    (DOORS, r"crate::server::store\b|\.db\b|\.(begin|snapshot)\(", "a door calls a use case"),
    (VALUES_ONLY, r"crate::server::store\b|\baxum::(http|response|extract)\b", "it takes values and gives values"),
    (
        &["api", "server/http", "server/agent", "server/stream", "server/commands"],
        r"\.commit(_with)?\(",
        "use cases commit",
    ),
    (&["server/store"], r"limits::[A-Z_]+\.check\(", "limits are policy"),
    (&["ui/state"], r"\bview!", "state draws nothing"),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|ending| *ending == "rs").map(|_| path.to_owned()).into_iter().collect(),
    }
}

fn module_of(file: &Path) -> Vec<String> {
    let names =
        file.with_extension("").iter().skip(1).map(|name| name.to_str().unwrap().to_owned()).collect::<Vec<_>>();
    names.into_iter().filter(|name| !["mod", "lib", "main"].contains(&&**name)).collect()
}

/// Each path in a tree such as `a::{b, c::{d, e}}`, up to where the tree ends.
fn leaves(tree: &str) -> Vec<Vec<String>> {
    let (mut found, mut stems, mut path) = (Vec::new(), Vec::new(), Vec::<String>::new());
    let mut rest = tree;
    loop {
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        path.extend(Some(rest[..end].to_owned()).filter(|name| !name.is_empty()));
        rest = &rest[end..];
        if let Some(after) = rest.strip_prefix("::") {
            rest = after;
            continue;
        }
        match rest.chars().next() {
            Some('{') if end == 0 => stems.push(path.clone()),
            Some(mark) if !stems.is_empty() => {
                found.push(std::mem::replace(&mut path, stems.last().unwrap().clone()));
                if mark == '}' {
                    path = stems.pop().unwrap();
                }
            }
            _ => return found.into_iter().chain([path]).collect(),
        }
        rest = &rest[1..];
    }
}

/// Every path into the crate that a source names, from the crate's root. Its own unit tests do not count.
fn named(module: &[String], source: &str) -> BTreeSet<Vec<String>> {
    let starts = Regex::new(r"(?:^|[^:\w])((?:crate|super)::)").unwrap();
    let trees = starts.captures_iter(source).map(|start| &source[start.get(1).unwrap().start()..]);
    let resolve = |path: Vec<String>| {
        let ups = path.iter().take_while(|name| *name == "super").count();
        if ups == 0 { path[1..].to_vec() } else { [&module[..module.len() - ups], &path[ups..]].concat() }
    };
    trees.flat_map(leaves).map(resolve).collect()
}

fn rank(groups: &[&[&str]], part: &str) -> Option<usize> {
    groups.iter().position(|group| group.contains(&part))
}

fn offences(file: &Path, source: &str) -> Vec<String> {
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let (module, mut found) = (module_of(file), BTreeSet::new());
    let paths = named(&module, source);
    for (parent, groups) in LAYERS {
        let parent: Vec<_> = parent.split_terminator("::").map(String::from).collect();
        let part_of = |path: &[String]| path.strip_prefix(&*parent)?.first().cloned();
        let Some(own) = part_of(&module) else { continue };
        let Some(own_rank) = rank(groups, &own) else {
            found.insert(format!("`{own}` has no place among the layers"));
            continue;
        };
        for other in paths.iter().filter_map(|path| part_of(path)).filter(|other| *other != own) {
            // What is no part is an item of the parent, which lies above all its parts.
            if rank(groups, &other).is_none_or(|rank| rank >= own_rank)
                && (file != Path::new(RENDERS_THE_UI) || other != "ui")
            {
                found.insert(format!("`{own}` names `{other}`, which is not below it"));
            }
        }
    }
    let spelt_out = paths.iter().fold(source.to_owned(), |all, path| format!("{all}\ncrate::{}", path.join("::")));
    for (folders, forbidden, why) in JOBS {
        if folders.iter().any(|folder| file.starts_with(Path::new("src").join(folder))) {
            found.extend(
                Regex::new(forbidden).unwrap().find(&spelt_out).map(|it| format!("has `{}`, but {why}", it.as_str())),
            );
        }
    }
    found.into_iter().collect()
}

#[test]
fn each_module_keeps_to_its_layer() {
    let is_test = |file: &PathBuf| module_of(file).iter().any(|name| name == "tests");
    let files: Vec<_> = sources("src".as_ref()).into_iter().filter(|file| !is_test(file)).collect();
    assert!(files.len() > 200);
    let checked = files.iter().map(|file| (file, offences(file, &std::fs::read_to_string(file).unwrap())));
    let wrong: BTreeMap<_, _> = checked.filter(|(_, offences)| !offences.is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    for (file, source, said) in [
        ("server/store/users.rs", "use crate::server::work::accounts;", "`store` names `work`"),
        ("server/store/users.rs", "use super::super::{runtime::internal, app::App};", "`store` names `app`"),
        ("server/store/mod.rs", "fn f() { super::http::auth::caller() }", "`store` names `http`"),
        (
            "server/work/mod.rs",
            "use crate::{\n domain::limits,\n server::{store::Tx, agent},\n};",
            "`work` names `agent`",
        ),
        ("server/work/mod.rs", "use super::Settings;", "`work` names `Settings`"),
        ("server/export/zip.rs", "use crate::server::import::packed;", "`export` names `import`"),
        ("server/loose.rs", "", "`loose` has no place"),
        ("ui/panes/chat/step.rs", "use super::super::side::SidePane;", "`chat` names `side`"),
        ("ui/state/url.rs", "use crate::ui::widgets::Banner;", "`state` names `widgets`"),
        ("ui/share.rs", "use crate::{api::shares, server::app::App};", "the UI asks through `api`"),
        (
            "api/brief.rs",
            "use {super::request::caller, crate::server::{store::briefs, work}};",
            "a door calls a use case",
        ),
        ("server/agent/start.rs", "tx.commit().await", "use cases commit"),
        ("domain/limits.rs", "use crate::server::runtime;", "`domain` names `server`"),
    ] {
        let found = offences(&Path::new("src").join(file), source);
        assert!(found.iter().any(|offence| offence.contains(said)), "{file}: {source}: {found:?}");
    }
}
