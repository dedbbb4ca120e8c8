//! Every user's data as one `pg_dump` file, and putting it back.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sqlx::{Connection, PgConnection};
use tempfile::NamedTempFile;
use tokio::process::Command;
use url::Url;

use super::cluster;
use super::database::Database;
use super::store::schema_version;

/// Without it, row-level security makes a dump come out empty.
const SYSTEM_PATH: &str = "-c tandem.system=on";
const WIPE: &str =
    "DROP SCHEMA public CASCADE; CREATE SCHEMA public AUTHORIZATION pg_database_owner; SET ROLE pg_database_owner";

/// Whether wiping would take a table, view or extension that is not Tandem's.
const HAS_OTHERS: &str = "
    SELECT EXISTS (SELECT FROM pg_extension WHERE extnamespace = to_regnamespace('public')) OR EXISTS (
        SELECT FROM pg_class c WHERE relnamespace = to_regnamespace('public') AND relkind IN ('r', 'p', 'v', 'm', 'f')
          AND relname <> '_sqlx_migrations'
          AND NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = c.oid AND polname = relname || '_select_own'))";

/// Postgres's own programs, of the server's major version where that is installed.
struct Programs {
    major: String,
    url: Url,
    password: Option<String>,
}

impl Programs {
    async fn of(database: &Database) -> Result<(Self, PgConnection)> {
        let options = database.options()?.options([("tandem.system", "on")]);
        let connection = PgConnection::connect_with(&options).await.context("cannot connect to Postgres")?;
        let major = (connection.server_version_num().unwrap_or_default() / 10_000).to_string();

        // A command line is open to other users, so the password goes by the environment.
        let mut url = database.url()?;
        let mut pairs: Vec<(String, String)> = url.query_pairs().into_owned().collect();
        let mut take = |name: &str| pairs.extract_if(.., |pair| pair.0 == name).last().map(|pair| pair.1);
        let in_url = url.password().and_then(|coded| {
            url::form_urlencoded::parse(coded.replace('+', "%2B").replace('&', "%26").as_bytes())
                .next()
                .map(|pair| pair.0.into_owned())
        });
        let password = take("password").or(in_url);
        let options = format!("{} {SYSTEM_PATH}", take("options").unwrap_or_default());
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(pairs)
            .append_pair("options", &options)
            .finish();
        url.set_query(Some(&query.replace('+', "%20")));
        let _ = url.set_password(None);
        Ok((Self { major, url, password }, connection))
    }

    async fn run(&self, program: &str, arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<String> {
        let folder = cluster::folder_with(program, Some(&self.major))
            .with_context(|| format!("{program} is not installed (on Debian: apt install postgresql-client)"))?;
        let mut command = Command::new(folder.join(program));
        command.envs(self.password.iter().map(|password| ("PGPASSWORD", password))).kill_on_drop(true);
        let output = arguments(&mut command).output().await.with_context(|| format!("cannot run {program}"))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// `None` where the database is not Tandem's.
async fn accounts(connection: &mut PgConnection) -> Result<Option<i64>> {
    let is_ours = sqlx::query_scalar("SELECT to_regclass('public.artifact_versions') IS NOT NULL");
    Ok(match is_ours.fetch_one(&mut *connection).await? {
        true => Some(sqlx::query_scalar("SELECT count(*) FROM users").fetch_one(connection).await?),
        false => None,
    })
}

/// One snapshot, in a file that only its owner can read, and that is whole or not there.
pub async fn back_up(database: &Database, file: &Path) -> Result<()> {
    let (programs, mut connection) = Programs::of(database).await?;
    accounts(&mut connection).await?.context("this database has no data of Tandem's")?;
    let file = std::path::absolute(file)?;
    let folder = file.parent().context("FILE must name a file")?;
    let unfinished = NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let flags =
        ["--enable-row-security", "--format=custom", "--no-password", "--dbname", programs.url.as_str(), "--file"];
    programs.run("pg_dump", |dump| dump.args(flags).arg(unfinished.path())).await?;
    unfinished.persist(&file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(())
}

/// In one transaction, so that a restore that fails changes nothing. Gives the number of accounts.
pub async fn restore(database: &Database, file: &Path, overwrite: bool) -> Result<i64> {
    let (programs, mut connection) = Programs::of(database).await?;
    let has_others: bool = sqlx::query_scalar(HAS_OTHERS).fetch_one(&mut connection).await?;
    let is_empty = !has_others && accounts(&mut connection).await?.is_none_or(|count| count == 0);
    ensure!(overwrite || is_empty, "there is data here already. To replace all of it, add --overwrite");

    let (file, script) = (std::path::absolute(file)?, NamedTempFile::new()?);
    let unfit = || format!("{} is not a whole backup of Tandem", file.display());
    let contents = programs.run("pg_restore", |list| list.arg("--list").arg(&file)).await.with_context(unfit)?;
    ensure!(contents.contains("TABLE DATA public artifact_versions"), unfit());
    let flags = ["--no-owner", "--no-privileges", "--no-comments", "--file"];
    programs.run("pg_restore", |unpack| unpack.args(flags).arg(script.path()).arg(&file)).await.with_context(unfit)?;

    let known = schema_version();
    let not_newer = format!(
        "DO $$ BEGIN IF (SELECT max(version) FROM public._sqlx_migrations) > {known} THEN
         RAISE 'this backup is from a newer Tandem. Upgrade first'; END IF; END $$"
    );
    let flags = [
        "--no-psqlrc",
        "--single-transaction",
        "--no-password",
        "--set=ON_ERROR_STOP=1",
        "--dbname",
        programs.url.as_str(),
    ];
    let steps = ["--command=SET client_min_messages = error", "--command", WIPE, "--file"];
    programs
        .run("psql", |psql| psql.args(flags).args(steps).arg(script.path()).args(["--command", &not_newer]))
        .await
        .context("nothing was restored")?;
    Ok(accounts(&mut connection).await?.unwrap_or_default())
}
