//! Pages: knowing one, and folding the reply's CSS and JavaScript into it so that it runs.

use std::ops::Range;

use super::fence::Fence;
use super::title;
use crate::domain::artifact::kind::Kind;
use crate::domain::text::escape_html;

/// No page takes more fences than this, which keeps detection linear.
const MAX_PARTS: usize = 12;

/// The markup from its first element on, past comments and an XML declaration.
fn first_element(mut markup: &str) -> &str {
    loop {
        markup = markup.trim_start();
        let end = if markup.starts_with("<!--") {
            "-->"
        } else if markup.starts_with("<?xml") {
            "?>"
        } else {
            return markup;
        };
        markup = markup.split_once(end).map_or("", |(_, rest)| rest);
    }
}

fn opens_with(markup: &str, tag: &str) -> bool {
    markup.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag))
        && markup[tag.len()..].starts_with(|c: char| c == '>' || c.is_whitespace())
}

pub fn is_document(markup: &str) -> bool {
    let start = first_element(markup);
    opens_with(start, "<!doctype html") || opens_with(start, "<html")
}

pub fn is_svg(markup: &str, closed: bool) -> bool {
    let start = first_element(markup);
    (opens_with(start, "<svg") || opens_with(start, "<!doctype svg"))
        && (!closed || markup.trim_end().ends_with("</svg>"))
}

/// Whether there is more to it than styles, scripts, comments and a head.
pub fn shows_something(html: &str) -> bool {
    const SKIPPED: [(&str, &str); 12] = [
        ("<!--", "-->"),
        ("<style", "</style>"),
        ("<script", "</script>"),
        ("<title", "</title>"),
        ("<!", ">"),
        ("</", ">"),
        ("<html", ">"),
        ("<head>", ">"),
        ("<body", ">"),
        ("<meta", ">"),
        ("<link", ">"),
        ("...", "..."),
    ];
    let html = html.to_ascii_lowercase();
    let mut rest = html.trim_start();
    while let Some((_, end)) = SKIPPED.iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    !rest.is_empty()
}

/// A reply's only `html` fence is a page even when short, if its CSS and script make it one.
pub fn promote_lone_fragment(fences: &[Fence], kinds: &mut [Option<Kind>]) {
    let mut html = (0..fences.len()).filter(|index| fences[*index].is("html") || kinds[*index].is_some_and(is_page));
    let (Some(index), None) = (html.next(), html.next()) else { return };
    if kinds[index].is_some() || !shows_something(&fences[index].code) {
        return;
    }
    let parts = parts_of(fences, index, 0..fences.len());
    let has = |language| parts.iter().any(|part| fences[*part].is(language));
    if (has("css") && has("javascript")) || parts.iter().any(|part| fences[*part].is_long()) {
        kinds[index] = Some(Kind::Html);
    }
}

fn is_page(kind: Kind) -> bool {
    matches!(kind, Kind::Html | Kind::Design)
}

/// For each fence, the fences that fold into it: from those between it and the next page, and
/// from anywhere the files that it asks for by name.
pub fn assign_parts(fences: &[Fence], kinds: &[Option<Kind>]) -> Vec<Vec<usize>> {
    let pages: Vec<_> = (0..fences.len()).filter(|index| kinds[*index].is_some_and(is_page)).collect();
    let mut parts = vec![Vec::new(); fences.len()];
    for (nth, page) in pages.iter().enumerate().take(crate::domain::limits::ARTIFACTS_PER_REPLY) {
        // What comes before the first page is its own, unless other markup came first.
        let start = if nth == 0 && !fences[..*page].iter().any(|fence| fence.is("html")) { 0 } else { *page };
        parts[*page] = parts_of(fences, *page, start..pages.get(nth + 1).copied().unwrap_or(fences.len()));
    }
    parts
}

fn parts_of(fences: &[Fence], page: usize, own: Range<usize>) -> Vec<usize> {
    let html = &fences[page].code;
    let lower = html.to_ascii_lowercase();
    let files = local_files(html);
    let candidates = || (0..fences.len()).filter(|index| fences[*index].is("css") || fences[*index].is("javascript"));
    let nearby = candidates().filter(|index| own.contains(index)).take(MAX_PARTS);
    let shared = candidates().filter(|index| !own.contains(index)).take(MAX_PARTS);

    let mut parts: Vec<usize> = Vec::new();
    let mut names = Vec::new();
    for index in nearby.chain(shared) {
        let fence = &fences[index];
        let name = title::file_name(fence).map(|path| base_name(&path).to_owned());
        let asked_for = name.as_ref().is_some_and(|name| files.iter().any(|file| file.name == *name));
        let first_of_its_kind = !parts.iter().any(|part| fences[*part].language == fence.language);
        let repeats = (name.is_some() && names.contains(&name)) || html.contains(fence.code.trim());
        let wants_one = files.iter().any(|file| fence.is(file.language));
        let belongs = if fence.is("css") {
            asked_for
                || (own.contains(&index)
                    && (fence.is_long() || (first_of_its_kind && (wants_one || !lower.contains("<style")))))
        } else {
            let goes_on = || {
                fence.code.contains("document.")
                    && !parts.iter().any(|part| title::declare_the_same(&fences[*part].code, &fence.code))
            };
            let fills_a_gap = (first_of_its_kind || goes_on()) && (wants_one || !lower.contains("<script>"));
            runs_alone_in_a_browser(&fence.code)
                && (asked_for || (own.contains(&index) && fills_a_gap && (wants_one || uses_the_page(&fence.code))))
        };
        if belongs && !repeats && (first_of_its_kind && asked_for || !fence.is_alternative()) {
            parts.push(index);
            names.push(name);
        }
    }
    parts
}

