//! A model and its readers on bare sockets, so that the load costs little beside the server.
//! Each token is the time at which it was sent. Only Linux tells CPU time and memory this way.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use nix::unistd::Pid;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{Instant, sleep_until};

use super::harness::family;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
const CHUNK: &str =
    r#"data: {"id":"c","object":"chat.completion.chunk","created":1,"model":"scripted","choices":[{"index":0,"#;

fn now() -> u64 {
    EPOCH.elapsed().as_micros() as u64
}

#[derive(Clone, Default)]
pub struct Model {
    pub address: String,
    /// Each prompt's whole reply, and the most by which one of its tokens left late.
    pub sent: Arc<Mutex<HashMap<String, (String, Duration)>>>,
}

/// Asks for this many tokens, this many microseconds apart. The id makes it unique.
pub fn prompt(id: usize, tokens: usize, gap: u64) -> String {
    format!("LOAD {id} {tokens} {gap} END")
}

pub fn listener() -> TcpListener {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    socket.listen(4_096).unwrap()
}

impl Model {
    pub fn start() -> Self {
        let listener = listener();
        let model = Self { address: listener.local_addr().unwrap().to_string(), ..Self::default() };
        let serving = model.clone();
        tokio::spawn(async move {
            loop {
                tokio::spawn(serving.clone().answer(listener.accept().await.unwrap().0));
            }
        });
        model
    }

    async fn answer(self, mut socket: TcpStream) -> std::io::Result<()> {
        socket.set_nodelay(true)?;
        let mut request = Vec::new();
        let prompt = loop {
            assert!(socket.read_buf(&mut request).await? > 0);
            if let Some((head, body)) = String::from_utf8_lossy(&request).split_once("\r\n\r\n")
                && head.to_lowercase().contains(&format!("content-length: {}", body.len()))
            {
                // A long chat first asks for a summary of its start, which gets one token.
                let asked = body.rsplit_once("LOAD ").map_or("0 1 0", |(_, asked)| asked);
                break format!("LOAD {} END", asked.split(" END").next().unwrap());
            }
        };
        let number = |nth| prompt.split(' ').nth(nth).unwrap().parse::<u32>().unwrap();
        let (began, mut text, mut late, mut out) = (Instant::now(), String::new(), Duration::ZERO, Vec::new());
        out.extend(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
        for nth in 0..number(2) {
            let due = began + Duration::from_micros(number(3).into()) * nth;
            sleep_until(due).await;
            late = late.max(due.elapsed());
            let token = format!(" {};", now());
            let event = format!("{CHUNK}\"delta\":{{\"content\":\"{token}\"}},\"finish_reason\":null}}]}}\n\n");
            write!(out, "{:x}\r\n{event}\r\n", event.len())?;
            socket.write_all(&out).await?;
            out.clear();
            text += &token;
        }
        self.sent.lock().unwrap().insert(prompt, (text, late));
        let end = format!("{CHUNK}\"delta\":{{}},\"finish_reason\":\"stop\"}}]}}\n\ndata: [DONE]\n\n");
        socket.write_all(format!("{:x}\r\n{end}\r\n0\r\n\r\n", end.len()).as_bytes()).await
    }
}

/// Posts a turn and reads it to its end. Gives each token's delay in microseconds.
pub async fn turn(address: &str, cookie: &str, thread: &str, prompt: &str) -> Vec<u64> {
    let mut socket = TcpStream::connect(address).await.unwrap();
    let body = format!("{{\"text\":\"{prompt}\"}}");
    let head =
        format!("POST /api/app{thread}/turns HTTP/1.1\r\nHost: localhost\r\nCookie: {cookie}\r\nConnection: close");
    socket.write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).await.unwrap();
    let (mut delays, mut buffer, mut stamp) = (Vec::new(), [0; 4_096], 0_u64);
    while let read @ 1.. = socket.read(&mut buffer).await.unwrap() {
        let arrived = now();
        for byte in &buffer[..read] {
            match byte {
                b'0'..=b'9' => stamp = stamp.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
                b';' if stamp > 0 => delays.push(arrived - std::mem::take(&mut stamp)),
                _ => stamp = 0,
            }
        }
    }
    delays
}

/// In milliseconds: the median, the 99th percentile and the worst.
pub fn spread(mut delays: Vec<u64>) -> String {
    delays.sort_unstable();
    let at = |share: f64| delays[((delays.len() - 1) as f64 * share) as usize] as f64 / 1e3;
    format!("p50 {:.1} ms, p99 {:.1} ms, worst {:.0} ms", at(0.5), at(0.99), at(1.0))
}

fn sum_over(pids: &[Pid], file: &str, figure: fn(&str) -> f64) -> f64 {
    pids.iter()
        .filter_map(|pid| std::fs::read_to_string(format!("/proc/{pid}/{file}")).ok())
        .map(|text| figure(&text))
        .sum()
}

/// Of these processes themselves, and of children that they have seen end.
pub fn cpu_seconds(pids: &[Pid]) -> f64 {
    let ticks = |stat: &str| {
        stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(4).map(|ticks| ticks.parse::<f64>().unwrap()).sum()
    };
    sum_over(pids, "stat", ticks) / 100.0
}

/// PSS, of a process and all that descend from it.
pub fn mebibytes(pid: Pid) -> f64 {
    let kibibytes = |rollup: &str| {
        rollup.split("Pss:").nth(1).map_or(0.0, |rest| rest.split_whitespace().next().unwrap().parse().unwrap())
    };
    sum_over(&family(pid), "smaps_rollup", kibibytes) / 1024.0
}
