//! Real files and real questions. Each test prints its figure.

use std::path::PathBuf;
use std::process::Command;

use regex::Regex;
use serde_json::{Value, json};

use super::{added, cite, drafts, pandoc, statuses, text, write};
use crate::harness::chat;

fn files(folder: &str, ending: &str) -> Vec<(String, PathBuf)> {
    let folder =
        PathBuf::from(std::env::var_os("TANDEM_CORPUS").expect("TANDEM_CORPUS names the corpus's folder")).join(folder);
    let named = |entry: std::fs::DirEntry| (entry.file_name().into_string().unwrap(), entry.path());
    let mut files: Vec<_> =
        folder.read_dir().unwrap().flatten().map(named).filter(|(name, _)| name.ends_with(ending)).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

#[tokio::test]
#[ignore = "needs the corpus"]
async fn every_pdf_is_read_or_refused_with_its_cause() {
    let (_app, user, thread) = chat().await;
    for (name, file) in files("pdf", ".pdf") {
        let answer = user.source(&thread, &name, std::fs::read(file).unwrap()).await;
        let (page, in_order): (_, &[&str]) = match &*name {
            "libreoffice-writer-password.pdf" => {
                answer.refused(422, "password");
                continue;
            }
            "grayscale-image.pdf" => {
                answer.refused(422, "scan");
                continue;
            }
            "GeoTopo-komprimiert.pdf" => {
                (12, &["(SNCF-Metrik¹)", "Metrische Räume sind hausdorffsch", "Eisenbahnmetrik"])
            }
            "google-doc-document.pdf" => {
                (1, &["Beautiful is better", "Jakarta Berlin Vienna", "273.879.750¹ 83,190,556²"])
            }
            "habibi.pdf" => (1, &["حَبيبي", "habibi"]),
            "multicolumn.pdf" => (
                1,
                &["Abstract This is a sample", "Donec nonummy pellentesque ante", "Maecenas lacinia", "Fusce mauris"],
            ),
            "pdfkit.pdf" => (1, &["Header Foo: bar ABC: DEF"]),
            "pdflatex-outline.pdf" => (1, &["Contents 1 Foo 2 2 Bar 2"]),
            _ => (1, &["Lorem ipsum dolor sit amet, consetetur"]),
        };
        let read = text(&user, &thread, answer.ok()["id"].as_i64().unwrap(), page).await;
        let read = read.split_whitespace().collect::<Vec<_>>().join(" ");
        let places: Option<Vec<_>> = in_order.iter().map(|words| read.find(words)).collect();
        assert!(places.is_some_and(|places| places.is_sorted()), "{name}: {read}");
    }
}

#[tokio::test]
#[ignore = "needs the corpus"]
async fn every_word_file_keeps_all_its_words_as_a_source_and_as_the_document() {
    let (_app, user, thread) = chat().await;
    let word = Regex::new(r"\p{L}{3,}").unwrap();
    for (name, file) in files("docx", ".docx") {
        let file = std::fs::read(file).unwrap();
        let plain = String::from_utf8(pandoc(&file, &["--from=docx", "--to=plain", "--columns=5000"])).unwrap();
        let (source, mut read) = (user.source(&thread, &name, file.clone()).await.ok(), String::new());
        for page in 1..=source["pages"].as_i64().unwrap() {
            read += &text(&user, &thread, source["id"].as_i64().unwrap(), page).await;
        }
        let document = drafts::import(&user, &thread, &name, file).await.ok()["content"].to_string();
        for kept in [read, document].map(|kept| kept.to_lowercase()) {
            let lost: Vec<_> =
                word.find_iter(&plain).filter(|word| !kept.contains(&word.as_str().to_lowercase())).collect();
            assert!(lost.is_empty(), "{name} lost {lost:?}: {kept}");
        }
    }
}

#[tokio::test]
#[ignore = "needs the corpus"]
async fn the_answers_passage_is_among_the_first_five() {
    let (_app, user, _) = chat().await;
    for (name, file) in files("questions", ".json") {
        let articles = serde_json::from_slice::<Value>(&std::fs::read(file).unwrap()).unwrap()["data"].take();
        let paragraphs: Vec<_> =
            articles.as_array().unwrap().iter().flat_map(|article| article["paragraphs"].as_array().unwrap()).collect();
        let context = |paragraph: &Value| paragraph["context"].as_str().unwrap().to_owned();
        let thread = user.thread().await;
        added(
            &user,
            &thread,
            "articles.txt",
            paragraphs.iter().map(|paragraph| context(paragraph) + "\n\n").collect::<String>(),
        )
        .await;
        let (mut asked, mut found) = (0, 0);
        for (paragraph, question) in
            paragraphs.iter().flat_map(|own| own["qas"].as_array().unwrap().iter().map(move |qa| (own, qa)))
        {
            let hits = user.tool(&thread, "search_sources", json!({"query": question["question"], "limit": 5})).await;
            let is_the_answers = |hit: &Value| {
                let (passage, context) = (hit["text"].as_str().unwrap(), context(paragraph));
                let is_there = passage.contains(context.trim())
                    || passage.split("\n\n").any(|part| part.len() > 40 && context.contains(part));
                is_there && passage.contains(question["answers"][0]["text"].as_str().unwrap())
            };
            asked += 1;
            found += usize::from(hits["data"]["passages"].as_array().unwrap().iter().any(is_the_answers));
        }
        println!("{name}: {found} of {asked}");
        assert!(found * 100 >= asked * 95, "{name}: {found} of {asked}");
    }
}

/// Runs of prose from poppler's own plain text, each with its page. They cross lines, and pages where only a page's
/// number stands between.
fn quotes(file: &PathBuf, rng: &mut fastrand::Rng) -> Vec<(usize, Vec<String>)> {
    let printed = Command::new("pdftotext").args(["-raw", "-enc", "UTF-8"]).arg(file).arg("-").output().unwrap().stdout;
    let plain =
        Regex::new(r"\n\d+\n?\x0c").unwrap().replace_all(str::from_utf8(&printed).unwrap(), "\n\x0c").into_owned();
    let plain = Regex::new(r"(\p{L})-\n(\x0c?)(\p{Ll})")
        .unwrap()
        .replace_all(&plain, "$1$2$3")
        .replace(['“', '”', '„'], "\"")
        .replace('’', "'");
    let is_prose = Regex::new(r#"^["(]?(\p{Latin}[\p{Latin}'-]+|\d+)[").,;:?!]*$"#).unwrap();
    let (mut page, mut words) = (1, Vec::new());
    for word in plain.split([' ', '\n']).filter(|word| !word.is_empty()) {
        page += usize::from(word.starts_with('\x0c'));
        words.push((page, word.replace('\x0c', "")));
        page += word.trim_start_matches('\x0c').matches('\x0c').count();
    }
    let is_wanted = |run: &&[(usize, String)]| {
        run.iter().all(|(_, word)| is_prose.is_match(word)) && run.iter().filter(|(_, word)| word.len() > 3).count() > 5
    };
    let mut runs: Vec<_> = words.windows(10).filter(is_wanted).collect();
    rng.shuffle(&mut runs);
    let (across, within): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run[0].0 != run[9].0);
    let taken = across.into_iter().take(20).chain(within.into_iter().take(300));
    taken.map(|run| (run[0].0, run.iter().map(|(_, word)| word.clone()).collect())).collect()
}

#[tokio::test]
#[ignore = "needs the corpus"]
async fn true_quotes_are_found_and_changed_ones_are_not() {
    let (_app, user, thread) = chat().await;
    let (mut rng, mut tried, mut lost) = (fastrand::Rng::with_seed(1), 0, Vec::new());
    for (name, file) in files("pdf", ".pdf") {
        let answer = user.source(&thread, &name, std::fs::read(&file).unwrap()).await;
        let Some(id) = (answer.status == 200).then(|| answer.ok()["id"].as_i64().unwrap()) else { continue };
        let (quotes, mut document) = (quotes(&file, &mut rng), String::new());
        for (page, words) in &quotes {
            let mut changed = words.clone();
            match changed.iter_mut().find(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
                Some(number) => number.insert_str(0, "97"),
                None => changed[rng.usize(..10)] = "never".into(),
            }
            if changed.join(" ").eq_ignore_ascii_case(&words.join(" ")) {
                changed[5] = "hardly".into();
            }
            document += &format!("{} {}\n\n", cite(id, *page, &words.join(" ")), cite(id, *page, &changed.join(" ")));
        }
        write(&user, &thread, &document).await;
        let outcomes = statuses(&user, &thread).await;
        assert_eq!(outcomes.len(), quotes.len() * 2);
        for (pair, (page, words)) in outcomes.chunks(2).zip(&quotes) {
            assert_eq!(pair[1], "missing", "{name}: {words:?}");
            lost.extend((pair[0] != "found").then(|| format!("{name} {page}: {}", words.join(" "))));
        }
        tried += quotes.len();
    }
    println!("{} of {tried} found; not {lost:#?}", tried - lost.len());
    assert!(tried > 500 && lost.len() * 100 <= tried);
}
