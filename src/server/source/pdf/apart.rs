//! Words that are drawn apart from the text: a watermark, the numbers of its lines, and what is filled in on a form.

use super::lines::{Line, Word};

const FEWEST_STEPS: usize = 4;
const FEWEST_NUMBERED: usize = 5;
/// In words.
const LONGEST_ANSWER: usize = 12;
const LONGEST_LABEL: usize = 4;
/// Each answer and each number is compared with every line.
const MOST_LINES: usize = 400;

/// Poppler gives one that runs across the page at a slant as a stair of large letters.
pub fn without_watermark(words: Vec<Word>) -> Vec<Word> {
    let mut heights: Vec<_> = words.iter().map(|word| word.rect.height()).collect();
    heights.sort_by(f32::total_cmp);
    let usual = heights.get(heights.len() / 2).copied().unwrap_or_default();
    let size = |word: &Word| word.rect.width().max(word.rect.height());
    let is_letter = |word: &Word| size(word) > 2.0 * usual && word.text.chars().count() <= 2;
    let is_step = |a: &Word, b: &Word| {
        let (across, up) = (b.rect.left - a.rect.left, (a.rect.bottom - b.rect.bottom).abs());
        is_letter(a) && is_letter(b) && across > 0.0 && up > 1.0 && across.max(up) < 1.5 * size(a)
    };
    let is_stair = |run: &[Word]| {
        // The figures on a chart's rising bars are a stair too.
        let has_letters = run.iter().any(|word| word.text.contains(char::is_alphabetic));
        run.len() >= FEWEST_STEPS
            && has_letters
            && (run[0].rect.bottom - run[run.len() - 1].rect.bottom).abs() > 6.0 * usual
    };
    words.chunk_by(is_step).filter(|run| !is_stair(run)).flatten().cloned().collect()
}

/// Numbers that count up in a margin, beside sentences that run on, would be read as figures in them.
pub fn without_line_numbers(lines: Vec<Line>) -> Vec<Line> {
    let others = || lines.iter().flat_map(|line| &line.words).filter(|word| number(word).is_none());
    let left = others().map(|word| word.rect.left).fold(f32::MAX, f32::min);
    let right = others().map(|word| word.rect.right).fold(f32::MIN, f32::max);
    let lines = without_numbers_in(lines, |word| word.rect.right < left);
    without_numbers_in(lines, |word| word.rect.left > right)
}

fn number(word: &Word) -> Option<u32> {
    word.text.parse::<u16>().ok().map(u32::from)
}

/// In the midst of a sentence, as an item of a scale or a table of contents is not.
fn runs_on(line: &Line) -> bool {
    let (first, prose) =
        (&line.words[0].text, line.words.iter().filter(|word| word.text.contains(char::is_alphabetic)));
    let is_marker = first.len() <= 4 && first.ends_with(['.', ')']);
    let has_leaders = line.words.iter().any(|word| word.text.contains("....") || word.text == ".");
    first.starts_with(char::is_lowercase) && prose.count() > 4 && !is_marker && !has_leaders
}

fn without_numbers_in(lines: Vec<Line>, is_in_margin: impl Fn(&Word) -> bool) -> Vec<Line> {
    let numbers: Vec<_> = lines.iter().flat_map(|line| &line.words).filter(|word| is_in_margin(word)).collect();
    let counts_up = numbers.windows(2).all(|pair| number(pair[0]).map(|nth| nth + 1) == number(pair[1]));
    if !(FEWEST_NUMBERED..=MOST_LINES).contains(&numbers.len()) || !counts_up {
        return lines;
    }
    let rest = |line: &Line| line.words.iter().filter(|word| !is_in_margin(word)).cloned().collect::<Vec<_>>();
    let rest: Vec<_> = lines.iter().map(rest).filter(|words| !words.is_empty()).map(Line::new).collect();
    // A number that is drawn after its line, or after the whole page, is a line of its own.
    let line_of = |number: &&Word| {
        let away = |line: &Line| (line.rect.left - number.rect.left).abs();
        rest.iter().filter(|line| line.rect.is_level_with(number.rect)).min_by(|a, b| away(a).total_cmp(&away(b)))
    };
    let running_on = numbers.iter().filter_map(line_of).filter(|line| runs_on(line)).count();
    if running_on * 3 > numbers.len() { rest } else { lines }
}

