//! Fewer points for a long series, with its peaks kept.

/// Of each of `runs` runs of `rows`, the lowest and the highest, or one row of a gap that fills it.
/// The first and the last row stay too.
pub fn peaks(rows: &[usize], runs: usize, value: impl Fn(usize) -> Option<f64>) -> Vec<usize> {
    if rows.len() <= runs * 2 {
        return rows.to_vec();
    }
    let size = rows.len().div_ceil(runs);
    let mut kept = Vec::from_iter([0, rows.len() - 1].into_iter().filter(|end| value(rows[*end]).is_some()));
    for (start, run) in (0..).step_by(size).zip(rows.chunks(size)) {
        let values = || (start..).zip(run).filter_map(|(place, row)| Some((place, value(*row)?)));
        let ends = [values().min_by(|a, b| a.1.total_cmp(&b.1)), values().max_by(|a, b| a.1.total_cmp(&b.1))];
        kept.extend(ends.map(|end| end.map_or(start, |(place, _)| place)));
    }
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter().map(|place| rows[place]).collect()
}
