//! The quotation that a reader sees at a citation: in its words, or just before it. It can be edited apart from the
//! citation's own quote, so it is checked as well.

use std::ops::Range;

use comrak::Node;
use comrak::nodes::NodeValue;

use super::citation::SCHEME;
use super::quote::{self, Quote};
use crate::domain::text::markdown::plain_text;
use crate::domain::text::one_line;
use crate::domain::text::search::{self, is_unspaced};

/// Each closing mark, with the one that opens.
const MARKS: [(char, char); 8] =
    [('"', '"'), ('”', '“'), ('“', '„'), ('»', '«'), ('«', '»'), ('」', '「'), ('’', '‘'), ('\'', '\'')];
const APOSTROPHES: [char; 2] = ['’', '\''];
const DASHES: [char; 2] = ['—', '–'];
const NEGATIONS: [&str; 12] =
    ["not", "no", "never", "neither", "nor", "cannot", "hardly", "without", "nicht", "nie", "kein", "keine"];
/// A longer gap that has a negation is more often a clause of its own.
const LONGEST_DENIAL: usize = 3;
/// Between the closing mark and the citation, such as a comma, a dash and a bracket.
const MOST_SIGNS: usize = 6;
const LONGEST_REFERENCE: usize = 60;
const LONGEST_BYTES: usize = 4_000;
/// Fewer are a term or a name more often than a quotation.
const FEWEST_WORDS: usize = 3;

/// What of a quotation the citation's own quote cannot vouch for.
#[derive(Default)]
pub struct Beyond {
    /// The runs of words that it lacks. A gap or an insertion in brackets ends a run.
    pub runs: Vec<String>,
    /// The parts that have gaps, and such a run.
    pub gapped: Vec<String>,
}

/// `link` is the citation, or the mark of the footnote that holds it.
pub fn beyond(mut link: Node<'_>, quote: &str) -> Beyond {
    let label = plain_text(link);
    let is_emphasis = |outer: &Node| matches!(outer.data().value, NodeValue::Emph(_) | NodeValue::Strong(_));
    while let Some(outer) = link.parent().filter(|outer| link.previous_sibling().is_none() && is_emphasis(outer)) {
        link = outer;
    }
    let before = text_before(link);
    let signed = || {
        before.rsplit_once(DASHES).filter(|(_, name)| {
            is_set_off(link) && name.len() <= LONGEST_REFERENCE && !name.trim_start().starts_with(char::is_lowercase)
        })
    };
    let is_long = |words: &&str| {
        words.split_whitespace().count() + words.chars().filter(|c| is_unspaced(*c)).count() / 2 >= FEWEST_WORDS
    };
    let shown = at_the_end(&label)
        .or_else(|| at_the_end(outside_brackets(&before)).filter(|_| !opens_a_sentence(link, &before)))
        .or_else(|| at_the_end(signed()?.0))
        .or_else(|| set_off(link, outside_brackets(&before), quote));
    let Some(shown) = shown.filter(|words| is_long(words) && !is_a_title(words)) else { return Beyond::default() };
    let shown = shown.replace(". . .", "…").replace("...", "…").replace("[…]", "…").replace("(…)", "…");
    // What touches a bracket, as in `[T]he` and `roof[s]`, is a part of a word.
    let parts: Vec<_> = shown.split(['[', ']']).step_by(2).collect();
    let outside = parts.iter().enumerate().map(|(nth, part)| {
        let part = if nth > 0 { part.trim_start_matches(char::is_alphabetic) } else { part };
        if nth + 1 < parts.len() { part.trim_end_matches(char::is_alphabetic) } else { part }
    });
    if outside.clone().any(|part| part.contains('…') && hides_a_denial(part, quote)) {
        return Beyond { runs: vec![one_line(&shown)], gapped: Vec::new() };
    }
    let runs = outside.clone().flat_map(|part| part.split('…'));
    let is_new = |run: &&str| Quote::new(run).is_some_and(|words| quote::place_in(quote, &words).is_none());
    if !is_new(&&*shown) {
        return Beyond::default();
    }
    let gapped = outside.filter(|part| part.contains('…') && part.split('…').any(|run| is_new(&run)));
    Beyond { gapped: gapped.map(one_line).collect(), runs: runs.filter(is_new).map(one_line).collect() }
}

