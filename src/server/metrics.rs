//! This node's figures, in Prometheus's text format.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::store::users;
use super::{Caller, internal};
use crate::domain::error::AppResult;
use crate::domain::message::Status;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    requests: Family<Labels, Counter>,
    request_seconds: Histogram,
    turns: Family<Labels, Counter>,
    reply_bytes: Counter,
    pub drawings: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        Self {
            requests: Family::default(),
            request_seconds: Histogram::new(exponential_buckets(0.001, 4.0, 8)),
            turns: Family::default(),
            reply_bytes: Counter::default(),
            drawings: Counter::default(),
        }
    }

    pub fn answered(&self, route: &str, status: u16, time: Duration) {
        self.requests.get_or_create(&vec![("route", route.into()), ("status", status.to_string())]).inc();
        self.request_seconds.observe(time.as_secs_f64());
    }

    pub fn turn_ended(&self, status: Status, reply_bytes: usize) {
        self.turns.get_or_create(&vec![("status", format!("{status:?}").to_lowercase())]).inc();
        self.reply_bytes.inc_by(reply_bytes as u64);
    }
}

pub async fn text(caller: &Caller) -> AppResult<String> {
    users::require_admin(&mut caller.begin().await?, "read the metrics").await?;
    let (app, mut registry) = (&caller.app, Registry::with_prefix("tandem"));
    let Metrics { requests, request_seconds, turns, reply_bytes, drawings } = &app.metrics;
    registry.register("requests", "Requests answered", requests.clone());
    registry.register("request_seconds", "Time until an answer starts", request_seconds.clone());
    registry.register("turns", "Turns ended", turns.clone());
    registry.register("reply_bytes", "Text and reasoning of ended turns", reply_bytes.clone());
    registry.register("drawings", "Versions of charts and tables drawn", drawings.clone());
    for (name, help, now) in [
        (
            "connections",
            "Open connections",
            app.settings.capacity.max_connections - app.connections.available_permits(),
        ),
        ("running_turns", "Turns that this node is running", app.agent.running()),
        ("database_connections_in_use", "Connections taken from the pool", app.db.connections_in_use()),
    ] {
        let gauge = Gauge::<i64>::default();
        gauge.set(now as i64);
        registry.register(name, help, gauge);
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).map_err(internal)?;
    Ok(text)
}