/// A form's fields are drawn after its page. Each goes beside the label that it is level with, or else under the one
/// just above it. Many a paper has an empty form, so what may be prose stays where it is.
pub fn with_answers_in_place(mut lines: Vec<Line>) -> Vec<Line> {
    if lines.len() > MOST_LINES {
        return lines;
    }
    let short = lines.iter().rev().take_while(|line| line.words.len() <= LONGEST_ANSWER).count();
    let answers = lines.split_off(lines.len() - short);
    for (nth, answer) in answers.iter().enumerate() {
        let own = answer.rect;
        let is_prose = answers[nth.saturating_sub(1)..answers.len().min(nth + 2)]
            .windows(2)
            .any(|pair| is_under(&pair[1], &pair[0]) && pair.iter().any(is_wordy));
        let nearest = |fits: &dyn Fn(&Line) -> bool| {
            let fitting = (0..lines.len()).filter(|nth| fits(&lines[*nth]) && lines[*nth].rect.left < own.right);
            let nearest = fitting.max_by(|a, b| lines[*a].rect.left.total_cmp(&lines[*b].rect.left));
            nearest.filter(|nth| !is_prose && is_label(&lines[*nth]))
        };
        let goes_back = lines.last().is_some_and(|last| own.bottom < last.rect.bottom);
        match (nearest(&|line| line.rect.is_level_with(own)), nearest(&|line| goes_back && is_under(answer, line))) {
            (Some(beside), _) => {
                let mut words = [&lines[beside].words[..], &answer.words].concat();
                words.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
                lines[beside] = Line::new(words);
            }
            (None, Some(above)) => lines.insert(above + 1, answer.clone()),
            (None, None) => lines.push(answer.clone()),
        }
    }
    lines
}

fn is_under(Line { rect: own, .. }: &Line, Line { rect: above, .. }: &Line) -> bool {
    (0.5..2.0).contains(&((own.bottom - above.bottom) / own.height()))
        && above.right > own.left
        && above.left < own.right
}

fn is_wordy(line: &Line) -> bool {
    line.words.len() > LONGEST_LABEL || line.words.iter().any(|word| word.text.len() > 24 && !word.text.contains('_'))
}

fn is_label(line: &Line) -> bool {
    let last = &line.words[line.words.len() - 1].text;
    last.ends_with([':', '?'])
        || line.words.iter().any(|word| word.text.contains("__"))
        || !(is_wordy(line) || last.ends_with('.'))
}

#[test]
fn the_second_column_of_a_paper_is_no_answer() {
    let line = |left: f32, nth: u8, text: &str| {
        let top = 12.0 * f32::from(nth);
        let rect = |at: f32| super::Rect { left: left + at, top, right: left + at + 25.0, bottom: top + 11.0 };
        Line::new(
            (0_u8..)
                .zip(text.split(' '))
                .filter_map(|(nth, word)| Word::new(word, rect(30.0 * f32::from(nth))))
                .collect(),
        )
    };
    let prose = "one two three four five six";
    let columns = [(0.0, [prose, "Methods", prose]), (300.0, [prose, prose, "the end"])];
    let lines: Vec<_> =
        columns.iter().flat_map(|(left, all)| (0..).zip(all).map(|(nth, text)| line(*left, nth, text))).collect();
    let counts: Vec<_> = with_answers_in_place(lines).iter().map(|line| line.words.len()).collect();
    assert_eq!(counts, [6, 1, 6, 6, 6, 2]);
}
