//! A page whose styles and scripts were folded into it, each in an element that has its name as `data-file`.

use super::{File, references};
use crate::domain::limits;

const MARK: &str = " data-file=\"";

/// The element that a file is folded into, and what stands for it in the page's own file.
struct Form {
    opening: &'static str,
    closing: &'static str,
    link: [&'static str; 2],
}

const FORMS: [Form; 3] = [
    Form { opening: "<style", closing: "</style>", link: ["<link rel=\"stylesheet\" href=\"", "\">"] },
    Form { opening: "<script", closing: "</script>", link: ["<script src=\"", "\"></script>"] },
    Form {
        opening: "<script type=\"module\"",
        closing: "</script>",
        link: ["<script type=\"module\" src=\"", "\"></script>"],
    },
];

/// The page first.
pub fn taken_apart(mut rest: &str) -> Vec<File> {
    let mut all = vec![File::new("index.html", "")];
    while let Some((before, after)) = rest.split_once(MARK).filter(|_| all.len() < limits::ARTIFACT_FILES.most) {
        let part = || {
            let form = FORMS.iter().find(|form| before.ends_with(form.opening))?;
            let (name, inner) = after.split_once('"')?;
            let (text, after) = inner.strip_prefix(">\n")?.split_once(form.closing)?;
            let file = File { path: name.into(), text: text.into() };
            let is_new = all.iter().all(|other| !other.path.eq_ignore_ascii_case(name));
            (is_new && file.check().is_ok()).then_some((form, file, after))
        };
        let Some((form, file, after)) = part() else { break };
        all[0].text.extend([&before[..before.len() - form.opening.len()], &form.link.join(&file.path)]);
        all.push(file);
        rest = after;
    }
    all[0].text += rest;
    all
}

/// `None` if the page no longer links each file as it did, or one of them needs another.
pub fn put_together(all: &[File]) -> Option<String> {
    let (mut places, page) = (Vec::new(), &all[0].text);
    for (nth, file) in all.iter().enumerate().skip(1) {
        let found = |form: &'static Form| Some((page.find(&form.link.join(&file.path))?, form, file));
        let stands_alone = references::of(file).iter().all(|asked| asked.among(all, nth).is_none());
        places.push(FORMS.iter().find_map(found).filter(|_| stands_alone)?);
    }
    places.sort_by_key(|(at, ..)| *at);
    let (mut folded, mut copied) = (String::new(), 0);
    for (at, Form { opening, closing, link }, File { path, text }) in places {
        let end = closing.trim_end_matches('>');
        let text = text.replace(end, &end.replace('/', "\\/"));
        folded += &format!("{}{opening}{MARK}{path}\">\n{text}{closing}", page.get(copied..at)?);
        copied = at + link.join(path).len();
    }
    Some(folded + &page[copied..])
}
