//! The real binary on real Postgres, driven over HTTP, with a scripted model server.

#![allow(clippy::unwrap_used)]
#![recursion_limit = "256"]

mod accounts;
mod anchors;
mod archives;
mod artifacts;
mod attachments;
mod backup;
mod branches;
mod brief;
mod contract;
mod database;
mod datasets;
mod detection;
mod doctor;
mod documents;
mod drafts;
mod drawings;
mod editions;
mod example;
mod exports;
mod fairness;
mod faults;
mod figures;
mod harness;
mod histories;
mod isolation;
mod kills;
mod layers;
mod limits;
mod lists;
mod long_turns;
mod memory;
mod model_failures;
mod models;
mod nodes;
mod operations;
mod overload;
mod page_limits;
mod people;
mod previews;
mod provider_endings;
mod providers;
mod replies;
mod rewrites;
mod shares;
mod sign_ins;
mod takes;
mod takes_at_random;
mod text_mode;
mod tools;
mod turns;
mod typing;
mod upgrades;
