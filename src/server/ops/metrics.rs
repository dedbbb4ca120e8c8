//! This node's figures, in Prometheus's text format.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::domain::chat::message::Status;
use crate::domain::error::AppResult;
use crate::server::runtime::internal;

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

    /// Each of the `gauges` is a name, what it means, and its present value.
    pub fn text<'a>(&self, gauges: impl IntoIterator<Item = (&'a str, &'a str, usize)>) -> AppResult<String> {
        let mut registry = Registry::with_prefix("tandem");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_seconds", "Time until an answer starts", self.request_seconds.clone());
        registry.register("turns", "Turns ended", self.turns.clone());
        registry.register("reply_bytes", "Text and reasoning of ended turns", self.reply_bytes.clone());
        registry.register("drawings", "Versions of charts and tables drawn", self.drawings.clone());
        for (name, help, now) in gauges {
            let gauge = Gauge::<i64>::default();
            gauge.set(now as i64);
            registry.register(name, help, gauge);
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).map_err(internal)?;
        Ok(text)
    }
}
