//! Each kind of file, good and bad, and where a source goes with its chat.

use reqwest::Method;
use serde_json::{Value, json};

use super::{added, cite, pandoc, statuses, study, text, write};
use crate::archives::path;
use crate::harness::pdfs::{Line, page, pdf, turned, watermarked};
use crate::harness::{chat, unzip, zipped};

const REPORT: &str =
    "# Costs\n\nThe Größe was **12 m²**.[^1]\n\n# Risks\n\nRain is the first.\n\n[^1]: Measured twice.\n";

#[tokio::test]
async fn every_kind_is_read_by_section() {
    let (_app, user, _) = chat().await;
    let as_format = |format| pandoc(REPORT.as_bytes(), &["--from=markdown", "--to", format]);
    let latin = encoding_rs::WINDOWS_1252.encode(REPORT).0.into_owned();
    let wide = [0xff, 0xfe]
        .into_iter()
        .chain(REPORT.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes))
        .collect();
    let files = [
        ("a.docx", as_format("docx")),
        ("a.odt", as_format("odt")),
        ("a.epub", as_format("epub")),
        ("a.html", as_format("html")),
    ];
    for (name, file) in
        files.into_iter().chain([("a.md", REPORT.into()), ("b.md", latin), ("c.MD", wide), ("a", as_format("docx"))])
    {
        let thread = user.thread().await;
        let source = user.source(&thread, name, file).await.ok();
        let found = user.tool(&thread, "search_sources", json!({"query": "what are the risks of raining?"})).await;
        let (id, best) = (source["id"].as_i64().unwrap(), &found["data"]["passages"][0]);
        assert!(
            best["source_id"] == id && best["text"].as_str().unwrap().starts_with("Risks\n\nRain is the first."),
            "{name}: {found}"
        );
        let before = text(&user, &thread, id, best["page"].as_i64().unwrap() - 1).await;
        assert!(before.contains("Costs\n\nThe Größe was 12 m²."), "{name}: {before}");
        assert_eq!(source["warnings"], json!([]), "{name}");
    }
}

#[tokio::test]
async fn two_columns_are_read_in_order_however_they_are_drawn_and_a_table_by_row() {
    let (_app, user, thread) = chat().await;
    let line = |column: usize, nth: i32| -> Line {
        (
            [72, 310][column],
            130 + 13 * nth,
            10,
            format!("{} column says this on its line {nth}", ["First", "Other"][column]),
        )
    };
    let column = |column| (0..8).map(move |nth| line(column, nth));
    let title = || [(200, 110, 14, "A title over both columns".to_owned())].into_iter();
    let in_order: Vec<_> = title().chain(column(0)).chain(column(1)).collect();
    let across = title().chain((0..8).flat_map(|nth| [line(0, nth), line(1, nth)])).collect();
    let row = |nth: i32| {
        [(72, "Town"), (200, "12"), (310, "Some words about it")]
            .map(|(left, cell)| (left, 100 + 13 * nth, 10, cell.to_owned()))
    };
    let pages =
        [in_order.clone(), across, column(1).chain(column(0)).chain(title()).collect(), (0..8).flat_map(row).collect()];
    let id = added(&user, &thread, "a.pdf", pdf(&pages)).await;
    for number in 1..=3 {
        let read = text(&user, &thread, id, number).await;
        let lines: Vec<_> = read.lines().filter(|line| !line.is_empty()).collect();
        assert_eq!(lines, in_order.iter().map(|line| &*line.3).collect::<Vec<_>>(), "page {number}");
    }
    assert_eq!(text(&user, &thread, id, 4).await, ["Town\t12\tSome words about it"; 8].join("\n"));
}

#[tokio::test]
async fn arabic_is_read_from_the_right_and_a_raised_digit_stays_apart() {
    let (_app, user, thread) = chat().await;
    let id = added(&user, &thread, "a.pdf", std::fs::read("tests/fixtures/scripts.pdf").unwrap()).await;
    let read = text(&user, &thread, id, 1).await;
    for words in [
        "لا يمكن أن يسجل 308 نقطة في الدوري (Pro Bowl) هذا الموسم.",
        "שלום עולם, זה מבחן.",
        "The office has 273,750¹ files.",
    ] {
        assert!(read.contains(words), "{words}: {read}");
    }
}

