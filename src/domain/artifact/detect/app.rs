//! Apps of several files: which fences a page or a component imports, and which update an earlier one.

use super::fence::Fence;
use super::revision::{Revision, is_whole, lacks_much};
use super::{Found, Placed, Title, page, title};
use crate::domain::artifact::files::{File, Files, references};
use crate::domain::artifact::kind::{Kind, Text};
use crate::domain::artifact::{Artifact, language};
use crate::domain::limits::ARTIFACT_FILES;

/// A reply's fences that may be files. Past the limit on files, an app is refused by name.
const MOST_OFFERED: usize = ARTIFACT_FILES.most + 1;
/// Of the newest apps, those that a file alone may update.
const UPDATABLE: usize = 5;
/// A file that has shrunk below this share is taken for an excerpt, unless the reply says that it is whole.
const SURELY_WHOLE: f64 = 0.75;
const SAYS_WHOLE: [&str; 7] = ["updated", "full ", "complete", "entire", "whole", "revised", "new "];

/// A fence that may be a file of an app.
#[derive(Debug)]
pub struct Offered {
    pub fence: usize,
    pub file: File,
    pub placed: Placed,
    is_closed: bool,
    is_said_whole: bool,
    is_said_to_add: bool,
}

pub fn offered(fences: &[Fence], kinds: &[Option<Kind>]) -> Vec<Offered> {
    let offer = |(nth, fence): (usize, &Fence)| {
        let file = File::new(path_of(fence, kinds[nth])?.trim_start_matches(['.', '/']), &fence.code);
        Offered::of(nth, fence, file)
    };
    let mut all: Vec<_> = fences.iter().enumerate().filter_map(offer).take(MOST_OFFERED).collect();
    let whole: Vec<_> = all.iter().filter(|one| !one.is_said_to_add).map(|one| one.file.path.clone()).collect();
    all.retain(|one| !one.is_said_to_add || !whole.contains(&one.file.path));
    all.extend(unnamed_styles(fences, &all));
    all
}

fn path_of(fence: &Fence, kind: Option<Kind>) -> Option<String> {
    let tagged = fence.language.as_deref().unwrap_or_default();
    let can_be_used = language::is_script(tagged) || ["css", "json", "svg", "csv"].contains(&tagged);
    let ending = if matches!(tagged, "tsx" | "typescript") { "tsx" } else { "jsx" };
    match (kind, title::file_name(fence)) {
        (Some(Kind::Html | Kind::Design), name) => Some(name.unwrap_or_else(|| "index.html".into())),
        (_, Some(name)) => can_be_used.then_some(name),
        (Some(Kind::React), None) => {
            Some(format!("{}.{ending}", title::component(&fence.code).filter(|name| !name.is_empty()).unwrap_or("App")))
        }
        (_, None) => None,
    }
}

/// A reply's only stylesheet with no name is the only one that its components import in vain.
fn unnamed_styles(fences: &[Fence], all: &[Offered]) -> Option<Offered> {
    let is_unnamed = |(_, fence): &(usize, &Fence)| fence.is("css") && title::file_name(fence).is_none();
    let [(nth, fence)] = fences.iter().enumerate().filter(is_unnamed).collect::<Vec<_>>()[..] else { return None };
    let (files, mut wanted) = (files_of(all), Vec::new());
    for (from, file) in files.iter().enumerate().filter(|(_, file)| file.is_script()) {
        let is_lacked = |asked: &references::Reference| asked.is_local() && asked.among(&files, from).is_none();
        wanted.extend(references::of(file).into_iter().filter(is_lacked).map(|asked| asked.path(&file.path)));
    }
    wanted.retain(|path| path.ends_with(".css"));
    wanted.dedup();
    let [path] = &wanted[..] else { return None };
    let offered = Offered::of(nth, fence, File::new(path.trim_start_matches(['.', '/']), &fence.code))?;
    Some(Offered { is_said_whole: false, ..offered })
}

fn files_of(offered: &[Offered]) -> Vec<File> {
    offered.iter().map(|offered| offered.file.clone()).collect()
}

