//! How each kind of artifact is shown.

mod chart;
mod faces;
mod fallback;
mod frame;
mod options;
mod provenance;
mod registry;
mod text;
mod thumbnail;
mod working;

pub use frame::Preview;
pub use registry::draw;
pub use thumbnail::Thumbnail;
