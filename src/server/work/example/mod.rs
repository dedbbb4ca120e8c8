//! The example chat. It is made as a user or a script would make it, so it needs no model and pretends to none.

use serde_json::{Value, json};

use super::versions::{self, Origin};
use super::{artifacts, brief, datasets, documents, figures, sources, threads, writing_in};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Author, Draft};
use crate::domain::chat::brief::{BriefChange, Strength};
use crate::domain::data::chart::{ChartKind, Look};
use crate::domain::data::dataset::Reading;
use crate::domain::document::Base;
use crate::domain::error::AppResult;
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::server::app::Caller;
use crate::server::runtime::internal;

pub async fn create(caller: &Caller) -> AppResult<ThreadId> {
    let thread = threads::create(caller, Some("Example: a bakery's year"), None).await?.id;
    let filled = fill(caller, thread).await;
    if filled.is_err() {
        threads::delete(caller, thread).await?;
    }
    filled.map(|()| thread)
}

async fn fill(caller: &Caller, thread: ThreadId) -> AppResult<()> {
    let file = futures::stream::iter([Ok(include_str!("sales.csv").into())]);
    datasets::upload(caller, thread, "example-sales.csv", Reading::default(), file).await?;
    let file = futures::stream::iter([Ok(include_str!("survey.md").into())]);
    let survey = sources::add(caller, thread, "example-survey.md", file).await?.id;
    let page = Draft {
        artifact_type: Kind::Html.facts().artifact_type.into(),
        title: Some("Dough calculator".into()),
        payload: json!({"content": include_str!("calculator.html")}),
    };
    artifacts::create(caller, thread, page).await?;

    let revenue = json!([{"fn": "sum", "column": "revenue"}]);
    let by_month = json!({"group_by": "month(date)", "split_by": "product", "aggregates": revenue});
    let months = chart(caller, thread, ChartKind::Line, "Revenue by month", by_month).await?;
    let by_product =
        json!({"group_by": "product", "aggregates": [{"fn": "sum", "column": "revenue", "as": "revenue"}]});
    let products = chart(caller, thread, ChartKind::Pie, "Share of the year", by_product).await?;
    let text = include_str!("document.md")
        .replace("{months}", &months.to_string())
        .replace("{survey}", &survey.to_string())
        .replace("{products}", &products.to_string());
    documents::save(caller, thread, text, Base::Latest, None).await?;

    let changes = vec![
        BriefChange::SetObjective { text: "A one-page review of the year, for the bakery's staff.".into() },
        BriefChange::AddPreference { text: "Plain words".into(), strength: Strength::Must, suggested: false },
        BriefChange::AddTodo { text: "Add a plan for the summer".into(), done: false },
    ];
    brief::change(caller, thread, changes).await.map(drop)
}

async fn chart(caller: &Caller, thread: ThreadId, kind: ChartKind, title: &str, query: Value) -> AppResult<ArtifactId> {
    let (query, look) =
        (serde_json::from_value(query).map_err(internal)?, Look { kind, title: title.into(), ..Look::default() });
    let draft = figures::chart(caller, thread, query, look).await?.draft();
    let (mut tx, thread) = writing_in(caller, thread).await?;
    let id = versions::write(&mut tx, thread, None, draft, Origin::By(Author::Agent)).await?.id;
    tx.commit_with(id).await
}