/// Each app's files, starting with the one that no other imports. A page that needs no bundler is folded instead.
pub fn joined<'a>(offered: &'a [Offered], kinds: &[Option<Kind>]) -> Vec<Vec<&'a Offered>> {
    let files = files_of(offered);
    let links = references::links(&files);
    let is_component = |nth: &usize| kinds[offered[*nth].fence] == Some(Kind::React);
    let can_start = |used: &Vec<usize>| {
        let is_module = |nth: &usize| files[*nth].is_script() && !page::runs_alone_in_a_browser(&files[*nth].text);
        let is_data = |nth: &usize| ["json", "csv"].contains(&&*files[*nth].language());
        let is_for_browsers = |nth: &usize| !page::is_for_node(&files[*nth].text);
        let lacks_a_script = || {
            let lacks =
                |asked: &references::Reference| asked.is_own(&files[used[0]]) && asked.among(&files, used[0]).is_none();
            references::of(&files[used[0]]).iter().any(|asked| lacks(asked) && !asked.specifier.ends_with(".css"))
        };
        match kinds[offered[used[0]].fence] {
            Some(Kind::Html | Kind::Design) => {
                let needs_more =
                    |nth: &usize| is_module(nth) || !links[*nth].is_empty() || is_component(nth) || is_data(nth);
                used[1..].iter().any(needs_more) && links[used[0]].iter().all(is_for_browsers)
            }
            Some(Kind::React) => true,
            _ => files[used[0]].mounts_itself() && used.iter().any(is_component) && !lacks_a_script(),
        }
    };
    let mut apps: Vec<_> = (0..files.len()).map(|nth| references::following(&links, nth)).filter(can_start).collect();
    // Of two that import each other, the first stands.
    apps.sort_by_key(|used| std::cmp::Reverse(used.len()));
    let mut kept: Vec<Vec<usize>> = Vec::new();
    for mut used in apps {
        if used.len() > 1 && kept.iter().all(|other| !other.contains(&used[0])) {
            let mut paths = std::collections::HashSet::new();
            used.retain(|nth| paths.insert(files[*nth].path.to_lowercase()));
            kept.push(used);
        }
    }
    kept.into_iter().map(|used| used.into_iter().map(|nth| &offered[nth]).collect()).collect()
}

pub fn text(app: &[&Offered], language: Option<String>) -> Text {
    let content = Files::starting_with_first(app.iter().map(|offered| offered.file.clone()).collect())
        .with_page_in_layout()
        .content();
    Text { content, language, cut_off: app.iter().any(|offered| !offered.is_closed) }
}

impl Offered {
    fn of(nth: usize, fence: &Fence, file: File) -> Option<Self> {
        let said = format!("{} {} ", fence.heading, fence.lead_in).to_lowercase();
        file.check().is_ok().then(|| Self {
            fence: nth,
            placed: Placed::of(fence),
            is_closed: fence.closed,
            is_said_whole: SAYS_WHOLE.iter().any(|word| said.contains(word)),
            is_said_to_add: title::is_addition(fence) && !file.text.contains("export "),
            file,
        })
    }

    /// An excerpt never takes the place of its file. `moved` is what may have gone from it into new files.
    fn can_replace(&self, old: &File, moved: &str) -> bool {
        let (new, old) = (&format!("{}{moved}", self.file.text), &old.text);
        let is_large = new.len() as f64 >= old.len() as f64 * SURELY_WHOLE;
        is_whole(new, old)
            && (is_large || self.is_said_whole)
            && (self.file.text.contains("export ") || !old.contains("export "))
            && !(self.is_said_to_add && lacks_much(new, old))
    }
}

/// The files of the newest app of several that the reply has only a part of. Such a part is no app of its own.
pub fn excerpts(found: &mut Vec<Found>, named: &[Placed], earlier: &[Artifact]) -> Vec<String> {
    let apps = earlier.iter().take(if named.is_empty() { 0 } else { UPDATABLE }).filter_map(Artifact::files);
    let Some(files) = apps.into_iter().find(Files::are_several) else { return Vec::new() };
    let of_it = |placed: Placed| Some((files.all[files.named(placed.name.as_deref()?)?].path.clone(), placed));
    let (mut paths, parts): (Vec<_>, Vec<_>) = named.iter().cloned().filter_map(of_it).unzip();
    found.retain(|found| !matches!(&found.fences[..], [only] if parts.contains(only)));
    paths.dedup();
    paths
}

/// Puts back the files of a revised page for which it has only these `parts`. Gives those that were whole after all.
pub fn mend_excerpts(new: &Found, revision: &mut Revision, old: &Artifact, parts: &[Placed]) -> Vec<String> {
    let names: Vec<_> =
        parts.iter().filter(|part| new.fences.contains(part)).filter_map(|part| part.name.as_deref()).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let (Some(mut files), Some(old)) = (Files::of(new.kind, &revision.content), old.files()) else { return Vec::new() };
    let mut whole = Vec::new();
    for name in names {
        let Some((own, was)) = files.named(name).zip(old.named(name).map(|nth| &old.all[nth])) else { continue };
        if lacks_much(&files.all[own].text, &was.text) {
            files.all[own].text.clone_from(&was.text);
            revision.content = files.content();
        } else {
            whole.push(was.path.clone());
        }
    }
    whole
}

