//! Awkward charts: no text may leave the sheet or cover other text.

use serde_json::json;

use super::scale::{Scale, short};
use super::sheet::Shape;
use super::*;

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
        ["1,235", "−0.25", "125K", "2.5M", "0", "1×10²⁰"]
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
        "1",
        "Customer acquisition and retention in region ",
        "東京都の四半期ごとの売上高",
        "WWWWWWWWWWWWWWWWWWWWWWWW",
    ];
    let mut looks = fastrand::Rng::with_seed(2);
    for case in 0..800 {
        let kind = [ChartKind::Line, ChartKind::Bar, ChartKind::Pie, ChartKind::Scatter][case % 4];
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
            look: Look {
                kind,
                title: stem.repeat(3),
                x_axis_title: stem.into(),
                y_axis_title: stem.repeat(2),
                stacked: case % 3 == 0,
                horizontal: case % 5 == 0,
                unit: ["", "", "US$", "tonnes of carbon"][looks.usize(..4)].into(),
                fractions_as_percent: looks.usize(..6) == 0,
                log_axis: floor > 0.0 && size > 0.0 && looks.bool(),
                trend_line: looks.bool(),
                value_labels: looks.bool(),
                reference_value: (looks.usize(..3) == 0).then_some(size * 3.0),
                reference_label: stem.repeat(2),
                area: floor <= 0.0 && looks.bool(),
                histogram: looks.usize(..4) == 0,
                ..Look::default()
            },
            source: None,
            labels: (0..rows).map(|row| format!("{stem}{row}")).collect(),
            series: (0..count).map(&mut series).collect(),
        };
        for (layout, sheet_width) in LAYOUTS {
            let sheet = draw(&Figure::of(&chart, &[]), sheet_width);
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
    let hostile = "<script>x</script>\u{1}' fill=\"#0072B2\"";
    let chart =
        Chart::read(ChartKind::Bar, &json!({"title": hostile, "data": [{"name": hostile, "value": 1}]})).unwrap();
    for svg in [Drawn::of(&chart, &[]).responsive(None), standalone(&chart, &[])] {
        assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script"), "{svg}");
    }
    assert!(!standalone(&chart, &[]).contains('\u{1}'));
    assert!(Drawn::of(&chart, &[]).responsive(None).contains("fill=\"var(--chart-1, #0072B2)\""));
}

fn drawn(kind: ChartKind, given: serde_json::Value, hidden: &[usize]) -> Sheet {
    draw(&Figure::of(&Chart::read(kind, &given).unwrap(), hidden), 760.0)
}

fn lines(sheet: &Sheet) -> Vec<&Vec<(f64, f64)>> {
    sheet
        .shapes
        .iter()
        .filter_map(|shape| if let Shape::Line(points, _, Ink::Series(_)) = shape { Some(points) } else { None })
        .collect()
}

#[test]
fn dates_and_numbers_stand_at_their_true_distance_and_in_order() {
    for (labels, ticks) in [
        (["2026-01-11", "2026-01-01", "2026-01-02"], "5 Jan"),
        (["2020", "2010", "2011"], "2016"),
        (["10", "0", "1"], "6"),
    ] {
        let sheet = drawn(ChartKind::Line, json!({"labels": labels, "values": [100, 200, 300]}), &[]);
        let [a, b, c] = lines(&sheet)[0][..] else { panic!("three points") };
        assert!(((c.0 - a.0) / (b.0 - a.0) - 10.0).abs() < 0.02, "{labels:?}");
        let texts: Vec<_> = text_boxes(&sheet).into_iter().map(|(text, ..)| text).collect();
        assert!(texts.contains(&ticks), "{texts:?}");
    }
}

#[test]
fn a_long_series_keeps_its_peak_and_its_gap() {
    let value = |row: usize| (!(10_000..11_000).contains(&row)).then_some(if row == 31_337 { 900 } else { row % 7 });
    let sheet = drawn(
        ChartKind::Line,
        json!({"data": (0..50_000).map(|row| json!([row, value(row)])).collect::<Vec<_>>()}),
        &[],
    );
    let [before, after] = lines(&sheet)[..] else { panic!("one gap") };
    assert!(before.len() + after.len() < 2_000);
    let [_, top, _, bottom] = sheet.marks.area;
    assert_eq!(after.iter().filter(|(_, y)| *y < top.midpoint(bottom)).count(), 1);
    assert!(json!(sheet.marks).to_string().contains("\"31337\""));
}

