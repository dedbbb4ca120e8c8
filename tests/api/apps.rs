//! Apps: their files, their data, and their way out as a project.

use reqwest::Method;
use serde_json::{Value, json};

use crate::archives::path;
use crate::harness::{Answer, Client, call, chat, named, text, unzip};

const APP: &str = "import Chart from './RegionChart';\nimport './App.css';\nexport default function App() {\n  return <Chart />;\n}\n";
const CHART: &str = "import { Card } from '@/components/ui/card';\nexport default function RegionChart() {\n  return <Card>{tandem.data.sales.length}</Card>;\n}\n";
const CSS: &str = "h1 { color: red }\np { margin: 0 }\nli { margin: 0 }\n";
const SALES: &str = "Region,Sold,Secret\nNorth,3,zanzibar\nSouth,4,zanzibar\n";

fn fence(path: &str, code: &str) -> String {
    format!("**{path}**\n```{}\n{code}```\n\n", path.rsplit('.').next().unwrap())
}

fn listed(files: &[(&str, &str)]) -> String {
    files.iter().map(|(path, text)| format!("==> {path} <==\n{text}")).collect()
}

async fn only(user: &Client, thread: &str) -> (String, Value) {
    let [artifact] = &user.artifacts(thread).await[..] else { panic!("there is not one artifact") };
    let path = format!("/artifacts/{}", artifact["id"]);
    (path.clone(), user.get(&path).await.ok())
}

fn dashboard() -> Value {
    json!({
        "artifact_type": "react", "title": "Sales", "content": APP,
        "files": [{"path": "parts/RegionChart.js", "content": CHART}, {"path": "App.css", "content": CSS}],
        "data": {"sales": "SELECT Region, Sold FROM sales ORDER BY Region", "total": {"sql": "SELECT sum(Sold) AS n FROM sales"}},
    })
}

#[tokio::test]
async fn a_later_reply_with_one_file_makes_the_next_version_of_the_whole() {
    let (app, user, thread) = chat().await;
    let say = async |reply: String| {
        app.model.reply([text(reply)]);
        user.turn(&thread, "Go on").await;
        let (_, artifact) = only(&user, &thread).await;
        (artifact["version"].as_i64().unwrap(), artifact["payload"]["content"].as_str().unwrap().to_owned())
    };
    let whole = |chart, css| listed(&[("App.jsx", APP), ("RegionChart.jsx", chart), ("App.css", css)]);
    assert_eq!(
        say(fence("App.css", CSS) + &fence("App.jsx", APP) + &fence("RegionChart.jsx", CHART)).await,
        (1, whole(CHART, CSS))
    );

    let (blue, bold) = (CSS.replace("red", "blue"), CHART.replace("<Card>", "<Card className=\"font-bold\">"));
    assert_eq!(say(format!("Here is the updated `App.css`:\n```css\n{blue}```")).await, (2, whole(CHART, &blue)));
    assert_eq!(say(fence("src/RegionChart.jsx", &bold)).await, (3, whole(&bold, &blue)));
    for excerpt in [
        "In `App.css`, change this:\n```css\nh1 { color: green }\np { margin: 0 }\n```".into(),
        format!("Add this to `App.css`:\n```css\n{CSS}```"),
        fence("App.jsx", "// ... other imports\nexport default function App() {\n  return <h1>New</h1>;\n}\n"),
    ] {
        assert_eq!(say(excerpt).await.0, 3);
    }
    assert!(user.last_message(&thread).await["error"].as_str().unwrap().contains("only a part of App.jsx"));

    let mapped = APP.replace("./RegionChart", "./Map");
    let after =
        say(fence("Map.jsx", "export default function Map() {\n  return <p />;\n}\n") + &fence("App.jsx", &mapped))
            .await
            .1;
    assert!(
        after.contains("==> Map.jsx <==") && after.contains(&blue) && !after.contains("RegionChart.jsx"),
        "{after}"
    );
    app.model.reply([text("Nothing.")]);
    user.retake(&thread, 7, None).await;
    assert_eq!(only(&user, &thread).await.1["payload"]["content"], whole(&bold, &blue));
}