/// The next versions of earlier apps, where the reply has some of their files. What it takes leaves `found`.
pub fn updates(found: &mut Vec<Found>, mut offered: Vec<Offered>, earlier: &[Artifact]) -> Vec<(Found, Revision)> {
    // A page says by itself which one it revises, and its files go with it.
    let is_of_a_page =
        |offered: &Offered| found.iter().any(|found| found.kind.is_page() && found.fences.contains(&offered.placed));
    offered.retain(|offered| offered.is_closed && !is_of_a_page(offered));
    let apps = earlier.iter().enumerate().filter_map(|(index, old)| Some((index, old, old.kind()?, old.files()?)));
    let mut updates = Vec::new();
    for (index, old, kind, files) in apps.take(if offered.is_empty() { 0 } else { UPDATABLE }) {
        let Some((files, taken)) = updated(&files, &offered, index == 0) else { continue };
        let fences: Vec<_> = taken.iter().map(|nth| offered[*nth].placed.clone()).collect();
        let is_another_app =
            |found: &Found| found.fences.iter().any(|part| fences.contains(part)) && !fences.contains(&found.fences[0]);
        // With nothing of the earlier app left, it is matched as a whole: most apps have an `App.jsx`.
        let is_all_new = |found: &Found| files.all.len() <= taken.len() && found.fences.len() == taken.len();
        let starts_here = |found: &&Found| found.fences.first().is_some_and(|first| fences.contains(first));
        if found.iter().any(is_another_app) || found.iter().filter(starts_here).any(is_all_new) {
            continue;
        }
        offered.retain(|offered| !fences.contains(&offered.placed));
        // A card takes the place of a fence that would have had one by itself.
        let had_card = found.iter().flat_map(|found| &found.fences).find(|placed| fences.contains(placed));
        let body_key = had_card.unwrap_or(&fences[0]).body_key.clone();
        found.retain(|found| found.fences.first().is_none_or(|first| !fences.contains(first)));
        let text = Text { content: files.content(), language: old.language.clone(), cut_off: false };
        let revision = Revision { index, content: text.content.clone() };
        updates.push((Found { kind, title: Title::guessed(&old.name()), text, body_key, fences }, revision));
    }
    updates
}

/// With the files that replace its own and the new ones that it then imports, and which those are. Only the newest is
/// given a file that it lacked all along.
fn updated(old: &Files, offered: &[Offered], is_newest: bool) -> Option<(Files, Vec<usize>)> {
    let place_of = |nth: &usize| old.named(&offered[*nth].file.path).filter(|_| old.are_several());
    let links = references::links(&files_of(offered));
    let moved = |nth: usize| -> String {
        let new = references::following(&links, nth).into_iter().filter(|other| place_of(other).is_none());
        new.map(|other| &*offered[other].file.text).collect()
    };
    let replaces =
        |nth: &usize| place_of(nth).is_some_and(|place| offered[*nth].can_replace(&old.all[place], &moved(*nth)));
    let mut taken: Vec<_> = (0..offered.len()).filter(replaces).collect();
    let is_its_start = |new: &Offered| {
        title::component(&new.file.text).is_some_and(|name| Some(name) == title::component(&old.all[0].text))
    };
    // A lone component that is written anew is matched as a whole.
    if taken.is_empty() && (!is_newest || offered.iter().any(is_its_start)) {
        return None;
    }
    let with = |taken: &[usize]| old.clone().with(taken.iter().map(|nth| offered[*nth].file.clone()).collect());
    let mut all = with(&taken).all;
    let (own, others) = (all.len(), Vec::from_iter((0..offered.len()).filter(|nth| place_of(nth).is_none())));
    all.extend(others.iter().map(|nth| offered[*nth].file.clone()));
    taken.extend(references::reached(&all, 0).into_iter().filter_map(|nth| Some(others[nth.checked_sub(own)?])));
    (!taken.is_empty()).then(|| (with(&taken), taken))
}

/// A revised page that still links files which only the one before has, with those.
pub fn with_files_of(new: &Found, old: &Artifact) -> Option<String> {
    let (mut new, old) = (Files::of(new.kind, &new.text.content)?, old.files().filter(Files::are_several)?);
    let own = new.all.len();
    let others: Vec<_> = old.all.into_iter().skip(1).filter(|file| new.named(&file.path).is_none()).collect();
    new.all.extend(others);
    let used = references::reached(&new.all, 0);
    let all = new.all.into_iter().enumerate().filter(|(nth, _)| *nth < own || used.contains(nth));
    let all: Vec<_> = all.map(|(_, file)| file).collect();
    (all.len() > own).then(|| Files::starting_with_first(all).content())
}
