//! When something happened, in words that need no time zone.

use chrono::{DateTime, Utc};
use leptos::prelude::*;

use crate::domain::data::date;
use crate::domain::text::counted;

#[component]
pub fn Ago(time: DateTime<Utc>) -> impl IntoView {
    let words = match (Utc::now() - time).num_minutes().max(0) as usize {
        0 => "just now".into(),
        minutes @ 1..60 => format!("{} ago", counted(minutes, "minute")),
        minutes @ 60..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes @ 1440..43_200 => format!("{} ago", counted(minutes / 1440, "day")),
        _ => time.format(date::WRITTEN).to_string(),
    };
    view! { <time datetime=time.to_rfc3339()>{words}</time> }
}