#[tokio::test]
async fn the_updated_stylesheet_reaches_the_page_that_it_was_folded_into() {
    let (app, user, thread) = chat().await;
    let page = "<!doctype html>\n<title>Shop</title>\n<link rel=\"stylesheet\" href=\"style.css\">\n<h1>Shop</h1>\n";
    app.model.reply([text(fence("index.html", page) + &fence("style.css", CSS))]);
    user.turn(&thread, "A shop").await;
    let (shop, first) = only(&user, &thread).await;
    app.model.reply([text(fence("style.css", &CSS.replace("red", "blue")))]);
    user.turn(&thread, "In blue").await;
    let blue = first["payload"]["content"].as_str().unwrap().replace("red", "blue");
    assert_eq!(only(&user, &thread).await.1["payload"]["content"], blue);
    assert_eq!(user.download(&format!("{shop}/download")).await.1, blue.as_bytes());
    assert_eq!(
        unzip(&user.download(&format!("{shop}/download?format=zip")).await.1)["style.css"],
        CSS.replace("red", "blue").as_bytes()
    );
}

#[tokio::test]
async fn files_come_in_the_shapes_that_models_guess_and_wrong_ones_are_named() {
    let (_app, user, thread) = chat().await;
    let create = async |more: Value| {
        let mut arguments = json!({"artifact_type": "react", "title": "Sales"});
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        user.tool(&thread, "create_artifact", arguments).await
    };
    let both = json!([{"path": "RegionChart.jsx", "content": CHART}, {"path": "./App.jsx", "content": APP}]);
    let mut made = Value::Null;
    for shape in [
        json!({"files": both}),
        json!({"files": both.to_string(), "content": "See the files.", "data": ""}),
        json!({"files": {"App.jsx": APP, "RegionChart.jsx": CHART}, "content": APP}),
        json!({"files": [{"name": "RegionChart.jsx", "code": CHART}], "content": APP}),
    ] {
        made = create(shape).await;
        assert_eq!(made["artifact"]["payload"]["content"], listed(&[("App.jsx", APP), ("RegionChart.jsx", CHART)]));
        let lacks = "It has no file for ./App.css (in App.jsx). It has no query for tandem.data.sales.";
        assert!(made["summary"].as_str().unwrap().ends_with(lacks), "{made}");
    }
    let id = &made["artifact_id"];
    create(json!({"artifact_id": id, "content": "", "files": [{"path": "App.css", "content": CSS}]})).await;
    let edit = async |path: &str| {
        let edits = json!([{"find": "export default", "replace": "// Drawn\nexport default"}]);
        user.tool(&thread, "edit_artifact", json!({"artifact_id": id, "path": path, "edits": edits})).await
    };
    let drawn = CHART.replace("export", "// Drawn\nexport");
    assert_eq!(
        edit("RegionChart.jsx").await["artifact"]["payload"]["content"],
        listed(&[("App.jsx", APP), ("RegionChart.jsx", &drawn), ("App.css", CSS)])
    );
    let diff = user.server_fn("diff_versions", json!({"artifact": id, "from": 2, "to": 3})).await.ok();
    assert_eq!(
        (&diff[0][0]["text"], &diff[0][2]),
        (&json!("RegionChart.jsx"), &json!({"old": null, "new": 2, "text": "// Drawn"}))
    );

    let many: Vec<_> = (0..61).map(|nth| json!({"path": format!("{nth}.js"), "content": ""})).collect();
    for (refused, cause) in [
        (edit("Map.jsx").await, "Its files are App.jsx, RegionChart.jsx and App.css"),
        (
            create(json!({"content": APP, "files": [{"path": "../x.js", "content": ""}]})).await,
            "leads out of the artifact",
        ),
        (create(json!({"content": APP, "files": many})).await, "limited to 60"),
        (create(json!({"files": [{"path": "a.css", "content": CSS}]})).await, "None of these files is a component"),
        (create(json!({"content": APP, "data": {"sales": [{"Sold": 3}]}})).await, "never rows"),
        (create(json!({"content": APP, "data": {"a b": "SELECT 1"}})).await, "cannot name a query"),
    ] {
        assert!(refused["success"] == false && refused["summary"].as_str().unwrap().contains(cause), "{refused}");
    }
    let leaving = json!({"payload": {"content": listed(&[("App.jsx", APP), ("/etc/x.js", "")])}});
    user.post(&format!("/artifacts/{id}/versions"), leaving).await.refused(422, "leads out");
}

