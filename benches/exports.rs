//! A long report and a long deck as files, through the real server.

#![allow(clippy::unwrap_used)]

mod support;

use std::time::Instant;

use serde_json::json;
use support::harness::chat_alone;

const CHARTS: usize = 50;
/// With a chart, they fill two pages.
const PARAGRAPHS: usize = 11;

#[tokio::main]
async fn main() {
    let (app, user, thread) = chat_alone(&[]).await;
    let (mut report, mut deck) = (String::new(), String::new());
    for nth in 0..CHARTS {
        let rows: Vec<_> = (1..=12)
            .map(|month| json!({"name": format!("M{month}"), "Cod": month * nth % 17, "Sole": month + nth}))
            .collect();
        let made = user
            .tool(
                &thread,
                "chart_generator",
                json!({"chart_type": "bar", "title": format!("Port {nth}"), "data": rows}),
            )
            .await;
        let chart = format!("![Port {nth}](artifact:{})", made["artifact_id"]);
        let paragraph =
            "Landings rose in the **northern** ports, while prices held and the cost of fuel went up again. ".repeat(5);
        report += &format!(
            "## Port {nth}\n\n{chart}\n\nSee the note.[^{nth}] {}[^{nth}]: A note.\n\n",
            format!("{paragraph}\n\n").repeat(PARAGRAPHS)
        );
        deck += &format!("# Port {nth}\n\n- Landings rose\n- Prices held\n\n{chart}\n\n---\n\n");
    }
    user.save(&thread, &report, 0).await.ok();
    let deck = user.artifact(&thread, "slides", "Ports", json!({"content": deck})).await;
    for (name, path) in [
        ("report.docx", format!("{thread}/export?format=docx&contents=true")),
        ("deck.pptx", format!("{deck}/download?format=pptx")),
    ] {
        let start = Instant::now();
        let (file, kept) = (user.download(&path).await.1, std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        println!(
            "{CHARTS} charts in {}: {:.1?}, {} MB, peak memory {} MB",
            kept.display(),
            start.elapsed(),
            file.len() >> 20,
            app.peak_memory() >> 20
        );
        std::fs::write(kept, file).unwrap();
    }
}
