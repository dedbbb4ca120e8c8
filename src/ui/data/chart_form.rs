//! A chart's controls, beside a drawing that follows them.

use std::time::Duration;

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::api::datasets::{preview_chart, save_chart};
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{Artifact, Pick};
use crate::domain::data::chart::{ChartData, ChartKind, ChartPreview, Look, number_in};
use crate::domain::ids::{ArtifactId, ThreadId};
use crate::ui::state::tasks::Tasks;
use crate::ui::state::viewer::Viewer;
use crate::ui::widgets::{Banner, Check, Spinner, TextField, choice, notes};

/// Each drawing runs the query, so typing is waited out.
const PAUSE: Duration = Duration::from_millis(150);

/// Its label, whether a look has use for it, and its field.
type Switch = (&'static str, fn(&Look) -> bool, fn(&mut Look) -> &mut bool);

const SWITCHES: [Switch; 7] = [
    ("Area", |look| look.kind == ChartKind::Line, |look| &mut look.area),
    ("Stacked", |look| look.kind == ChartKind::Bar || look.is_area(), |look| &mut look.stacked),
    ("Horizontal", |look| look.kind == ChartKind::Bar, |look| &mut look.horizontal),
    ("Log axis", Look::has_points, |look| &mut look.log_axis),
    ("Trend line", Look::has_points, |look| &mut look.trend_line),
    ("Label points", Look::has_points, |look| &mut look.value_labels),
    ("Fractions as percent", |_| true, |look| &mut look.fractions_as_percent),
];

/// `children` are the controls that choose the numbers, and `actions` stand beside the one that saves.
#[component]
pub fn ChartForm(
    thread: ThreadId,
    data: Signal<ChartData>,
    look: RwSignal<Look>,
    action: &'static str,
    #[prop(into)] on_saved: Callback<ArtifactId>,
    #[prop(into)] actions: ViewFn,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (preview, saving, tasks) = (RwSignal::new(None::<ChartPreview>), RwSignal::new(false), Tasks::new());
    Effect::new(move || {
        let (request, tasks) = (preview_chart(thread, data.get(), look.get()), Tasks::new());
        let draw = async move {
            preview.set(Some(request.await.unwrap_or_else(|error| ChartPreview {
                series: Vec::new(),
                notes: Vec::new(),
                html: Err(error.to_string()),
            })));
        };
        set_timeout(move || tasks.spawn(draw), PAUSE);
    });
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        saving.set(true);
        tasks.attempt(async move {
            let saved = save_chart(thread, data.get_untracked(), look.get_untracked()).await;
            saving.set(false);
            saved.map(|id| on_saved.run(id))
        });
    };
    let kinds =
        [(ChartKind::Bar, "Bar"), (ChartKind::Line, "Line"), (ChartKind::Pie, "Pie"), (ChartKind::Scatter, "Scatter")];
    let kind = Memo::new(move |_| look.read().kind);
    let series = Memo::new(move |_| preview.read().as_ref().map(|preview| preview.series.clone()).unwrap_or_default());
    let series_check = move |name: String| {
        let (label, own) = (name.clone(), name.clone());
        let toggle = move |on: bool| {
            let mut look = look.write();
            look.omitted.retain(|omitted| *omitted != name);
            look.omitted.extend((!on).then(|| name.clone()));
        };
        view! { <Check label checked=Signal::derive(move || !look.read().omitted.contains(&own)) on_change=toggle /> }
    };
    let reference =
        RwSignal::new(look.read_untracked().reference_value.map(|value| value.to_string()).unwrap_or_default());
    let switch = move |(label, applies, field): Switch| {
        view! {
            <Show when=move || applies(&look.read())>
                <Check label checked=Signal::derive(move || *field(&mut look.get())) on_change=move |on: bool| *field(&mut look.write()) = on />
            </Show>
        }
    };
    let drawing = move || match preview.get().map(|preview| preview.html) {
        None => view! { <Spinner /> }.into_any(),
        Some(Ok(html)) => view! { <div class="scroll chart-stage" inner_html=html></div> }.into_any(),
        Some(Err(message)) => view! { <Banner message /> }.into_any(),
    };
    view! {
        <form class="chart-form" aria-label="Chart" on:submit=save>
            <div class="chart-controls">
                {choice(
                    "Type",
                    kinds.map(|(kind, name)| (kind, name.into())).into(),
                    move || kind.get(),
                    move |kind| look.write().kind = kind,
                )} {children.map(|children| children())}
                <TextField
                    label="Title"
                    value=Signal::derive(move || look.read().title.clone())
                    on_input=move |text: String| look.write().title = text
                /> <Show when=move || kind.get() != ChartKind::Pie>
                    <TextField
                        label="X axis title"
                        value=Signal::derive(move || look.read().x_axis_title.clone())
                        on_input=move |text: String| look.write().x_axis_title = text
                    />
                    <TextField
                        label="Y axis title"
                        value=Signal::derive(move || look.read().y_axis_title.clone())
                        on_input=move |text: String| look.write().y_axis_title = text
                    />
                </Show> <TextField
                    label="Unit"
                    value=Signal::derive(move || look.read().unit.clone())
                    on_input=move |text: String| look.write().unit = text
                /> <Show when=move || kind.get() != ChartKind::Pie>
                    <TextField
                        label="Reference line at"
                        value=reference.into()
                        on_input=move |text: String| {
                            look.write().reference_value = number_in(&text.clone().into());
                            reference.set(text);
                        }
                    />
                    <Show when=move || look.read().reference_value.is_some()>
                        <TextField
                            label="Name of the line"
                            value=Signal::derive(move || look.read().reference_label.clone())
                            on_input=move |text: String| look.write().reference_label = text
                        />
                    </Show>
                </Show> <div class="checks">{SWITCHES.map(switch)}</div>
                <fieldset class="checks" hidden=move || series.read().len() < 2 && look.read().omitted.is_empty()>
                    <legend>"Series"</legend>
                    <For each=move || series.get() key=String::clone children=series_check />
                </fieldset>
            </div>
            <div class="chart-preview">
                {drawing} {move || preview.read().as_ref().and_then(|preview| notes(preview.notes.clone()))}
            </div>
            <div class="actions">
                {actions.run()} <button type="submit" class="button primary" disabled=saving>
                    {action}
                </button>
            </div>
        </form>
    }
}

#[component]
pub fn EditChart(viewer: Viewer, artifact: Artifact) -> impl IntoView {
    let kind = if let Some(Kind::Chart(kind)) = artifact.kind() { kind } else { ChartKind::default() };
    view! {
        <ChartForm
            thread=artifact.thread_id
            data=Signal::stored(ChartData::Of(Pick::at(artifact.id, artifact.version)))
            look=RwSignal::new(Look::read(kind, &artifact.payload))
            action="Save version"
            on_saved=move |id| viewer.tasks.attempt(viewer.show_latest(id))
            actions=move || {
                view! {
                    <button type="button" class="button" on:click=move |_| viewer.editing.set(false)>
                        "Cancel"
                    </button>
                }
            }
        />
    }
}
