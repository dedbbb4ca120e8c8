//! Finding quoted words in a source. White space, hyphenation, ligatures, case and the shape of quotation marks are
//! overlooked. Every letter, digit and other sign must be there, and the quote must not start or end inside a word.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::Page;
use crate::domain::text::search::{self, is_unspaced};

const DASHES: &str = "-‐‑‒–—―−⁻";
const HYPHENS: &str = "-‐‑";
const QUOTE_MARKS: &str = "'\"`´‘’‚‛“”„‟‹›«»′″ʼ「」『』";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// A writer puts these around a quote to fit it into a sentence.
const ENDS: &str = ".,;:!?…。，；：！？،";
const LONGEST_HEAD: usize = 120;
const LAM: char = 'ل';
const ALEF: char = 'ا';

/// Bullets, and what is not seen or is often left out: soft hyphens, marks of direction and vowel points.
fn is_ignored(c: char) -> bool {
    matches!(c, '•' | '◦' | '▪' | '●' | '\u{ad}' | '\u{640}' | '\u{64b}'..='\u{652}' | '\u{5b0}'..='\u{5bd}'
        | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c)
}

pub fn is_superscript(c: char) -> bool {
    !c.is_ascii() && SUPERSCRIPTS.contains(c)
}

/// Whether a raised digit after this text is a footnote's mark, and no power as in `10²` or `km²`.
fn takes_a_note(before: &str) -> bool {
    let before = before.trim_end_matches(is_superscript);
    let word = before.trim_end_matches([')', ']']).chars().rev().take(4);
    before.ends_with(|c| ENDS.contains(c) || QUOTE_MARKS.contains(c))
        || before.trim_end_matches([')', ']']).ends_with('%')
        || word.clone().take_while(|c| c.is_alphabetic()).count() >= 3
        || word.take_while(|c| c.is_ascii_digit() || ".,".contains(*c)).count() == 4
}

/// `was_in_note` is the answer for the character before. Marks come in lists and ranges, as in `¹,³–⁵`.
fn is_in_note(text: &str, (at, c): (usize, char), was_in_note: bool) -> bool {
    match is_superscript(c) {
        true => was_in_note || takes_a_note(&text[..at]),
        false => was_in_note && ",–-".contains(c) && text[at + c.len_utf8()..].starts_with(is_superscript),
    }
}

/// In another text, a source's marks would pass for that text's own. What may be a power stays.
pub fn without_notes(text: &str) -> String {
    let mut in_note = false;
    let is_kept = |&(at, c): &(usize, char)| {
        let follows_a_sign = text[..at].ends_with(|before| ENDS.contains(before) || QUOTE_MARKS.contains(before));
        let may_be_power = text[..at].ends_with(char::is_numeric) || ("²³".contains(c) && !follows_a_sign);
        in_note = is_in_note(text, (at, c), in_note) && (in_note || !may_be_power);
        !in_note
    };
    let bare: String = text.char_indices().filter(is_kept).map(|(_, c)| c).collect();
    if Quote::new(&bare).is_some_and(|quote| place_in(text, &quote).is_some()) { bare } else { text.into() }
}

/// A text less all that is overlooked.
#[derive(Default)]
struct Folded {
    text: String,
    /// For each of its bytes, where the character is that it came from.
    origins: Vec<u32>,
}

impl Folded {
    fn of(text: &str, keeps_notes: bool) -> Self {
        let (mut folded, mut dash, mut has_space, mut in_note) = (Self::default(), None, false, false);
        for (at, c) in text.char_indices() {
            has_space |= c.is_whitespace();
            in_note = !keeps_notes && is_in_note(text, (at, c), in_note);
            if c.is_whitespace() || is_ignored(c) || in_note {
                continue;
            } else if !c.is_ascii_alphanumeric() && DASHES.contains(c) {
                dash = dash.or(Some(at));
                continue;
            }
            // A dash counts beside a number or a sign, and not between words.
            if let Some(at) = dash.take().filter(|_| !is_letter(c) || folded.text.ends_with(|last| !is_letter(last))) {
                folded.push('-', at);
            }
            let is_after_space = std::mem::take(&mut has_space);
            if (is_after_space || matches!(c, '¼'..='¾' | '⅐'..='⅞')) && folded.needs_space_before(&text[at..]) {
                folded.push(' ', at - 1);
            }
            folded.add(c, at, &text[..at]);
        }
        folded
    }

