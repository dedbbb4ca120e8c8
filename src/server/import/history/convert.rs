//! How a chat that was read becomes an archive, detection included.

use std::collections::HashMap;

use super::chat::{Chat, Read, blank, short, version};
use crate::domain::artifact::detect::{findings, revision};
use crate::domain::artifact::{Artifact, language_of};
use crate::domain::chat::archive::{Archive, Kept, KeptVersion, Place, VERSION};
use crate::domain::chat::attachment::File;
use crate::domain::ids::ThreadId;
use crate::domain::limits::REVISABLE_ARTIFACTS;
use crate::domain::text::counted;

pub struct Converted {
    pub archive: Archive,
    /// An attachment's id is its place here.
    pub files: Vec<File>,
    pub left_out: Option<String>,
}

impl Chat {
    pub fn convert(self) -> Converted {
        let in_view = self.turns_in_view();
        let Self { title, pinned, created_at, turns, made, files, left_out, .. } = self;
        let mut artifacts: Vec<_> = made.into_iter().map(|made| made.kept).collect();
        let (mut line, mut revisable) = (0, artifacts.len());
        for (nth, read) in turns.iter().enumerate() {
            if read.spot.line != line {
                (line, revisable) = (read.spot.line, artifacts.len());
            }
            add_detected(&mut artifacts, revisable, nth, read);
        }
        let places = places(&turns);
        for version in artifacts.iter_mut().flat_map(|kept| &mut kept.versions) {
            version.turn = version.turn.map(|nth| places[nth as usize].turn);
        }
        let mut turns: Vec<_> = turns.into_iter().map(|read| read.turn).collect();
        turns.iter_mut().zip(places).for_each(|(turn, place)| turn.place = place);
        let updated_at = turns.iter().map(|turn| turn.started_at).max().unwrap_or(created_at);
        let (hidden_turns, title) = (turns.split_off(in_view), Some(title));
        let left_out: Vec<_> =
            left_out.into_iter().filter(|(_, count)| *count > 0).map(|(what, count)| counted(count, what)).collect();
        Converted {
            archive: Archive {
                title,
                pinned,
                created_at,
                updated_at,
                turns,
                hidden_turns,
                artifacts,
                version: VERSION,
                ..Archive::default()
            },
            files,
            left_out: (!left_out.is_empty()).then(|| format!("Imported without {}.", left_out.join(", "))),
        }
    }
}

fn places(turns: &[Read]) -> Vec<Place> {
    let mut order: Vec<_> = (0..turns.len()).collect();
    order.sort_by_key(|nth| turns[*nth].spot.rank);
    let (mut places, mut questions) = (vec![Place::default(); turns.len()], HashMap::new());
    for (number, nth) in (1..).zip(order) {
        let Read { turn, spot, .. } = &turns[nth];
        places[nth] = Place {
            turn: number,
            parent: spot.after.map_or(0, |after| places[after].turn),
            chosen: spot.line == spot.after.map_or(0, |after| turns[after].spot.line),
            reworded: questions.insert(spot.after, &turn.question.text).is_some_and(|last| *last != turn.question.text),
        };
    }
    places
}

/// By the rules of a live reply. Only the artifacts from `revisable` on can get a next version.
fn add_detected(artifacts: &mut Vec<Kept>, revisable: usize, nth: usize, read: &Read) {
    let findings = findings(&read.turn.reply.text, false);
    if findings.is_empty() {
        return;
    }
    let mut recent: Vec<_> =
        artifacts[revisable..].iter().rev().filter_map(|kept| Some((kept, kept.versions.last()?))).collect();
    recent.sort_by_key(|(_, latest)| std::cmp::Reverse(latest.turn_index));
    let as_stored = |(kept, latest): (&Kept, &KeptVersion)| Artifact {
        id: kept.id,
        thread_id: ThreadId(uuid::Uuid::nil()),
        turn_index: kept.versions[0].turn_index,
        artifact_type: latest.artifact_type.clone(),
        title: kept.title.clone(),
        language: language_of(&latest.payload),
        payload: latest.payload.clone(),
        created_at: latest.created_at,
        version: kept.versions.len() as i32,
        latest_version: kept.versions.len() as i32,
    };
    let earlier: Vec<_> = recent.into_iter().take(REVISABLE_ARTIFACTS).map(as_stored).collect();
    for (ordinal, (mut found, revision)) in (0..).zip(findings.against(&earlier, read.index).found) {
        let (mut title, mut place) = (found.title.text.clone(), artifacts.len());
        match revision {
            Some(revision::Revision { index, content }) => {
                title = earlier[index].title.clone().filter(|_| !found.title.is_name).unwrap_or(title);
                (place, found.text.content) = (earlier[index].id.0 as usize - 1, content);
            }
            None => artifacts.push(blank(place, read.spot.line)),
        }
        let version = version(found.draft(short(&title)), nth, read);
        artifacts[place].title.clone_from(&version.title);
        artifacts[place].versions.push(KeptVersion {
            ordinal: Some(ordinal),
            body_key: Some(found.body_key),
            ..version
        });
    }
}
