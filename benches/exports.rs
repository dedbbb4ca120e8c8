//! A long report and a long deck as files, through the real server.

#![allow(clippy::unwrap_used)]

mod support;

use std::time::Instant;

use serde_json::json;
use support::harness::chat_alone;
use support::size;

#[tokio::main]
async fn main() {
    let (app, user, thread) = chat_alone(&[]).await;
    // With a chart, eleven paragraphs fill two pages.
    let (charts, paragraphs, more_slides) = (size(50, 100), size(11, 66), size(0, 2));
    let (mut report, mut deck) = (String::new(), String::new());
    for nth in 0..charts {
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
            format!("{paragraph}\n\n").repeat(paragraphs)
        );
        deck += &format!("# Port {nth}\n\n- Landings rose\n- Prices held\n\n{chart}\n\n---\n\n");
        deck += &"# Prices\n\n- Cod held\n- Sole fell\n\n---\n\n".repeat(more_slides);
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
            "{charts} charts in {}: {:.1?}, {} MB, peak memory {} MB",
            kept.display(),
            start.elapsed(),
            file.len() >> 20,
            app.peak_memory() >> 20
        );
        std::fs::write(kept, file).unwrap();
    }
}
