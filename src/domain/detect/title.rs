//! What to call an artifact that was found in a reply.

use super::fence::Fence;
use crate::domain::kind::Kind;
use crate::domain::language;
use crate::domain::text::{one_line, shorten};

const MAX_CHARS: usize = 80;

/// Words that say nothing of one artifact. A heading of only these and the language is passed over.
const GENERIC_WORDS: &str = "a an the and of in for with using here is s it your step option method approach part version \
    code solution implementation example examples usage sample full complete final updated revised corrected fixed improved \
    modified refactored optimized optimised simple basic script program file function snippet answer explanation result \
    overview summary key changes features improvements notes how works to use document untitled title page";

/// Libraries that are spelt like file names.
const NOT_FILES: [&str; 12] = [
    "node.js", "next.js", "nuxt.js", "vue.js", "react.js", "three.js", "chart.js", "d3.js", "express.js", "p5.js", "discord.js", "discord.py",
];

#[derive(Debug, PartialEq)]
pub struct Title {
    pub text: String,
    /// The reply gave it this name, so an earlier artifact of the same name is the same thing.
    pub is_name: bool,
}

impl Title {
    pub fn named(text: &str) -> Option<Self> {
        let title = Self { is_name: true, ..Self::guessed(text) };
        (!is_generic(&title.text, "")).then_some(title)
    }

    pub fn guessed(text: &str) -> Self {
        Self { text: shorten(&one_line(text), MAX_CHARS), is_name: false }
    }
}

pub fn of(kind: Kind, fence: &Fence) -> Title {
    let code = &fence.code;
    let own = match kind {
        Kind::Html | Kind::Design | Kind::Svg => element_text(code, "title"),
        Kind::Markdown => code.lines().take(5).find(|line| line.starts_with('#')).map(|line| line.replace(['#', '*'], "")),
        Kind::Mermaid => code.lines().take(5).find_map(|line| line.trim().strip_prefix("title")).map(|rest| rest.trim_start_matches(':').into()),
        _ => None,
    };
    let file = || file_name(fence).map(|name| Title { is_name: true, ..Title::guessed(&name) });
    let component = || component(code).filter(|_| kind == Kind::React).and_then(Title::named);
    let guess = || {
        let first_heading = element_text(code, "h1").filter(|text| kind.is_framed() && !is_generic(text, ""));
        first_heading.or_else(|| heading(fence)).or_else(|| definition(fence)).unwrap_or_else(|| fallback(kind, fence))
    };
    own.as_deref().and_then(Title::named).or_else(file).or_else(component).unwrap_or_else(|| Title::guessed(&guess()))
}

fn fallback(kind: Kind, fence: &Fence) -> String {
    match (kind, fence.language.as_deref()) {
        (Kind::Code, Some(language @ ("text" | "csv" | "json" | "yaml" | "toml" | "xml"))) => format!("{} file", language::label(language)),
        (Kind::Code, Some(language)) => format!("{} code", language::label(language)),
        (Kind::Code, None) => "Snippet".into(),
        _ => kind.facts().label.into(),
    }
}

fn element_text(markup: &str, tag: &str) -> Option<String> {
    let lower = markup.to_ascii_lowercase();
    let open = lower.find(&format!("<{tag}"))?;
    let start = open + lower[open..].find('>')? + 1;
    let text = &markup[start..start + lower[start..].find('<')?];
    // The markdown parser knows the character references. A template's placeholder is no title.
    let arena = comrak::Arena::new();
    let line = format!("x {}", shorten(&one_line(text), MAX_CHARS * 2));
    let decoded = crate::domain::markdown::plain_text(comrak::parse_document(&arena, &line, &comrak::Options::default()));
    decoded.strip_prefix("x ").filter(|text| !text.contains('{')).map(str::to_owned)
}

/// From the fence's own line, a comment on its first line, its lead-in or its heading.
pub fn file_name(fence: &Fence) -> Option<String> {
    let extensions = language::extensions(fence.language.as_deref()?);
    let is_file = |word: &&str| {
        word.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && !stem.ends_with('/') && extensions.contains(&extension))
            && !word.starts_with("//")
            && !NOT_FILES.contains(&&*word.to_lowercase())
    };
    let last_in = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c));
        words.map(|word| word.trim_end_matches('.')).rfind(is_file).map(str::to_owned)
    };
    let is_short_comment = |line: &&str| line.len() < 80 && ["#", "//", "/*", "<!--", "--"].iter().any(|mark| line.starts_with(mark)) && !line.starts_with("#in");
    let comment = fence.code.lines().find(|line| !line.starts_with("#!")).filter(is_short_comment);
    let heading = fence.first_under_heading.then_some(&*fence.heading);
    [Some(&*fence.info), comment, heading, Some(&*fence.lead_in)].into_iter().flatten().find_map(last_in)
}

/// Without its numbering: `Step 2: Parse the file:` is `Parse the file`.
fn heading(fence: &Fence) -> Option<String> {
    let language = fence.language.as_deref().unwrap_or_default();
    let text = fence.heading.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches([':', '：', '.', ' ']);
    let unnumbered = match text.split_once(": ").or_else(|| text.split_once(". ")).or_else(|| text.split_once(") ")) {
        Some((start, rest)) if is_generic(start, language) => rest,
        _ => text,
    };
    (fence.first_under_heading && !is_generic(unnumbered, language)).then(|| unnumbered.to_owned())
}

fn is_generic(text: &str, language: &str) -> bool {
    let text = text.to_lowercase().replace(&language::label(language).to_lowercase(), if language.is_empty() { "" } else { " " });
    text.split(|c: char| !c.is_alphabetic()).all(|word| word.is_empty() || GENERIC_WORDS.split(' ').any(|generic| generic == word))
}

/// The names that top-level lines declare, each after its keyword.
fn declarations(code: &str) -> impl Iterator<Item = (&str, &str)> {
    const MODIFIERS: [&str; 9] = ["export", "default", "async", "pub", "public", "static", "local", "abstract", "final"];
    code.lines().filter(|line| line.starts_with(char::is_alphabetic)).filter_map(|line| {
        let mut words = line.split(' ').filter(|word| !MODIFIERS.contains(word));
        let keyword = words.next()?;
        let name = words.next()?.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        (!name.is_empty()).then_some((keyword, name))
    })
}

/// The first type that it defines, or else the first function.
fn definition(fence: &Fence) -> Option<String> {
    let first = |keywords: &[&str]| {
        declarations(&fence.code).find(|(keyword, name)| keywords.contains(keyword) && !name.eq_ignore_ascii_case("main") && *name != "Solution" && *name != "Program")
    };
    let (_, name) = first(&["class", "struct", "contract"]).or_else(|| first(&["def", "fn", "func", "function", "fun", "Sub"]))?;
    Some(name.to_owned())
}

/// The React component that a module would mount: its default export, or else its last one.
pub fn component(code: &str) -> Option<&str> {
    if !(code.contains("</") || code.contains("/>")) || code.contains("react-native") {
        return None;
    }
    let components: Vec<_> = declarations(code)
        .filter(|(keyword, name)| {
            ["function", "const", "class"].contains(keyword) && name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        })
        .map(|(_, name)| name)
        .collect();
    let export = code.lines().find(|line| line.starts_with("export default"));
    let exported = export.and_then(|line| line.split(|c: char| !c.is_alphanumeric()).take(8).find_map(|word| components.iter().find(|name| **name == word)));
    exported.or(components.last()).copied().or(export.map(|_| ""))
}
