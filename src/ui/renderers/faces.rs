//! Two ways to look at one artifact, as tabs.

use leptos::prelude::*;

use crate::ui::widgets::Tabs;

/// The first face stays mounted, so that a running page keeps its state.
#[component]
pub fn Faces(names: [&'static str; 2], #[prop(into)] second: ViewFn, children: Children) -> impl IntoView {
    let chosen = RwSignal::new(0);
    let on_second = move || chosen.get() == 1;
    view! {
        <div class="toolbar">
            <Tabs label="View" options=names.to_vec() chosen on_choose=move |index| chosen.set(index) />
        </div>
        <div class="face" hidden=on_second>
            {children()}
        </div>
        {move || on_second().then(|| second.run())}
    }
}
