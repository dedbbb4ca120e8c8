//! Which datasets a stored query reads next, or what its user must be asked first.

use super::editions::{Edition, Next, Origin};
use super::series::{self, Standing, is_kin};
use crate::domain::data::dataset::{Dataset, Refreshed};
use crate::domain::data::query::Source;
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::DatasetId;

/// What the user has said of the files to use.
#[derive(Clone, Copy, Default)]
pub struct Answers<'a> {
    pub picked: &'a [DatasetId],
    /// Whether it moves on to the later files of a series, or stays with its own.
    pub moves_on: Option<bool>,
    /// Whether there is someone to ask for more. Otherwise it keeps to its own files.
    pub may_ask: bool,
}

impl Answers<'_> {
    pub fn are_given(self) -> bool {
        self.moves_on.is_some() || !self.picked.is_empty()
    }
}

/// An edition for each of the `parts`, or the question.
pub fn next<'a>(
    parts: &'a [Source],
    held: &'a [Dataset],
    answers: Answers,
) -> AppResult<Result<Vec<Edition<'a>>, Refreshed>> {
    let origins: Vec<_> = parts.iter().map(|part| Origin::of(part, held)).collect();
    let standings = series::standings(&origins);
    let offers: Vec<_> = standings.iter().flat_map(|own| &own.next).map(|next| next.said.clone()).collect();
    if answers.may_ask && !answers.are_given() && !offers.is_empty() {
        return Ok(Err(Refreshed::Offers(offers)));
    }
    let named = |id: &DatasetId| held.iter().find(|dataset| dataset.has_id(*id));
    let mut picked: Vec<_> =
        answers.picked.iter().map(named).collect::<Option<_>>().ok_or_else(|| AppError::not_found("dataset"))?;
    let mut editions = Vec::new();
    for (origin, standing) in origins.iter().zip(standings) {
        let choices = choices(origin, &origins);
        let is_offered = |dataset: &&Dataset| parts.len() == 1 || choices.iter().any(|(id, _)| *id == dataset.id);
        let unasked = unpicked(origin, standing, &choices, answers);
        // Each answer on the page is to a question about one table, and must not go to another that had none.
        let needs_none = answers.may_ask && parts.len() > 1 && matches!(unasked, Ok(Ok(_)));
        let edition = match picked.iter().position(is_offered).filter(|_| !needs_none) {
            Some(nth) => Ok(origin.picked(picked.remove(nth))),
            None => unasked?,
        };
        match edition {
            Ok(edition) => editions.push(edition),
            Err(why) => return Ok(Err(Refreshed::Asks { why, choices })),
        }
    }
    let unused =
        |unused: &Dataset| format!("{} cannot take the place of any table that this query reads.", unused.title());
    picked.first().map_or(Ok(Ok(editions)), |first| Err(AppError::Invalid(unused(first))))
}

/// Less the files that stand for another of the query's tables, or follow one.
fn choices(origin: &Origin, all: &[Origin]) -> Vec<(DatasetId, String)> {
    let is_for = |origin: &Origin, dataset: &Dataset| {
        dataset.has_id(origin.source.dataset_id) || origin.has_name(dataset) || is_kin(origin, dataset)
    };
    let is_open = |dataset: &Dataset| is_for(origin, dataset) || !all.iter().any(|other| is_for(other, dataset));
    let mut choices = origin.choices();
    choices.retain(|(id, _)| origin.datasets.iter().any(|dataset| dataset.id == *id && is_open(dataset)));
    choices
}

/// The inner error is why the user must choose.
fn unpicked<'a>(
    origin: &Origin<'a>,
    Standing { is_fixed, news, next }: Standing<'a>,
    choices: &[(DatasetId, String)],
    Answers { moves_on, may_ask, .. }: Answers,
) -> AppResult<Result<Edition<'a>, String>> {
    match (next, moves_on, origin.own) {
        (Some(next), Some(true), _) => return Ok(Ok(next.to)),
        (Some(_), None, _) if is_fixed => {
            return Err(AppError::invalid(
                "This query reads earlier editions of a file, so it is refreshed only on the page, which asks whether to move on.",
            ));
        }
        (None, _, Some(own)) if may_ask && let Some(news) = news => {
            let own = own.title();
            return Ok(Err(format!(
                "{news} is new, and may or may not replace {own}. To read both, change the SQL under Query."
            )));
        }
        (_, _, Some(own)) if is_fixed => return Ok(Ok(Edition::Dataset(own))),
        _ => {}
    }
    let is_stranger = |dataset: &Dataset| !is_kin(origin, dataset) && !dataset.has_id(origin.source.dataset_id);
    let has_stranger =
        origin.datasets.iter().any(|dataset| is_stranger(dataset) && choices.iter().any(|(id, _)| *id == dataset.id));
    match (origin.next(), origin.own) {
        (Next::Is(edition), _) => Ok(Ok(edition)),
        (Next::MayBe(own), _) if may_ask && has_stranger => Ok(Err(format!("There is no newer {}.", own.name))),
        (Next::MayBe(own), _) => Ok(Ok(Edition::Dataset(own))),
        (Next::Unknown(why), None) if choices.is_empty() => Err(AppError::NotFound(format!("{why} Upload it again."))),
        (Next::Unknown(why), _) if may_ask => Ok(Err(why)),
        (Next::Unknown(why), None) => Err(AppError::NotFound(format!("{why} Upload it again, or give a dataset_id."))),
        (Next::Unknown(why), Some(_)) => {
            Err(AppError::Conflict(format!("{why} Give the dataset_id of the one to use.")))
        }
    }
}

/// The end of a sentence about a result whose numbers may not be those of the `held` datasets.
pub fn why_behind(parts: &[Source], held: &[Dataset]) -> Option<String> {
    let origins: Vec<_> = parts.iter().map(|part| Origin::of(part, held)).collect();
    let why = |(origin, standing): (&Origin, Standing)| match (standing, origin.next()) {
        (Standing { news: Some(news), next: Some(_), .. }, _) => Some(format!("is behind the newer {news}")),
        (Standing { news: Some(news), .. }, _) => Some(format!("may be behind the newer {news}")),
        (Standing { is_fixed: true, .. }, _) => None,
        (_, Next::Is(Edition::Dataset(own))) if own.has_id(origin.source.dataset_id) => None,
        (_, Next::Is(Edition::Dataset(newer) | Edition::Within(newer))) => {
            Some(format!("is behind the newer {}", newer.name))
        }
        (_, Next::Unknown(_)) if origin.own.is_some() => Some("is behind a newer file".into()),
        (_, Next::MayBe(_) | Next::Unknown(_)) => None,
    };
    origins.iter().zip(series::standings(&origins)).find_map(why)
}
