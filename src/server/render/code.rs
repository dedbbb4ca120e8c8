//! Code as HTML, with a class for each kind of token. The stylesheet has the colours.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use crate::domain::artifact::language;
use crate::domain::text::escape_html;

/// Past either of these, code is shown without colour.
const MAX_LINE_BYTES: usize = 2_000;
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The browser lays out only the runs of a listing that are in view.
const RUN_LINES: usize = 50;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The innermost scope that is listed gives the class. An empty class is plain text.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "hl-comment"),
        ("string", "hl-string"),
        ("markup.inserted", "hl-string"),
        ("constant", "hl-constant"),
        ("keyword.operator", ""),
        ("keyword", "hl-keyword"),
        ("storage", "hl-keyword"),
        ("variable.language", "hl-keyword"),
        ("markup.deleted", "hl-tag"),
        ("entity.name.tag", "hl-tag"),
        ("entity.name.function", "hl-function"),
        ("variable.function", "hl-function"),
        ("support.function", "hl-function"),
        ("markup.heading", "hl-function"),
        ("entity", "hl-type"),
        ("support", "hl-type"),
    ];
    classes.into_iter().filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class))).collect()
});

fn syntax(tag: &str) -> Option<&'static SyntaxReference> {
    // The TSX grammar reads JSX too, and there is none for SVG alone.
    let language = match &*language::canonical(tag)? {
        "jsx" => "tsx".into(),
        "svg" => "xml".into(),
        other => other.to_owned(),
    };
    language::extensions(&language)
        .first()
        .and_then(|usual| SYNTAXES.find_syntax_by_extension(usual))
        .or_else(|| SYNTAXES.find_syntax_by_token(&language))
}

/// No span crosses a line's end.
fn highlighted_lines<'a>(code: &'a str, tag: &str) -> impl Iterator<Item = String> + 'a {
    let mut parser = syntax(tag).map(|syntax| (ParseState::new(syntax), ScopeStack::new()));
    let deadline = Instant::now() + TIME_LIMIT;
    code.split_inclusive('\n').map(move |line| {
        let parser = parser.as_mut().filter(|_| line.len() <= MAX_LINE_BYTES && Instant::now() < deadline);
        parser.and_then(|(state, scopes)| highlight_line(line, state, scopes)).unwrap_or_else(|| escape_html(line))
    })
}

fn highlight_line(line: &str, state: &mut ParseState, scopes: &mut ScopeStack) -> Option<String> {
    let changes = state.parse_line(line, &SYNTAXES).ok()?;
    let mut runs: Vec<(&str, String)> = Vec::new();
    for (text, change) in ScopeRegionIterator::new(&changes, line) {
        scopes.apply(change).ok()?;
        let listed = |scope: &Scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
        let class = scopes.as_slice().iter().rev().find_map(listed).map_or("", |(_, class)| class);
        match runs.last_mut() {
            Some((last, run)) if *last == class || text.is_empty() => run.push_str(text),
            _ => runs.push((class, text.to_owned())),
        }
    }
    let span = |(class, run): (&str, String)| match class {
        _ if class.is_empty() || run.is_empty() => escape_html(&run),
        _ => format!("<span class=\"{class}\">{}</span>", escape_html(&run)),
    };
    Some(runs.into_iter().map(span).collect())
}

/// The inside of a `<code>` element.
pub fn highlight(code: &str, tag: &str) -> String {
    highlighted_lines(code, tag).collect()
}

/// A whole file. The stylesheet numbers its lines, so that the numbers are never copied.
pub fn listing(code: &str, tag: &str) -> String {
    // Each run starts the count anew, on its first line: a counter does not reach into such a run.
    let line = |(nth, line): (usize, String)| match nth % RUN_LINES {
        0 => format!("<span class=\"line\" style=\"counter-reset: line {nth}\">{line}</span>"),
        _ => format!("<span class=\"line\">{line}</span>"),
    };
    let lines: Vec<_> = highlighted_lines(code, tag).enumerate().map(line).collect();
    let lines: String =
        lines.chunks(RUN_LINES).map(|run| format!("<span class=\"lines\">{}</span>", run.concat())).collect();
    format!("<pre class=\"listing\" tabindex=\"0\"><code>{lines}</code></pre>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_languages_get_colours() {
        for (tag, code, expected) in [
            ("py", "def f(): pass\n", "<span class=\"hl-keyword\">def</span>"),
            ("typescript", "interface A {}\n", "<span class=\"hl-keyword\">interface</span>"),
            ("tsx", "const a = <div />;\n", "<span class=\"hl-tag\">div</span>"),
            ("jsx", "const a = <div />;\n", "<span class=\"hl-tag\">div</span>"),
            ("toml", "a = 12\n", "<span class=\"hl-constant\">12</span>"),
            ("rust", "// <b>\n", "<span class=\"hl-comment\">// &lt;b&gt;\n</span>"),
            ("no-such-language", "<b>\n", "&lt;b&gt;\n"),
        ] {
            let html = highlight(code, tag);
            assert!(html.contains(expected), "{tag}: {html}");
        }
    }
}
