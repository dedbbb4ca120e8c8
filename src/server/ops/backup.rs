//! Every user's data as one file, and putting it back. The file is `pg_dump`'s SQL, gzipped: its own archive
//! format can be read only by programs as new as those that wrote it.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Cursor, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;
use sqlx::{Connection, PgConnection};
use tempfile::NamedTempFile;
use tokio::process::Command;
use url::Url;

use super::cluster;
use super::database::Database;
use crate::server::store::{SERVER_NAME, schema_version};

/// Without it, row-level security makes a dump come out empty.
const SYSTEM_PATH: &str = "-c tandem.system=on";
const WIPE: &str =
    "DROP SCHEMA public CASCADE; CREATE SCHEMA public AUTHORIZATION pg_database_owner; SET ROLE pg_database_owner";

const ONLY_THE_DATA: [&str; 3] = ["--no-owner", "--no-privileges", "--no-comments"];
/// How a backup starts that was made under schema 5 or earlier, in `pg_dump`'s own format.
const ARCHIVE_MARK: &[u8] = b"PGDMP";

/// Whether wiping would take a table, view or extension that is not Tandem's.
const HAS_OTHERS: &str = "
    SELECT EXISTS (SELECT FROM pg_extension WHERE extnamespace = to_regnamespace('public')) OR EXISTS (
        SELECT FROM pg_class c WHERE relnamespace = to_regnamespace('public') AND relkind IN ('r', 'p', 'v', 'm', 'f')
          AND relname <> '_sqlx_migrations'
          AND NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = c.oid AND polname = relname || '_select_own'))";

/// Postgres's own programs, and how they reach the server.
struct Programs {
    major: u32,
    url: Url,
    password: Option<String>,
}

impl Programs {
    async fn of(database: &Database) -> Result<(Self, PgConnection)> {
        let options = database.options()?.options([("tandem.system", "on")]);
        let connection = PgConnection::connect_with(&options).await.context("cannot connect to Postgres")?;
        let major = connection.server_version_num().unwrap_or_default() / 10_000;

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
        // Only a dump gains from the server's own version. The newest `pg_restore` reads the most.
        let folder = cluster::installed(program)
            .min_by_key(|found| Reverse((program == "pg_dump" && found.major == self.major, found.major)))
            .map(|found| found.folder)
            .with_context(|| format!("{program} is not installed (on Debian: apt install postgresql-client)"))?;
        let mut command = Command::new(folder.join(program));
        command.envs(self.password.iter().map(|password| ("PGPASSWORD", password))).kill_on_drop(true);
        // Its complaints are read here.
        command.env("LC_MESSAGES", "C");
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
    ensure!(
        file != "-" && (file.is_file() || !file.exists()),
        "FILE must be an ordinary file, which {} is not",
        file.display()
    );
    // Behind a link, it is the file that is replaced.
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().context("FILE must name a file")?;
    let unfinished = NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let flags = ["--enable-row-security", "--compress=6", "--no-password", "--dbname", programs.url.as_str(), "--file"];
    programs
        .run("pg_dump", |dump| dump.args(ONLY_THE_DATA).arg("--schema=public").args(flags).arg(unfinished.path()))
        .await?;
    unfinished.persist(&file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(())
}

/// In one transaction, so that a restore that fails changes nothing. Gives the number of accounts.
pub async fn restore(database: &Database, file: &Path, overwrite: bool) -> Result<i64> {
    let (programs, mut connection) = Programs::of(database).await?;
    let has_others: bool = sqlx::query_scalar(HAS_OTHERS).fetch_one(&mut connection).await?;
    let is_empty = !has_others && accounts(&mut connection).await?.is_none_or(|count| count == 0);
    ensure!(overwrite || is_empty, "there is data here already. To replace all of it, add --overwrite");

    let in_use = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1)",
    );
    let in_use: bool = in_use.bind(SERVER_NAME).fetch_one(&mut connection).await?;
    ensure!(!in_use, "another Tandem is using this database. Stop it first, on every node");
    let owns_schema = sqlx::query_scalar(
        "SELECT bool_and(pg_has_role(nspowner, 'USAGE')) FROM pg_namespace WHERE nspname = 'public'",
    );
    let owns_schema: Option<bool> = owns_schema.fetch_one(&mut connection).await?;
    ensure!(
        owns_schema != Some(false),
        "the schema public is not this role's, as happens in a database from before Postgres 15. As a superuser, \
         run `ALTER SCHEMA public OWNER TO pg_database_owner` in it, and restore again"
    );

