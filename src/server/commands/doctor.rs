//! `tandem doctor`: checks what the app needs, and says how to mend what is wrong. It stores nothing.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use nix::sys::statvfs::statvfs;

use crate::domain::limits::MB;
use crate::domain::model::ToolMode;
use crate::domain::text::{counted, listed};
use crate::server::agent;
use crate::server::export::pandoc::PANDOC;
use crate::server::ops::cluster;
use crate::server::ops::database::Database;
use crate::server::ops::settings::Settings;
use crate::server::source::pdf::POPPLER;
use crate::server::store::{Db, models};
use crate::server::work::models::Catalogue;

const LEAST_FREE_MB: u64 = 200;

/// Prints each finding as it comes, since a model can be slow to answer.
pub async fn examine(settings: &Settings) -> Result<String> {
    let mut faults = 0;
    let mut report = |subject: &str, finding: Result<String>| match finding {
        Ok(said) => println!("ok    {subject}: {said}"),
        Err(fault) => {
            faults += 1;
            println!("FAIL  {subject}: {fault:#}");
        }
    };
    let data = settings.storage.data_folder()?;
    report("Data folder", folder(&data));
    let mut stored = Vec::new();
    report("Postgres", postgres(settings, &data, &mut stored).await);
    report("Pandoc", pandoc().await);
    report("Poppler", poppler().await);
    match agent::check(settings).and_then(|()| Catalogue::of(settings, stored)) {
        Err(fault) => report("Model", Err(fault)),
        Ok(catalogue) => {
            let labels = catalogue.labels();
            if labels.is_empty() {
                report("Model", Ok("none yet. Add one in Settings, or set TANDEM_PROVIDER and TANDEM_MODEL".into()));
            }
            for label in labels {
                report(&format!("Model {label}"), model(settings, &catalogue, &label).await);
            }
        }
    }
    ensure!(faults == 0, "found {}", counted(faults, "problem"));
    Ok("Tandem is ready to run.".into())
}

async fn model(settings: &Settings, catalogue: &Catalogue, label: &str) -> Result<String> {
    let chosen = catalogue.choose(Some(label), None)?;
    let tools = chosen.spec.tools;
    let verdict = agent::test(settings, chosen).await?;
    let misset = verdict.tools == ToolMode::Text && tools == ToolMode::Native;
    ensure!(!misset, "{} Choose that in Settings, or set TANDEM_TOOLS=text", verdict.message);
    Ok(verdict.message)
}

async fn pandoc() -> Result<String> {
    let said = PANDOC.output(&std::env::temp_dir(), &["--version"]).await?;
    Ok(String::from_utf8_lossy(&said).lines().next().unwrap_or_default().into())
}

async fn poppler() -> Result<String> {
    for program in &POPPLER {
        program.output(&std::env::temp_dir(), &["-v"]).await?;
    }
    Ok(format!("{} run", listed(&POPPLER.map(|program| program.name.into()))))
}

fn folder(data: &Path) -> Result<String> {
    // One that is not there yet will be made in its nearest parent.
    let there = data.ancestors().find(|folder| folder.exists()).unwrap_or(data);
    tempfile::tempfile_in(there).with_context(|| {
        format!("cannot write in {}. Give it to this user, or set TANDEM_DATA to another folder", there.display())
    })?;
    let disk = statvfs(there)?;
    let free = (u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()) / MB as u128) as u64;
    ensure!(
        free >= LEAST_FREE_MB,
        "{} has only {free} MB free. Make room, or move it and set TANDEM_DATA",
        there.display()
    );
    Ok(format!("{}, with {free} MB free", data.display()))
}

async fn postgres(settings: &Settings, data: &Path, stored: &mut Vec<models::Stored>) -> Result<String> {
    let is_private = settings.storage.database_url.is_none();
    if is_private {
        let programs = cluster::check(data)?;
        if !data.join("postgres").exists() {
            return Ok(format!("installed in {}. The first start makes the cluster", programs.display()));
        }
    }
    let inspect = async |database: &Database| {
        let mut connection = match Db::inspect(&database.options()?).await {
            Err(fault) if !is_private => {
                bail!("{fault:#}. Check that it is running, and the address, password and database in DATABASE_URL")
            }
            connection => connection?,
        };
        // A database that Tandem has not started on has no such table.
        *stored = models::all_on(&mut connection).await.unwrap_or_default();
        let major = connection.server_version_num().unwrap_or_default() / 10_000;
        Ok(format!(
            "version {major} answers, {}",
            if is_private { "as the private cluster" } else { "at DATABASE_URL" }
        ))
    };
    Database::reach(&settings.storage).await?.once(inspect).await
}
