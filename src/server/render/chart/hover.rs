//! What the page needs to show a value under the pointer or the arrow keys. `js/chart/element.ts` reads it.

use serde::Serialize;

use super::sheet::Point;
use crate::domain::text::shorten;

/// Coordinates are the sheet's, and a box is left, top, right, bottom.
#[derive(Default, Serialize)]
pub struct Marks {
    pub by: Nearest,
    pub area: [f64; 4],
    pub series: Vec<String>,
    /// A box for each series, where there is a legend.
    pub legend: Vec<[f64; 4]>,
    pub stops: Vec<Stop>,
}

/// How the pointer finds its stop.
#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Nearest {
    #[default]
    X,
    Y,
    Point,
    Angle,
}

#[derive(Serialize)]
pub struct Stop {
    label: String,
    /// Its coordinate along the labels' axis or, for a slice, the share of a turn at which it ends.
    at: f64,
    /// Each is a colour's index, x, y and the value.
    points: Vec<(usize, i32, i32, String)>,
}

impl Stop {
    pub fn new(label: &str, at: f64, points: impl IntoIterator<Item = (usize, Point, String)>) -> Self {
        let point = |(nth, (x, y), value): (usize, Point, String)| (nth, x.round() as i32, y.round() as i32, value);
        Self {
            label: shorten(label, 120),
            at: (at * 1e3).round() / 1e3,
            points: points.into_iter().map(point).collect(),
        }
    }
}
