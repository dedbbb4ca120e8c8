//! Correcting how a file was read.

use leptos::prelude::*;

use super::Face;
use crate::api::datasets::{add_sheet, read_dataset_again};
use crate::domain::dataset::{Column, Dataset, Format, NO_SEPARATOR, Reading};
use crate::domain::ids::DatasetId;
use crate::ui::widgets::choice;
use crate::ui::workspace::Workspace;

const SEPARATORS: [(char, &str); 6] =
    [(',', "Comma"), (';', "Semicolon"), ('\t', "Tab"), ('|', "Bar"), (' ', "Space"), (NO_SEPARATOR, "None")];
const ENCODINGS: [&str; 12] = [
    "UTF-8",
    "UTF-16LE",
    "UTF-16BE",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "windows-1254",
    "macintosh",
    "Shift_JIS",
    "GBK",
    "Big5",
    "EUC-KR",
];
const HEADER_ROWS: usize = 30;
const MOST_DOUBTS: usize = 5;

#[derive(Clone, Copy)]
pub struct Corrector {
    workspace: Workspace,
    id: DatasetId,
    chosen: StoredValue<Reading>,
    pub busy: RwSignal<bool>,
    /// Puts the controls back after a choice that was refused.
    refused: Trigger,
}

impl Corrector {
    pub fn new(dataset: &Dataset) -> Self {
        let chosen = StoredValue::new(dataset.shape.chosen.clone());
        Self {
            workspace: Workspace::of_page(),
            id: dataset.id,
            chosen,
            busy: RwSignal::new(false),
            refused: Trigger::new(),
        }
    }

    pub fn shown<T>(self, value: T) -> T {
        self.refused.track();
        value
    }

    fn change(self, change: impl FnOnce(&mut Reading)) {
        let mut reading = self.chosen.get_value();
        change(&mut reading);
        self.busy.set(true);
        self.workspace.tasks.attempt(async move {
            let read = read_dataset_again(self.id, reading).await;
            if self.busy.try_set(false).is_none() && read.is_err() {
                self.refused.notify();
            }
            read.map(|dataset| self.workspace.data.take(dataset))
        });
    }

    pub fn set_format(self, column: &str, format: Format) {
        self.change(|reading| _ = reading.formats.insert(column.into(), format));
    }
}

/// A question for each column that can be read in two ways.
#[component]
pub fn Doubts(dataset: Dataset) -> impl IntoView {
    let corrector = Corrector::new(&dataset);
    let doubt = move |Column { name, format, or_format, .. }| {
        let answer = |format: Format| {
            let name = name.clone();
            view! {
                <button
                    type="button"
                    class="button small"
                    disabled=corrector.busy
                    on:click=move |_| corrector.set_format(&name, format)
                >
                    {format.label()}
                </button>
            }
        };
        let answers = [answer(format), answer(or_format?)];
        Some(view! {
            <div class="doubt" role="group" aria-label=format!("Format of {name}")>
                <p>{format!("“{name}” can be read in two ways. For now it is the first.")}</p>
                {answers}
            </div>
        })
    };
    dataset.shape.columns.into_iter().filter_map(doubt).take(MOST_DOUBTS).collect_view()
}

#[component]
pub fn ReadingControls(dataset: Dataset) -> impl IntoView {
    let corrector = Corrector::new(&dataset);
    let Reading { sheet, header_row, separator, encoding, .. } = dataset.shape.read_as.clone();
    let sheets = sheet.map(|sheet| {
        let options = dataset.shape.sheets.iter().map(|name| (name.clone(), name.clone())).collect();
        choice("Sheet", options, move || sheet.clone(), move |sheet| open_sheet(corrector, dataset.upload_id, sheet))
    });
    let header = header_row.map(|row| {
        let options = (0..=HEADER_ROWS.max(row))
            .map(|row| (row, if row == 0 { "None".into() } else { row.to_string() }))
            .collect();
        choice(
            "Header row",
            options,
            move || corrector.shown(row),
            move |row| corrector.change(|reading| reading.header_row = Some(row)),
        )
    });
    let separator = separator.map(|used| {
        let mut options: Vec<_> = SEPARATORS.map(|(mark, name)| (mark, name.to_owned())).into();
        options.extend(SEPARATORS.iter().all(|(mark, _)| *mark != used).then(|| (used, used.into())));
        choice(
            "Separator",
            options,
            move || corrector.shown(used),
            move |mark| corrector.change(|reading| reading.separator = Some(mark)),
        )
    });
    let encoding = encoding.map(|used| {
        let names = ENCODINGS.into_iter().chain((!ENCODINGS.contains(&&*used)).then_some(&*used));
        let options = names.map(|name| (name.to_owned(), name.to_owned())).collect();
        choice(
            "Encoding",
            options,
            move || corrector.shown(used.clone()),
            move |name| corrector.change(|reading| reading.encoding = Some(name)),
        )
    });
    view! {
        <div class="data-reading" role="group" aria-label="How the file is read">
            {sheets}
            {header}
            {separator}
            {encoding}
            <span class="hint" role="status">
                {move || corrector.busy.get().then_some("Reading…")}
            </span>
        </div>
    }
}

/// Each sheet is a dataset of its own, which is made when it is first opened.
fn open_sheet(Corrector { workspace, id, busy, .. }: Corrector, upload: DatasetId, sheet: String) {
    let Workspace { data, thread, tasks, .. } = workspace;
    let is_it =
        |dataset: &&Dataset| dataset.upload_id == upload && dataset.shape.read_as.sheet.as_ref() == Some(&sheet);
    let known = data.datasets.read_untracked().iter().find(is_it).cloned();
    let Some(thread) = thread.get_untracked() else { return };
    busy.set(true);
    tasks.attempt(async move {
        let dataset = match known {
            Some(dataset) => dataset,
            None => add_sheet(thread, id, sheet).await.inspect_err(|_| _ = busy.try_set(false))?,
        };
        let opened = (dataset.id, Face::Rows);
        data.take(dataset);
        data.open.set(Some(opened));
        Ok(())
    });
}
