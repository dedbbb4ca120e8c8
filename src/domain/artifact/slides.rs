//! A deck's markdown, cut into slides: `---` parts them, and `Notes:` begins what the speaker says.

use std::collections::HashMap;

use crate::domain::text::markdown;

const NOTE_LABELS: [&str; 4] = ["notes", "speaker notes", "speaker note", "presenter notes"];

#[derive(Debug, Default, PartialEq)]
pub struct Written {
    pub body: String,
    pub notes: String,
}

#[derive(Default)]
pub struct Deck {
    pub slides: Vec<Written>,
    /// What follows `[label]:`, by the label in lower case. They hold for the whole deck, wherever they stand.
    pub definitions: HashMap<String, String>,
}

/// Where the line that is being read goes.
#[derive(Clone, PartialEq)]
enum Within {
    Body,
    /// Up to this mark, or else to the end of the slide.
    Notes(Option<&'static str>),
    Definition(String),
}

impl Deck {
    pub fn read(text: &str) -> Self {
        let (mut deck, mut slide, mut within, mut fence) =
            (Self::default(), Written::default(), Within::Body, None::<&str>);
        for line in markdown::lines(without_front_matter(text)).map(|line| line.trim_end_matches(['\r', '\n'])) {
            let (trimmed, was_fenced) = (line.trim(), fence.is_some());
            let marks = &trimmed[..trimmed.len() - trimmed.trim_start_matches(['`', '~']).len()];
            fence = match fence {
                Some(opening) => Some(opening).filter(|opening| !(trimmed == marks && marks.starts_with(opening))),
                None => Some(marks).filter(|marks| marks.len() >= 3 && !trimmed[marks.len()..].contains(['`', '~'])),
            };
            if matches!(within, Within::Definition(_)) && !line.starts_with(['\t', ' ']) {
                within = Within::Body;
            }
            let mut line = line;
            if !was_fenced && is_rule(line) {
                deck.slides.push(std::mem::take(&mut slide));
                within = Within::Body;
                continue;
            } else if let Some((label, rest)) = definition(line).filter(|_| !was_fenced) {
                deck.definitions.insert(label.clone(), rest.into());
                within = if within == Within::Body { Within::Definition(label) } else { within };
                continue;
            } else if !was_fenced
                && within == Within::Body
                && let Some((before, after, end)) = start_of_notes(line)
            {
                slide.body.extend([before, "\n"]);
                (line, within) = (after, Within::Notes(end));
            }
            match &within {
                Within::Body => slide.body.extend([line, "\n"]),
                Within::Definition(label) => deck.definitions.entry(label.clone()).or_default().extend([" ", trimmed]),
                Within::Notes(end) => match end.and_then(|end| line.split_once(end)) {
                    Some((said, after)) => {
                        slide.notes.extend([said.trim(), "\n\n"]);
                        slide.body.extend([after, "\n"]);
                        within = Within::Body;
                    }
                    None => slide.notes.extend([line, "\n"]),
                },
            }
        }
        deck.slides.push(slide);
        for slide in &mut deck.slides {
            (slide.body, slide.notes) = (slide.body.trim_matches(['\n', ' ']).into(), slide.notes.trim().into());
        }
        deck.slides.retain(|slide| *slide != Written::default());
        deck
    }
}

fn is_rule(line: &str) -> bool {
    line.trim_end().len() >= 3 && line.trim_end().bytes().all(|byte| byte == b'-')
}

/// Settings for Marp and its kin, which models write at the top.
fn without_front_matter(text: &str) -> &str {
    let is_setting = |line: &&str| {
        let is_key = |key: &str| key.starts_with(|c: char| c.is_ascii_lowercase() || c == '_') && !key.contains(' ');
        line.starts_with([' ', '\t']) || line.split_once(':').is_some_and(|(key, _)| is_key(key))
    };
    let mut lines = markdown::lines(text.trim_start());
    let Some(opening) = lines.next().filter(|first| is_rule(first)) else { return text };
    let settings: Vec<_> = lines.take_while(|line| !is_rule(line)).collect();
    match settings.iter().all(is_setting) {
        true => &text.trim_start()[opening.len() + settings.concat().len()..],
        false => text,
    }
}

fn definition(line: &str) -> Option<(String, &str)> {
    let (label, rest) = line.strip_prefix('[')?.split_once("]: ")?;
    let is_one = !label.contains(['[', ']']) && (label.starts_with('^') || rest.trim().starts_with("http"));
    is_one.then(|| (label.to_lowercase(), rest.trim()))
}

/// What is still the slide's, what is the speaker's, and the mark that ends that.
fn start_of_notes(line: &str) -> Option<(&str, &str, Option<&'static str>)> {
    if let Some((before, after)) = line.split_once("<!--").filter(|(before, _)| before.matches('`').count() % 2 == 0) {
        return Some((before, labelled(after).unwrap_or(after), Some("-->")));
    } else if line.strip_prefix(":::").is_some_and(|rest| rest.trim() == "notes") {
        return Some(("", "", Some(":::")));
    }
    labelled(line).map(|after| ("", after, None))
}

/// What follows a label for notes, however that is set off.
fn labelled(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let label = label.trim_matches([' ', '>', '*', '_', '#']).to_lowercase();
    NOTE_LABELS.contains(&&*label).then(|| rest.trim_start_matches(['*', '_']).trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<(String, String)> {
        Deck::read(text).slides.into_iter().map(|slide| (slide.body, slide.notes)).collect()
    }

    #[test]
    fn a_rule_parts_slides_but_not_in_code_or_in_a_table() {
        let text = "---\nmarp: true\n---\n# One\r\nWords\r\n---\r\n\n```yaml\n---\nNotes: code\n```\n\n---\n\n---\n| a |\n| --- |\n---\n";
        let bodies: Vec<_> = cut(text).into_iter().map(|slide| slide.0).collect();
        assert_eq!(bodies, ["# One\nWords", "```yaml\n---\nNotes: code\n```", "| a |\n| --- |"]);
        assert_eq!(cut("---\nWelcome: all\n---\nB").len(), 2);
    }

    #[test]
    fn notes_are_found_in_the_ways_that_models_write_them() {
        for notes in [
            "Notes: Say it.",
            "**Speaker notes:** Say it.",
            "> *Notes*:\nSay it.",
            "<!-- Say it. -->",
            "<!-- Notes:\nSay it.\n-->",
            "::: notes\nSay it.\n:::",
        ] {
            assert_eq!(
                cut(&format!("# A\n{notes}\n---\nB")),
                [("# A".into(), "Say it.".into()), ("B".into(), String::new())],
                "{notes}"
            );
        }
        assert_eq!(cut("Note: provisional, `<!--`"), [("Note: provisional, `<!--`".into(), String::new())]);
    }

    #[test]
    fn definitions_hold_for_the_whole_deck() {
        let deck = Deck::read("A[^N]\n---\nB\n\n[^n]: First\n  second.\n[site]: https://example.com\n[Aside]: stays");
        assert_eq!((&*deck.definitions["^n"], &*deck.definitions["site"]), ("First second.", "https://example.com"));
        assert_eq!(deck.slides[1].body, "B\n\n[Aside]: stays");
    }
}
