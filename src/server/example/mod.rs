//! The example chat. It is made as a user would make it by hand, so it needs no model and pretends to none.

use serde_json::json;

use super::agent::tools::{self, Call};
use super::store::threads;
use super::{Caller, agent, internal, work};
use crate::domain::artifact::Draft;
use crate::domain::brief::{BriefChange, Strength};
use crate::domain::dataset::Reading;
use crate::domain::document::Base;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;

pub async fn create(caller: &Caller) -> AppResult<ThreadId> {
    let mut tx = caller.begin().await?;
    let thread = threads::create(&mut tx, Some("Example: a bakery's year")).await?.id;
    tx.commit().await?;
    let filled = fill(caller, thread).await;
    if filled.is_err() {
        agent::delete_thread(caller, thread).await?;
    }
    filled.map(|()| thread)
}

async fn fill(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let file = futures::stream::iter([Ok(include_str!("sales.csv").into())]);
    work::datasets::upload(caller, thread, "example-sales.csv", Reading::default(), file).await?;
    let page = Draft {
        artifact_type: "html".into(),
        title: Some("Dough calculator".into()),
        payload: json!({"content": include_str!("calculator.html")}),
    };
    work::artifacts::create(caller, thread, page).await?;
    let mut text = include_str!("document.md").to_owned();

    let revenue = json!([{"fn": "sum", "column": "revenue"}]);
    for (place, chart_type, title, query) in [
        (
            "{months}",
            "line",
            "Revenue by month",
            json!({"group_by": "month(date)", "split_by": "product", "aggregates": revenue}),
        ),
        ("{products}", "pie", "Share of the year", json!({"group_by": "product", "aggregates": revenue})),
    ] {
        let arguments = json!({"chart_type": chart_type, "title": title, "query": query});
        let tool = tools::find("chart_generator").ok_or_else(|| internal("there is no chart tool"))?;
        let made = Call { caller, thread, tool, arguments }.run_alone().await?;
        let chart = made.stored().ok_or(AppError::Invalid(made.summary))?;
        text = text.replace(place, &chart.id.to_string());
    }
    work::documents::save(caller, thread, text, Base::Latest, None).await?;

    let brief = vec![
        BriefChange::SetObjective { text: "A one-page review of the year, for the bakery's staff.".into() },
        BriefChange::AddPreference { text: "Plain words".into(), strength: Strength::Must, suggested: false },
        BriefChange::AddTodo { text: "Add a plan for the summer".into() },
    ];
    work::brief::change(caller, thread, brief).await.map(drop)
}