    /// Two figures are not one, unless the second can be a group of thousands.
    fn needs_space_before(&self, rest: &str) -> bool {
        self.text.ends_with(|last: char| last.is_ascii_digit())
            && rest.starts_with(char::is_numeric)
            && rest.bytes().take_while(u8::is_ascii_digit).count() != 3
    }

    fn add(&mut self, c: char, at: usize, before: &str) {
        if c.is_ascii_alphanumeric() {
            self.push(c.to_ascii_lowercase(), at);
        } else if QUOTE_MARKS.contains(c) {
            if !self.text.ends_with('\'') {
                self.push('\'', at);
            }
        } else if c == ALEF && before.trim_end_matches(is_ignored).ends_with([LAM, ALEF]) {
            // A PDF does not say in which order the two letters of their ligature go, so the alef goes first.
            let lams = self.text.chars().rev().zip(before.chars().rev().filter(|c| !is_ignored(*c))).take(2);
            let lams = lams.take_while(|(last, written)| *last == LAM && [LAM, ALEF].contains(written)).count();
            self.text.insert(self.text.len() - lams * LAM.len_utf8(), ALEF);
            self.origins.resize(self.text.len(), at as u32);
        } else {
            // So that 10³ is not 103.
            if is_superscript(c) && before.ends_with(|last: char| last.is_ascii_digit()) && !takes_a_note(before) {
                self.push('^', at);
            }
            decompose_compatible(c, |part| match part {
                '⁄' => self.push('/', at),
                'ς' => self.push('σ', at),
                ' ' => {}
                _ => part.to_lowercase().for_each(|lower| self.push(lower, at)),
            });
        }
    }

    fn push(&mut self, c: char, at: usize) {
        self.text.push(c);
        self.origins.resize(self.text.len(), at as u32);
    }
}

pub struct Quote(String);

impl Quote {
    /// `None` if it has no letter or digit.
    pub fn new(words: &str) -> Option<Self> {
        let is_around = |c: char| c.is_whitespace() || ENDS.contains(c) || QUOTE_MARKS.contains(c);
        let words = words.trim_end_matches(is_around);
        let inner = words.trim_start_matches(is_around);
        // The point of `.5` is a part of it.
        let before = &words[..words.len() - inner.len()];
        let has_point =
            before.ends_with('.') && !before.ends_with("..") && inner.starts_with(|c: char| c.is_ascii_digit());
        let inner = &words[before.len() - usize::from(has_point)..];
        inner.contains(char::is_alphanumeric).then(|| Self(Folded::of(inner, true).text))
    }
}

/// A text that is ready to be looked through, with and without its footnotes' marks.
struct Haystack<'a> {
    text: &'a str,
    forms: Vec<Folded>,
}

impl<'a> Haystack<'a> {
    fn new(text: &'a str) -> Self {
        let mut forms = vec![Folded::of(text, true)];
        forms.extend(text.contains(is_superscript).then(|| Folded::of(text, false)));
        Self { text, forms }
    }

    /// With `across`, only a place that has that offset inside it.
    fn find(&self, Quote(quote): &Quote, across: Option<usize>) -> Option<Range<usize>> {
        let step = quote.chars().next()?.len_utf8();
        self.forms.iter().find_map(|Folded { text, origins }| {
            let mut from = 0;
            loop {
                let at = from + text[from..].find(quote)?;
                let (end, last) = (at + quote.len(), origins[at + quote.len() - 1]);
                let range = origins[at] as usize..self.text.ceil_char_boundary(last as usize + 1);
                let splits_a_letter = origins.get(end) == Some(&last) || (at > 0 && origins[at - 1] == origins[at]);
                let is_across = across.is_none_or(|seam| range.start < seam && seam < range.end);
                if !splits_a_letter && is_across && !self.is_inside_word(range.start) && !self.is_inside_word(range.end)
                {
                    return Some(range);
                }
                from = at + step;
            }
        })
    }

