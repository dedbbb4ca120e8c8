//! What the fuzzer tries on the parsers that are our own. None may panic, and each keeps a promise.
//! The files in `fuzz/cases` are its seeds and its finds, and the tests run them all.

use std::collections::HashMap;

use serde_json::Value;

use crate::domain::artifact::detect::detect;
use crate::domain::chat::archive::Archive;
use crate::domain::chat::calls::{DraftReader, FenceSplitter, Heard, read_arguments};
use crate::domain::data::chart::{Chart, ChartKind};
use crate::domain::data::dataset::Reading;
use crate::domain::document::blocks::Syntax;
use crate::domain::document::edits::{self, Edit};
use crate::domain::document::{Document, Marking, diff, merge, splice};
use crate::domain::ids::{ArtifactId, DatasetId};
use crate::domain::text::markdown::streaming::Growing;
use crate::domain::text::without_nul;
use crate::server::{dataset, import, render};

pub fn run(target: &str, input: &[u8]) {
    let text = &without_nul(&String::from_utf8_lossy(input));
    match target {
        "detection" => detection(text),
        "calls" => calls(text),
        "charts" => _ = charts(text),
        "merging" => merging(text),
        "tables" => tables(input),
        "archives" => _ = Archive::read(input).map(stored),
        "histories" => import::history::archives(input).into_iter().for_each(|archive| {
            assert_eq!(stored(archive), Ok(()), "a chat that was read can be stored");
        }),
        _ => panic!("there is no target {target:?}"),
    }
}

fn detection(reply: &str) {
    for found in detect(reply, reply.len() % 2 == 1) {
        let refusal = found.draft(found.title.text.clone()).checked().err();
        // Only a reply that lists files by itself, or has too many, can have some that are refused.
        let may_be_refused = reply.contains("==> ") || found.fences.len() > crate::domain::limits::ARTIFACT_FILES.most;
        assert_eq!(refusal.filter(|_| !may_be_refused), None, "what is found can be stored");
    }
    let mut growing = Growing::default();
    let (first, second) = reply.split_at(reply.floor_char_boundary(reply.len() / 2));
    _ = (growing.push(first), growing.push(second));
}

fn calls(reply: &str) {
    let hear = |pieces: &mut dyn Iterator<Item = &str>| {
        let (mut splitter, mut reader) =
            (FenceSplitter::new(vec!["update_document", "chart_generator"], None), DraftReader::default());
        let mut heard: Vec<_> = pieces.flat_map(|piece| splitter.push(piece)).collect();
        heard.extend(splitter.finish());
        let (mut said, mut draft) = (String::new(), String::new());
        for heard in heard {
            match heard {
                Heard::Text(text) => said += &text,
                Heard::Body(body) => draft += &reader.push(&body),
                Heard::Opened(_) => reader = DraftReader::default(),
            }
        }
        (said, draft, splitter.calls)
    };
    let whole = hear(&mut [reply].into_iter());
    assert_eq!(whole, hear(&mut reply.split_inclusive(|_| true)), "it does not matter how a reply is cut");
    for call in &whole.2 {
        _ = (read_arguments(call, Some("content"), false), read_arguments(call, None, true));
    }
}

fn charts(arguments: &str) -> Option<()> {
    let arguments: Value = serde_json::from_str(arguments).ok()?;
    let kind = ChartKind::parse(arguments["chart_type"].as_str()?).ok()?;
    let chart = Chart::read(kind, &arguments).ok()?;
    assert_eq!(
        Chart::read(kind, &chart.payload()).map(|again| again.payload()),
        Ok(chart.payload()),
        "a stored chart reads the same"
    );
    let svg = render::chart::standalone(&chart);
    assert!(!svg.contains("=\"NaN") && !svg.contains("=\"inf"), "every mark has a place");
    Some(())
}

/// Three texts, parted by `|`.
fn merging(texts: &str) {
    let mut texts = texts.splitn(3, '|');
    let [base, user, other] = [(); 3].map(|()| texts.next().unwrap_or_default());
    assert_eq!(splice::apply(base, &diff::splices(base, user)).as_deref(), Some(user));
    let merge = |person, other| merge::merge(base, person, other, Syntax::Markdown).text;
    assert_eq!([merge(user, base), merge(base, user), merge(user, user)], [user; 3]);
    let mut document = Document { content: user.into(), ..Document::default() };
    document.write(merge(user, other), Marking::Review);
    if !user.trim().is_empty() {
        document.review(None, false);
        assert_eq!(document.content, user, "undo gives the text back");
    }
    if let Ok(edited) = edits::apply(base, &[Edit { find: user.into(), replace: other.into() }]) {
        assert_eq!(edited, base.replacen(user, other, 1));
    }
}

fn tables(file: &[u8]) {
    let mut rows = 0;
    let shape = dataset::read::read(file, Reading::default(), &mut |chunk| {
        rows += chunk[0].count();
        assert!(chunk.iter().all(|cells| cells.count() == chunk[0].count()), "no column is short");
        assert!(chunk.iter().flat_map(|cells| &cells.numbers).flatten().all(|number| number.is_finite()));
        assert!(chunk.iter().flat_map(|cells| &cells.texts).flatten().all(|text| !text.contains('\0')));
        Ok(())
    });
    if let Ok(shape) = shape {
        assert_eq!(rows, shape.row_count);
        assert!(shape.columns.iter().all(|column| !column.name.contains('\0')));
    }
}

/// What an import does to an archive before it writes.
fn stored(mut archive: Archive) -> crate::domain::error::AppResult<()> {
    archive.check()?;
    let fresh: Vec<_> = (0..archive.artifacts.len()).map(|nth| ArtifactId(1_000 + nth as i64)).collect();
    let datasets: HashMap<_, _> = archive.datasets.iter().map(|dataset| (dataset.id, DatasetId(7))).collect();
    archive.renumber(&fresh, &datasets).map(drop)
}

#[test]
fn every_seed_and_find_passes() {
    for target in std::fs::read_dir("fuzz/cases").unwrap().map(Result::unwrap) {
        for case in std::fs::read_dir(target.path()).unwrap().map(Result::unwrap) {
            println!("{}", case.path().display());
            run(target.file_name().to_str().unwrap(), &std::fs::read(case.path()).unwrap());
        }
    }
}
