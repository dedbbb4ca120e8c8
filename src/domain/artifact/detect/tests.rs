//! Replies, against what is found in them.

use super::*;
use crate::domain::testing::{corpus, jumble, seeded};

fn long(line: &str) -> String {
    (0..15).map(|nth| format!("{}\n", line.replace('N', &nth.to_string()))).collect()
}

fn fence(info: &str, body: &str) -> String {
    format!("```{info}\n{body}```\n\n")
}

fn page(head: &str, body: &str) -> String {
    format!("<!DOCTYPE html>\n<html>\n<head>{head}</head>\n\n    <body>{body}</body>\n</html>\n")
}

/// `type: title` for each artifact.
#[track_caller]
fn check(reply: &str, expected: &[&str]) -> Vec<Found> {
    let found = detect(reply, false);
    let told: Vec<_> =
        found.iter().map(|found| format!("{}: {}", found.kind.facts().artifact_type, found.title.text)).collect();
    assert_eq!(told, expected, "{reply}");
    found
}

#[test]
fn each_kind_is_known_by_its_fence() {
    let component = "function Row() { return <li />; }\nexport default function Todo() { return <Row />; }\n";
    check(&fence("python", &long("x = N")), &["code: Python code"]);
    check(&fence("", &page("<title>A &amp; B</title>", "x")), &["html: A & B"]);
    check(&fence("html", &long("<p>N</p>")), &["html: Page"]);
    check(&fence("design", "<p>x</p>\n"), &["design: Design"]);
    check(&fence("xml", "<?xml version=\"1.0\"?>\n<svg viewBox=\"0 0 1 1\"></svg>\n"), &["svg: SVG"]);
    check(&fence("mermaid", "pie\ntitle Pets\n"), &["mermaid: Pets"]);
    check(&fence("tsx", component), &["react: Todo"]);
    check(&fence("jsx", &long("render(<App n={N} />);")), &["code: JSX code"]);
    check(&fence("md", &format!("# Notes on rain\n{}", long("- N"))), &["markdown: Notes on rain"]);
    assert_eq!(detect(&fence("html", &page("", "x")), true)[0].kind, Kind::Design);
}

#[test]
fn short_fences_and_output_stay_in_the_chat() {
    check(&fence("python", &"x\n".repeat(14)), &[]);
    check(&fence("python", &format!("{}\n", "é".repeat(798))), &[]);
    check(&fence("python", &format!("{}\n", "é".repeat(799))), &["code: Python code"]);
    check(&fence("console", &long("N")), &[]);
    check(&fence("", &long("2026-01-05 10:00:00 started N")), &[]);
    check(&format!("This prints:\n\n{}", fence("", &long("N"))), &[]);
    check(&fence("bash", &format!("$ ls\n{}", long("fileN"))), &[]);
    check(&long("    indented N"), &[]);
    check("Lunch $14, dinner $22\n\n<html> is the root of a page.", &[]);
}

#[test]
fn a_title_comes_from_a_file_name_a_heading_or_a_definition() {
    let code = long("x = N");
    check(&fence("python title=\"src/a.py\"", &code), &["code: src/a.py"]);
    check(&fence("main.rs", &code), &["code: main.rs"]);
    check(&fence("python", &format!("#!/usr/bin/env python\n# b.py\n{code}")), &["code: b.py"]);
    check(&format!("Save this as `c.py`, next to `data.csv`:\n\n{}", fence("py", &code)), &["code: c.py"]);
    check(&format!("Using Node.js:\n\n{}", fence("js", &code)), &["code: JavaScript code"]);
    check(&format!("### Step 2: Parse the log:\n\n{}", fence("python", &code)), &["code: Parse the log"]);
    check(
        &format!("Sure. Here’s a simple script that sorts photos, as asked:\n\n{}", fence("py", &code)),
        &["code: Script that sorts photos"],
    );
    check(&format!("Here is an example of how you can do it:\n\n{}", fence("py", &code)), &["code: Python code"]);
    check(
        &format!("# Far above\n\nOne.\n\nTwo.\n\nThree.\n\n{}", fence("vb.net", &code)),
        &["code: Visual Basic code"],
    );
    assert_eq!(
        check(&fence("", &format!("# proxy.yml\n{code}")), &["code: proxy.yml"])[0].text.language.as_deref(),
        Some("yaml")
    );
    check(
        &format!("**Python Solution:**\n\n{}", fence("python", &format!("def solve_maze():\n{code}"))),
        &["code: solve_maze"],
    );
}

