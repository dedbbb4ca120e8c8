//! What every request shares, and who a request is from.

use std::collections::HashMap;
use std::hash::RandomState;
use std::sync::Arc;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::domain::artifact::Pick;
use crate::domain::chat::import::ImportReport;
use crate::domain::error::AppResult;
use crate::domain::ids::{SpaceId, ThreadId, UserId};
use crate::domain::limits::MB;
use crate::domain::source::Progress;
use crate::server::auth::attempts::Attempts;
use crate::server::auth::secrets;
use crate::server::auth::sign_ins::SignIns;
use crate::server::auth::vault::Vault;
use crate::server::ops::assets::Assets;
use crate::server::ops::metrics::Metrics;
use crate::server::ops::settings::Settings;
use crate::server::render::{Figure, Showing};
use crate::server::runtime::cache::Cache;
use crate::server::runtime::permits::{Admission, Permits};
use crate::server::store::datasets::CellsId;
use crate::server::store::{Actor, Db, Reach, Tx};
use crate::server::stream::hub::Hub;
use crate::server::stream::live::Replies;

pub struct App {
    pub settings: Settings,
    pub assets: Assets,
    pub db: Db,
    pub hub: Hub,
    pub replies: Arc<Replies>,
    pub admission: Admission,
    pub permits: Permits,
    /// A permit for each that may still be opened.
    pub connections: Arc<Semaphore>,
    pub vault: Vault,
    pub attempts: Attempts,
    pub sign_ins: SignIns,
    /// Set where the first account needs the link that is printed at start.
    pub setup_token: Option<String>,
    /// Each user's running or last import, until the server restarts.
    pub imports: Mutex<HashMap<UserId, ImportReport>>,
    /// The sources that are being read, by their chats and names.
    pub readings: Mutex<HashMap<(ThreadId, String), Progress>>,
    pub caches: Caches,
    pub metrics: Metrics,
    /// Ends the streams that would otherwise stay open.
    pub closing: CancellationToken,
}

/// Each is keyed by something that never changes, and that only a transaction which may read it finds.
pub struct Caches {
    pub figures: Cache<Pick, Arc<Figure>>,
    /// The pages of share links, by `hasher`'s hash of all that they are made from.
    pub pages: Cache<u64, Showing>,
    pub hasher: RandomState,
    /// What the model is told of each column of a dataset.
    pub profiles: Cache<CellsId, Arc<[String]>>,
    /// The page and heading at which a quote is, by `hasher`'s hash of it with its text and the page that it cites.
    pub quotes: Cache<u64, Option<(i32, String)>>,
}

impl App {
    pub fn new(settings: Settings, assets: Assets, db: Db, vault: Vault) -> AppResult<Self> {
        let (hub, capacity) = (Hub::default(), &settings.capacity);
        let announcer = hub.clone();
        Ok(Self {
            assets,
            db: db.with_quota(capacity.quota_mb).announcing(move |thread, typed| announcer.committed(thread, typed)),
            hub,
            replies: Arc::default(),
            admission: Admission::new(capacity.max_user_turns, capacity.max_turns),
            permits: Permits::new(),
            connections: Arc::new(Semaphore::new(capacity.max_connections.min(Semaphore::MAX_PERMITS))),
            vault,
            attempts: Attempts::default(),
            sign_ins: SignIns::default(),
            setup_token: (!settings.is_local()).then(secrets::new_secret).transpose()?,
            imports: Mutex::default(),
            readings: Mutex::default(),
            caches: Caches {
                quotes: Cache::new(4 * MB, |place| place.as_ref().map_or(0, |(_, heading)| heading.len())),
                figures: Cache::new(48 * MB, |figure| figure.memory_bytes()),
                pages: Cache::new(48 * MB, |page| page.title.len() + page.html.len()),
                hasher: RandomState::new(),
                profiles: Cache::new(4 * MB, |columns| columns.iter().map(String::len).sum()),
            },
            metrics: Metrics::new(),
            closing: CancellationToken::new(),
            settings,
        })
    }

    pub async fn check_health(&self) -> AppResult<()> {
        self.db.ping().await
    }
}

/// A signed-in user, at whichever door.
#[derive(Clone)]
pub struct Caller {
    pub app: Arc<App>,
    pub user: UserId,
    reach: Reach,
}

impl Caller {
    pub fn new(app: &Arc<App>, actor: impl Into<Actor>) -> Self {
        let Actor { user, reach } = actor.into();
        Self { app: app.clone(), user, reach }
    }

    /// The same user, to whom only one of their spaces is open.
    pub fn within(&self, space: SpaceId) -> Self {
        Self { reach: Reach::Only(space), ..self.clone() }
    }

    pub fn actor(&self) -> Actor {
        Actor { user: self.user, reach: self.reach }
    }

    /// For a transaction that will lock this thread.
    pub async fn begin_in(&self, thread: ThreadId) -> AppResult<Tx> {
        self.app.db.begin_in(self.actor(), thread).await
    }

    pub async fn begin(&self) -> AppResult<Tx> {
        self.app.db.begin(self.actor()).await
    }

    pub async fn snapshot(&self) -> AppResult<Tx> {
        self.app.db.snapshot(self.actor()).await
    }

    /// Runs work on a text that may be long, in its turn. Call it with no transaction open.
    pub async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AppResult<T> {
        self.app.permits.computing.take(self.user).await?.run(work).await
    }

    /// For what a turn reads and writes as it starts or ends.
    pub async fn in_lane<T>(&self, job: BoxFuture<'_, T>) -> T {
        self.app.permits.bookkeeping.run(self.user, job).await
    }
}
