//! Which upload is the next edition of a table, and which of the user's corrections hold for it.

use super::{query, read};
use crate::domain::data::dataset::{Dataset, PASTED, Reading, Shape, UNTITLED};
use crate::domain::data::query::Source;
use crate::domain::ids::DatasetId;

pub fn is_one_name(one: &str, other: &str) -> bool {
    one == other && ![PASTED, UNTITLED].contains(&one)
}

fn shape_of(file: &[u8], reading: Reading) -> Option<Shape> {
    read::read(file, reading, &mut |_| Ok(())).ok()
}

/// A reading without its sheet and its table.
fn corrections(reading: &Reading) -> Reading {
    Reading { sheet: None, table: None, ..reading.clone() }
}

/// `chosen`, with the corrections to the same table in the latest of the `earlier` uploads.
pub fn inherited(file: &[u8], earlier: &[Dataset], chosen: Reading) -> Reading {
    let is_corrected = earlier.iter().any(|dataset| corrections(&dataset.shape.chosen) != Reading::default());
    let Some(newer) = is_corrected.then(|| shape_of(file, chosen.clone())).flatten() else { return chosen };
    let same_table = earlier.iter().filter(|dataset| is_table(&newer, &dataset.shape.recipe()));
    match same_table.max_by_key(|dataset| dataset.upload_id) {
        Some(Dataset { shape, .. }) => {
            let names: Vec<_> = shape.columns.iter().map(|column| column.name.clone()).collect();
            corrected(file, &newer, &shape.chosen, &names)
        }
        None => chosen,
    }
}

/// Whether there is a correction that `newer` has not had.
pub fn lacks(newer: &Shape, earlier: &Reading) -> bool {
    corrections(earlier).with(newer.chosen.clone()) != newer.chosen
}

/// What is chosen for `newer`, over those of the `earlier` corrections that fit its file. One does not fit if
/// it loses the columns with these names, or if the file proves the other notation.
pub fn corrected(file: &[u8], newer: &Shape, earlier: &Reading, names: &[String]) -> Reading {
    let found = |shape: &Shape| names.iter().filter(|name| shape.column(name).is_some()).count();
    let whole = corrections(earlier);
    let of_cells = Reading { header_row: None, separator: None, encoding: None, ..whole.clone() };
    let mut shapes = [whole, of_cells].into_iter().filter_map(|tried| shape_of(file, tried.with(newer.chosen.clone())));
    let Some(mut shape) = shapes.find(|shape| found(shape) >= found(newer)) else { return newer.chosen.clone() };
    let mut reading = std::mem::take(&mut shape.chosen);
    reading.formats.retain(|name, _| match (shape.column(name), newer.column(name)) {
        _ if newer.chosen.formats.contains_key(name) => true,
        (Some(tried), Some(own)) => tried.column_type != own.column_type || tried.unread <= own.unread,
        (tried, _) => tried.is_some(),
    });
    reading
}

/// Whether it is the sheet and the table of `recipe`. A sheet's only table goes on as its first.
fn is_table(shape: &Shape, recipe: &Reading) -> bool {
    let is_first = shape.tables.first() == shape.read_as.table.as_ref();
    shape.read_as.sheet == recipe.sheet && (shape.read_as.table == recipe.table || (recipe.table.is_none() && is_first))
}

