//! How long detection takes on usual and on awkward replies, at one size, at ten times that, and at the limit.

use std::hint::black_box;
use std::time::{Duration, Instant};

const RUNS: usize = 15;

fn median(reply: &str) -> Duration {
    let time = |_| {
        let start = Instant::now();
        black_box(tandem::benchmarked::detect(black_box(reply)));
        start.elapsed()
    };
    let mut times: Vec<_> = (0..RUNS).map(time).collect();
    times.sort();
    times[RUNS / 2]
}

fn main() {
    let prose = "Some **bold** words, a [link](https://example.com) and `code`.\n\n".repeat(10);
    let section = format!("## Part\n\n{prose}```python\n{}```\n\n", "total = total + compute(x)\n".repeat(30));
    let page = format!(
        "```html\n<html>\n{}</html>\n```\n```css\np {{}}\n```\n```js\ndocument.x\n```\n",
        "<p>x</p>\n".repeat(20)
    );
    let shapes = [
        ("prose and code", "", &*section),
        ("one long fence", "```python\n", "total = total + compute(x)\n"),
        ("10,000 fences", "", "```\nx\n```\n"),
        ("pages with CSS and scripts", "", &*page),
        ("fences inside a markdown fence", "```markdown\n", "```sh\nx\n```\n"),
        ("nested quotes", "", "> "),
        ("nested lists", "", "- "),
        ("unclosed tags", "", "<svg a\n\n<html> b\n\n"),
    ];
    println!("{:<32}{:>10}{:>10}{:>10}", "reply", "100 KB", "1 MB", "4 MB");
    for (name, start, unit) in shapes {
        let [small, large, largest] =
            [100_000, 1_000_000, 4_000_000].map(|bytes| median(&(start.to_owned() + &unit.repeat(bytes / unit.len()))));
        println!("{name:<32}{small:>10.1?}{large:>10.1?}{largest:>10.1?}");
    }
}
