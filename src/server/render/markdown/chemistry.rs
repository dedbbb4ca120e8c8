//! The usual part of mhchem's `\ce{…}`, as plain LaTeX.

/// Longer ones first, since they contain the shorter.
const ARROWS: [(&str, &str); 6] = [("<-->", "⇄"), ("<=>", "⇌"), ("<->", "↔"), ("-->", "→"), ("->", "→"), ("<-", "←")];
const STATES: [&str; 4] = ["(aq)", "(s)", "(l)", "(g)"];

pub fn equation(text: &str) -> String {
    let text = ARROWS.iter().fold(text.replace('$', ""), |text, (written, arrow)| text.replace(written, arrow));
    let (mut out, mut rest) = (String::new(), &*text);
    let is_arrow = |c: char| ARROWS.iter().any(|(_, arrow)| arrow.starts_with(c));
    while let Some((at, found)) = rest.match_indices(is_arrow).next() {
        out += &terms(&rest[..at]);
        rest = &rest[at + found.len()..];
        let mut arrow = found.to_owned();
        for place in ["overset", "underset"] {
            if let Some((label, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                (arrow, rest) = (format!(r"\{place}{{{}}}{{{arrow}}}", terms(label)), after);
            }
        }
        out += &format!(r" \;{arrow}\; ");
    }
    out + &terms(rest)
}

fn terms(text: &str) -> String {
    let term = |word: &str| match word {
        "+" | "=" | "-" => word.into(),
        "v" | "(v)" => r"\downarrow".into(),
        "^" | "(^)" => r"\uparrow".into(),
        _ => word.split(['*', '·']).map(species).collect::<Vec<_>>().join(r"\cdot "),
    };
    text.split_whitespace().map(term).collect::<Vec<_>>().join(r"\,")
}

/// Such as `2H2O(l)` or `SO4^2-`.
fn species(word: &str) -> String {
    let run = |text: &str, is: fn(char) -> bool| text.find(|c| !is(c)).unwrap_or(text.len());
    let (amount, mut rest) = word.split_at(run(word, |c| c.is_ascii_digit() || matches!(c, '.' | '/')));
    let mut out = amount.to_owned();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (length, latex) = match first {
            '^' | '_' => {
                let braced = after.find('}').filter(|_| after.starts_with('{')).map(|end| end + 1);
                let length = braced.unwrap_or_else(|| run(after, |c| c.is_ascii_digit() || matches!(c, '+' | '-')));
                (1 + length, format!(r"{{}}{first}{{\mathrm{{{}}}}}", &after[..length]))
            }
            '\\' => {
                let length = 1 + run(after, |c| c.is_ascii_alphabetic());
                (length, format!("{} ", &rest[..length]))
            }
            '0'..='9' => {
                let length = run(rest, |c| c.is_ascii_digit());
                (length, format!("_{{{}}}", &rest[..length]))
            }
            '+' | '-' if after.is_empty() || STATES.contains(&after) => (1, format!("{{}}^{{{first}}}")),
            '-' => (1, "{-}".into()),
            '#' => (1, r"{\equiv}".into()),
            '.' => {
                let length = 1 + run(after, |c| c.is_ascii_digit());
                (length, format!(r"\cdot {}", &rest[1..length]))
            }
            _ if first.is_alphabetic() => {
                let length = run(rest, char::is_alphabetic);
                (length, format!(r"\mathrm{{{}}}", &rest[..length]))
            }
            _ => (first.len_utf8(), first.into()),
        };
        out += &latex;
        rest = &rest[length..];
    }
    out
}