pub fn is_for_node(script: &str) -> bool {
    ["require(", "module.exports", "process.env"].iter().any(|sign| script.contains(sign))
}

/// Not a server, and not a module that needs a bundler.
pub fn runs_alone_in_a_browser(script: &str) -> bool {
    !is_for_node(script) && !script.lines().any(|line| line.starts_with("import ") && !line.contains("://"))
}

fn uses_the_page(script: &str) -> bool {
    ["document.", "window.", "alert(", "$(", "function ", "addEventListener"].iter().any(|sign| script.contains(sign))
}

/// A `<link>` or `<script>` that names a file beside the page.
struct LocalFile {
    element: Range<usize>,
    language: &'static str,
    name: String,
    /// A script that waits for the page to be parsed.
    deferred: bool,
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn local_files(html: &str) -> Vec<LocalFile> {
    let lower = html.to_ascii_lowercase();
    let mut files = Vec::new();
    for (opening, closing, extension, language) in
        [("<link", ">", ".css", "css"), ("<script", "</script>", ".js", "javascript")]
    {
        let mut from = 0;
        while let Some(start) = lower[from..].find(opening).map(|at| from + at) {
            let Some(length) = lower[start..].find(closing) else { break };
            from = start + length + closing.len();
            let tag = html[start..from].split('>').next().unwrap_or_default();
            let path = tag.split(['"', '\'', '?']).find(|value| value.ends_with(extension));
            if let Some(path) = path.filter(|_| !tag.contains("//")) {
                let deferred = tag.contains(" defer") || tag.contains("module");
                files.push(LocalFile { element: start..from, language, name: base_name(path).to_owned(), deferred });
            }
        }
    }
    files.truncate(MAX_PARTS * 4);
    files
}

/// A revised page that still names files which were folded into the one before, with those in it.
pub fn with_parts_of(html: &str, earlier: &str) -> Option<String> {
    let folded = |file: LocalFile| {
        let (_, element) = earlier.split_once(&format!(" data-file=\"{}\">\n", escape_html(&file.name)))?;
        let (code, _) = element.split_once(if file.language == "css" { "</style>" } else { "</script>" })?;
        Some(Fence { language: Some(file.language.into()), info: file.name, code: code.into(), ..Fence::default() })
    };
    let parts: Vec<_> =
        earlier.contains(" data-file=").then(|| local_files(html))?.into_iter().filter_map(folded).collect();
    (!parts.is_empty()).then(|| fold(html, &parts.iter().collect::<Vec<_>>()))
}

/// Each part takes the place of the element that asks for it, or goes where such a file usually would.
pub fn fold(html: &str, parts: &[&Fence]) -> String {
    let mut page = html.to_owned();
    for part in parts {
        let files: Vec<_> = local_files(&page).into_iter().filter(|file| part.is(file.language)).collect();
        let name = title::file_name(part);
        let named = files.iter().find(|file| Some(&*file.name) == name.as_deref().map(base_name));
        let file = named.or(files.first().filter(|_| name.is_none() || files.len() == 1));
        if let Some(file) = file {
            page.replace_range(file.element.clone(), "");
        }
        let label = file.map(|file| format!(" data-file=\"{}\"", escape_html(&file.name))).unwrap_or_default();
        let lower = page.to_ascii_lowercase();
        let body_end = lower.rfind("</body>").or(lower.rfind("</html>")).unwrap_or(page.len());
        let (usual_place, element) = if part.is("css") {
            let fallback = if is_document(&page) { body_end } else { 0 };
            (
                lower.find("</head>").unwrap_or(fallback),
                format!("<style{label}>\n{}</style>\n", part.code.replace("</style", "<\\/style")),
            )
        } else {
            let is_module = part.code.lines().any(|line| line.starts_with("import ") || line.starts_with("export "));
            let attribute = if is_module { " type=\"module\"" } else { "" };
            (
                body_end,
                format!("<script{attribute}{label}>\n{}</script>\n", part.code.replace("</script", "<\\/script")),
            )
        };
        page.insert_str(file.filter(|file| !file.deferred).map_or(usual_place, |file| file.element.start), &element);
    }
    page
}