    let settings: Vec<String> = sqlx::query_scalar("SELECT name FROM pg_settings").fetch_all(&mut connection).await?;
    let sql = unpack(&programs, &std::path::absolute(file)?).await?;
    let script = NamedTempFile::new()?;
    // On a thread that nothing waits for, so that a signal ends the restore at once.
    let (written, (tell, fitted)) = (script.reopen()?, tokio::sync::oneshot::channel());
    std::thread::spawn(move || tell.send(fit(BufReader::new(sql), &settings, BufWriter::new(written))));
    fitted.await?.map_err(|error| match error.downcast_ref().map(std::io::Error::kind) {
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => {
            error.context(format!("cannot unpack it in {}. Make room, or set TMPDIR", std::env::temp_dir().display()))
        }
        _ => error.context(not_whole(file)),
    })?;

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

fn not_whole(file: &Path) -> String {
    format!("{} is not a whole backup of Tandem", file.display())
}

/// The backup's SQL.
async fn unpack(programs: &Programs, file: &Path) -> Result<Box<dyn Read + Send>> {
    // Opened once, since it may be a pipe.
    let opened = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut start = Vec::new();
    (&opened).take(ARCHIVE_MARK.len() as u64).read_to_end(&mut start)?;
    if start != ARCHIVE_MARK {
        return Ok(Box::new(MultiGzDecoder::new(Cursor::new(start).chain(opened))));
    }
    let sql = NamedTempFile::new()?;
    let unpacked =
        programs.run("pg_restore", |unpack| unpack.args(ONLY_THE_DATA).arg("--file").arg(sql.path()).arg(file));
    match unpacked.await {
        Ok(_) => Ok(Box::new(sql.reopen()?)),
        Err(error) if error.to_string().contains("unsupported version") => Err(error.context(
            "a newer Postgres's programs wrote this backup. Install those (on Debian: apt install postgresql-client-17, \
             or later), and restore again. The server can stay as it is",
        )),
        Err(error) => Err(error.context(not_whole(file))),
    }
}

/// Copies a dump without its schema, which is there, and without what only newer programs know: settings that this
/// server lacks, and `psql`'s `\restrict`. It fails unless the dump is Tandem's, and whole.
fn fit(dump: impl BufRead, settings: &[String], mut script: impl Write) -> Result<()> {
    let (mut in_header, mut has_rows, mut is_ours, mut is_whole) = (true, false, false, false);
    let mut unrestrict = None;
    for line in dump.split(b'\n') {
        let line = line?;
        in_header &= !line.starts_with(b"-- Name: ");
        has_rows |= line.starts_with(b"COPY ");
        is_ours |= line.starts_with(b"COPY public.artifact_versions ");
        is_whole |= line == b"-- PostgreSQL database dump complete";
        if let Some(key) = line.strip_prefix(b"\\restrict ").filter(|_| in_header) {
            unrestrict = Some([b"\\unrestrict ", key].concat());
            continue;
        }
        let setting = line.strip_prefix(b"SET ").and_then(|rest| rest.split(|byte| *byte == b' ').next());
        let is_unknown = |name: &[u8]| settings.iter().all(|known| known.as_bytes() != name);
        let makes_schema = !has_rows && line == b"CREATE SCHEMA public;";
        if !((in_header && setting.is_some_and(is_unknown)) || makes_schema || unrestrict.as_ref() == Some(&line)) {
            script.write_all(&line)?;
            script.write_all(b"\n")?;
        }
    }
    ensure!(is_ours, "it has none of Tandem's tables");
    ensure!(is_whole, "it is cut short");
    Ok(script.flush()?)
}
