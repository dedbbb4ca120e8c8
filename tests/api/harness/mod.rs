//! Starts the app in a folder of its own, and makes ready users.

mod client;
mod model;
pub mod pdfs;
mod postgres;
mod zips;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;
use sqlx::{Connection, PgConnection};
use tempfile::{NamedTempFile, TempDir};

pub use client::{Answer, Client, Event, Events, named, text_of};
pub use model::{Gate, Model, Part, call, is_for_summary, refuse, text};
pub use zips::{unzip, zipped};

pub const PASSWORD: &str = "correct horse battery";

pub struct TestApp {
    pub url: String,
    pub model: Model,
    /// What it printed while starting.
    pub printed: String,
    pub data: TempDir,
    log: NamedTempFile,
    settings: Vec<(String, String)>,
    process: Option<Child>,
}

impl TestApp {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// On a new database in the shared Postgres, unless it is given one. An empty value unsets a setting.
    pub async fn with(changes: &[(&str, &str)]) -> Self {
        if changes.iter().any(|(name, _)| *name == "DATABASE_URL") {
            return Self::alone(changes).await;
        }
        Self::alone(&[changes, &[("DATABASE_URL", &postgres::new_database().await)]].concat()).await
    }

    /// With a private cluster, for a test that kills, restarts or measures it.
    pub async fn alone(changes: &[(&str, &str)]) -> Self {
        let mut app = Self::unstarted(changes).await;
        app.launch();
        app
    }

    pub async fn unstarted(changes: &[(&str, &str)]) -> Self {
        let (model, data) = (Model::start().await, tempfile::tempdir().unwrap());
        let mut settings = vec![
            ("TANDEM_ADDR", "127.0.0.1:0"),
            ("TANDEM_DATA", data.path().to_str().unwrap()),
            ("TANDEM_SIGNUP", "open"),
            ("TANDEM_PROVIDER", "openai"),
            ("TANDEM_BASE_URL", &model.url),
            ("TANDEM_MODEL", "scripted"),
        ];
        settings.retain(|(name, _)| changes.iter().all(|change| change.0 != *name));
        settings.extend(changes.iter().filter(|(_, value)| !value.is_empty()));
        let settings = settings.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        let log = NamedTempFile::new().unwrap();
        Self { url: String::new(), model, printed: String::new(), data, log, settings, process: None }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tandem"));
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).envs(self.settings.clone());
        command
    }

    pub fn launch(&mut self) {
        let log = std::fs::File::options().append(true).open(&self.log).unwrap();
        let process = self.process.insert(self.command().stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        self.printed.clear();
        for line in BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap) {
            self.printed += &format!("{line}\n");
            if line.starts_with("Tandem is running at") {
                let port = self.printed.split("127.0.0.1:").nth(1).unwrap().split(|c: char| !c.is_ascii_digit()).next();
                self.url = format!("http://127.0.0.1:{}", port.unwrap());
                return;
            }
        }
        panic!("the app did not start: {}", self.printed);
    }

    /// Whether it succeeded, and all that it printed.
    pub async fn run(&self, arguments: &[&str], settings: &[(&str, &str)]) -> (bool, String) {
        let mut command = tokio::process::Command::from(self.command());
        let output = command.args(arguments).envs(settings.iter().copied()).output().await.unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.process.as_ref().unwrap().id().cast_signed())
    }

    pub fn postgres_pid(&self) -> Pid {
        let recorded = std::fs::read_to_string(self.cluster().join("postmaster.pid")).unwrap();
        Pid::from_raw(recorded.lines().next().unwrap().parse().unwrap())
    }

    /// The URL of a new database in this app's cluster, for other apps to run on.
    pub async fn lend_database(&self) -> String {
        let mut superuser = self.database().await;
        for statement in ["CREATE ROLE ordinary LOGIN", "CREATE DATABASE lent OWNER ordinary"] {
            sqlx::query(statement).execute(&mut superuser).await.unwrap();
        }
        format!("postgres://ordinary@localhost/lent?host={}", self.cluster().display())
    }

    pub fn end(&mut self, signal: Signal) {
        if let Some(mut process) = self.process.take() {
            kill(Pid::from_raw(process.id().cast_signed()), signal).unwrap();
            process.wait().unwrap();
        }
    }

    /// On another port, which `client` is told of.
    pub fn restart(&mut self, signal: Signal, client: &mut Client) {
        self.restart_after(signal, client, |_| ());
    }

    pub fn restart_after(&mut self, signal: Signal, client: &mut Client, meanwhile: impl FnOnce(&Path)) {
        self.end(signal);
        meanwhile(&self.cluster());
        self.launch();
        client.url.clone_from(&self.url);
    }

    pub fn nobody(&self) -> Client {
        Client::new(&self.url)
    }

    pub async fn user(&self) -> Client {
        self.user_with(&format!("user{}@example.com", fastrand::u64(..))).await
    }

    pub async fn user_with(&self, email: &str) -> Client {
        let mut client = self.nobody();
        client.cookie = Some(client.post("/signup", json!({"email": email, "password": PASSWORD})).await.cookie());
        client
    }

    /// In bytes, of the server alone. Only Linux tells.
    pub fn peak_memory(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse::<usize>().unwrap() * 1024
    }

    pub fn cluster(&self) -> PathBuf {
        Path::new(self.setting("TANDEM_DATA").unwrap()).join("postgres")
    }

    fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|setting| setting.0 == name).map(|(_, value)| &**value)
    }

    /// As the cluster's superuser, whom no policy binds.
    pub async fn database(&self) -> PgConnection {
        let options = match self.setting("DATABASE_URL") {
            Some(url) => url.parse().unwrap(),
            None => postgres::options(&self.cluster(), "postgres"),
        };
        PgConnection::connect_with(&options).await.unwrap()
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        self.end(Signal::SIGTERM);
        if std::thread::panicking() {
            self.log().lines().filter(|line| !line.contains("\"INFO\"")).for_each(|line| eprintln!("{line}"));
        }
    }
}

/// The app, a user and a thread of theirs.
pub async fn chat() -> (TestApp, Client, String) {
    chat_with(&[]).await
}

pub async fn chat_with(settings: &[(&str, &str)]) -> (TestApp, Client, String) {
    chat_in(TestApp::with(settings).await).await
}

pub async fn chat_alone(settings: &[(&str, &str)]) -> (TestApp, Client, String) {
    chat_in(TestApp::alone(settings).await).await
}

async fn chat_in(app: TestApp) -> (TestApp, Client, String) {
    let user = app.user().await;
    let thread = user.thread().await;
    (app, user, thread)
}

/// A process and all that descend from it. Only Linux tells.
pub fn family(pid: Pid) -> Vec<Pid> {
    let tasks = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok()).collect();
    let descendants = children.split_whitespace().flat_map(|child| family(Pid::from_raw(child.parse().unwrap())));
    std::iter::once(pid).chain(descendants).collect()
}

/// Polls until `condition` holds.
pub async fn eventually(condition: impl AsyncFn() -> bool) {
    let wait = async {
        while !condition().await {
            tokio::time::sleep(std::time::Duration::from_millis(25)).await;
        }
    };
    tokio::time::timeout(client::PATIENCE, wait).await.expect("the condition never held");
}