#[tokio::test]
async fn an_apps_data_follows_newer_files_in_its_chat_a_branch_and_an_archive() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    app.model.reply([call("create_artifact", dashboard())]);
    user.turn(&thread, "A dashboard").await;
    assert!(app.model.last_prompt().contains("sales (2 rows of Region and Sold)"));
    app.model.reply([text(fence("App.css", &CSS.replace("red", "blue")))]);
    user.turn(&thread, "In blue").await;

    let branch = path(&user.post(&format!("{thread}/branch"), json!({"turn_index": 2})).await.ok());
    let imported = path(&user.import(user.download(&format!("{thread}/export?format=archive")).await.1).await.ok());
    for (copy, sold) in [(&branch, 5), (&imported, 6), (&thread, 7)] {
        let (sales, before) = only(&user, copy).await;
        assert_eq!(before["payload"]["data"]["sales"]["rows"], json!([["North", 3], ["South", 4]]));
        assert_eq!(user.post(&format!("{sales}/refresh"), json!({})).await.ok()["version"], before["version"]);
        user.upload(copy, "sales.csv", format!("Region,Sold,Secret\nEast,{sold},zanzibar\n")).await.ok();
        let concerns = user.server_fn("list_concerns", json!({"shared": {"Artifact": before["id"]}})).await.text;
        assert!(
            concerns.contains("“sales” goes with it") && concerns.contains("behind the newer sales.csv"),
            "{concerns}"
        );
        let after = user.post(&format!("{sales}/refresh"), json!({})).await.ok()["payload"].clone();
        assert_eq!(
            (&after["data"]["sales"]["rows"], &after["data"]["total"]["rows"]),
            (&json!([["East", sold]]), &json!([[sold]]))
        );
        assert_eq!(after["content"], before["payload"]["content"]);
    }
}

