//! The difference between any two versions.

use icondata_lu as icons;
use leptos::prelude::*;

use super::header::VersionSelect;
use crate::api::artifacts::diff_versions;
use crate::domain::artifact::{ArtifactView, DiffLine};
use crate::ui::widgets::{Empty, Loaded};

/// More than anyone reads, and few enough to draw at once.
const MAX_LINES: usize = 5_000;

#[component]
pub fn Compare(view: ArtifactView) -> impl IntoView {
    let ArtifactView { artifact, versions, .. } = view;
    let (id, newer) = (artifact.id, artifact.version.max(2));
    let (from, to) = (RwSignal::new(newer - 1), RwSignal::new(newer));
    let hunks = Resource::new(move || (from.get(), to.get()), move |(from, to)| diff_versions(id, from, to));
    view! {
        <div class="toolbar compare-bar">
            <VersionSelect
                label="From version"
                versions=versions.clone()
                chosen=newer - 1
                on_choose=move |version| from.set(version)
            />
            <span>"to"</span>
            <VersionSelect label="To version" versions chosen=newer on_choose=move |version| to.set(version) />
        </div>
        <Loaded resource=hunks children=|hunks| view! { <Diff hunks /> } />
    }
}

#[component]
fn Diff(hunks: Vec<Vec<DiffLine>>) -> impl IntoView {
    if hunks.is_empty() {
        return view! { <Empty icon=icons::LuGitCompare title="No differences" hint="These two versions have the same content." /> }.into_any();
    }
    let count = |test: fn(&&DiffLine) -> bool| hunks.iter().flatten().filter(test).count();
    let added = count(|line| line.old.is_none() && line.new.is_some());
    let mut summary = format!("{added} added, {} removed", count(|line| line.new.is_none() && line.old.is_some()));
    if count(|_| true) > MAX_LINES {
        summary += &format!("; the first {MAX_LINES} lines are shown");
    }
    let mut room = MAX_LINES;
    let hunk = |mut lines: Vec<DiffLine>| {
        lines.truncate(room);
        room -= lines.len();
        (!lines.is_empty()).then(|| view! { <tbody>{lines.into_iter().map(row).collect_view()}</tbody> })
    };
    let hunks = hunks.into_iter().filter_map(hunk).collect_view();
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label="Changed lines">
            <table class="diff">
                <caption>{summary}</caption>
                {hunks}
            </table>
        </div>
    }
    .into_any()
}

fn row(DiffLine { old, new, text }: DiffLine) -> AnyView {
    let (class, text) = match (old, new) {
        (None, None) => return view! { <tr><th colspan="3" scope="rowgroup">{text}</th></tr> }.into_any(),
        (None, _) => ("added", view! { <ins>{text}</ins> }.into_any()),
        (_, None) => ("removed", view! { <del>{text}</del> }.into_any()),
        _ => ("same", text.into_any()),
    };
    view! {
        <tr class=class>
            <td class="line-number">{old}</td>
            <td class="line-number">{new}</td>
            <td class="line-text">{text}</td>
        </tr>
    }
    .into_any()
}
