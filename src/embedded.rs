//! The binary's assets. A release build holds them, and a debug build reads them from where they were built.

use std::borrow::Cow;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use parking_lot::Mutex;
use rust_embed::Embed;
use tandem::Assets;

#[derive(Embed)]
#[folder = "$OUT_DIR/assets"]
struct Built;

pub fn get(path: &str) -> Option<Cow<'static, [u8]>> {
    if cfg!(debug_assertions) && path == Assets::HASH {
        follow_sources();
    }
    Built::get(path).map(|file| file.data)
}

/// Bundles again, once for each change. Where that fails, the bundler says why and the last files stay.
fn follow_sources() {
    static TRIED: Mutex<Option<SystemTime>> = Mutex::new(None);
    let (root, npm) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("TANDEM_NPM")));
    let (assets, mut tried) = (Path::new(env!("OUT_DIR")).join("assets"), TRIED.lock());
    let changed = ["js", "style", "public"].into_iter().filter_map(|folder| changed_at(&root.join(folder))).max();
    if changed > changed_at(&assets.join(Assets::HASH)).max(*tried) {
        *tried = changed;
        let arguments = [npm.join("bundle.cjs"), assets, npm.join("node_modules")];
        _ = Command::new("node").args(arguments).current_dir(root).stdout(std::io::stderr()).status();
    }
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    let inside = path.read_dir().into_iter().flatten().flatten().filter_map(|entry| changed_at(&entry.path()));
    inside.chain(path.metadata().and_then(|about| about.modified())).max()
}
