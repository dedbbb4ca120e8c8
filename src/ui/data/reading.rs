//! Correcting how a file was read.

use leptos::prelude::*;

use crate::api::datasets::{add_sheet, read_dataset_again};
use crate::domain::data::dataset::{ALL_TABLES, Answer, Dataset, Doubt, Format, NO_SEPARATOR, Reading};
use crate::domain::ids::DatasetId;
use crate::ui::state::data::Face;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::choice;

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
        let correcting = self.workspace.data.correcting;
        let under_way = correcting.get_value().filter(|(id, _)| *id == self.id);
        let mut reading = under_way.map_or(self.chosen.get_value(), |(_, reading)| reading);
        change(&mut reading);
        let asked = Some((self.id, reading.clone()));
        correcting.set_value(asked.clone());
        self.busy.set(true);
        self.workspace.tasks.attempt(async move {
            let read = read_dataset_again(self.workspace.thread.get_untracked(), self.id, reading).await;
            if correcting.get_value() == asked {
                correcting.set_value(None);
            }
            if self.busy.try_set(false).is_none() && read.is_err() {
                self.refused.notify();
            }
            read.map(|dataset| self.workspace.data.replace(self.id, dataset))
        });
    }

    pub fn set_format(self, column: &str, format: Format) {
        self.change(|reading| _ = reading.formats.insert(column.into(), format));
    }
}

/// What the file leaves open. The first answer to each question is the one that holds for now.
#[component]
pub fn Doubts(dataset: Dataset) -> impl IntoView {
    let corrector = Corrector::new(&dataset);
    let answer = move |Answer { label, choice }| {
        let choose = move |_| corrector.change(|reading| *reading = Reading::with(reading.clone(), choice.clone()));
        view! {
            <button type="button" class="button small" dir="auto" disabled=corrector.busy on:click=choose>
                {label}
            </button>
        }
    };
    let question = move |Doubt { text, column, answers }| {
        view! {
            <div class="doubt" role="group" aria-label=column.map_or("Total rows".into(), |name| format!("Format of {name}"))>
                <p dir="auto">{text}</p>
                {answers.into_iter().map(answer).collect_view()}
            </div>
        }
    };
    dataset.shape.questions().take(MOST_DOUBTS).cloned().map(question).collect_view()
}

#[component]
pub fn ReadingControls(dataset: Dataset) -> impl IntoView {
    let corrector = Corrector::new(&dataset);
    let Reading { sheet, table, header_row, separator, encoding, .. } = dataset.shape.read_as.clone();
    let upload = dataset.upload_id;
    let tables = table.map(|table| {
        let names = dataset.shape.tables.iter().map(String::as_str).chain([ALL_TABLES]);
        let (options, sheet) = (names.map(|name| (name.to_owned(), name.to_owned())).collect(), sheet.clone());
        choice(
            "Table",
            options,
            move || table.clone(),
            move |table| open_part(corrector, upload, sheet.clone(), Some(table)),
        )
    });
    let sheets = sheet.map(|sheet| {
        let options = dataset.shape.sheets.iter().map(|name| (name.clone(), name.clone())).collect();
        choice("Sheet", options, move || sheet.clone(), move |sheet| open_part(corrector, upload, Some(sheet), None))
    });
    let are_counted = dataset.shape.chosen.count_totals;
    let totals = (dataset.shape.total_rows > 0 || are_counted).then(|| {
        choice(
            "Total rows",
            vec![(false, "Left out".into()), (true, "Counted".into())],
            move || corrector.shown(are_counted),
            move |are_counted| corrector.change(|reading| reading.count_totals = are_counted),
        )
    });
    let header = header_row.map(|row| {
        let first = row.saturating_sub(HEADER_ROWS / 2).max(1);
        let options = [0]
            .into_iter()
            .chain(first..first + HEADER_ROWS)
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
            {tables}
            {header}
            {separator}
            {encoding}
            {totals}
            <button
                type="button"
                class="button small"
                title="Read the file again, without your corrections"
                disabled=corrector.busy
                on:click=move |_| corrector.change(|reading| *reading = Reading::default())
            >
                "Read afresh"
            </button>
            <span class="hint" role="status">
                {move || corrector.busy.get().then_some("Reading…")}
            </span>
        </div>
    }
}

/// Each sheet or table is a dataset of its own, which is made when it is first opened.
fn open_part(corrector: Corrector, upload: DatasetId, sheet: Option<String>, table: Option<String>) {
    let Corrector { workspace: Workspace { data, thread, tasks, .. }, id, busy, .. } = corrector;
    let is_it = |Dataset { upload_id, shape, .. }: &&Dataset| {
        let is_table = shape.read_as.table.as_ref() == table.as_ref().or(shape.tables.first());
        *upload_id == upload && shape.read_as.sheet == sheet && is_table
    };
    let known = data.datasets.read_untracked().iter().find(is_it).cloned();
    let Some(thread) = thread.get_untracked() else { return };
    busy.set(true);
    tasks.attempt(async move {
        let dataset = match known {
            Some(dataset) => dataset,
            None => add_sheet(thread, id, sheet, table).await.inspect_err(|_| _ = busy.try_set(false))?,
        };
        let opened = (dataset.id, Face::Rows);
        data.take(dataset);
        data.open.set(Some(opened));
        Ok(())
    });
}