#[test]
fn a_long_chart_of_any_kind_is_small_and_keeps_each_series_peak() {
    let mut rng = fastrand::Rng::with_seed(3);
    let row = |row: usize| {
        let mut value = |peak| if row == peak { 9_000 } else { rng.usize(..1_000) };
        json!({"name": row, "a": value(777), "b": value(31_337), "c": value(49_001)})
    };
    let given = json!({"data": (0..50_000).map(row).collect::<Vec<_>>()});
    for kind in [ChartKind::Line, ChartKind::Bar] {
        let layouts = Drawn::of(&Chart::read(kind, &given).unwrap(), &[]).layouts;
        assert!(layouts.len() < 700_000, "{kind:?}: {}", layouts.len());
        assert_eq!(layouts.matches("\"9,000\"]").count(), 3 * LAYOUTS.len(), "{kind:?}");
    }
}

#[test]
fn a_stack_shows_its_total_of_the_series_that_are_on() {
    let given = json!({"stacked": true, "data": [{"name": "Q1", "a": 31, "b": -7, "c": 12}]});
    for (hidden, totals) in [(&[][..], ["−7", "43"]), (&[0], ["−7", "12"])] {
        let sheet = drawn(ChartKind::Bar, given.clone(), hidden);
        let texts: Vec<_> = text_boxes(&sheet).into_iter().map(|(text, ..)| text).collect();
        assert_eq!(texts[texts.len() - 2..], totals);
    }
}

#[test]
fn values_side_by_side_have_one_count_of_decimals() {
    for (values, written) in [
        ([3.13912, 3.58], ["3.139", "3.580"]),
        ([1232.8, 828.0], ["1,233", "828"]),
        ([2.5, -4.0], ["2.5", "−4.0"]),
        ([30.0, 0.0], ["30", "0"]),
        ([5000.0, 0.25], ["5,000", "0.25"]),
        ([2_500_000.0, 12.0], ["2.5M", "12"]),
    ] {
        assert_eq!(values.map(super::scale::alike(values.into_iter())), written);
    }
}

#[test]
fn versions_keep_their_order() {
    let sheet = drawn(ChartKind::Line, json!({"labels": ["3.8", "3.9", "3.10", "3.11"], "values": [1, 2, 3, 4]}), &[]);
    assert!(lines(&sheet)[0].windows(2).all(|pair| pair[1].1 < pair[0].1));
}

#[test]
fn a_title_that_the_caption_repeats_is_cut_off_whole() {
    let mut chart = Chart::read(ChartKind::Bar, &json!({"labels": ["a", "b"], "values": [1, 2]})).unwrap();
    chart.look.title = "Quarterly hiring by region".into();
    let drawn = Drawn::of(&chart, &[]);
    let picture = png_at(&drawn.standalone(false), 1.0).unwrap();
    let picture = resvg::tiny_skia::Pixmap::decode_png(&picture).unwrap();
    assert!(picture.data()[..picture.width() as usize * 4 * 3].iter().all(|channel| *channel == 255));
}

#[test]
fn periods_run_on_past_the_end_of_a_year() {
    for labels in [["51", "52", "1", "2"], ["11", "12", "1", "2"], ["202511", "202512", "202601", "202602"]] {
        let sheet = drawn(ChartKind::Line, json!({"labels": labels, "values": [1, 2, 3, 4]}), &[]);
        let [a, b, c, d] = lines(&sheet)[0][..] else { panic!("four points") };
        assert!(a.1 > b.1 && b.1 > c.1 && c.1 > d.1, "{labels:?}");
        assert!(((c.0 - b.0) / (b.0 - a.0) - 1.0).abs() < 0.1, "{labels:?}");
    }
}

#[test]
fn half_a_year_of_stacked_days_keeps_every_day() {
    let row = |day: usize| [day].into_iter().chain([10 + day % 7; 12]).collect::<Vec<_>>();
    let sheet = drawn(ChartKind::Bar, json!({"stacked": true, "data": (0..180).map(row).collect::<Vec<_>>()}), &[]);
    assert_eq!(sheet.marks.stops.len(), 180);
}

#[test]
fn a_row_with_no_date_is_said_to_be_missing() {
    let sheet =
        drawn(ChartKind::Line, json!({"labels": ["2026-01", "2026-02", "(empty)"], "values": [10, 12, 500]}), &[]);
    assert!(text_boxes(&sheet).iter().any(|(text, ..)| text.starts_with("Not drawn: 1 row")));
}

#[test]
fn a_download_keeps_the_colour_and_name_of_the_series_that_is_left() {
    let given = json!({"y_axis_title": "Revenue", "data": [{"name": "North", "Tea": 30, "Coffee": 10}]});
    let picture = standalone(&Chart::read(ChartKind::Bar, &given).unwrap(), &[0]);
    assert_eq!(["Coffee", "#E69F00", "Tea", "#0072B2"].map(|part| picture.contains(part)), [true, true, false, false]);
}