#[test]
fn code_is_byte_for_byte_and_a_cut_is_marked() {
    let code = long("\té  N \r");
    assert_eq!(check(&fence("c", &code), &["code: C code"])[0].text.content, code);
    let in_list = format!("1. Do this:\n   ```c\n{}   ```\n", long("     N"));
    assert_eq!(check(&in_list, &["code: C code"])[0].text.content, long("  N"));
    assert!(check(&format!("```c\n{code}"), &["code: C code"])[0].text.cut_off);
}

#[test]
fn a_markdown_fence_keeps_the_fences_inside_it() {
    for inner in ["bash", ""] {
        let document = format!("# Setup guide\n\n```{inner}\nmake\n```\n\n## Use\n{}", long("- N"));
        let reply = format!("{}Then:\n\n{}", fence("markdown", &document), fence("python", &long("x = N")));
        assert_eq!(check(&reply, &["markdown: Setup guide", "code: Python code"])[0].text.content, document);
    }
}

#[test]
fn a_page_with_no_fence_is_found_whole() {
    let html = page("<title>Bare</title>", "*x*");
    assert_eq!(check(&format!("Here:\n{html}\nEnjoy."), &["html: Bare"])[0].text.content, html);
    assert!(check(html.trim_end_matches("</html>\n"), &["html: Bare"])[0].text.cut_off);
}

#[test]
fn reasoning_is_not_looked_at_but_a_tag_in_code_is_kept() {
    let draft = fence("html", &page("<title>Draft</title>", ""));
    check(&format!("<think>{draft}</think>{}", fence("html", &page("<title>Kept</title>", ""))), &["html: Kept"]);
    check(&format!("<think>{draft}"), &[]);
    assert!(
        check(&fence("python", &long("'<think>N</think>'")), &["code: Python code"])[0]
            .text
            .content
            .contains("<think>7")
    );
}

#[test]
fn css_and_browser_scripts_fold_into_their_page() {
    let html = page(
        "<title>App</title><link rel=\"stylesheet\" href=\"style.css\"><script defer src=\"./app.js\"></script>",
        "<p>x</p>",
    );
    let (css, js) = (fence("css", "p { color: red }\n"), fence("js", "document.title = '</script>';\n"));
    let server = fence("js", &long("require('express') // N"));
    let found = check(&[&*fence("html", &html), &css, &js, &server].concat(), &["html: App", "code: JavaScript code"]);
    let folded = page(
        "<title>App</title><style data-file=\"style.css\">\np { color: red }\n</style>\n",
        "<p>x</p><script data-file=\"app.js\">\ndocument.title = '<\\/script>';\n</script>\n",
    );
    assert_eq!(found[0].text.content, folded);

    check(&[&*fence("html", "<p>x</p>\n"), &css, &js].concat(), &["html: Page"]);
    check(&fence("js", &long("document.write(N)")), &["code: JavaScript code"]);
    let other = fence("html", &page("<title>Other</title>", "y"));
    let two = check(&[&*fence("html", &html), &css, &other].concat(), &["html: App", "html: Other"]);
    assert!(two[0].text.content.contains("color: red") && !two[1].text.content.contains("color: red"));
}

