//! Awkward charts: no text may leave the sheet or cover other text.

use serde_json::json;

use super::scale::{Scale, short};
use super::sheet::Shape;
use super::*;
use crate::domain::chart::Series;

#[test]
fn ticks_are_round_and_written_in_one_unit() {
    let labels = |values: &[f64], with_zero| Scale::covering(values.iter().copied(), with_zero, 6.0).labels().join(" ");
    assert_eq!(labels(&[30.0, 47.0], true), "0 10 20 30 40 50");
    assert_eq!(labels(&[-1200.0, 3100.0], true), "−2,000 −1,000 0 1,000 2,000 3,000 4,000");
    assert_eq!(labels(&[0.0, 0.0], true), "0 1");
    assert_eq!(labels(&[0.1, 0.3], true), "0 0.05 0.10 0.15 0.20 0.25 0.30");
    assert_eq!(labels(&[1e15], true), "0 2×10¹⁴ 4×10¹⁴ 6×10¹⁴ 8×10¹⁴ 1×10¹⁵");
    assert_eq!(labels(&[1.2e6, 1.5e6], false), "1.20M 1.25M 1.30M 1.35M 1.40M 1.45M 1.50M");
    assert_eq!(labels(&[1_000_001.0, 1_000_004.0], false).split(' ').next(), Some("1,000,001.0"));
    assert_eq!(labels(&[3e-7], true), "0 5×10⁻⁸ 1×10⁻⁷ 1.5×10⁻⁷ 2×10⁻⁷ 2.5×10⁻⁷ 3×10⁻⁷");
    assert_eq!(
        [1234.5, -0.25, 125_400.0, 2.5e6, 0.0, 1e20].map(short),
        ["1,234", "−0.25", "125K", "2.5M", "0", "1×10²⁰"]
    );
}

/// Left, right and middle height.
fn text_boxes(sheet: &Sheet) -> Vec<(&str, f64, f64, f64)> {
    let mut boxes = Vec::new();
    for shape in &sheet.shapes {
        if let Shape::Text(text, (x, y), font, anchor) = shape {
            let wide = width(text, *font);
            let left = match anchor {
                Anchor::Start => *x,
                Anchor::Middle => x - wide / 2.0,
                Anchor::End => x - wide,
            };
            boxes.push((&**text, left, left + wide, *y));
        }
    }
    boxes
}

#[test]
fn text_stays_on_the_sheet_and_apart() {
    let mut rng = fastrand::Rng::with_seed(16);
    let stems = [
        "Q",
        "2026-03-",
        "Customer acquisition and retention in region ",
        "東京都の四半期ごとの売上高",
        "WWWWWWWWWWWWWWWWWWWWWWWW",
    ];
    for case in 0..240 {
        let kind = [ChartKind::Line, ChartKind::Bar, ChartKind::Pie][case % 3];
        let rows = [1, 2, 5, 12, 30, 500][rng.usize(..6)];
        let size = [0.0, 1e-6, 1.0, 5e4, 1e15][rng.usize(..5)];
        let (count, floor) = if kind == ChartKind::Pie {
            (1, 0.0)
        } else {
            ([1, 2, 12][rng.usize(..3)], [0.0, -0.5, -1.0, 50.0][rng.usize(..4)])
        };
        let stem = stems[rng.usize(..stems.len())];
        let mut series = |nth| Series {
            name: format!("{stem}{nth}"),
            values: (0..rows).map(|_| Some((rng.f64() + floor) * size)).collect(),
        };
        let chart = Chart {
            kind,
            title: stem.repeat(3),
            x_axis_title: stem.into(),
            y_axis_title: stem.repeat(2),
            labels: (0..rows).map(|row| format!("{stem}{row}")).collect(),
            series: (0..count).map(&mut series).collect(),
        };
        for (layout, sheet_width) in LAYOUTS {
            let sheet = draw(&chart, sheet_width);
            let boxes = text_boxes(&sheet);
            for (index, (text, left, right, y)) in boxes.iter().enumerate() {
                let inside = *left >= 0.0 && *right <= sheet.width && (6.0..=sheet.height - 6.0).contains(y);
                assert!(inside, "case {case}, {layout}: {text:?} leaves the sheet");
                let covered = boxes[..index]
                    .iter()
                    .find(|other| other.1 < right - 0.01 && *left < other.2 - 0.01 && (other.3 - y).abs() < 11.0);
                assert_eq!(covered, None, "case {case}, {layout}: under {text:?}");
            }
        }
    }
}

#[test]
fn labels_stay_text() {
    let hostile = "<script>x</script>\u{1} fill=\"#4F5BD5\"";
    let chart =
        Chart::read(ChartKind::Bar, &json!({"title": hostile, "data": [{"name": hostile, "value": 1}]})).unwrap();
    for svg in [responsive(&chart), standalone(&chart)] {
        assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script"), "{svg}");
    }
    assert!(!standalone(&chart).contains('\u{1}'));
    assert!(responsive(&chart).contains("fill=\"var(--chart-1, #4F5BD5)\""));
}
