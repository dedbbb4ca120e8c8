//! The real binary on real Postgres, driven over HTTP, with a scripted model server.

#![allow(clippy::unwrap_used)]
#![recursion_limit = "256"]

mod accounts;
mod artifacts;
mod branches;
mod brief;
mod database;
mod detection;
mod documents;
mod harness;
mod isolation;
mod lists;
mod model_failures;
mod tools;
mod turns;
