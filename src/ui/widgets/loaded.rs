//! The one way to show something that is loading, has failed or has come.

use icondata_lu as icons;
use leptos::either::Either;
use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::components::Redirect;
use leptos_router::hooks::use_location;
use leptos_router::location::Url;

use super::Icon;
use crate::domain::error::{AppError, AppResult};

/// A reactive view that gets new DOM on every run. Leptos would otherwise patch the old elements,
/// with their scroll positions, editors and frames still in them.
pub fn remounting<V: IntoView + 'static>(render: impl Fn() -> V + Send + 'static) -> impl IntoView {
    let mut left = false;
    move || {
        left = !left;
        if left { Either::Left(render()) } else { Either::Right(render()) }
    }
}

#[component]
pub fn Loaded<T, F, V>(
    resource: Resource<AppResult<T>>,
    /// Nothing is around it, so a failure brings its own title and landmark.
    #[prop(optional)]
    whole_page: bool,
    children: F,
) -> impl IntoView
where
    T: Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + 'static,
    F: Fn(T) -> V + Send + Sync + 'static,
    V: IntoView + 'static,
{
    let content = remounting(move || {
        resource.get().map(|result| {
            untrack(|| match result {
                Ok(value) => children(value).into_any(),
                Err(error) if whole_page => view! {
                    <DeadEnd title="Nothing to show">
                        <Failure error retry=move |()| resource.refetch() />
                    </DeadEnd>
                }
                .into_any(),
                Err(error) => view! { <Failure error retry=move |()| resource.refetch() /> }.into_any(),
            })
        })
    });
    view! { <Transition fallback=Spinner>{content}</Transition> }
}

/// A whole page that says why there is nothing on it.
#[component]
pub fn DeadEnd(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <Title text=title />
        <div class="app">
            <header class="top-bar">
                <a class="brand" href="/">
                    "Tandem"
                </a>
                <h1 class="page-title">{title}</h1>
            </header>
            <main class="dead-end">{children()}</main>
        </div>
    }
}

#[component]
pub fn Failure(error: AppError, #[prop(optional, into)] retry: Option<Callback<()>>) -> impl IntoView {
    // In the browser, `js/boot/sign-in.ts` loads the login page anew.
    if let (AppError::SignedOut(_), true) = (&error, cfg!(feature = "ssr")) {
        let location = use_location();
        let path = match (location.pathname.get_untracked(), location.search.get_untracked()) {
            (path, _) if path == "/" => "/login".to_owned(),
            (path, query) => format!("/login?next={}", Url::escape(format!("{path}?{query}").trim_end_matches('?'))),
        };
        return view! { <Redirect path /> }.into_any();
    }
    #[cfg(feature = "ssr")]
    if let (Some(response), Ok(status)) = (use_context::<leptos_axum::ResponseOptions>(), error.status().try_into()) {
        response.set_status(status);
    }
    let way_out = if let Some(retry) = retry.filter(|_| error.is_passing()) {
        view! {
            <button type="button" class="button" on:click=move |_| retry.run(())>
                "Try again"
            </button>
        }
        .into_any()
    } else {
        view! {
            <a class="button" href="/">
                "Start a new chat"
            </a>
        }
        .into_any()
    };
    view! {
        <div class="empty failure" role="alert">
            <Icon icon=icons::LuCircleAlert />
            <p>{error.to_string()}</p>
            {way_out}
        </div>
    }
    .into_any()
}

#[component]
pub fn Spinner() -> impl IntoView {
    view! {
        <div class="loading" role="status" aria-label="Loading">
            <Icon icon=icons::LuLoaderCircle />
        </div>
    }
}

/// A strip that says what is wrong, with any actions as its children.
#[component]
pub fn Banner(#[prop(into)] message: String, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    view! {
        <div class="banner" role="alert">
            <Icon icon=icons::LuTriangleAlert />
            <p>{message}</p>
            {children.map(|children| children())}
        </div>
    }
}