/// The same as [`hides_a_denial`] for a whole page. A short run stands in many places there, so the longer one is looked for.
pub fn hides_a_denial_on(page: &str, shown: &str) -> bool {
    let words = |text: &str| -> Vec<_> { search::split(&spelt_out(text)).map(search::folded).collect() };
    let hides = |pair: &[&str]| {
        let is_first_longer = pair[0].len() > pair[1].len();
        let (longer, shorter) = if is_first_longer { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        let place = quote::place_in(page, &Quote::new(longer)?)?;
        let mut sides = [if is_first_longer { &page[place.end..] } else { &page[..place.start] }, shorter].map(words);
        // Both then go away from the longer run.
        sides.iter_mut().filter(|_| !is_first_longer).for_each(|side| side.reverse());
        let [beside, wanted] = sides;
        let gap = (0..=LONGEST_DENIAL).find(|gap| beside.get(*gap..).is_some_and(|rest| rest.starts_with(&wanted)))?;
        Some(beside[..gap].iter().any(|word| NEGATIONS.contains(&&**word)))
    };
    shown.split('…').collect::<Vec<_>>().windows(2).any(|pair| hides(pair) == Some(true))
}

fn spelt_out(text: &str) -> String {
    text.to_lowercase().replace("n’t", " not").replace("n't", " not")
}

/// Whether a gap stands where the `quote` has little but a negation, as in "it is … true".
fn hides_a_denial(shown: &str, quote: &str) -> bool {
    let places: Vec<_> = shown.split('…').map(|run| quote::place_in(quote, &Quote::new(run)?)).collect();
    let gap = |pair: &[Option<Range<usize>>]| quote.get(pair[0].as_ref()?.end..pair[1].as_ref()?.start);
    places.windows(2).filter_map(gap).any(|gap| {
        let words = search::words(&spelt_out(gap));
        words.len() <= LONGEST_DENIAL && words.iter().any(|word| NEGATIONS.contains(&&**word))
    })
}

/// The words of a block quote that has no marks. A remark may be set off so too, and is not as close to the `quote`.
fn set_off<'a>(link: Node<'_>, before: &'a str, quote: &str) -> Option<&'a str> {
    let is_bare = !before.contains(|c| MARKS.iter().any(|(closer, _)| *closer == c) && !APOSTROPHES.contains(&c));
    if !is_bare || !is_set_off(link) {
        return None;
    }
    let (shown, quoted) = (search::words(before), search::words(quote));
    let shared = shown.iter().filter(|word| quoted.contains(word)).count();
    let is_a_name = |name: &str| {
        let is_quoted = Quote::new(name).is_some_and(|words| quote::place_in(quote, &words).is_some());
        name.trim_start().starts_with(char::is_uppercase) && name.len() <= LONGEST_REFERENCE && !is_quoted
    };
    // A label may lead it, and the name of its author may follow.
    let unlabelled =
        before.split_once(": ").filter(|(label, _)| !quote.contains(label)).map_or(before, |(_, rest)| rest);
    let signed = unlabelled
        .rsplit_once(DASHES)
        .filter(|(_, name)| is_a_name(name) || !search::words(name).iter().any(|word| quoted.contains(word)));
    Some(signed.map_or(unlabelled, |(words, _)| words).trim()).filter(|_| shared * 4 >= shown.len() * 3)
}

fn is_set_off(link: Node<'_>) -> bool {
    link.ancestors().nth(2).is_some_and(|block| matches!(block.data().value, NodeValue::BlockQuote))
}

/// Less the start of a reference that the citation is in, as in `(Smith, `.
fn outside_brackets(before: &str) -> &str {
    let is_open = |(_, inside): &(&str, &str)| inside.len() <= LONGEST_REFERENCE && !inside.contains([')', '"', '”']);
    before.rsplit_once('(').filter(is_open).map_or(before, |(outside, _)| outside)
}

/// Whether the quotation ends its sentence, and the citation is the subject of the next.
fn opens_a_sentence(link: Node<'_>, before: &str) -> bool {
    let signs = &before[before.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
    let after = link.next_sibling().map(plain_text).unwrap_or_default();
    signs.contains(['.', '?', '!']) && after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase))
}

/// Or a name: all but its short words have capitals.
fn is_a_title(words: &str) -> bool {
    let mut long = words.split_whitespace().filter(|word| word.chars().count() > 3);
    long.clone().count() > 1 && long.all(|word| word.starts_with(char::is_uppercase))
}

/// Back to the citation before it.
fn text_before(link: Node<'_>) -> String {
    let is_citation = |node: &Node| matches!(&node.data().value, NodeValue::Link(link) if link.url.starts_with(SCHEME));
    let mut text = String::new();
    let is_words = |node: &Node| !matches!(node.data().value, NodeValue::HtmlInline(_));
    for node in link.preceding_siblings().skip(1).take_while(|node| !is_citation(node)).filter(is_words) {
        text.insert_str(0, &plain_text(node));
        if text.len() > LONGEST_BYTES {
            break;
        }
    }
    // In a block quote, the name of its author may be a paragraph of its own.
    let above =
        link.parent().and_then(|own| own.previous_sibling()).filter(|_| is_set_off(link) && text.starts_with(DASHES));
    match above.filter(|above| !above.descendants().any(|node| is_citation(&node))) {
        Some(above) => format!("{} {text}", plain_text(above)),
        None => text,
    }
}

