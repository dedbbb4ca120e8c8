//! Identifiers, a type for each, so that one cannot stand in for another.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! ids {
    ($($name:ident($inner:ty)),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "ssr", derive(sqlx::Type, schemars::JsonSchema), sqlx(transparent))]
        #[serde(transparent)]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = <$inner as FromStr>::Err;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

ids!(
    UserId(Uuid),
    SpaceId(Uuid),
    ThreadId(Uuid),
    MessageId(i64),
    ArtifactId(i64),
    TokenId(i64),
    ModelId(i64),
    AttachmentId(i64),
    PictureId(i64),
    SourceId(i64),
    DatasetId(i64),
    ShareId(i64),
    InviteId(i64),
    CommentId(i64),
    WaitingId(i64)
);

impl UserId {
    pub fn own_space(self) -> SpaceId {
        SpaceId(self.0)
    }
}

impl SpaceId {
    /// The thread that holds a project's sources and datasets.
    pub fn shelf(self) -> ThreadId {
        ThreadId(self.0)
    }
}