    /// Also inside `1.5`, `-5`, `non-toxic` and `can't`, of which a part says something else.
    fn is_inside_word(&self, at: usize) -> bool {
        let (before, after) = self.text.split_at(at);
        let (mut back, mut on) =
            (before.chars().rev().filter(|c| !is_ignored(*c)), after.chars().filter(|c| !is_ignored(*c)));
        let [a, z, b, c] = [back.next(), back.next(), on.next(), on.next()].map(|c| c.unwrap_or(' '));
        let is_wordy = |c: char| (is_letter(c) || c.is_numeric()) && !is_unspaced(c);
        let is_joined = |left: char, mark: char, right: char| match mark {
            '.' | ',' | '·' | '\u{a0}' | '\u{2009}' | '\u{202f}' => left.is_ascii_digit() && right.is_ascii_digit(),
            '\'' | '’' => (left == 'n' && right == 't') || (left.is_ascii_digit() && right.is_ascii_digit()),
            _ => HYPHENS.contains(mark) && is_letter(left) && is_letter(right),
        };
        let is_signed = "-−–.".contains(a) && b.is_ascii_digit() && (z.is_whitespace() || "([=<>≈".contains(z));
        let is_at_a_power = a.is_ascii_digit() && (b == '⁻' || (DASHES.contains(b) && is_superscript(c)));
        // In a PDF, any kind of space is a plain one.
        let are_groups = |left: &str, right: &str| {
            (1..=3).contains(&left.bytes().rev().take(4).take_while(u8::is_ascii_digit).count())
                && right.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
        };
        let is_in_thousands = before.strip_suffix(' ').is_some_and(|left| are_groups(left, after))
            || after.strip_prefix(' ').is_some_and(|right| are_groups(before, right));
        let is_at_a_note = is_superscript(a) || (is_superscript(b) && takes_a_note(before));
        (is_wordy(a) && is_wordy(b) && !is_at_a_note)
            || is_joined(z, a, b)
            || is_joined(a, b, c)
            || is_signed
            || is_at_a_power
            || is_in_thousands
    }
}

pub fn place_in(text: &str, quote: &Quote) -> Option<Range<usize>> {
    Haystack::new(text).find(quote, None)
}

/// The bytes of a page that a quote takes. One that runs on to the next page has two.
pub type Found = Vec<(i32, Range<usize>)>;

/// The first place of each quote in these pages, which are in order.
pub fn find_all(pages: &[Page], quotes: &[&Quote]) -> Vec<Option<Found>> {
    let mut found = vec![None; quotes.len()];
    let reach = quotes.iter().map(|quote| quote.0.len() * 2 + 100).max().unwrap_or(0);
    for (nth, page) in pages.iter().enumerate() {
        if found.iter().all(Option::is_some) {
            break;
        }
        let whole = Haystack::new(&page.text);
        for (found, quote) in found.iter_mut().zip(quotes).filter(|(found, _)| found.is_none()) {
            *found = whole.find(quote, None).map(|range| vec![(page.number, range)]);
        }
        if let Some(next) = pages.get(nth + 1).filter(|next| next.number == page.number + 1) {
            find_across((page, next), reach, quotes, &mut found);
        }
    }
    found
}

/// A sentence goes on past the notes and the foot of one page, and the running head of the next.
fn find_across((page, next): (&Page, &Page), reach: usize, quotes: &[&Quote], found: &mut [Option<Found>]) {
    // A second foot or head is a short paragraph in the middle of a sentence.
    let (body, start) = (&page.text[..page.body_to as usize], next.body_from as usize);
    let is_aside = |part: &str| part.len() < LONGEST_HEAD && !part.trim_start().starts_with(char::is_lowercase);
    let foot = body
        .rsplit_once("\n\n")
        .filter(|(above, foot)| is_aside(foot) && above.ends_with(|c: char| c.is_lowercase() || ",-".contains(c)));
    let head = next.text[start..].trim_start().split_once("\n\n");
    let head = head.filter(|(head, below)| is_aside(head) && below.starts_with(char::is_lowercase));
    let starts = [start, 0, head.map_or(0, |(_, below)| next.text.len() - below.len())];
    let ends = [body.len(), page.text.len(), foot.map_or(body.len(), |(above, _)| above.len())];
    let mut seams = ends.map(|end| starts.map(|start| (end, start))).concat();
    seams.sort_unstable();
    seams.dedup();
    for (end, start) in seams {
        let from = page.text.floor_char_boundary(end.saturating_sub(reach));
        let joined =
            [&page.text[from..end], &next.text[start..next.text.floor_char_boundary(start + reach)]].join("\n");
        let (around, seam) = (Haystack::new(&joined), end - from);
        for (found, quote) in found.iter_mut().zip(quotes).filter(|(found, _)| found.is_none()) {
            *found = around.find(quote, Some(seam)).map(|range| {
                vec![(page.number, from + range.start..end), (next.number, start..start + range.end - seam - 1)]
            });
        }
    }
}

