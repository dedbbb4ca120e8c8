//! A part of a long list.

use serde::{Deserialize, Serialize};

/// One page of a list, and the cursor of the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
}
