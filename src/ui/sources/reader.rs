//! A page of a source beside the text, with the quoted words marked.

use icondata_lu as icons;
use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;
use send_wrapper::SendWrapper;

use super::quoting::QuoteBar;
use crate::api::sources::view_source;
use crate::domain::error::{AppError, AppResult};
use crate::domain::source::citation::{Check, Status, WHAT_FOUND_MEANS};
use crate::domain::source::{PageView, SourceKind};
use crate::domain::text::capitalised;
use crate::ui::browser;
use crate::ui::state::layout::remembered;
use crate::ui::state::sources::Opened;
use crate::ui::state::tasks::Tasks;
use crate::ui::state::workspace::Workspace;
use crate::ui::widgets::{Banner, Icon, IconButton, Spinner, Tabs, remounting};

#[component]
pub fn Reader() -> impl IntoView {
    let open = Workspace::of_page().sources.open;
    let as_text = remembered("source-as-text", false, |stored| stored == "true", |as_text| as_text.to_string());
    remounting(move || open.get().map(|opened| untrack(|| view! { <OpenSource opened as_text /> }.into_any())))
}

#[component]
fn OpenSource(opened: Opened, as_text: RwSignal<bool>) -> impl IntoView {
    let Workspace { thread, sources, layout, .. } = Workspace::of_page();
    let Opened { at, is_cited, from } = opened;
    let (id, words) = (at.source_id, at.quote.clone());
    let source = Memo::new(move |_| sources.listed.read().iter().find(|source| source.id == id).cloned());
    let (wanted, loaded) = (RwSignal::new(None), RwSignal::new(None::<AppResult<PageView>>));
    Effect::new(move |_| {
        let (thread, at, page, as_text, is_held) =
            (thread.get()?, at.clone(), wanted.get(), as_text.get(), source.read().is_some());
        let gone = AppError::NotFound(
            match id.0 {
                0 => {
                    "This citation does not give the number of its source. Quote the words again from the Sources tab."
                }
                _ => "This source is not in this chat. Add its file again, and its citations hold again.",
            }
            .into(),
        );
        Tasks::new().spawn(async move {
            loaded.set(Some(if is_held { view_source(thread, at, page, as_text).await } else { Err(gone) }))
        });
        Some(())
    });
    let shown = Memo::new(move |_| loaded.get().and_then(Result::ok));
    let page = Signal::derive(move || wanted.get().or_else(|| Some(shown.read().as_ref()?.page)).unwrap_or(1));
    let pages = Signal::derive(move || source.read().as_ref().map_or(1, |source| source.pages));
    let go_to = Callback::new(move |number: i32| wanted.set(Some(number.clamp(1, pages.get_untracked()))));

    let (whole, body) = (NodeRef::<html::Section>::new(), NodeRef::<html::Div>::new());
    Effect::new(move |_| whole.get().map(|whole| whole.focus()));
    let is_zoomed = RwSignal::new(false);
    Effect::new(move |_| {
        shown.track();
        is_zoomed.track();
        body.get().map(|body| request_animation_frame(move || show_mark(&body)))
    });
    let close = move |()| {
        let opener = sources.opener.get_value().map(SendWrapper::take);
        layout.go_to(from);
        sources.open.set(None);
        request_animation_frame(move || {
            if let Some(opener) = opener {
                _ = opener.focus();
            }
        });
    };
    let key = move |event: KeyboardEvent| {
        let is_plain =
            !event.shift_key() && !event.alt_key() && event_target::<web_sys::Element>(&event).tag_name() != "INPUT";
        match &*event.key() {
            "Escape" => close(()),
            "ArrowLeft" if is_plain => go_to.run(page.get_untracked() - 1),
            "ArrowRight" if is_plain => go_to.run(page.get_untracked() + 1),
            _ => return,
        }
        event.stop_propagation();
    };
    let name = move || source.get().map_or("Source".into(), |source| source.name);
    let kind = Memo::new(move |_| source.read().as_ref().map(|source| source.kind));
    let download = move |()| {
        _ = thread
            .get_untracked()
            .map(|thread| browser::download(&format!("/api/app/threads/{thread}/sources/{id}/file")))
    };
    let check = Memo::new(move |_| shown.read().as_ref()?.check.clone().filter(|_| is_cited));
    let state = move || match loaded.get() {
        None => Spinner().into_any(),
        Some(Err(error)) => view! { <Banner message=error.to_string() /> }.into_any(),
        Some(Ok(_)) => ().into_any(),
    };
    view! {
        <section class="source-reader" aria-label="Source" tabindex="-1" node_ref=whole on:keydown=key>
            <header class="source-head">
                <h2 dir="auto" title=name>{name}</h2>
                <Show when=move || kind.read().is_some()>
                    <IconButton icon=icons::LuDownload label="Download the file" on_press=download />
                </Show>
                <IconButton icon=icons::LuX label="Close the source" on_press=close />
            </header>
            {move || kind.get().map(|kind| view! { <Pager kind page pages go_to as_text is_zoomed /> })}
            {move || check.get().map(|check| finding(check, &words))}
            {state}
            <div
                class="source-page"
                class:zoomed=is_zoomed
                tabindex="0"
                role="document"
                aria-label=move || format!("Page {}", page.get())
                node_ref=body
                inner_html=move || shown.get().map(|shown| shown.html).unwrap_or_default()
            ></div>
            <QuoteBar shown body />
        </section>
    }
}