/// A place that is on this page, wholly or in part. `pages` has it and its neighbours.
pub fn find_on(pages: &[Page], number: i32, quote: &Quote) -> Option<Found> {
    let page = pages.iter().find(|page| page.number == number)?;
    let mut found = [Haystack::new(&page.text).find(quote, None).map(|range| vec![(number, range)])];
    for (earlier, later) in pages.iter().zip(&pages[1..]) {
        if found[0].is_none() && later.number == earlier.number + 1 && [earlier.number, later.number].contains(&number)
        {
            find_across((earlier, later), quote.0.len() * 2 + 100, &[quote], &mut found);
        }
    }
    found[0].take()
}

/// The part of a text that a selection in it takes, widened to whole words.
pub fn whole_words<'a>(text: &'a str, selected: &str) -> Option<&'a str> {
    let (within, wanted) = (Haystack::new(text), Folded::of(selected, true).text);
    let Folded { text: folded, origins } = &within.forms[0];
    let at = folded.find(&wanted).filter(|_| wanted.contains(char::is_alphanumeric))?;
    let (mut from, mut to) =
        (origins[at] as usize, text.ceil_char_boundary(origins[at + wanted.len() - 1] as usize + 1));
    while from > 0 && within.is_inside_word(from) {
        from = text.floor_char_boundary(from - 1);
    }
    while to < text.len() && within.is_inside_word(to) {
        to = text.ceil_char_boundary(to + 1);
    }
    Some(&text[from..to])
}

