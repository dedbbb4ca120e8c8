//! Links, citations, live numbers, figures and pictures in words, for two texts that are compared.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::domain::document::number;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(!?)\[((?:\\.|[^\[\]\\\n])*)\]\((source|artifact|file|https?):([^\s()]*)(?: "((?:\\.|[^"\\\n])*)")?\)"#,
    )
    .expect("it is valid")
});

/// A link has its short name, unless that would hide a difference between the texts.
pub fn in_both(texts: [&str; 2]) -> [String; 2] {
    let mut targets: HashMap<String, HashMap<String, usize>> = HashMap::new();
    let mut in_full = |link: &Captures| {
        if is_web(link) {
            return long(link);
        }
        let (name, target) = (long(link), link[4].split(['?', '#', '@']).next().unwrap_or_default());
        let known = targets.entry(name.clone()).or_default();
        let count = known.len();
        let what = if &link[3] == "artifact" { "table or chart" } else { "file" };
        match *known.entry(target.into()).or_insert(count) {
            0 => name,
            1 => format!("{name} (another {what})"),
            2 => format!("{name} (a third {what})"),
            nth => format!("{name} ({what} no. {} of that name)", nth + 1),
        }
    };
    let mut namesakes: HashMap<_, [Vec<_>; 2]> = HashMap::new();
    for (side, text) in texts.iter().enumerate() {
        LINK.captures_iter(text).for_each(|link| namesakes.entry(short(&link)).or_default()[side].push(in_full(&link)));
    }
    namesakes.retain(|_, [old, new]| old != new && old.iter().chain(&*new).collect::<HashSet<_>>().len() > 1);
    texts.map(|text| {
        let name = |link: &Captures| if namesakes.contains_key(&short(link)) { in_full(link) } else { short(link) };
        LINK.replace_all(text, name).into()
    })
}

fn is_web(link: &Captures) -> bool {
    link[3].starts_with("http")
}

fn short(link: &Captures) -> String {
    match (&link[1], &link[2], link[4].split_once("#page=")) {
        ("!", "", _) => "[Figure]".into(),
        ("!", words, _) => format!("[Figure: {words}]"),
        (_, words, _) if is_web(link) => format!("{words} [{}]", link[4].split('/').nth(2).unwrap_or_default()),
        (_, words, Some((_, page))) => format!("{words} [p. {page}]"),
        (_, words, None) => words.into(),
    }
}

/// With its whole address, its quote, or its cell, and any version that it is tied to.
fn long(link: &Captures) -> String {
    if is_web(link) {
        return format!("{} [{}:{}]{}", &link[2], &link[3], &link[4], link.get(5).map_or("", |title| title.as_str()));
    }
    let quote = link.get(5).map(|quote| format!("“{}”", quote.as_str().replace("\\\"", "\"")));
    let cell = number::all(&link[0]).into_iter().flat_map(|number| [number.row, number.column]);
    let version = link[4].split('?').next().and_then(|target| Some(format!("version {}", target.split_once('@')?.1)));
    let details: Vec<_> = quote.into_iter().chain(cell).chain(version).filter(|detail| !detail.is_empty()).collect();
    if details.is_empty() { short(link) } else { format!("{} ({})", short(link), details.join(" · ")) }
}

#[test]
fn links_read_as_words_that_still_show_what_changed() {
    let old =
        r#"Up [5%](artifact:1?row=North&column=N), says [Lee](source:7#page=3 "a (b) \"c\""). ![Sales](artifact:2)"#;
    let changed = |from, to| in_both([old, &old.replace(from, to)]);
    assert_eq!(changed("Up", "Down")[0], "Up 5%, says Lee [p. 3]. [Figure: Sales]");
    assert_eq!(changed("page=3", "page=9")[1], "Up 5%, says Lee [p. 9]. [Figure: Sales]");
    assert_eq!(changed("North", "South")[1], "Up 5% (South · N), says Lee [p. 3]. [Figure: Sales]");
    assert_eq!(changed("(b)", "b")[1], r#"Up 5%, says Lee [p. 3] (“a b "c"”). [Figure: Sales]"#);
    assert_eq!(changed("artifact:2", "artifact:2@4")[1], "Up 5%, says Lee [p. 3]. [Figure: Sales] (version 4)");
    assert_eq!(
        changed("artifact:2", "artifact:3")[1],
        "Up 5%, says Lee [p. 3]. [Figure: Sales] (another table or chart)"
    );
    let web = |path| format!("See [the law](https://example.com/{path}).");
    assert_eq!(in_both(["See the law.", &web("a")])[1], "See the law [example.com].");
    assert_eq!(in_both([&web("a"), &web("b")])[1], "See the law [https://example.com/b].");
}
