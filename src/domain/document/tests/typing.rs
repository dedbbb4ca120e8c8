//! Several editors and a model on one document, with saves and revisions arriving at any time. An editor that neither
//! sends nor hears for a while is offline.

use proptest::prelude::*;
use proptest::sample::Index;

use super::merging::{edited, edits, junk};
use super::{document, seeded};
use crate::domain::document::replica::{Replica, Save};
use crate::domain::document::splice::{self, Splice};
use crate::domain::document::typing::{Other, Step};
use crate::domain::document::{Document, Marking};

/// Does what `work::documents` does, in memory.
struct Server {
    document: Document,
    /// Each revision's step and the text before it, from revision 2.
    log: Vec<(Step, String)>,
}

impl Server {
    fn since(&self, revision: i32) -> &[(Step, String)] {
        &self.log[revision as usize - 1..]
    }

    fn record(&mut self, save_id: Option<String>, change: impl FnOnce(&mut Document) -> Vec<Splice>) {
        let before = self.document.content.clone();
        let splices = change(&mut self.document);
        if !splices.is_empty() {
            self.log
                .push((Step { revision: self.document.revision, splices, typed: save_id.is_some(), save_id }, before));
        }
    }

    fn save(&mut self, base: i32, Save { save_id, mut typing }: Save) {
        if self.log.iter().all(|(step, _)| step.save_id.as_ref() != Some(&save_id)) {
            let steps: Vec<_> = self.since(base).iter().map(|(step, _)| step.clone()).collect();
            let by_position = typing.carried_by_position(&steps, &self.document.content);
            for (step, before) in self.since(base) {
                typing.carry_over(before, &Other::of(before, step).unwrap());
            }
            assert!(by_position.is_none_or(|quickly| quickly == typing));
            self.record(Some(save_id), |document| document.type_in(typing));
        }
    }

    /// With `answered`, the editor hears back.
    fn exchange(&mut self, editor: &mut Replica, answered: bool) {
        let (base, save) = (editor.stored().revision, editor.seal().first().cloned());
        save.iter().for_each(|save| self.save(base, save.clone()));
        if answered {
            self.since(base).iter().for_each(|(step, _)| _ = editor.take(step).unwrap());
            save.iter().for_each(|save| _ = editor.answered(&save.save_id));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn composed_splices_do_what_both_do(text in junk(40), first in edits(), then in edits()) {
        let middle = edited(&text, &first);
        let end = edited(&middle, &then);
        let [first, then] = [(&text, &middle), (&middle, &end)].map(|(old, new)| super::super::diff::splices(old, new));
        prop_assert_eq!(splice::apply(&text, &splice::compose(&first, &then)), Some(end));
    }

    #[test]
    fn every_editor_ends_with_each_typed_sign_once(
        start in junk(40),
        actions in prop::collection::vec((0..4_usize, 0..6_usize, any::<Index>()), 1..60),
    ) {
        let mut server = Server { document: document(&start), log: Vec::new() };
        let mut editors = [(); 4].map(|()| Replica::new(document(&start)));
        let mut signs = Vec::new();
        for (nth, (who, action, at)) in actions.into_iter().enumerate() {
            let editor = &mut editors[who];
            match action {
                0 | 1 => {
                    let at = editor.text().floor_char_boundary(at.index(editor.text().len() + 1));
                    signs.push(char::from_u32(0x4e00 + nth as u32).unwrap());
                    let typed = [Splice::new(at..at, signs[signs.len() - 1])];
                    let fits = editor.type_in(&typed, || nth.to_string());
                    prop_assert!(fits);
                }
                2 | 3 => server.exchange(editor, action == 2),
                4 => server.since(editor.stored().revision).iter().take(1).for_each(|(step, _)| _ = editor.take(step).unwrap()),
                _ => {
                    let mut blocks: Vec<_> = server.document.content.split("\n\n").map(|block| block.replace("word", "term")).collect();
                    let by = at.index(blocks.len());
                    blocks.rotate_left(by);
                    server.record(None, |document| document.write(blocks.join("\n\n"), Marking::Review));
                }
            }
        }
        for who in [0, 1, 2, 3, 0, 1, 2] {
            server.exchange(&mut editors[who], true);
            while !editors[who].is_saved() {
                server.exchange(&mut editors[who], true);
            }
        }
        let text = &server.document.content;
        prop_assert_eq!(editors.each_ref().map(Replica::text), [text; 4]);
        // Moving the line of a fence makes other blocks of all the text, so that what stands in a conflict may
        // be in the model's text too, and what is offered may have typing in it.
        let offers = &server.document.offers;
        let is_kept = |sign: &char| match text.matches(*sign).count() {
            0 => offers.iter().any(|offer| offer.conflict.other.contains(*sign)),
            times => times == 1 || !offers.is_empty(),
        };
        prop_assert!(signs.iter().all(is_kept), "{:?} in {:?} after {:?}", signs, text, server.log);
    }
}
