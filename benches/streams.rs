//! Many replies at once, through Tandem and through a bare relay that only forwards bytes.
//! The arguments are the numbers of streams: `cargo bench --bench streams -- 50 1000`.

#![allow(clippy::unwrap_used)]

mod support;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::unistd::Pid;
use support::harness::{TestApp, family};
use support::load::{self, Model};

const TOKENS: usize = 1_000;
/// 50 tokens a second.
const GAP_MICROSECONDS: u64 = 20_000;
const RAMP: Duration = Duration::from_secs(5);
const ACCOUNTS: usize = 100;

async fn relay(model: String) {
    let listener = load::listener();
    println!("{}", listener.local_addr().unwrap());
    loop {
        let (mut client, model) = (listener.accept().await.unwrap().0, model.clone());
        tokio::spawn(async move {
            let mut model = tokio::net::TcpStream::connect(model).await?;
            client.set_nodelay(true)?;
            tokio::io::copy_bidirectional(&mut client, &mut model).await
        });
    }
}

/// Each chat is a cookie and a thread's path.
async fn measure(name: &str, address: &str, server: Pid, model: &Model, chats: Vec<(String, String)>) {
    let cpu = || [family(server), vec![Pid::this()]].map(|pids| load::cpu_seconds(&pids));
    let (streams, before, began) = (chats.len(), cpu(), Instant::now());
    let turns = chats.into_iter().enumerate().map(|(nth, (cookie, thread))| {
        let address = address.to_owned();
        tokio::spawn(async move {
            tokio::time::sleep(RAMP * nth as u32 / streams as u32).await;
            load::turn(&address, &cookie, &thread, &load::prompt(nth, TOKENS, GAP_MICROSECONDS)).await
        })
    });
    let memory = async {
        tokio::time::sleep(RAMP * 3).await;
        tokio::task::spawn_blocking(move || load::mebibytes(server)).await.unwrap()
    };
    let (delays, memory) = tokio::join!(futures::future::try_join_all(turns), memory);
    let (delays, wall, after) = (delays.unwrap().concat(), began.elapsed().as_secs_f64(), cpu());
    assert_eq!(delays.len(), streams * TOKENS);
    let late = model.sent.lock().unwrap().values().map(|(_, late)| *late).max().unwrap();
    println!(
        "{name}, {streams} streams: {:.3} CPU s per 10,000 tokens, {memory:.0} MiB; delay {}; the last ended {:.1} s late; the driver took {:.2} cores, and was at most {late:.0?} late",
        (after[0] - before[0]) / delays.len() as f64 * 1e4,
        load::spread(delays),
        wall - RAMP.as_secs_f64() - TOKENS as f64 * GAP_MICROSECONDS as f64 / 1e6,
        (after[1] - before[1]) / wall,
    );
}

async fn compare(counts: Vec<usize>) {
    let model = Model::start();
    let app = TestApp::alone(&[("TANDEM_BASE_URL", &format!("http://{}/v1", model.address))]).await;
    let users = futures::future::join_all((0..ACCOUNTS).map(|_| app.user())).await;
    let mut relay = Command::new(std::env::current_exe().unwrap())
        .env("RELAY_TO", &model.address)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let relay_address = BufReader::new(relay.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    for streams in counts {
        let mut chats = Vec::new();
        for user in users.iter().cycle().take(streams) {
            chats.push((user.cookie.clone().unwrap(), user.thread().await));
        }
        measure("Tandem with Postgres", app.url.trim_start_matches("http://"), app.pid(), &model, chats.clone()).await;
        let sent = std::mem::take(&mut *model.sent.lock().unwrap());
        for (nth, (user, (_, thread))) in users.iter().cycle().zip(&chats).enumerate() {
            assert_eq!(user.last_message(thread).await["text"], sent[&load::prompt(nth, TOKENS, GAP_MICROSECONDS)].0);
        }
        println!("  all {streams} replies are stored whole");
        measure("A bare relay", &relay_address, Pid::from_raw(relay.id().cast_signed()), &model, chats).await;
        model.sent.lock().unwrap().clear();
    }
    relay.kill().unwrap();
    relay.wait().unwrap();
}

fn main() {
    getrlimit(Resource::RLIMIT_NOFILE).and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most)).unwrap();
    let counts: Vec<_> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    match std::env::var("RELAY_TO") {
        Ok(model) => tokio::runtime::Runtime::new().unwrap().block_on(relay(model)),
        Err(_) => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(compare(if counts.is_empty() { vec![50, 1_000] } else { counts }));
        }
    }
}
