//! Events on their way out: waking readers, running replies, and other nodes. It knows no use cases and no HTTP.

pub mod follow;
pub mod hub;
pub mod live;
pub mod relay;
