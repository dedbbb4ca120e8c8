//! The work between requests: storing running replies, and ending turns whose process has died.

use std::collections::HashSet;
use std::time::Duration;

use tokio::time::sleep;

use super::conclude::{self, Ending};
use crate::domain::chat::message::Status;
use crate::domain::error::AppResult;
use crate::server::app::App;
use crate::server::store::{Db, comments, turns};
use crate::server::work::comments::errands;

const FLUSH_EVERY: Duration = Duration::from_millis(250);
const RENEW_EVERY: Duration = Duration::from_secs(turns::LEASE_SECONDS as u64 / 4);

/// Never returns. What fails is tried again on the next round.
pub async fn run(app: &App) {
    let flushing = async {
        loop {
            sleep(FLUSH_EVERY).await;
            // If it fails, so does the next renewal, which says so.
            let _ = flush(app).await;
        }
    };
    let leasing = async {
        let mut was_away = true;
        loop {
            sleep(RENEW_EVERY).await;
            let outcome = match renew(app).await {
                // Nobody can renew while the database is away, so other nodes get a round to do it.
                Ok(()) if !was_away => sweep(&app.db, false).await,
                outcome => outcome,
            };
            was_away = outcome.is_err();
            warn_on_error(outcome);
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
    let (claims, chunks): (Vec<_>, Vec<_>) = app.replies.all().iter().filter_map(|live| live.unstored()).unzip();
    if !chunks.is_empty() {
        turns::store_chunks(&app.db, &chunks).await?;
        claims.into_iter().zip(&chunks).for_each(|(claim, chunk)| claim.stored(chunk));
        app.hub.tell_others(chunks.iter().map(|chunk| chunk.turn.thread_id));
    }
    Ok(())
}

/// A turn that another node has ended stops calling its model.
async fn renew(app: &App) -> AppResult<()> {
    let running = app.replies.all();
    let turns: Vec<_> = running.iter().map(|live| live.turn).collect();
    let renewed: HashSet<_> = turns::renew_leases(&app.db, &turns).await?.into_iter().collect();
    for ended in running.iter().filter(|live| !renewed.contains(&live.turn.thread_id)) {
        ended.ask_to_halt(Status::Stopped);
    }
    Ok(())
}

pub async fn sweep(db: &Db, ignore_leases: bool) -> AppResult<()> {
    for turn in turns::abandoned(db, ignore_leases).await? {
        warn_on_error(conclude::stored_turn(db, turn, Ending::halted(Status::Interrupted)).await.map(drop));
    }
    for (space, thread, id) in comments::abandoned(db, ignore_leases).await? {
        warn_on_error(errands::fail(db, (space, thread), &[id], errands::INTERRUPTED).await);
    }
    Ok(())
}
