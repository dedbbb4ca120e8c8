//! The parts that show a thread's past and its branches, in the side pane and on their own pages.

mod difference;
mod timeline;
mod tree;

pub use difference::Difference;
pub use timeline::{Timeline, describe, turn_name};
pub use tree::{BranchTree, branch_name};
