//! Imports point one way.

use std::path::Path;

use regex::Regex;

/// A folder, and the modules that nothing in it may name.
const RULES: [(&str, &str); 10] = [
    ("src/domain", "ui|api|server|sqlx::query|tokio|axum|leptos"),
    ("src/api", "ui"),
    ("src/ui", "server"),
    ("src/server", "ui|api"),
    ("src/server/agent", "http"),
    ("src/server/store", "http|agent|work|render|export|import"),
    ("src/server/work", "http|agent"),
    ("src/ui/state", "workspace|chat|canvas|panel|side|pages"),
    ("src/server/render", "http|agent"),
    ("src/server/export", "http|agent"),
];
/// It renders the UI on the server.
const EXCEPTION: &str = "src/server/http/pages.rs";

fn offences(path: &Path, names: &Regex) -> Vec<String> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| offences(&entry.unwrap().path(), names)).collect();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let found = names.find_iter(&source).filter(|_| path != Path::new(EXCEPTION));
    found.map(|name| format!("{}: {}", path.display(), name.as_str())).collect()
}

fn naming(modules: &str) -> Regex {
    Regex::new(&format!(r"\b(crate|super|server)::(\{{[^;]*?)?\b({modules})\b|\buse ({modules})\b")).unwrap()
}

#[test]
fn no_module_names_one_above_it() {
    assert!(!offences("src/server/http".as_ref(), &naming("agent")).is_empty(), "the check finds imports");
    for (folder, above) in RULES {
        assert_eq!(offences(folder.as_ref(), &naming(above)), [""; 0]);
    }
}