/// Where a chart's next numbers are.
#[derive(Clone, Copy)]
pub enum Edition<'a> {
    Dataset(&'a Dataset),
    /// In this one's file, and not read yet.
    Within(&'a Dataset),
}

pub enum Next<'a> {
    Is(Edition<'a>),
    /// Later uploads of other names could be meant. Its own dataset is the last choice.
    MayBe(&'a Dataset),
    /// With the reason.
    Unknown(String),
}

/// What a chart or a table was made from, among its chat's datasets.
pub struct Origin<'a> {
    pub(super) datasets: &'a [Dataset],
    pub(super) source: &'a Source,
    pub own: Option<&'a Dataset>,
    pub recipe: Reading,
}

impl<'a> Origin<'a> {
    pub fn of(source: &'a Source, datasets: &'a [Dataset]) -> Self {
        let own = datasets.iter().find(|dataset| dataset.has_id(source.dataset_id));
        let mut origin = Self { datasets, source, own, recipe: source.reading.clone() };
        if let Some(own) = own {
            origin.recipe = own.shape.recipe();
        }
        // A source with no reading has the sheet in its title alone.
        if origin.recipe.sheet.is_none()
            && let Some(named) = datasets.iter().find(|dataset| origin.has_name(dataset))
        {
            let sheet = source.dataset.strip_prefix(&format!("{} · ", named.name));
            origin.recipe.sheet =
                sheet.filter(|sheet| named.shape.sheets.iter().any(|own| own == sheet)).map(Into::into);
        }
        origin
    }

    /// Whether the two are different uploads of one file.
    pub fn is_other_edition(&self, other: &Self) -> bool {
        self.own.zip(other.own).is_some_and(|(own, its)| own.upload_id != its.upload_id && self.has_name(its))
    }

    pub fn has_name(&self, dataset: &Dataset) -> bool {
        let title = &self.source.dataset;
        let name = match self.own {
            Some(own) => &own.name,
            None if title.starts_with(&format!("{} · ", dataset.name)) => &dataset.name,
            None => title,
        };
        is_one_name(&dataset.name, name)
    }

    pub(super) fn is_later(&self, dataset: &Dataset) -> bool {
        dataset.upload_id > self.own.map_or(self.source.dataset_id, |own| own.upload_id)
    }

    /// The same sheet and table, in the upload of this dataset.
    fn same_table(&self, upload: DatasetId) -> Option<Edition<'a>> {
        let parts = || self.datasets.iter().filter(move |dataset| dataset.upload_id == upload);
        let Reading { sheet, table, .. } = &self.recipe;
        let of_sheet = parts().find(|dataset| dataset.shape.read_as.sheet == *sheet);
        let has_table = |dataset: &&Dataset| table.as_ref().is_none_or(|table| dataset.shape.tables.contains(table));
        let has_sheet = |dataset: &&Dataset| sheet.as_ref().is_some_and(|sheet| dataset.shape.sheets.contains(sheet));
        match (parts().find(|dataset| is_table(&dataset.shape, &self.recipe)), of_sheet) {
            (Some(read), _) => Some(Edition::Dataset(read)),
            (None, Some(of_sheet)) => Some(of_sheet).filter(has_table).map(Edition::Within),
            (None, None) => parts().find(has_sheet).map(Edition::Within),
        }
    }

    pub fn next(&self) -> Next<'a> {
        let named = self.datasets.iter().filter(|dataset| self.is_later(dataset) && self.has_name(dataset));
        let title = &self.source.dataset;
        match (named.max_by_key(|dataset| dataset.upload_id), self.own) {
            (Some(newest), _) => self.same_table(newest.upload_id).map_or_else(
                || Next::Unknown(format!("The newer {} lacks the sheet or table of {title}.", newest.name)),
                Next::Is,
            ),
            (None, Some(own)) if self.choices().len() > 1 => Next::MayBe(own),
            (None, Some(own)) => Next::Is(Edition::Dataset(own)),
            (None, None) => Next::Unknown(format!("{title} is no longer in this chat.")),
        }
    }

    /// Whoever picks a file means its sheet of the same name, unless they opened this one themselves.
    pub fn picked(&self, dataset: &'a Dataset) -> Edition<'a> {
        let Reading { sheet, table, .. } = &dataset.shape.chosen;
        let is_exact =
            sheet.is_some() || table.is_some() || self.own.is_some_and(|own| own.upload_id == dataset.upload_id);
        self.same_table(dataset.upload_id).filter(|_| !is_exact).unwrap_or(Edition::Dataset(dataset))
    }

    /// Whether picking this dataset would give it the columns that it reads, as far as is known.
    pub(super) fn could_read(&self, dataset: &'a Dataset) -> bool {
        let Edition::Dataset(picked) = self.picked(dataset) else { return true };
        let is_own = |name: &String| self.own.is_some_and(|own| own.shape.column(name).is_some());
        let mut read = self.source.query.column_names().into_iter().filter(is_own);
        picked.id == dataset.id && read.all(|name| picked.shape.column(&name).is_some())
    }

    /// The datasets that it could be computed from, newest first, with what picking each would give.
    pub fn choices(&self) -> Vec<(DatasetId, String)> {
        let names = |dataset: &'a Dataset| dataset.shape.columns.iter().map(|column| &column.name);
        let fits = |dataset: &'a Dataset| {
            query::fits(dataset, &self.source.query) || self.own.is_some_and(|own| names(own).eq(names(dataset)))
        };
        let mut choices: Vec<(_, String)> = Vec::new();
        for dataset in self.datasets.iter().filter(|dataset| self.own.is_none() || self.is_later(dataset)) {
            let title = match self.picked(dataset) {
                Edition::Dataset(picked) if picked.id == dataset.id && fits(picked) => picked.title(),
                Edition::Dataset(_) => continue,
                Edition::Within(file) => {
                    let parts = [Some(&file.name), self.recipe.sheet.as_ref(), self.recipe.table.as_ref()];
                    parts.into_iter().flatten().cloned().collect::<Vec<_>>().join(" · ")
                }
            };
            choices.push((dataset.id, title));
        }
        choices.extend(self.own.map(|own| (own.id, format!("Keep {}", own.title()))));
        choices
    }
}