#[tokio::test]
async fn a_bad_file_is_refused_with_its_cause_and_nothing_is_stored() {
    let (_app, user, thread) = chat().await;
    let word = pandoc(b"Words", &["--to=docx"]);
    let mut damaged = unzip(&word);
    damaged.insert("word/document.xml".into(), b"<w:document".into());
    // Its first part says that it unpacks to a gigabyte.
    let mut swelling = zipped(unzip(&word));
    let entry = swelling.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    swelling[entry + 27] = 0x40;
    let sealed = [
        &[0xd0, 0xcf, 0x11, 0xe0][..],
        &"EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    ]
    .concat();
    for (name, file, status, cause) in [
        ("a.pdf", study()[..900].to_vec(), 422, "“a.pdf” is cut off"),
        ("a.docx", word[..word.len() / 2].to_vec(), 422, "cut off"),
        ("a.pdf", std::fs::read("tests/fixtures/locked.pdf").unwrap(), 422, "locked by a password"),
        ("a.docx", sealed, 422, "locked by a password"),
        ("a.pdf", pdf(&[page(""), page("2")]), 422, "it is a scan"),
        ("a.pdf", b"<!DOCTYPE html><p>Sign in".into(), 422, "it is a web page, and not a PDF"),
        ("a.docx", study(), 422, "it is a PDF, and not a Word file"),
        ("a.txt", word.clone(), 422, "not what its name says"),
        ("a.pdf", b"%PDF-1.4\nnothing\n%%EOF".into(), 422, "damaged"),
        ("a.docx", zipped(damaged), 422, "damaged"),
        ("a.doc", vec![0xd0, 0xcf, 0x11, 0xe0, 0], 422, "Save it as .docx"),
        ("a.bin", vec![0, 1, 2, 3], 422, "is not a PDF, Word"),
        ("a.png", crate::pictures::png(1), 422, "is a picture"),
        ("a.txt", Vec::new(), 422, "is empty"),
        ("a.txt", b" \n\n ".into(), 422, "has no text"),
        ("a.docx", swelling, 413, "once unpacked"),
        ("a.pdf", pdf(&vec![page("x"); 5_001]), 413, "limited to 5,000"),
        ("a.txt", "x\u{c}".repeat(5_001).into(), 413, "limited to 5,000"),
        ("a.pdf", vec![b' '; (100 << 20) + 1], 413, "100 MB"),
    ] {
        user.source(&thread, name, file).await.refused(status, cause);
    }
    assert_eq!(user.get(&format!("{thread}/sources")).await.ok(), json!({"sources": []}));

    let partly = pdf(&["Text", "", "", "", "More", ""].map(page));
    let source = user.source(&thread, "a.pdf", partly).await.ok();
    assert!(
        source["pages"] == 6 && source["warnings"][0].as_str().unwrap().starts_with("Pages 2–4 and 6 have no text"),
        "{source}"
    );
}

#[tokio::test]
async fn a_chat_holds_200_sources_and_each_file_once() {
    let (_app, user, thread) = chat().await;
    assert_eq!(added(&user, &thread, "a.txt", "Note 0").await, added(&user, &thread, "again.txt", "Note 0").await);
    for nth in 1..200 {
        added(&user, &thread, "a.txt", format!("Note {nth}")).await;
    }
    user.source(&thread, "a.txt", "One more").await.refused(413, "limited to 200");
    let found = user.tool(&thread, "search_sources", json!({"query": "note 157", "limit": "1"})).await;
    assert_eq!(
        found["data"]["passages"].as_array().unwrap().iter().map(|hit| &hit["text"]).collect::<Vec<_>>(),
        ["Note 157"]
    );
}

#[tokio::test]
async fn a_web_page_reaches_no_other_file_and_no_address() {
    let (app, user, thread) = chat().await;
    let (listener, secret) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), app.data.path().join("secret.html"));
    std::fs::write(&secret, "<p>zanzibar</p>").unwrap();
    let (file, site) = (secret.display(), listener.local_addr().unwrap());
    let html = format!(
        "<p>Own words</p><iframe src='{file}'></iframe><iframe src='http://{site}/'></iframe><img src='http://{site}/a.png'>"
    );
    let id = added(&user, &thread, "a.html", html).await;
    assert_eq!(text(&user, &thread, id, 1).await, "Own words");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[tokio::test]
