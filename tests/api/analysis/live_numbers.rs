//! A figure in the text, wherever the text is shown.

use reqwest::Method;
use serde_json::{Value, json};

use super::{GROWTH, NEXT_SALES, SALES, refresh, save};
use crate::archives::path;
use crate::harness::{Answer, Client, call, chat, text, unzip};

async fn markdown(user: &Client, thread: &str) -> String {
    String::from_utf8(user.download(&format!("{thread}/export?format=md")).await.1).unwrap().trim().into()
}

fn prose(table: i64) -> String {
    format!(
        "North rose by [12.4%](artifact:{table}?row=North&column=Growth), South by [−10%](artifact:{table}?row=South&column=Growth)."
    )
}

#[tokio::test]
async fn a_figure_follows_refresh_and_leaves_as_plain_text() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let table = save(&user, &thread, GROWTH).await;
    let written = user.tool(&thread, "update_document", json!({"content": prose(table)})).await;
    assert!(written["summary"].as_str().unwrap().ends_with("Checked 2 live numbers: 2 right."), "{written}");
    let mut links = Vec::new();
    for terms in [json!({"revision": 1}), json!({"follow": true})] {
        links.push(
            user.post(&format!("{thread}/document/shares"), terms).await.ok()["url"]
                .as_str()
                .unwrap()
                .replace(&app.url, ""),
        );
    }
    let visit = async |link: &str| Answer::to(app.nobody().request_at(Method::GET, link)).await.text;
    assert!(visit(&links[1]).await.contains("North rose by 12.4%, South by −10%."));
    app.model.reply([text("Noted.")]);
    user.turn(&thread, "Note it").await;
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 1})).await.ok());

    user.upload(&thread, "sales.csv", NEXT_SALES).await.ok();
    refresh(&user, table).await;
    let now = "North rose by 31.0%, South by [figure missing].";
    let shown = user
        .server_fn("render_document", json!({"thread": thread.rsplit('/').next(), "content": prose(table)}))
        .await
        .text;
    assert!(
        shown.contains("live-number changed") && shown.contains("It was 12.4%") && shown.contains("live-number gone"),
        "{shown}"
    );
    assert!(visit(&links[0]).await.contains("North rose by 12.4%, South by −10%."), "a pinned link");
    assert!(visit(&links[1]).await.contains(now));
    assert!(String::from_utf8_lossy(&user.download(&format!("{thread}/export?format=html")).await.1).contains(now));
    let word = String::from_utf8_lossy(
        &unzip(&user.download(&format!("{thread}/export?format=docx")).await.1)["word/document.xml"],
    )
    .into_owned();
    assert!(word.contains("31.0%") && !word.contains("12.4") && !word.contains("hyperlink"), "{word}");
    let imported = path(&user.import(user.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    assert_eq!(markdown(&user, &branch).await, "North rose by 12.4%, South by −10%.");

    app.model.reply([text("I will.")]);
    user.turn(&thread, "Check it").await;
    assert!(app.model.last_prompt().contains(r#""reads_as":"31.0%""#), "the model is told");
    let stranger = app.user().await;
    let theirs = stranger.thread().await;
    stranger.tool(&theirs, "update_document", json!({"content": prose(table)})).await;
    assert_eq!(markdown(&stranger, &theirs).await.matches("figure missing").count(), 2);
    user.send(Method::DELETE, &format!("/artifacts/{table}"), json!({})).await.ok();
    assert_eq!(markdown(&user, &thread).await.matches("figure missing").count(), 2);
    assert!(markdown(&user, &imported).await.starts_with("North rose by 31.0%,"));
}

#[tokio::test]
async fn a_model_is_told_of_a_figure_that_is_not_its_cell() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let table = save(&user, &thread, &GROWTH.replace("AS Growth", "AS \"Growth (y/y)\"")).await;
    let content = format!(
        "Up [15%](artifact:{table}?row=north&column=Growth (y/y)) and [3](artifact:{table}?row=East&column=Growth (y/y))."
    );
    app.model
        .reply([call("update_document", json!({"content": content}))])
        .reply([text(&content)])
        .reply([text("I meant 12%.")]);
    user.turn(&thread, "Write it").await;
    let requests = app.model.requests();
    for (told, wanted) in [(&requests[1], "numbers_to_mend"), (&requests[2], "short correction")] {
        let last = told["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap();
        assert!(
            [wanted, "0.124", "There is no row “East”. It has “North” and “South”."]
                .iter()
                .all(|part| last.contains(part)),
            "{last}"
        );
    }
    assert!(markdown(&user, &thread).await.starts_with("Up 12% and "));
}

#[tokio::test]
async fn a_model_hears_of_a_wrong_figure_and_a_wrong_quote_together() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let table = save(&user, &thread, GROWTH).await;
    let source = user.source(&thread, "survey.txt", "Slate lasts a century.").await.ok()["id"].clone();
    let said = format!("Up [15%](artifact:{table}?row=North&column=Growth), [A](source:{source} \"Tiles last\").");
    app.model.reply([text(&said)]).reply([text("I was wrong twice.")]);
    user.turn(&thread, "Say it").await;
    let told = app.model.requests()[1]["messages"].as_array().unwrap().last().unwrap()["content"].to_string();
    assert!(told.contains("0.124") && told.contains("Tiles last"), "{told}");
}

#[tokio::test]
async fn a_figure_that_follows_an_address_with_no_space_leaves_with_its_cells_value() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let table = save(&user, &thread, GROWTH).await;
    user.save(&thread, &format!("见https://example.com/b，共[15%](artifact:{table}?row=North&column=Growth)"), 0)
        .await
        .ok();
    assert_eq!(markdown(&user, &thread).await, "见https://example.com/b，共12%");
}

#[tokio::test]
async fn changes_since_a_revision_have_each_figure_as_it_read_then() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let table = save(&user, &thread, GROWTH).await;
    let write = async |thread: &str, end: &str| {
        let content = format!("North rose by [12.4%](artifact:{table}?row=North&column=Growth) {end}.");
        user.tool(thread, "update_document", json!({"content": content})).await
    };
    write(&thread, "today").await;
    write(&thread, "lately").await;
    app.model.reply([text("Noted.")]).reply([text("Again.")]);
    user.turn(&thread, "Note it").await;
    user.turn(&thread, "Note it again").await;
    user.upload(&thread, "sales.csv", NEXT_SALES).await.ok();
    refresh(&user, table).await;
    let changes = async |thread: &str, point: Value, against: i32| {
        let asked = json!({"thread": thread.rsplit('/').next(), "point": point, "against": against});
        let past = user.server_fn("load_past", asked).await.ok();
        let pieces = past["difference"].as_array().unwrap().iter();
        pieces.filter_map(|piece| piece["Removed"].as_str().or(piece["Added"].as_str())).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(changes(&thread, json!({"Turn": 1}), 1).await, "today lately");
    let since = changes(&thread, json!({"Turn": 2}), 2).await;
    assert!(since.starts_with("12") && since.contains("31"), "{since}");
    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 2})).await.ok());
    assert_eq!(changes(&branch, json!({"Turn": 2}), 2).await, since);

    write(&thread, "of late").await;
    assert_eq!(changes(&thread, json!({"Revision": 2}), 1).await, "today lately");
    user.send(Method::DELETE, &format!("/artifacts/{table}"), json!({})).await.ok();
    assert_eq!(changes(&thread, json!({"Revision": 2}), 1).await, "today lately");
}

#[tokio::test]
async fn a_ratio_that_is_written_as_if_it_were_in_percent_is_pointed_out() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", "Region,Before,Now\nNorth,100,250\n").await.ok();
    let sql =
        r#"SELECT Region, "Now" / "Before" - 1 AS Growth, 100 * ("Now" / "Before" - 1) / 250 AS Daily FROM sales"#;
    let table = save(&user, &thread, sql).await;
    let told = async |growth: &str, daily: &str| {
        let content = format!("[{growth}](artifact:{table}?column=Growth), [{daily}](artifact:{table}?column=Daily)");
        let written = user.tool(&thread, "update_document", json!({"content": content})).await;
        let shared = json!({"shared": {"Document": thread.rsplit('/').next()}});
        let concerns = user.server_fn("list_concerns", shared).await.text;
        [written["summary"].to_string(), concerns]
    };
    assert!(told("150%", "0.6%").await.iter().all(|said| !said.contains("may mean")));
    assert!(told("1.5%", "0.6%").await.iter().all(|said| said.contains("1.5% may mean 150.0%")));
    assert!(told("150%", "60.0%").await.iter().all(|said| said.contains("60.0% may mean 0.6%")));
}