fn show_mark(body: &web_sys::HtmlElement) {
    body.set_scroll_top(0);
    if let Ok(Some(mark)) = body.query_selector("mark") {
        let below = mark.get_bounding_client_rect().top() - body.get_bounding_client_rect().top();
        body.set_scroll_top(below as i32 - body.client_height() / 3);
        let beside = mark.get_bounding_client_rect().left() - body.get_bounding_client_rect().left();
        body.set_scroll_left(body.scroll_left() + beside as i32 - body.client_width() / 8);
    }
}

#[component]
fn Pager(
    kind: SourceKind,
    page: Signal<i32>,
    pages: Signal<i32>,
    go_to: Callback<i32>,
    as_text: RwSignal<bool>,
    is_zoomed: RwSignal<bool>,
) -> impl IntoView {
    let step = move |by: i32| move |()| go_to.run(page.get_untracked() + by);
    let (unit, chosen) = (kind.unit(), Signal::derive(move || usize::from(as_text.get())));
    let faces = (kind == SourceKind::Pdf).then(|| {
        let zoom = move |()| is_zoomed.set(!is_zoomed.get_untracked());
        view! {
            <Show when=move || !as_text.get()>
                <IconButton icon=icons::LuZoomIn label="Enlarge the page" pressed=is_zoomed on_press=zoom />
            </Show>
            <Tabs label="Show as" options=vec!["Page", "Text"] chosen on_choose=move |nth| as_text.set(nth == 1) />
        }
    });
    view! {
        <div class="toolbar source-pager">
            <IconButton icon=icons::LuChevronLeft label=format!("Previous {unit}") on_press=step(-1) />
            <input
                inputmode="numeric"
                aria-label=capitalised(unit)
                prop:value=move || page.get().to_string()
                on:change=move |event| go_to.run(event_target_value(&event).trim().parse().unwrap_or(page.get_untracked()))
            />
            <span>"of " {pages}</span>
            <IconButton icon=icons::LuChevronRight label=format!("Next {unit}") on_press=step(1) />
            {faces}
        </div>
    }
}

fn finding(Check { status, finding, .. }: Check, words: &str) -> impl IntoView + use<> {
    let is_missing = status == Status::Missing;
    let quoted = (is_missing && !words.is_empty()).then(|| view! { <q dir="auto">{words.to_owned()}</q> });
    view! {
        <div class=format!("source-finding {}", <&str>::from(status)) role="status">
            <Icon icon=if is_missing { icons::LuTriangleAlert } else { icons::LuCheck } />
            <p><b>{finding}</b> " " {quoted} {(!is_missing).then(|| view! { <span>{WHAT_FOUND_MEANS}</span> })}</p>
        </div>
    }
}
