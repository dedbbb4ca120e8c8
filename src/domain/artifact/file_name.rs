//! The name that a download gets.

use super::{Artifact, language};
use crate::domain::chat::thread::Thread;

const MAX_STEM_BYTES: usize = 120;

/// A title that is already a file name is kept. Any other gets the id, as titles repeat.
/// `extension` is that of the format asked for, where it is not the artifact's source.
pub fn of(artifact: &Artifact, extension: Option<&str>) -> String {
    let asked = extension.as_slice();
    let fitting = if asked.is_empty() { language::extensions(artifact.source_language()) } else { asked };
    let title = artifact.name();
    let version = if artifact.version > 1 { format!("-v{}", artifact.version) } else { String::new() };
    match title.rsplit_once('.').filter(|(_, own)| fitting.contains(&&*own.to_lowercase())) {
        Some((path, own)) => format!("{}{version}.{own}", stem(path.rsplit('/').next().unwrap_or(path))),
        None => format!("{}-{}{version}.{}", stem(&title), artifact.id, fitting.first().unwrap_or(&"txt")),
    }
}

/// Titles repeat, so the start of its id goes with it. `ending` follows that.
pub fn of_thread(thread: &Thread, ending: &str) -> String {
    format!("{}-{:.8}{ending}", stem(&thread.title), thread.id.to_string())
}

fn stem(title: &str) -> String {
    let unsafe_char = |c: char| {
        // Direction overrides can disguise an extension.
        c.is_control() || r#"/\:*?"<>|"#.contains(c) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let safe = title.replace(unsafe_char, "-");
    match safe[..safe.floor_char_boundary(MAX_STEM_BYTES)].trim_matches(['.', ' ', '-']) {
        "" => "untitled".into(),
        stem => stem.into(),
    }
}
