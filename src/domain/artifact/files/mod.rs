//! The files of a page or a component. They are stored as one text, so that versions, merges and selections work on
//! all of them at once. `js/frame/files.ts` reads that text by the same rules.

mod folded;
pub mod references;

use std::collections::HashSet;

use super::detect::component;
use super::kind::Kind;
use super::language;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits;
use crate::domain::text::{one_line, shorten};

const PATH_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub path: String,
    pub text: String,
}

/// Never empty. The first is where it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    pub all: Vec<File>,
    /// The text was one page with its styles and scripts in it, and stays one for as long as it can.
    is_folded: bool,
}

impl File {
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.trim().replace('\\', "/").trim_start_matches("./").into(), text: text.into() }
    }

    pub fn language(&self) -> String {
        language::of_file(&self.path).unwrap_or_else(|| "text".into())
    }

    /// A script's path with no ending.
    fn as_imported(&self) -> Option<&str> {
        Some(self.path.trim_start_matches("src/").rsplit_once('.').filter(|_| self.is_script())?.0)
    }

    pub fn is_script(&self) -> bool {
        language::is_script(&self.language())
    }

    pub fn mounts_itself(&self) -> bool {
        self.is_script() && ["createRoot(", "ReactDOM.render("].iter().any(|call| self.text.contains(call))
    }

    /// Whether it can be stored beside others, or else why not.
    pub fn check(&self) -> AppResult<()> {
        let path = shorten(&one_line(&self.path), 80);
        let is_odd = |c: char| c.is_control() || "<>:\"|?*\\`$".contains(c);
        let why = if self.path.starts_with('/') || self.path.split('/').any(|part| part == "..") {
            "leads out of the artifact. Give a path within it, such as components/Chart.jsx"
        } else if self.path.len() > PATH_BYTES
            || self.path.contains(is_odd)
            || self.path.split('/').any(|part| ["", "."].contains(&part))
        {
            "is no path of a file. Give one such as components/Chart.jsx"
        } else if self.text.lines().any(|line| head(line).is_some()) {
            "has a line of the form `==> name <==`, which would begin another file"
        } else {
            return Ok(());
        };
        Err(AppError::Invalid(format!("“{path}” {why}.")))
    }
}

/// The path that a line gives to what follows it.
fn head(line: &str) -> Option<&str> {
    line.trim_end_matches(['\r', '\n']).strip_prefix("==> ")?.strip_suffix(" <==").filter(|path| !path.is_empty())
}

/// Whether the text names its files, and so is no page or component as it stands.
pub fn is_listed(content: &str) -> bool {
    content.lines().next().and_then(head).is_some()
}

impl Files {
    /// `None` for a kind that cannot have several.
    pub fn of(kind: Kind, content: &str) -> Option<Self> {
        if !kind.is_app() {
            return None;
        } else if !is_listed(content) {
            let all = match kind {
                Kind::React => vec![File::new("App.jsx", content)],
                _ => folded::taken_apart(content),
            };
            return Some(Self { is_folded: all.len() > 1, all });
        }
        let mut all: Vec<File> = Vec::new();
        for line in content.split_inclusive('\n') {
            match (head(line), all.last_mut()) {
                (Some(path), _) => all.push(File { path: path.into(), text: String::new() }),
                (None, last) => last.into_iter().for_each(|file| file.text += line),
            }
        }
        Some(Self::starting_with_first(all))
    }

    pub fn starting_with_first(all: Vec<File>) -> Self {
        Self { all, is_folded: false }
    }

    /// From files in any order.
    pub fn gathered(kind: Kind, mut all: Vec<File>) -> AppResult<Self> {
        let lacks = if kind == Kind::React { "a component" } else { "a page, such as index.html" };
        let start = start(kind, &all).ok_or_else(|| AppError::Invalid(format!("None of these files is {lacks}.")))?;
        all[..=start].rotate_right(1);
        Ok(Self::starting_with_first(all).with_page_in_layout())
    }

