//! `/preview/{artifact}`: a page in a tab of its own, in the same sandbox.

use leptos::prelude::*;
use leptos_meta::Title;
use leptos_router::hooks::use_params_map;

use crate::api::artifacts::load_artifact;
use crate::domain::artifact::kind::Kind;
use crate::domain::artifact::{ArtifactView, Pick};
use crate::domain::error::AppError;
use crate::ui::renderers::Preview;
use crate::ui::state::url::UrlQuery;
use crate::ui::widgets::Loaded;

#[component]
pub fn PreviewPage() -> impl IntoView {
    let (params, url) = (use_params_map(), UrlQuery::new());
    let pick =
        move || Some(Pick { id: params.read().get_str("artifact")?.parse().ok()?, version: url.parse("version") });
    let page = Resource::new(pick, async |pick| {
        let view = load_artifact(pick.ok_or_else(|| AppError::not_found("page"))?).await?;
        view.artifact.kind().is_some_and(Kind::is_framed).then_some(view).ok_or_else(|| AppError::not_found("page"))
    });
    let show = |ArtifactView { artifact, .. }| {
        let name = artifact.name();
        view! {
            <Title text=artifact.name() />
            <main class="app">
                <h1 class="visually-hidden">{name}</h1>
                <Preview artifact mode="alone" />
            </main>
        }
    };
    view! { <Loaded resource=page whole_page=true children=show /> }
}
