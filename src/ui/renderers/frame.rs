//! Model-written pages. They run only in the sandboxed frame.

use leptos::prelude::*;

use super::faces::Faces;
use super::text;
use crate::domain::artifact::Artifact;
use crate::domain::ids::ArtifactId;
use crate::ui::widgets::Tabs;

const DEVICES: [&str; 3] = ["Phone", "Tablet", "Desktop"];

#[component]
pub fn Sandbox(id: ArtifactId, version: i32, title: String) -> impl IntoView {
    // `sandbox` is set before `src`, and never has `allow-same-origin`.
    view! {
        <iframe
            class="sandbox"
            sandbox="allow-scripts allow-forms"
            title=title
            src=format!("/frame/{id}?version={version}")
        ></iframe>
    }
}

pub fn page(artifact: &Artifact, source: String) -> AnyView {
    let (id, version, title) = (artifact.id, artifact.version, artifact.name());
    view! {
        <Faces names=["Preview", "Source"] second=move || text::code(source.clone())>
            <Sandbox id version title />
        </Faces>
    }
    .into_any()
}

/// The stylesheet gives the frame each device's real width, and scales it down to fit.
pub fn design(artifact: &Artifact, source: String) -> AnyView {
    let (id, version, title) = (artifact.id, artifact.version, artifact.name());
    let device = RwSignal::new(DEVICES.len() - 1);
    let controls = view! { <Tabs label="Width" options=DEVICES.to_vec() chosen=device on_choose=move |index| device.set(index) /> }.into_any();
    view! {
        <Faces names=["Preview", "Source"] controls second=move || text::code(source.clone())>
            <div class="device-stage" data-device=move || DEVICES[device.get()]>
                <Sandbox id version title />
            </div>
        </Faces>
    }
    .into_any()
}
