//! Texts, against the files that they hold.

use super::*;
use crate::domain::testing::{jumble, seeded};

const APP: &str = "import Chart from './components/Chart';\nimport './App.css';\nexport default function App() { return <Chart />; }\n";
const CHART: &str =
    "import rows from '../rows.json';\nexport default function Chart() { return <p>{rows.length}</p>; }\n";

fn app() -> Files {
    let all =
        [("./src/components/Chart.jsx", CHART), ("src/App.css", "p {}\n"), ("src/App.jsx", APP), ("rows.json", "[]\n")];
    Files::gathered(Kind::React, all.map(|(path, text)| File::new(path, text)).into()).unwrap()
}

fn paths(files: &Files) -> Vec<&str> {
    files.all.iter().map(|file| &*file.path).collect()
}

#[test]
fn files_are_one_text_that_starts_with_the_one_that_uses_the_others() {
    assert_eq!(paths(&app()), ["src/App.jsx", "src/components/Chart.jsx", "src/App.css", "rows.json"]);
    assert!(app().content().starts_with(&format!("==> src/App.jsx <==\n{APP}==> src/components/Chart.jsx <==\n")));
    assert_eq!(Files::of(Kind::React, &app().content()), Some(app()));
    assert_eq!(Files::of(Kind::React, APP).unwrap().content(), APP);
    assert_eq!(Files::of(Kind::Code, &app().content()), None);
}

#[test]
fn imports_and_links_are_found_and_what_only_looks_like_them_is_not() {
    let found = |path, text| {
        let file = File::new(path, text);
        references::of(&file).iter().map(|asked| asked.specifier.to_owned()).collect::<Vec<_>>()
    };
    let script = "import {\n  a,\n} from \"./a\";\nexport * from './b';\nimport'./c.css';\nrequire('./d'); import(\"./e\");\n\
                  // import f from './f';\n<p>Far from \"home\"</p>; Array.from('g');";
    assert_eq!(found("a.jsx", script), ["./a", "./b", "./c.css", "./d", "./e"]);
    let page = "<link rel=\"stylesheet\"\n href='a.css'><a href=\"b.html\"><img src=\"c.png\"><script src=\"d.js\"></script>\n\
                <script type=\"module\">import './e.js'</script>";
    assert_eq!(found("index.html", page), ["a.css", "d.js", "./e.js"]);
    assert_eq!(found("a.css", "@import url('b.css');\n@import \"./c.css\"; p { content: 'd' }"), ["b.css", "./c.css"]);
}

#[test]
fn a_newer_file_takes_its_place_and_one_that_falls_out_of_use_goes() {
    let recoloured = app().with(vec![File::new("App.css", "p { color: red }\n")]);
    assert_eq!((paths(&recoloured), &*recoloured.all[2].text), (paths(&app()), "p { color: red }\n"));
    let without_chart = APP.replace("./components/Chart", "./Map");
    let changed = app().with(vec![File::new("App.jsx", &without_chart), File::new("README.md", "")]);
    assert_eq!(paths(&changed), ["src/App.jsx", "src/App.css", "README.md"]);
    assert_eq!(changed.missing(), [("src/App.jsx", "./Map")]);
    assert_eq!(
        (app().path_for(CHART), app().path_for("const Other = () => <p />")),
        ("src/components/Chart.jsx", "src/App.jsx")
    );
}

#[test]
fn a_path_that_leaves_a_path_twice_and_too_many_files_are_refused() {
    let refusal = |paths: &[&str]| {
        check(&paths.iter().map(|path| File::new(path, "")).collect::<Vec<_>>()).unwrap_err().to_string()
    };
    for path in ["../a.js", "/etc/a.js", "a/../../b.js", "..\\a.js"] {
        assert!(refusal(&[path]).contains("leads out of the artifact"), "{path}");
    }
    for path in ["", "a//b.js", "C:/a.js", "a\nb.js"] {
        assert!(refusal(&[path]).contains("is no path"), "{path}");
    }
    assert!(refusal(&["a.js", "./A.js"]).contains("Two files"));
    assert!(refusal(&["a.js"; 61]).contains("limited to 60"));
    assert!(File::new("a.js", "x\n==> b.js <==\n").check().is_err());
}

#[test]
fn a_folded_page_has_its_files_and_stays_one_page_while_it_links_them() {
    let page = "<style data-file=\"a.css\">\np {}\n</style>\n<p>x</p><script data-file=\"b.js\">\ngo()\n</script>\n";
    let files = Files::of(Kind::Html, page).unwrap();
    assert_eq!((paths(&files), files.content()), (vec!["index.html", "a.css", "b.js"], page.into()));
    assert_eq!(files.all[0].text, "<link rel=\"stylesheet\" href=\"a.css\">\n<p>x</p><script src=\"b.js\"></script>\n");
    assert_eq!(
        files.clone().with(vec![File::new("b.js", "'</script>'\n")]).content(),
        page.replace("go()", "'<\\/script>'")
    );
    assert!(is_listed(&files.with(vec![File::new("b.js", "import './c.js'\n"), File::new("c.js", "")]).content()));
}

#[test]
fn any_text_gives_files_that_give_the_same_files_again() {
    const PIECES: &[&str] = &[
        "==> a.js <==\n",
        "==> é/b.css <==\r\n",
        "<script data-file=\"a.js\">\n",
        "</script>",
        "<style data-file=\"b.css\">\n",
        "</style>",
        "import ",
        "from ",
        "'./a'",
        "\"../é\"",
        "\n",
        "é",
        "<link href=",
        "'",
    ];
    proptest::proptest!(seeded(2_000), |(text in jumble(PIECES, 14))| {
        let files = Files::of(Kind::Html, &(text + "\n")).unwrap();
        files.missing();
        let again = Files::of(Kind::Html, &files.content()).unwrap();
        // One file alone keeps no name.
        assert!(!files.are_several() || paths(&again) == paths(&files));
        assert_eq!(again.content(), files.content());
    });
}