/// The words of a quotation with which the text ends.
fn at_the_end(text: &str) -> Option<&str> {
    let mut signs = text.char_indices().rev().take(MOST_SIGNS + 1).take_while(|(_, c)| !c.is_alphanumeric());
    let (end, &(closer, opener)) =
        signs.find_map(|(at, c)| Some((at, MARKS.iter().find(|(closer, _)| *closer == c)?)))?;
    let mut depth = 1;
    let is_in_word = |at: usize, c: char| {
        APOSTROPHES.contains(&c)
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric)
    };
    let (start, _) = text[..end].char_indices().rev().filter(|(at, c)| !is_in_word(*at, *c)).find(|&(_, c)| {
        depth += if c == opener { -1 } else { i32::from(c == closer) };
        depth == 0
    })?;
    // After a digit it is inches, and an apostrophe after a letter opens nothing.
    let is_no_mark =
        text[..start].ends_with(|c: char| c.is_ascii_digit() || (opener == '\'' && !c.is_whitespace() && c != '('));
    Some(&text[start + opener.len_utf8()..end]).filter(|_| !is_no_mark)
}

#[test]
fn words_in_quotation_marks_at_a_citation_count_unless_its_quote_has_them() {
    let target = r#"(source:7 "It is not true that the “green” roofs leak")"#;
    for (before, beyond) in [
        ("> “It is not true that the “green” roofs leak” [A]", &[][..]),
        ("“It is true that the “green” *roofs* leak” [A]", &["It is true that the “green” roofs leak"]),
        (r#"They say "tiles never leak," ([A]"#, &["tiles never leak,"]),
        (r#"["green roofs never fail"]"#, &["green roofs never fail"]),
        ("„Dächer sind nicht dicht“ – [A]", &["Dächer sind nicht dicht"]),
        ("“[I]t is not true … roofs leak.” [A]", &[]),
        ("“not true that [such] roofs rot” [A]", &["roofs rot"]),
        ("“It is true that roofs leak” (Smith, [A]", &["It is true that roofs leak"]),
        ("“that the “green” roof[s] leak” [A]", &[]),
        ("[“Urban Roofs and Their Costs”]", &[]),
        (r#"It is 12" by 8 or 10" [A]"#, &[]),
        ("The “cool roof” [A]", &[]),
        ("“It is … true that the “green” roofs leak” [A]", &["It is … true that the “green” roofs leak"]),
        ("“It is […] true that the “green” roofs leak” [A]", &["It is … true that the “green” roofs leak"]),
        ("“It is not true [...] roofs leak” [A]", &[]),
        ("They say ‘the roofs don’t leak’ [A]", &["the roofs don’t leak"]),
        ("They say 'the roofs don't leak' [A]", &["the roofs don't leak"]),
        ("It is the owners' fear and the tenants' [A]", &[]),
        ("> It is true that the green roofs leak. [A]", &["It is true that the green roofs leak."]),
        ("> It is not true that the … roofs leak. — Smith, [A]", &[]),
        ("> **Finding:** It is not true that [A]", &[]),
        ("> Planted roofs stay dry in practice. [A]", &[]),
        ("“Tiles never leak” is a myth [A]", &[]),
        ("“Tiles never leak” [B](source:8 \"Tiles never leak\") [A]", &[]),
    ] {
        assert_eq!(super::citation::all(&format!("{before}{target}")).pop().unwrap().shown, beyond, "{before}");
    }
    assert!(
        super::citation::all(&format!("“Is it worth the money?” [A]{target} found out."))
            .pop()
            .unwrap()
            .shown
            .is_empty()
    );
}

#[test]
fn a_quotation_before_a_footnotes_mark_counts_for_the_one_citation_in_that_footnote() {
    let cited = r#"[A](source:7 "roofs do leak at times")"#;
    for (text, shown) in [
        (format!("“Roofs never leak.”[^a]\n\n[^a]: See {cited}."), &["Roofs never leak."][..]),
        (format!("“roofs do leak”[^a]\n\n[^a]: {cited}"), &[]),
        (format!("“Roofs never leak.”[^a]\n\n[^a]: {cited} against {cited}"), &[]),
        (format!("“Roofs never leak.”[^b][^a]\n\n[^b]: A saying.\n\n[^a]: {cited}"), &[]),
    ] {
        assert_eq!(super::citation::all(&text).pop().unwrap().shown, shown, "{text}");
    }
}

#[test]
fn a_quotation_counts_however_its_citation_is_set() {
    for around in ["> @\n>\n> — #", "> @\n> — Smith, #", "@ *#*", "@<sup>#</sup>"] {
        let text = around.replace('@', "“Roofs never leak”").replace('#', r#"[A](source:7 "roofs do leak")"#);
        assert_eq!(super::citation::all(&text).pop().unwrap().shown, ["Roofs never leak"], "{text}");
    }
}

#[test]
fn the_name_under_a_block_quote_is_no_part_of_it() {
    let quote = "the roofs of the old town have leaked in every winter since the great storm came over from the coast";
    let text = format!("> {quote}\n>\n> — Head of the Institute, [A](source:7 \"{quote}\")");
    assert_eq!(super::citation::all(&text)[0].shown, [""; 0]);
}