async fn a_source_follows_takes_branches_and_archives_and_goes_with_its_last_chat() {
    let (app, user, thread) = chat().await;
    user.turn(&thread, "First").await;
    let id = added(&user, &thread, "roofs.pdf", study()).await;
    write(&user, &thread, &cite(id, 3, "Tiles crack")).await;
    user.retake(&thread, 1, None).await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());
    let archive = user.download(&format!("{branch}/export?format=archive")).await.1;
    let other = app.user().await;
    let copy = path(&other.import(archive).await.ok());
    let listed = user.get(&format!("{thread}/sources")).await.ok();
    assert_eq!(listed["sources"][0]["name"], "roofs.pdf");
    user.send(Method::DELETE, &thread, Value::Null).await.ok();
    for (user, thread) in [(&user, &branch), (&other, &copy)] {
        assert_eq!(user.get(&format!("{thread}/sources")).await.ok(), listed);
        assert_eq!(statuses(user, thread).await, ["found"]);
        assert_eq!(user.download(&format!("{thread}/sources/{id}/file")).await, ("roofs.pdf".into(), study()));
        assert!(user.download(&format!("{thread}/sources/{id}/pages/3/picture")).await.1.starts_with(b"\x89PNG"));
    }
    let unrelated = user.thread().await;
    assert_eq!(user.tool(&unrelated, "read_source", json!({"source_id": id, "page": 1})).await["success"], false);

    user.send(Method::DELETE, &branch, Value::Null).await.ok();
    other.send(Method::DELETE, &format!("{copy}/sources/{id}"), Value::Null).await.ok();
    let left = "SELECT (SELECT count(*) FROM files) + (SELECT count(*) FROM source_pages) + (SELECT count(*) FROM source_terms)";
    assert_eq!(sqlx::query_scalar::<_, i64>(left).fetch_one(&mut app.database().await).await.unwrap(), 0);
}

#[tokio::test]
async fn a_page_reads_the_same_whichever_way_it_is_turned() {
    let (_app, user, thread) = chat().await;
    let words = "Slate roofs last about twice\nwhat clay tiles manage, given\nsound nails under them.";
    for degrees in [0, 90, 180, 270] {
        let id = added(&user, &thread, &format!("{degrees}.pdf"), turned(&[page(words)], degrees)).await;
        assert_eq!(text(&user, &thread, id, 1).await, words, "{degrees}");
    }
}

async fn read_pdf(file: Vec<u8>) -> String {
    let (_app, user, thread) = chat().await;
    let id = added(&user, &thread, "a.pdf", file).await;
    text(&user, &thread, id, 1).await
}

/// Rows whose cells are parted by tabs, and start at these places.
fn table(lefts: &[i32], rows: &[&str]) -> Vec<Line> {
    let cells = |(nth, row): (i32, &&str)| -> Vec<Line> {
        let filled = lefts.iter().zip(row.split('\t')).filter(|(_, cell)| !cell.is_empty());
        filled.map(|(left, cell)| (*left, 100 + 13 * nth, 10, cell.to_owned())).collect()
    };
    (0..).zip(rows).flat_map(cells).collect()
}

#[tokio::test]
async fn a_table_across_two_columns_keeps_its_rows() {
    let rows = ["Berlin\t10\t20\t30", "Vienna\t11\t21\t31", "Madrid\t12\t22\t32", "Lisbon\t13\t23\t33"];
    for (lefts, row) in [(&[72, 200, 320, 440][..], "Vienna\t11\t21\t31"), (&[72, 320, 440], "Vienna\t11\t21")] {
        let mut lines = table(lefts, &rows);
        for (left, word) in [(72, "First"), (310, "Other")] {
            lines.extend(
                (0..12).map(|nth| (left, 170 + 13 * nth, 10, format!("{word} column says this on its line {nth}"))),
            );
        }
        let read = read_pdf(pdf(&[lines])).await;
        assert!(
            read.contains(row) && read.find("First column says this on its line 11") < read.find("Other"),
            "{read}"
        );
    }
}