    /// Where the first is a layout of Next.js, a file that puts its page in it goes before it.
    pub fn with_page_in_layout(mut self) -> Self {
        let Some(page) = references::page_in(&self.all, 0) else { return self };
        let [layout, page] = [0, page].map(|nth| serde_json::json!(format!("./{}", self.all[nth].path)).to_string());
        let element = if layout.contains("_app.") {
            "<Layout Component={Page} pageProps={{}} />"
        } else {
            "<Layout><Page /></Layout>"
        };
        let text = format!(
            "// Added by Tandem, to put the page in its layout as Next.js does.\nimport Layout from {layout};\nimport Page from {page};\n\n\
             export default () => {element};\n"
        );
        self.all.insert(0, File::new("page-in-layout.jsx", &text));
        self
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    pub fn content(&self) -> String {
        if let [only] = &self.all[..] {
            return only.text.clone();
        } else if let Some(page) = self.is_folded.then(|| folded::put_together(&self.all)).flatten() {
            return page;
        }
        let listed = |File { path, text }: &File| {
            format!("==> {path} <==\n{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })
        };
        self.all.iter().map(listed).collect()
    }

    pub fn check(&self) -> AppResult<()> {
        check(&self.all)
    }

    /// The file that someone means by a path, who may leave out its folders or give a script another ending.
    pub fn named(&self, path: &str) -> Option<usize> {
        let path = File::new(path.trim_start_matches('/'), "").path;
        let ends_in = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        let is_near = |own: &str| ends_in(own, &path) || path.strip_prefix("src/") == Some(own);
        let mut near = (0..self.all.len()).filter(|nth| is_near(&self.all[*nth].path));
        let exact = self.all.iter().position(|file| file.path == path);
        exact.or(near.next().filter(|_| near.next().is_none())).or_else(|| {
            let wanted = File::new(&path, "");
            self.all.iter().position(|file| file.as_imported().is_some_and(|own| Some(own) == wanted.as_imported()))
        })
    }

    /// With these files in place of those that they name, and the others added. A file that was in use, and that
    /// nothing uses any more, goes.
    pub fn with(mut self, newer: Vec<File>) -> Self {
        let mut were_used = references::reached(&self.all, 0);
        for file in newer {
            match self.named(&file.path) {
                Some(nth) => {
                    self.all[nth].text = file.text;
                    were_used.retain(|used| *used != nth);
                }
                None => self.all.push(file),
            }
        }
        let used = references::reached(&self.all, 0);
        let stays = |(nth, _): &(usize, File)| used.contains(nth) || !were_used.contains(nth);
        self.all = self.all.into_iter().enumerate().filter(stays).map(|(_, file)| file).collect();
        self
    }

    /// The file of which a text with no name is the next version: that of its component, or else the first.
    pub fn path_for(&self, text: &str) -> &str {
        let name = component(text).filter(|name| !name.is_empty());
        let defines = |file: &&File| name.is_some() && file.is_script() && component(&file.text) == name;
        let is_component = |file: &&File| !file.mounts_itself() || File::new(&file.path, text).mounts_itself();
        let first_component =
            self.all.iter().filter(|file| file.path == self.all[0].path || file.is_script()).find(is_component);
        &self.all.iter().find(defines).or(first_component).unwrap_or(&self.all[0]).path
    }

    /// Each file's path with something of the artifact's own that it asks for, and that is not there.
    pub fn missing(&self) -> Vec<(&str, &str)> {
        let lacking = |nth: usize| {
            let file = &self.all[nth];
            let is_missing =
                move |asked: &references::Reference| asked.is_own(file) && asked.among(&self.all, nth).is_none();
            references::of(file).into_iter().filter(is_missing).map(|asked| (&*file.path, asked.specifier))
        };
        references::reached(&self.all, 0).into_iter().flat_map(lacking).collect()
    }
}

pub fn check(all: &[File]) -> AppResult<()> {
    limits::ARTIFACT_FILES.check(all.len())?;
    let mut paths = HashSet::new();
    match all.iter().find(|file| !paths.insert(file.path.to_lowercase())) {
        Some(twice) => Err(AppError::Invalid(format!("Two files have the path “{}”.", shorten(&twice.path, 80)))),
        None => all.iter().try_for_each(File::check),
    }
}

/// Of those that could be, the one that uses most of the others.
fn start(kind: Kind, all: &[File]) -> Option<usize> {
    let could_be = |file: &File| match kind {
        Kind::React => file.mounts_itself() || (file.is_script() && component(&file.text).is_some()),
        _ => file.language() == "html",
    };
    let links = references::links(all);
    let rank = |nth: &usize| {
        let name = all[*nth].path.rsplit('/').next().unwrap_or_default();
        (name == "index.html", references::following(&links, *nth).len(), name.starts_with("App."))
    };
    (0..all.len()).rev().filter(|nth| could_be(&all[*nth])).max_by_key(rank)
}

#[cfg(test)]
mod tests;
