//! A thread among its branches.

use icondata_lu as icons;
use leptos::prelude::*;

use crate::domain::chat::branch::{Family, Relative};
use crate::domain::ids::ThreadId;
use crate::ui::widgets::Icon;

/// What it is called, and where it came from.
pub fn branch_name(thread: &Relative) -> (String, String) {
    let name = if thread.deleted { "Deleted chat".into() } else { thread.title.clone() };
    let origin = match thread.branched_at_turn {
        None => "The original".into(),
        Some(0) => "Branched at the start".into(),
        Some(turn) => format!("Branched after turn {turn}"),
    };
    (name, origin)
}

/// Nothing, for a thread with no relatives.
#[component]
pub fn BranchTree(thread: ThreadId, family: Family) -> impl IntoView {
    let row = |(depth, relative): (usize, &Relative)| {
        let (id, (name, origin)) = (relative.id, branch_name(relative));
        let compare = (id != thread && !relative.deleted).then(|| {
            view! {
                <a
                    class="icon-button"
                    href=format!("/compare/{thread}/{id}")
                    aria-label=format!("Compare with {name}")
                    title="Compare with this"
                >
                    <Icon icon=icons::LuGitCompare />
                </a>
            }
        });
        view! {
            <li class:shown=id == thread style=format!("--depth: {}", depth.min(6))>
                <Icon icon=if depth == 0 { icons::LuMessageSquare } else { icons::LuGitBranch } />
                <a class="card-text" href=(!relative.deleted).then(|| format!("/c/{id}"))>
                    <span class="card-title" dir="auto">
                        {name}
                    </span>
                    <span class="card-facts">{origin}</span>
                </a>
                {compare}
            </li>
        }
    };
    let rows = family.tree().into_iter().map(row).collect_view();
    (family.0.len() > 1).then(|| {
        view! {
            <ul class="branch-tree" aria-label="Branches">
                {rows}
            </ul>
        }
    })
}