#[test]
fn a_second_script_joins_the_page_and_an_alternative_does_not() {
    let html = fence("html", &page("<title>App</title>", "x"));
    let script = |name: &str| fence("js", &format!("const {name} = document.body;\n"));
    let reply = format!(
        "{html}{}{}{}{}Alternatively:\n{}",
        script("a"),
        script("b"),
        script("a "),
        fence("css", "p {}\n"),
        fence("css", &long("qN {}"))
    );
    let content = &check(&reply, &["html: App", "code: CSS code"])[0].text.content;
    assert_eq!(["const a", "const b", "p {}", "q1"].map(|part| content.matches(part).count()), [1, 1, 1, 0]);
}

#[test]
fn a_file_that_is_only_mentioned_names_nothing() {
    let title = |lead_in: &str| detect(&format!("{lead_in}\n{}", fence("py", &long("x = N"))), false).remove(0).title;
    assert_eq!(title("Tests for `a.py`:").text, "Python code");
    assert_eq!(title("Then import it from `a.py`:").text, "Python code");
    assert_eq!([title("The code for `a.py`:").is_name, title("Add this to `a.py`:").is_name], [true, false]);
}

#[test]
fn fences_that_are_glued_or_misindented_still_hold_their_code() {
    let code = long("x = N");
    for reply in [
        format!("Like so:```python\n{code}```\n\nAfter"),
        format!("```python\n{}```\n\nAfter", code.trim_end()),
        format!("1. Like so:\n    ```python\n{code}    ```\n\nAfter"),
    ] {
        let found = check(&reply, &["code: Python code"]).remove(0).text;
        assert_eq!((found.content, found.cut_off), (code.clone(), false));
    }
}

#[test]
fn prose_between_fences_is_not_swallowed() {
    let notes = format!("# Notes on rain\n{}", long("- N"));
    assert_eq!(
        check(&format!("```md\n{notes}```\nThen run:\n```\nls\n```\n"), &["markdown: Notes on rain"])[0].text.content,
        notes
    );
    let html = page("<title>Real</title>", "x");
    let reply = format!("<!DOCTYPE html>\n<html> starts every page.\n\n{}", fence("html", &html));
    assert_eq!(check(&reply, &["html: Real"])[0].text.content, html);
    check(&format!("<svg width=1> is the root:\n\n{}", fence("", "<svg >\n</svg>\n")), &["svg: SVG"]);
}

#[test]
fn a_long_answer_that_opens_with_a_title_is_a_document() {
    let body = "Words and words. ".repeat(80);
    assert_eq!(check(&format!("Sure.\n\n---\n\n## On *rain*\n\n{body}"), &["markdown: On rain"])[0].fences, []);
    check(&format!("One.\n\nTwo.\n\n# Late\n\n{body}"), &[]);
    check(&format!("### Minor\n\n{body}"), &[]);
    check("# Short\n\nText.", &[]);
}

#[test]
fn no_mix_of_fragments_panics_or_passes_the_cap() {
    const PIECES: &[&str] = &[
        "```",
        "````",
        "~~~",
        "markdown",
        "html",
        "css",
        "js",
        "jsx",
        "\n",
        "\n",
        "\n\n",
        "\r",
        "> ",
        "- ",
        "    ",
        "<html>",
        "</html>",
        "<!DOCTYPE html>",
        "<svg ",
        "</svg>",
        "<title>",
        "<",
        ">",
        "<link href='a.css'>",
        "<script src='é.js'>",
        "</script>",
        "<think>",
        "# ",
        "**",
        "é",
        "İ",
        "語",
        "\0",
        "a.js",
        "export default ",
        "$",
        "[^1]",
        "[^1]: ",
    ];
    proptest::proptest!(seeded(3_000), |(reply in jumble(PIECES, 80))| {
        assert!(detect(&reply, false).iter().all(|found| !found.title.text.is_empty()), "{reply:?}");
        let mut growing = markdown::streaming::Growing::default();
        reply.split_inclusive(['\n', '>']).for_each(|piece| _ = growing.push(piece));
    });
    assert_eq!(detect(&fence("mermaid", "pie\n").repeat(60), false).len(), ARTIFACTS_PER_REPLY);
}

