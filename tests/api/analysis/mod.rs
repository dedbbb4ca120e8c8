//! SQL over a chat's datasets, and the figures in a text that follow them.

mod live_numbers;
mod next_month;
mod peer;
mod queries;

use serde_json::{Value, json};

use crate::harness::Client;

const SALES: &str = "Region,Year,Revenue\nNorth,2024,100\nNorth,2025,112.4\nSouth,2024,50\nSouth,2025,45\n";
const NEXT_SALES: &str = "Region,Year,Revenue\nNorth,2024,100\nNorth,2025,131\nWest,2024,10\nWest,2025,20\n";
const GROWTH: &str = "SELECT Region, sum(Revenue) FILTER (WHERE Year = 2025) / sum(Revenue) FILTER (WHERE Year = 2024) - 1 AS Growth \
    FROM sales GROUP BY Region ORDER BY Region";

async fn ask(user: &Client, thread: &str, sql: &str) -> Value {
    user.tool(thread, "query_dataset", json!({"sql": sql})).await
}

async fn save(user: &Client, thread: &str, sql: &str) -> i64 {
    let saved = user.tool(thread, "query_dataset", json!({"sql": sql, "save_as_table": "Kept"})).await;
    saved["artifact_id"].as_i64().unwrap_or_else(|| panic!("{saved}"))
}

/// Gives its rows.
async fn refresh(user: &Client, table: i64) -> Value {
    user.post(&format!("/artifacts/{table}/refresh"), json!({})).await.ok()["payload"]["rows"].clone()
}
