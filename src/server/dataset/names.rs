//! Finding a column or a table by a name that someone has typed.

use crate::domain::error::{AppError, AppResult};

/// Without its case, spaces and underscores.
pub fn bare(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '(', ')'], "")
}

pub fn is_same(one: &str, other: &str) -> bool {
    one == other || bare(one) == bare(other)
}

/// A name that differs only in spelling is taken where it can mean one column. Otherwise the error has the nearest.
pub fn find(names: &[&str], given: &str) -> AppResult<usize> {
    if let Some(exact) = names.iter().position(|name| *name == given) {
        return Ok(exact);
    }
    match (0..names.len()).filter(|index| is_same(names[*index], given)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => Err(AppError::Invalid(unknown(names, given))),
    }
}

pub fn unknown(names: &[&str], given: &str) -> String {
    let wanted = bare(given);
    let nearness = |name: &str| strsim::jaro_winkler(&bare(name), &wanted) + f64::from(bare(name).contains(&wanted));
    let mut nearest: Vec<_> = names.iter().map(|name| (nearness(name), format!("{name:?}"))).collect();
    nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest: Vec<_> = nearest.into_iter().take(5).map(|(_, name)| name).collect();
    let hint = if nearest.is_empty() { String::new() } else { format!(" The nearest are {}.", nearest.join(", ")) };
    format!("There is no column {given:?}.{hint}")
}