/// Run with `--nocapture` to read what each reply gives.
#[test]
#[ignore = "needs TANDEM_CORPUS"]
fn real_replies_give_what_their_shape_promises() {
    let replies = std::fs::read_to_string(corpus("replies/replies.jsonl")).unwrap();
    let mut wrong = Vec::new();
    for line in replies.lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let [id, stratum, reply] = ["id", "stratum", "reply"].map(|field| row[field].as_str().unwrap());
        let found = detect(reply, false);
        let told: Vec<_> =
            found.iter().map(|found| format!("{:?}×{} {}", found.kind, found.fences.len(), found.title.text)).collect();
        println!("{id}: {}", told.join(" | "));

        let has = |kind| found.iter().any(|found| found.kind == kind);
        let fits_stratum = match stratum {
            "short_prose" => found.is_empty(),
            "html_document" | "html_unfenced" | "html_css_js" => has(Kind::Html),
            // With a script beside it, it is a page.
            "svg" => has(Kind::Svg) || has(Kind::Html),
            "mermaid" => has(Kind::Mermaid),
            _ => true,
        };
        // A fence in a list loses the list's indentation, and nothing else.
        let is_verbatim = |code: &str| {
            let indented = |by| code.split_inclusive('\n').map(|line| " ".repeat(by) + line).collect::<String>();
            let without_blanks =
                |text: &str| text.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n");
            reply.contains(code.trim_end_matches('\n'))
                || (1..=12).any(|by| without_blanks(reply).contains(&without_blanks(&indented(by))))
        };
        if !fits_stratum
            || !found.iter().filter(|found| found.kind == Kind::Code).all(|found| is_verbatim(&found.text.content))
        {
            wrong.push(id.to_owned());
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_page_may_hold_a_fence_of_its_own() {
    for inner in [
        "<textarea>\n```js\nlet a;\n```\n</textarea>",
        "<textarea>```js\nlet a;\n```\nMore</textarea>",
        "<pre>\n```\na\n```\n</pre>",
    ] {
        let whole = page("<title>Editor</title>", inner);
        let found = check(&format!("{}Done.\n\n```sh\nls\n```", fence("html", &whole)), &["html: Editor"]);
        assert_eq!((&found[0].text.content, found[0].text.cut_off), (&whole, false));
    }
    let unclosed = "<!DOCTYPE html>\n<title>One</title>\n<script>\n";
    check(
        &(fence("html", unclosed) + &fence("html", &page("<title>Two</title>", "<script></script>"))),
        &["html: One", "html: Two"],
    );
}

#[test]
fn a_component_in_a_javascript_fence_is_react_and_markup_in_quotes_is_not() {
    check(&fence("javascript", "export default function Todo() {\n  return (\n    <p />\n  );\n}\n"), &["react: Todo"]);
    check(&fence("javascript", "function Todo() {\n  return `<p></p>`;\n}\n"), &[]);
}

#[test]
fn a_draft_in_reasoning_that_was_never_opened_is_no_artifact() {
    let [draft, last] = ["Draft", "Final"].map(|title| fence("html", &page(&format!("<title>{title}</title>"), "")));
    check(&format!("Let me try.\n{draft}</think>\n\n{last}"), &["html: Final"]);
}

const APP: &str = "import Chart from './RegionChart';\nimport './App.css';\nexport default function App() {\n  return <Chart />;\n}\n";
const CHART: &str = "export default function RegionChart() {\n  return <p>North</p>;\n}\n";

fn paths(found: &Found) -> Vec<String> {
    let files = crate::domain::artifact::files::Files::of(found.kind, &found.text.content).unwrap();
    files.all.into_iter().map(|file| file.path).collect()
}

#[test]
fn the_files_that_a_component_imports_join_it_however_they_are_named() {
    let namings: [fn(&str, &str, &str) -> String; 6] = [
        |path, tag, code| format!("**{path}**\n{}", fence(tag, code)),
        |path, tag, code| format!("### 2. The file `src/{path}`\n{}", fence(tag, code)),
        |path, tag, code| format!("Then create `{path}`:\n{}", fence(tag, code)),
        |path, tag, code| fence(&format!("{tag} title=\"{path}\""), code),
        |path, tag, code| fence(&format!("{tag}:{path}"), code),
        |path, tag, code| fence(tag, &format!("/* {path} */\n{code}")),
    ];
    for named in namings {
        let reply = [
            named("RegionChart.jsx", "javascript", CHART),
            named("server.js", "js", &long("app.get('/N')")),
            named("App.jsx", "jsx", APP),
            named("App.css", "css", "p {}\n"),
        ];
        let found = detect(&reply.concat(), false);
        assert_eq!(found.iter().map(|found| found.kind).collect::<Vec<_>>(), [Kind::Code, Kind::React], "{reply:?}");
        assert_eq!(paths(&found[1]).join(" ").replace("src/", ""), "App.jsx RegionChart.jsx App.css");
    }
    let unnamed = [fence("jsx", APP), fence("jsx", CHART), fence("css", "p {}\n")].concat();
    assert_eq!(paths(&check(&unnamed, &["react: App"])[0]), ["App.jsx", "RegionChart.jsx", "App.css"]);
}

#[test]
fn a_page_of_next_joins_its_layout_and_a_script_the_data_that_it_fetches() {
    let layout = fence(
        "tsx:app/layout.tsx",
        "export default function RootLayout({ children }) {\n  return <main>{children}</main>;\n}\n",
    );
    let home = fence("tsx:app/page.tsx", "export default function Home() {\n  return <h1>Tide times</h1>;\n}\n");
    assert_eq!(
        paths(&check(&(home + &layout), &["react: Tide times"])[0]),
        ["page-in-layout.jsx", "app/layout.tsx", "app/page.tsx"]
    );

    let html = fence("html", &page("<title>Tides</title>", "<script src=\"js/main.js\"></script>"));
    let parts =
        fence("js:js/main.js", "fetch('tides.json'); fetch('/api/tides');\n") + &fence("json:tides.json", "[]\n");
    assert_eq!(paths(&check(&(html + &parts), &["html: Tides"])[0]), ["index.html", "js/main.js", "tides.json"]);
}

#[test]
fn an_app_starts_at_what_mounts_it_and_a_page_takes_its_modules() {
    let main = |more: &str| {
        fence("jsx:main.jsx", &format!("import App from './App';\n{more}createRoot(root).render(<App />);\n"))
    };
    let parts = fence("jsx", APP) + &fence("jsx", CHART);
    assert_eq!(paths(&check(&(main("") + &parts), &["react: App"])[0]), ["main.jsx", "App.jsx", "RegionChart.jsx"]);
    assert_eq!(paths(&check(&(main("import store from './store';\n") + &parts), &["react: App"])[0])[0], "App.jsx");

    let html = fence("html", &page("<title>Game</title>", "<script type=\"module\" src=\"js/game.js\"></script>"));
    let modules =
        fence("js:game.js", "import { roll } from './dice.js';\n") + &fence("js:dice.js", "export const roll = 4;\n");
    assert_eq!(paths(&check(&(html + &modules), &["html: Game"])[0]), ["index.html", "game.js", "dice.js"]);
}

#[test]
fn an_aside_or_a_comment_that_is_not_about_the_text_stands_for_nothing() {
    let old = "Start.\n\nThe proof is long, and it goes by induction on the depth of the tree.\n";
    let stands_in = |line: &str| revision::is_abridged(&format!("Start.\n{line}\n"), old);
    let plain = [
        "(In the interest of time, no proof.)",
        "*(Prices remain the same for members.)*",
        "# Sort the rest of the list",
    ];
    assert_eq!(plain.map(stands_in), [false; 3]);
    assert_eq!(["[Other sections stay the same]", "(as before)", "// rest of the component"].map(stands_in), [true; 3]);
}
