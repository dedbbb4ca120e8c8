//! The real binary on real Postgres, driven over HTTP, with a scripted model server.

#![allow(clippy::unwrap_used)]
#![recursion_limit = "256"]

mod accounts;
mod archives;
mod artifacts;
mod attachments;
mod backup;
mod contract;
mod exports;
mod histories;
mod people;
mod shares;
mod branches;
mod brief;
mod database;
mod datasets;
mod detection;
mod documents;
mod drafts;
mod figures;
mod harness;
mod isolation;
mod lists;
mod model_failures;
mod models;
mod previews;
mod providers;
mod text_mode;
mod tools;
mod turns;
