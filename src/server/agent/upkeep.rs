//! The work between requests: storing running replies, and ending turns whose process has died.

use std::time::Duration;

use tokio::time::sleep;

use super::conclude::{self, Ending};
use crate::domain::error::AppResult;
use crate::domain::message::Status;
use crate::server::App;
use crate::server::store::{Db, turns};

const FLUSH_EVERY: Duration = Duration::from_millis(250);
const RENEW_EVERY: Duration = Duration::from_secs(turns::LEASE_SECONDS as u64 / 4);

/// Never returns. What fails is tried again on the next round.
pub async fn run(app: &App) {
    let flushing = async {
        loop {
            sleep(FLUSH_EVERY).await;
            warn_on_error(flush(app).await);
        }
    };
    let leasing = async {
        loop {
            sleep(RENEW_EVERY).await;
            warn_on_error(renew_and_sweep(app).await);
        }
    };
    tokio::join!(flushing, leasing);
}

fn warn_on_error(result: AppResult<()>) {
    if let Err(error) = result {
        tracing::warn!(%error, "upkeep failed");
    }
}

async fn flush(app: &App) -> AppResult<()> {
    let (claims, chunks): (Vec<_>, Vec<_>) = app.agent.all_live().iter().filter_map(|live| live.unstored()).unzip();
    if !chunks.is_empty() {
        turns::store_chunks(&app.db, &chunks).await?;
        claims.into_iter().zip(&chunks).for_each(|(claim, chunk)| claim.stored(chunk));
    }
    Ok(())
}

async fn renew_and_sweep(app: &App) -> AppResult<()> {
    let running: Vec<_> = app.agent.all_live().iter().map(|live| live.turn).collect();
    if !running.is_empty() {
        turns::renew_leases(&app.db, &running).await?;
    }
    sweep(&app.db, false).await
}

pub async fn sweep(db: &Db, ignore_leases: bool) -> AppResult<()> {
    for turn in turns::abandoned(db, ignore_leases).await? {
        warn_on_error(conclude::stored_turn(db, turn, Ending::halted(Status::Interrupted)).await);
    }
    Ok(())
}
