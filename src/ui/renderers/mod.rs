//! How each kind of artifact is shown.

mod chart;
mod faces;
mod fallback;
mod frame;
mod registry;
mod text;

pub use frame::Sandbox;
pub use registry::draw;
