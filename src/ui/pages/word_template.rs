//! The section in which a person or a project has its Word template.

use icondata_lu as icons;
use leptos::prelude::*;
use leptos_router::location::Url;

use crate::api::exports::{load_template, remove_template};
use crate::domain::ids::SpaceId;
use crate::domain::limits;
use crate::ui::browser;
use crate::ui::state::tasks::Tasks;
use crate::ui::widgets::{Banner, FileDialog, FileInput, Icon};

#[component]
pub fn WordTemplate(project: Option<SpaceId>, #[prop(into)] may_change: Signal<bool>) -> impl IntoView {
    let (tasks, dialog) = (Tasks::new(), FileDialog::default());
    let (name, error, is_busy) = (RwSignal::new(None), RwSignal::new(None::<String>), RwSignal::new(false));
    Effect::new(move |_| tasks.attempt(async move { load_template(project).await.map(|now| name.set(now)) }));
    let upload = move |mut files: Vec<web_sys::File>| {
        let Some(file) = files.pop() else { return };
        is_busy.set(true);
        tasks.spawn(async move {
            let holder = project.map_or("account".into(), |project| format!("projects/{project}"));
            let url = format!("/api/app/{holder}/template?name={}", Url::escape(&file.name()));
            let post = async {
                limits::TEMPLATE.check(file.size() as usize)?;
                browser::post::<serde_json::Value>(&url, &file, ArcRwSignal::default()).await
            };
            error.set(post.await.map(|_| name.set(Some(file.name()))).err().map(|why| why.to_string()));
            is_busy.set(false);
        });
    };
    let remove = move |_| tasks.attempt(async move { remove_template(project).await.map(|()| name.set(None)) });
    let without =
        if project.is_some() { "Without one, each member's own applies." } else { "Without one, they are plain." };
    view! {
        <section class="setting" aria-label="Word template">
            <h2>"Word template"</h2>
            <p class="hint">"Word files take their styles, page, header and footer from this file, and none of its text. " {without}</p>
            {move || error.get().map(|message| view! { <Banner message /> })}
            <div class="actions">
                <span class="hint" role="status" dir="auto">{move || if is_busy.get() { Some("Trying it…".into()) } else { name.get() }}</span>
                <button type="button" class="button" hidden=move || !may_change.get() || name.read().is_none() on:click=remove>"Remove the template"</button>
                <button type="button" class="button" hidden=move || !may_change.get() on:click=move |_| dialog.open()>
                    <Icon icon=icons::LuUpload />
                    "Choose a Word file"
                </button>
                <FileInput dialog label="File for the Word template" accept=".docx,.dotx" on_choose=upload />
            </div>
        </section>
    }
}
