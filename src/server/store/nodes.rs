//! What the nodes on one database tell each other. A notice names threads, or says where someone's cursor is.

use crate::domain::chat::presence::Presence;
use sqlx::postgres::PgListener;

use super::Db;
use crate::domain::error::AppResult;
use crate::domain::ids::ThreadId;

const CHANNEL: &str = "tandem";
const PRESENCE: &str = "tandem_presence";
/// A payload must stay under 8,000 bytes.
const THREADS_PER_NOTICE: usize = 200;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Topic {
    /// These threads have new rows.
    Changed,
    /// Whoever runs these threads' turns should stop them.
    Stop,
}

/// Apart from the writes that it tells of, since commits that notify wait for the disk one at a time.
pub async fn tell(db: &Db, topic: Topic, threads: &[ThreadId]) -> AppResult<()> {
    let notice = |threads| serde_json::json!((db.node, topic, threads)).to_string();
    let notices: Vec<_> = threads.chunks(THREADS_PER_NOTICE).map(notice).collect();
    let query = sqlx::query("SELECT pg_notify($1, notice) FROM unnest($2::text[]) notice");
    query.bind(CHANNEL).bind(notices).execute(&db.pool).await?;
    Ok(())
}

pub async fn tell_presence(db: &Db, news: &[(ThreadId, Presence)]) -> AppResult<()> {
    let notices: Vec<_> = news.iter().map(|news| serde_json::json!((db.node, news)).to_string()).collect();
    let query = sqlx::query("SELECT pg_notify($1, notice) FROM unnest($2::text[]) notice");
    query.bind(PRESENCE).bind(notices).execute(&db.pool).await?;
    Ok(())
}

/// Passes on other nodes' notices until the connection is lost.
pub async fn listen(db: &Db, hear: impl Fn(Topic, ThreadId), see: impl Fn(ThreadId, Presence)) -> AppResult<()> {
    let mut listener = PgListener::connect_with(&db.pool).await?;
    listener.listen_all([CHANNEL, PRESENCE]).await?;
    loop {
        let notice = listener.recv().await?;
        if let Ok((node, topic, threads)) = serde_json::from_str::<(u64, Topic, Vec<ThreadId>)>(notice.payload())
            && node != db.node
        {
            threads.into_iter().for_each(|thread| hear(topic, thread));
        } else if let Ok((node, (thread, presence))) = serde_json::from_str::<(u64, _)>(notice.payload())
            && node != db.node
        {
            see(thread, presence);
        }
    }
}

/// A thread's last `seq`, and how many bytes of its running reply are stored.
pub type Progress = (i64, i32);

/// Of those that exist. They are many users', so on the system path.
pub async fn progress(db: &Db, threads: &[ThreadId]) -> AppResult<Vec<(ThreadId, Progress)>> {
    let query = sqlx::query_as(
        "SELECT id, (last_seq, coalesce((
             SELECT text_end + reasoning_end FROM reply_chunks WHERE thread_id = id
             ORDER BY text_end DESC, reasoning_end DESC LIMIT 1), 0))
         FROM threads WHERE id = ANY ($1) AND NOT deleted",
    );
    let threads: Vec<_> = threads.iter().map(|thread| thread.0).collect();
    Ok(query.bind(threads).fetch_all(&mut *db.system().await?).await?)
}