#[tokio::test]
async fn an_app_gets_its_results_and_nothing_else_under_a_stated_size() {
    let (app, user, thread) = chat().await;
    let dataset = user.upload(&thread, "sales.csv", SALES).await.ok()["id"].clone();
    let id = user.tool(&thread, "create_artifact", dashboard()).await["artifact_id"].clone();
    let link = user.post(&format!("/artifacts/{id}/shares"), json!({})).await.ok()["url"]
        .as_str()
        .unwrap()
        .replace(&app.url, "");
    for page in [app.nobody().request_at(Method::GET, &link), user.request_at(Method::GET, &format!("/frame/{id}"))] {
        let page = Answer::to(page).await.text;
        assert!(
            page.contains("South") && ["zanzibar", "SELECT", "sales.csv"].iter().all(|secret| !page.contains(secret))
        );
    }
    app.model.reply([call("get_artifact", json!({"artifact_id": id}))]);
    user.turn(&thread, "Read it").await;
    assert_eq!(app.model.tool_results()[0]["data"]["payload"]["data"]["sales"]["row_count"], 2);

    let as_text = json!({"formats": {"Sold": "text"}});
    user.send(Method::PUT, &format!("/datasets/{dataset}"), as_text).await.ok();
    assert!(
        only(&user, &thread).await.1["payload"]["data"]["total"]["source"]["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("Out of date")
    );

    let wide: String = (0..20_000).map(|nth| format!("{nth},{}\n", "word ".repeat(30))).collect();
    user.upload(&thread, "wide.csv", format!("N,Words\n{wide}")).await.ok();
    let with = async |sql: &str| {
        user.tool(
            &thread,
            "create_artifact",
            json!({"artifact_type": "html", "title": "W", "content": "<p>", "data": {"all": sql}}),
        )
        .await
    };
    assert!(with("SELECT * FROM wide").await["summary"].as_str().unwrap().contains("at most 2 MB. The query all"));
    assert!(with("SELECT Nope FROM wide").await["summary"].as_str().unwrap().starts_with("In the query all:"));
    assert_eq!(with("SELECT N FROM wide WHERE N < 0").await["artifact"]["payload"]["data"]["all"]["rows"], json!([]));
}

#[tokio::test]
async fn the_zip_is_a_project_with_exact_imports_and_only_known_packages() {
    let (_app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let mut arguments = dashboard();
    arguments["content"] = format!(
        "import {{ motion }} from 'framer-motion';\nimport x from 'made-up';\nimport Link from 'next/link';\n{APP}"
    )
    .into();
    arguments["files"]
        .as_array_mut()
        .unwrap()
        .push(json!({"path": "package.json", "content": "{\"scripts\": {\"postinstall\": \"x\"}}"}));
    let id = user.tool(&thread, "create_artifact", arguments).await["artifact_id"].clone();
    let (name, zip) = user.download(&format!("/artifacts/{id}/download")).await;
    let files = unzip(&zip);
    let file = |path: &str| String::from_utf8_lossy(&files[path]).into_owned();
    assert!(
        name.ends_with(".zip")
            && file("App.jsx").contains("'./parts/RegionChart.jsx'")
            && file("App.jsx").contains("'./tandem/ui/next-link.ts'")
    );
    assert!(
        file("parts/RegionChart.jsx").contains("'../tandem/ui/index.ts'")
            && file("public/tandem-data.js").contains("South")
    );
    let manifest: Value = serde_json::from_str(&file("package.json")).unwrap();
    let installed: Vec<_> = manifest["dependencies"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(installed, ["clsx", "framer-motion", "radix-ui", "react", "react-dom", "react-is", "tailwind-merge"]);
    assert!(manifest["scripts"] == json!({"dev": "vite"}) && file("README.md").contains("made-up"));
}

#[tokio::test]
async fn with_no_tab_open_a_turn_asks_nothing_about_its_preview() {
    let (app, user, thread) = chat().await;
    app.model.reply([text(fence("App.jsx", APP))]);
    assert_eq!(named(&user.turn(&thread, "An app").await, "step").len(), 0);
    assert_eq!(app.model.requests().len(), 1);
}

const SHOP: &str =
    "<!doctype html>\n<title>Shop</title>\n<link rel=\"stylesheet\" href=\"style.css\">\n<h1>Shop</h1>\n";

fn first_app() -> String {
    fence("App.jsx", APP) + &fence("RegionChart.jsx", CHART) + &fence("App.css", CSS)
}

/// The first artifact's text after these replies.
async fn after(replies: &[String]) -> String {
    let (app, user, thread) = chat().await;
    for reply in replies {
        app.model.reply([text(reply)]);
        user.turn(&thread, "Go").await;
    }
    user.get("/artifacts/1").await.ok()["payload"]["content"].as_str().unwrap().into()
}

#[tokio::test]
async fn an_addition_beside_its_page_leaves_the_stylesheet() {
    let second = fence("index.html", &format!("{SHOP}<button>Buy</button>\n"))
        + "Add this to `style.css`:\n```css\nbutton { color: blue }\n```";
    let content = after(&[fence("index.html", SHOP) + &fence("style.css", CSS), second]).await;
    assert!(content.contains("Buy") && content.contains(CSS), "{content}");
}

#[tokio::test]
async fn a_long_excerpt_replaces_nothing() {
    let dark = ".dark { color: white; background: black; border: 0 }\n";
    for excerpt in [
        fence("App.css", &format!("/* ... existing styles ... */\n{dark}")),
        format!("**Add to `App.css`:**\n```css\n{dark}```"),
        fence("App.jsx", APP) + &format!("Add these styles:\n```css\n{dark}```"),
    ] {
        assert!(after(&[first_app(), excerpt.clone()]).await.contains(CSS), "{excerpt}");
    }
}

#[tokio::test]
async fn a_whole_file_may_be_introduced_with_add() {
    let first = first_app().replace("**App.css**", "Then add the following to `App.css`:");
    assert!(after(&[first]).await.contains(CSS));
    let second =
        format!("To add a button, here is the updated `index.html`:\n```html\n{SHOP}<button>Buy</button>\n```");
    assert!(after(&[fence("index.html", SHOP) + &fence("style.css", CSS), second]).await.contains("Buy"));
}

#[tokio::test]
async fn splitting_a_component_keeps_the_other_files() {
    let rows: String = (0..30).map(|nth| format!("    <li>Region {nth} sold {nth} crates</li>\n")).collect();
    let large = format!("export default function RegionChart() {{\n  return <ul>\n{rows}  </ul>;\n}}\n");
    let small = "import Rows from './Rows';\nexport default function RegionChart() {\n  return <Rows />;\n}\n";
    let split = fence("RegionChart.jsx", small) + &fence("Rows.jsx", &large.replace("RegionChart", "Rows"));
    let content = after(&[first_app().replace(CHART, &large), split]).await;
    assert!([APP, CSS, small].iter().all(|part| content.contains(part)), "{content}");
}

#[tokio::test]
async fn another_app_with_the_same_file_names_is_another_artifact() {
    let weather = "import './App.css';\nexport default function App() {\n  return <h1>Weather for the coming week in Oslo</h1>;\n}\n";
    let second = fence("App.jsx", weather) + &fence("App.css", "main { display: grid; gap: 2rem; padding: 1rem }\n");
    assert!(after(&[first_app(), second]).await.contains(CHART));
}

#[tokio::test]
async fn a_call_replaces_only_the_file_that_it_means_and_only_whole() {
    let (_app, user, thread) = chat().await;
    let create = async |mut arguments: Value| {
        (arguments["artifact_type"], arguments["title"]) = (json!("react"), json!("Sales"));
        user.tool(&thread, "create_artifact", arguments).await
    };
    let first = create(json!({"content": APP, "files": {"RegionChart.jsx": CHART, "App.css": CSS}})).await;
    let (id, part) = (
        &first["artifact_id"],
        "// ... existing imports\nexport default function App() {\n  return <h1>New</h1>;\n}\n",
    );
    for wrong in [
        json!({"artifact_id": id, "files": {"App.jsx": part}}),
        json!({"artifact_id": id, "path": "App.css", "content": "h1 { color: blue }\n"}),
    ] {
        assert_eq!(create(wrong).await["success"], false);
    }
    let wide = APP.replace("<Chart />", "<Chart wide />");
    create(json!({"artifact_id": id, "files": {"App.tsx": wide}})).await;
    let whole = listed(&[("App.jsx", &wide), ("App.css", CSS), ("RegionChart.jsx", CHART)]);
    assert_eq!(only(&user, &thread).await.1["payload"]["content"].as_str().map(str::len), Some(whole.len()));
}

#[tokio::test]
async fn a_rewritten_stylesheet_is_no_addition() {
    let new = "h1 { color: white }\np { margin: 1rem }\nli { margin: 0 }\nbody { background: black }\n";
    for said in ["To add a dark theme, here is the updated `style.css`:", "### Step 2: Add the styles (`style.css`)"] {
        let second = fence("index.html", &format!("{SHOP}<p>Dark</p>\n")) + &format!("{said}\n```css\n{new}```");
        assert!(after(&[fence("index.html", SHOP) + &fence("style.css", CSS), second]).await.contains(new), "{said}");
    }
}

#[tokio::test]
async fn an_addition_does_not_displace_its_file_in_one_reply() {
    let whole = fence("App.css", CSS) + &fence("App.jsx", APP) + &fence("RegionChart.jsx", CHART);
    let reply = whole + "For dark mode, add this to `App.css`:\n```css\n.dark { color: white }\n```";
    assert!(after(&[reply]).await.contains(CSS));
}

#[tokio::test]
async fn the_zip_has_tailwind_as_the_preview_does() {
    let (_app, user, thread) = chat().await;
    let own =
        "@theme { --color-brand: red; }\n@custom-variant dark (&:where(.dark, .dark *));\n@utility tight { top: 0; }\n";
    let page = format!("{SHOP}<div class=\"bg-black bg-opacity-50\"></div>\n");
    let content = listed(&[
        ("index.html", &page),
        ("style.css", &format!("@import \"tailwindcss\";\n{own}h1 {{ margin: 0 }}\n")),
    ]);
    let shop = user.artifact(&thread, "html", "Shop", json!({"content": content})).await;
    let files = unzip(&user.download(&format!("{shop}/download?format=zip")).await.1);
    let styles = String::from_utf8_lossy(&files["tandem/styles.css"]);
    assert!(styles.contains("@utility bg-opacity-*") && styles.ends_with(own));
}

#[tokio::test]
async fn an_excerpt_is_known_however_its_dots_are_spaced() {
    let dark = ".dark { color: white; background: black; border: 0 }\n";
    for said in ["...existing styles...", "...", "… (earlier rules)", "Keep your existing styles"] {
        let excerpt = fence("App.css", &format!("/* {said} */\n{dark}"));
        assert!(after(&[first_app(), excerpt]).await.contains(CSS), "{said}");
    }
}

#[tokio::test]
async fn a_redesign_in_a_reply_still_has_the_data_that_it_reads() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "sales.csv", SALES).await.ok();
    let data = json!({"sales": "SELECT Sold FROM sales ORDER BY Sold"});
    let first = json!({"artifact_type": "react", "title": "Sales", "content": CHART, "data": data});
    app.model.reply([call("create_artifact", first)]);
    user.turn(&thread, "A dashboard").await;
    let anew = "export default function App() {\n  const rows = tandem.data.sales ?? [];\n  return <ul>{rows.map((row) => <li>{row.Sold}</li>)}</ul>;\n}\n";
    app.model.reply([text(fence("App.jsx", anew))]);
    user.turn(&thread, "As a list").await;
    assert_eq!(user.get("/artifacts/2").await.ok()["payload"]["data"]["sales"]["rows"], json!([[3], [4]]));
}

#[tokio::test]
async fn the_zip_has_typed_files_colours_and_styles_as_a_preview_takes_them() {
    let (_app, user, thread) = chat().await;
    let colours = "const colours = ['hsl(var(--chart-1))', 'hsl(var(--own))'];\n";
    let arguments = json!({
        "artifact_type": "react", "title": "Sales", "language": "tsx",
        "content": format!("interface Row {{ n: number }}\n{colours}{APP}"),
        "files": {"RegionChart.tsx": CHART, "App.css": CSS, "index.css": ":root { --own: 12 76% 61% }"},
    });
    let id = user.tool(&thread, "create_artifact", arguments).await["artifact_id"].clone();
    let files = unzip(&user.download(&format!("/artifacts/{id}/download")).await.1);
    let read = |path: &str| String::from_utf8_lossy(&files[path]);
    assert!(read("tandem/main.jsx").contains("App.tsx"));
    assert!(read("App.tsx").contains("['var(--chart-1)', 'hsl(var(--own))']"));
    assert!(read("index.html").contains("href=\"/index.css\""));
}

#[tokio::test]
async fn a_dynamic_route_is_not_the_home_page() {
    let file = |path: &str, name: &str, body: &str| {
        format!(
            "```tsx\n// {path}\nexport default function {name}({{ children }}) {{\n  return <main>{body}</main>;\n}}\n```\n\n"
        )
    };
    let first = file("app/layout.tsx", "RootLayout", "{children}") + &file("app/page.tsx", "Home", "Tide times");
    assert!(after(&[first, file("app/ports/[id]/page.tsx", "Port", "One harbour")]).await.contains("Tide times"));
}

#[tokio::test]
async fn an_app_never_mixes_two_uploads_of_a_file_and_a_change_of_file_is_told() {
    let (app, user, thread) = chat().await;
    user.upload(&thread, "stock-2026-11.csv", "Item,Qty\nTea,10\nMug,20\n").await.ok();
    let content = "export default () => <p>{tandem.data.total.length} {tandem.data.items?.length}</p>";
    let total = json!({"total": "SELECT sum(Qty) FROM stock_2026_11"});
    let made = json!({"artifact_type": "react", "title": "Stock", "content": content, "data": total});
    let id = user.tool(&thread, "create_artifact", made).await["artifact_id"].clone();
    let revise = async |data: &Value| {
        let arguments =
            json!({"artifact_id": id, "artifact_type": "react", "title": "Stock", "content": content, "data": data});
        user.tool(&thread, "create_artifact", arguments).await
    };
    user.upload(&thread, "stock-2026-11.csv", "Item,Qty\nTea,100\nMug,200\n").await.ok();
    revise(&json!({"items": "SELECT Item, Qty FROM stock_2026_11"})).await;
    assert_eq!(only(&user, &thread).await.1["payload"]["data"]["total"]["rows"], json!([[300]]));

    app.model.reply([text("Done.")]);
    user.turn(&thread, "Thanks").await;
    user.upload(&thread, "stock-2026-12.csv", "Item,Qty\nTea,1\n").await.ok();
    user.server_fn("refresh_all", json!({"thread": thread.trim_start_matches("/threads/"), "moves_on": true}))
        .await
        .ok();
    app.model.reply([text("Done.")]);
    user.turn(&thread, "Make it blue").await;
    assert!(app.model.requests()[1].to_string().contains(&format!("Moved artifact {id} on to stock-2026-12.csv.")));
    let back = revise(&total).await["summary"].to_string();
    assert!(back.contains("It now reads stock-2026-11.csv in place of stock-2026-12.csv."), "{back}");
}