#[tokio::test]
async fn an_empty_cell_keeps_its_place() {
    let rows = ["Item\t2022\t2023\t2024", "Sales\t410\t520\t630", "Fines\t\t\t75", "Grants\t75"];
    assert_eq!(read_pdf(pdf(&[table(&[72, 200, 300, 400], &rows)])).await, rows.join("\n"));
}

#[tokio::test]
async fn a_long_mark_is_raised_too() {
    let lines = [
        (72, 114, 10, "the risk rose"),
        (126, 110, 7, "12,15-18"),
        (158, 114, 10, "in men"),
        (72, 128, 10, "10"),
        (83, 124, 7, "12"),
    ];
    let lines = lines.map(|(left, top, size, words)| (left, top, size, words.to_owned()));
    assert_eq!(read_pdf(pdf(&[lines.into()])).await, "the risk rose¹²,¹⁵-¹⁸ in men\n10¹²");
}

#[tokio::test]
async fn line_numbers_are_left_out() {
    let words = "The trial ran for a year, and in all\npatients were cured by the new\ndrug, which was given each day\n\
                 with food and with some water\nin the morning.";
    let numbered = |left: i32| {
        (23..).zip(page(words)).map(move |(nth, line): (i32, Line)| ((left, line.1, 10, nth.to_string()), line))
    };
    let drawn_first = numbered(51).flat_map(|(number, line)| [number, line]).collect();
    let drawn_after = |left| numbered(left).flat_map(|(number, line)| [line, number]).collect();
    let drawn_last = page(words).into_iter().chain(numbered(51).map(|(number, _)| number)).collect();
    for lines in [drawn_first, drawn_after(51), drawn_after(540), drawn_last] {
        assert_eq!(read_pdf(pdf(&[lines])).await, words);
    }
}

#[tokio::test]
async fn figures_that_only_look_like_line_numbers_or_a_watermark_stay() {
    let at = |left: i32, nth: i32, words: &str| (left, 100 + 14 * nth, 10, words.to_owned());
    let beside =
        |words: &str| (0..5).flat_map(|nth| [at(72, nth, words), at(400, nth, &(nth + 21).to_string())]).collect();
    let years = (0..5).flat_map(|nth| [at(72, nth, &(nth + 2021).to_string()), at(110, nth, "Opened")]);
    let prose = || (0..5).map(|nth| at(330, nth, "and so the firm went on growing"));
    let bars = (0..5).map(|nth| (72 + 35 * nth, 400 - 25 * nth, 26, (nth + 21).to_string()));
    for lines in [
        beside("Oslo"),
        beside("a) the scope of this agreement"),
        beside("agree with it more than not ........"),
        years.chain(prose()).collect(),
        prose().chain(bars).collect(),
    ] {
        let read = read_pdf(pdf(&[lines])).await;
        assert!((21..26).all(|figure| read.contains(&figure.to_string())), "{read}");
    }
}

#[tokio::test]
async fn a_watermark_is_left_out() {
    let words = ["the patients were given the new drug each day with their food"; 6].join("\n");
    for (mark, size, degrees) in [("DRAFT", 120, 45.0), ("For Peer Review", 48, 55.0), ("Confidential", 40, -30.0)] {
        assert_eq!(read_pdf(watermarked(&[page(&words)], mark, size, degrees)).await, words);
    }
    let level = read_pdf(watermarked(&[page(&words)], "A B C D", 48, 0.0)).await;
    assert!(level.contains("A B C D"), "{level}");
}

#[tokio::test]
async fn what_is_filled_in_stands_beside_its_label() {
    let read = read_pdf(include_bytes!("../../fixtures/form.pdf").into()).await;
    assert_eq!(read.replace('\t', " "), "Monthly rent: 1,200\nPet fee:\nDeposit: 3,600\nLate fee:");
}

#[tokio::test]
async fn a_scan_with_a_stamp_is_named() {
    let (_app, user, thread) = chat().await;
    let pages = [1, 2, 3].map(|nth| page(&format!("Scanned with a phone {nth}")));
    let source = user.source(&thread, "a.pdf", pdf(&pages)).await.ok();
    assert!(source["warnings"][0].as_str().unwrap().starts_with("Pages 1–3 have no text"), "{source}");
}