/// The sentence of a text that has most of a quote's words, if that is at least half of them.
pub fn closest<'a>(text: &'a str, quote: &str) -> Option<&'a str> {
    let wanted = search::words(quote);
    let shared = |sentence: &str| search::words(sentence).iter().filter(|word| wanted.contains(word)).count();
    let sentences = text
        .split("\n\n")
        .flat_map(|paragraph| paragraph.split_inclusive(". ").flat_map(|part| part.split_inclusive(".\n")));
    let (count, sentence) = sentences.map(|sentence| (shared(sentence), sentence)).max_by_key(|(count, _)| *count)?;
    (count > 0 && count * 2 >= wanted.len()).then_some(sentence.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(number: i32, head: &str, body: &str, foot: &str) -> Page {
        let (body_from, body_to) = (head.len() as i32, (head.len() + body.len()) as i32);
        Page { number, text: [head, body, foot].concat(), body_from, body_to, ..Page::default() }
    }

    fn found<'a>(text: &'a str, quote: &str) -> Option<&'a str> {
        Haystack::new(text).find(&Quote::new(quote)?, None).map(|range| &text[range])
    }

    #[test]
    fn a_quote_is_found_however_it_is_typed() {
        for (text, quote) in [
            ("causes diabetes¹,² in adults", "causes diabetes in adults"),
            ("a known risk.³–⁵ The rest", "a known risk. The rest"),
            ("the ﬁrst ofﬁce", "The first office."),
            ("a well-\nknown hyphen-\nation", "a well-known hyphenation"),
            ("she said “it’s so” twice", "she said \"it's so\" twice"),
            ("from 1990–1995 — or later", "from 1990-1995 -- or later"),
            ("Gro\u{308}ße\u{a0}10\u{202f}000", "Größe 10 000"),
            ("Berlin\t12\n 5 1 250", "Berlin 12 5 1250"),
            ("Founded in 2019\n• 45 employees", "Founded in 2019 45 employees"),
            ("in 2019¹ 45 people left", "in 2019 45 people left"),
            ("CO₂\t45%", "CO2 45%"),
            ("1 ½ or 2½ cups", "1 1/2 or 2 1/2 cups"),
            ("the metric¹ is odd", "the metric is odd"),
            ("the metric¹ is odd", "the metric1 is odd"),
            ("10³ m² of land", "10^3 m2 of land"),
            ("10−³ mol", "10⁻³ mol"),
            ("fell by 54%¹² in men", "fell by 54% in men"),
            ("83 km² of land", "83 km2 of land"),
            ("خالل الموسم", "خِلال الموسم"),
            ("防守只丢了 308 分", "防守只丢了308分。"),
        ] {
            assert_eq!(found(text, quote), Some(text), "{quote}");
        }
        assert_eq!(found("140 or 40 more", "…40…"), Some("40"));
        assert_eq!(found("the firm's plan", "the firm"), Some("the firm"));
    }

    #[test]
    fn other_words_or_a_part_of_one_are_not_found() {
        for (text, quote) in [
            ("it rose by 15%", "it rose by 1.5%"),
            ("it rose by 1.5%", "5%"),
            ("it rose by 1,500", "it rose by 1"),
            ("a change of -5", "a change of 5"),
            ("a change of −5 points", "5 points"),
            ("a change of 5 points", "-5 points"),
            ("a share of 5 percent", ".5 percent"),
            ("pages 10-20", "pages 1020"),
            ("a change of –5 points", "5 points"),
            ("r=-0.45 in all", "0.45 in all"),
            ("it cost 1\u{202f}250\u{202f}000 euros", "250 000 euros"),
            ("it cost 10\u{a0}000 euros", "it cost 10"),
            ("a dose of 10⁻³ mol", "a dose of 10"),
            ("a dose of 10−³ mol", "a dose of 10"),
            ("it cost 1 250 000 euros", "250 000 euros"),
            ("it cost 10 000 euros", "it cost 10"),
            ("it rose by 12·5%", "5%"),
            ("CHF 1’250", "250"),
            ("Berlin\t12\t5", "Berlin 125"),
            ("it is illegal here", "legal here"),
            ("it is non-toxic", "toxic"),
            ("we can't go", "we can"),
            ("it is not safe", "it is … safe"),
            ("10² metres", "10 metres"),
            ("10² metres", "102 metres"),
            ("es ist schön", "es ist schon"),
            ("au café", "au cafe"),
            ("words", "…"),
        ] {
            assert_eq!(found(text, quote), None, "{quote}");
        }
    }

    #[test]
    fn a_sources_footnote_marks_are_not_quoted_and_its_powers_are() {
        assert_eq!(without_notes("in towns.¹ So,²,³ 10³ m² fell⁴"), "in towns. So, 10³ m² fell");
        assert_eq!(without_notes("1000² at 9.8 m/sec²"), "1000² at 9.8 m/sec²");
    }

    #[test]
    fn a_selection_is_widened_to_whole_words() {
        assert_eq!(
            whole_words("It is illegal to lose -1.5 points.", "legal to lo- se -1"),
            Some("illegal to lose -1.5")
        );
        assert_eq!(whole_words("It is so.", " ."), None);
    }

    #[test]
    fn a_quote_runs_on_past_the_foot_and_the_head_and_past_nothing_else() {
        let pages =
            [page(1, "", "It was not\nunder-", "\n\n¹A note.\n\n1"), page(2, "THE BOOK\n\n", "stood by all.", "\n\n2")];
        let quote = Quote::new("not understood by all").unwrap();
        let place = vec![(1, 7..17), (2, 10..22)];
        assert_eq!(find_all(&pages, &[&quote]), [Some(place.clone())]);
        assert_eq!([1, 2].map(|number| find_on(&pages, number, &quote)), [Some(place.clone()), Some(place)]);
        assert_eq!(find_all(&pages, &[&Quote::new("It was stood by all").unwrap()]), [None]);
    }

    #[test]
    fn a_quote_runs_on_past_a_second_foot_and_head_and_not_past_a_clause() {
        let quote = Quote::new("shall not sublet the flat").unwrap();
        let is_found = |aside: &str| {
            let first = page(1, "", &format!("The tenant shall not\n\n{aside}"), "\n\nPage 1 of 2");
            find_on(&[first, page(2, "Envelope 1A2B", "\n\nLEASE\n\nsublet the flat.", "")], 1, &quote).is_some()
        };
        assert_eq!(["Lease of 4 Mill Lane", "without consent"].map(is_found), [true, false]);
    }
}
