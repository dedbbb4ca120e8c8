//! Builds the binary's assets: the JavaScript, the styles and, under `bundle`, the wasm.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    println!("cargo::rerun-if-changed=migrations");
    if !cfg!(feature = "ssr") {
        return Ok(());
    }
    // A debug binary follows the first three by itself, so that a change of them compiles nothing.
    let sources: &[_] = if is_release() { &["js", "style", "public"] } else { &[] };
    for input in sources.iter().chain(&["package-lock.json", "scripts/bundle.ts"]) {
        println!("cargo::rerun-if-changed={input}");
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let assets = out.join("assets");
    if assets.exists() {
        fs::remove_dir_all(&assets)?;
    }
    fs::create_dir_all(&assets)?;
    // Beside cargo's own folders, because `OUT_DIR` moves whenever a flag or feature changes.
    let work = out.ancestors().nth(3).unwrap_or(&out).join("front");
    let npm = work.join("npm");
    println!("cargo::rustc-env=TANDEM_NPM={}", npm.display());
    if !cfg!(any(clippy, feature = "fuzz")) {
        #[cfg(feature = "bundle")]
        required_in_release(wasm(&work, &assets))?;
        required_in_release(scripts_and_styles(&npm, &assets))?;
    }
    Ok(())
}

fn is_release() -> bool {
    env::var("PROFILE").is_ok_and(|profile| profile == "release")
}

enum Step {
    Built,
    Missing(&'static str),
}

/// A debug build goes on without a missing tool, so that `cargo test` works on any toolchain.
fn required_in_release(step: Result<Step>) -> Result {
    match step? {
        Step::Built => {}
        Step::Missing(remedy) if is_release() => return Err(remedy.into()),
        Step::Missing(remedy) => {
            println!("cargo::warning=Building without the browser half. {remedy}");
            // A path that does not exist: look again on the next build.
            println!("cargo::rerun-if-changed=missing-tool");
        }
    }
    Ok(())
}

fn scripts_and_styles(npm: &Path, assets: &Path) -> Result<Step> {
    if Command::new("npm").arg("--version").output().is_err() {
        return Ok(Step::Missing("Install Node.js and npm, or use scripts/run."));
    }
    let modules = npm.join("node_modules");
    let lock = fs::read("package-lock.json")?;
    let installed = modules.join("installed-lock.json");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        fs::create_dir_all(npm)?;
        for file in ["package.json", "package-lock.json"] {
            fs::copy(file, npm.join(file))?;
        }
        run(Command::new("npm")
            .args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])
            .current_dir(npm))?;
        fs::write(installed, lock)?;
    }
    let bundler = npm.join("bundle.cjs");
    run(Command::new(modules.join(".bin/esbuild"))
        .args(["scripts/bundle.ts", "--format=cjs", "--log-level=warning"])
        .arg(format!("--outfile={}", bundler.display())))?;
    run(Command::new("node").arg(bundler).arg(assets).arg(modules).arg(env::var("PROFILE")?))?;
    Ok(Step::Built)
}

#[cfg(feature = "bundle")]
fn wasm(target_dir: &Path, assets: &Path) -> Result<Step> {
    const TARGET: &str = "wasm32-unknown-unknown";
    for input in ["src/lib.rs", "src/api", "src/domain", "src/ui", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let libdir = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if !Path::new(String::from_utf8(libdir.stdout)?.trim()).exists() {
        return Ok(Step::Missing("Run `rustup target add wasm32-unknown-unknown`, or use scripts/run."));
    }

    let profile = if is_release() { "wasm-release" } else { "wasm-dev" };
    // Hydration needs this flag on for both halves or for neither.
    let erase = env::var_os("CARGO_CFG_ERASE_COMPONENTS").map_or("", |_| "--cfg\x1ferase_components");
    // A `cdylib` alone, as an `rlib` beside it turns LTO off. Splitting needs symbols and relocations.
    // `start_wasm` in `scripts/setup.sh` gives the same command.
    run(Command::new(env::var("CARGO")?)
        .args(["rustc", "--lib", "--crate-type", "cdylib", "--locked", "--no-default-features"])
        .args(["--features", "split", "--target", TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(target_dir)
        .args(["--", "-Cstrip=none", "-Clink-arg=--emit-relocs"])
        .env("CARGO_ENCODED_RUSTFLAGS", erase))?;

    let whole = fs::read(target_dir.join(TARGET).join(profile).join("tandem.wasm"))?;
    let first_part = target_dir.join("tandem.wasm");
    let mut splitting = wasm_split_cli_support::Options::new(&whole);
    (splitting.output_dir, splitting.main_out_path) = (assets, &first_part);
    (splitting.main_module, splitting.link_name) = ("./tandem.js", "./split.js");
    for part in wasm_split_cli_support::transform(splitting)?.split_modules {
        // Custom sections come last, and the names in them are a third of the file.
        let bytes = fs::read(&part)?;
        let sections = wasmparser::Parser::new(0).parse_all(&bytes).filter_map(|payload| payload.ok()?.as_section());
        let end = sections.filter(|(id, _)| *id != 0).last().ok_or("a part of the wasm is empty")?.1.end;
        fs::write(part, &bytes[..end.try_into()?])?;
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(&first_part)
        .web(true)?
        .keep_lld_exports(true)
        .demangle(false)
        .remove_name_section(true)
        .generate(assets)?;
    Ok(Step::Built)
}

fn run(command: &mut Command) -> Result {
    // Cargo reads a build script's stdout as instructions.
    let status = command.stdout(std::io::stderr()).status()?;
    if status.success() { Ok(()) } else { Err(format!("{} failed: {status}", command.get_program().display()).into()) }
}
