//! Programming languages by the names that fences give them.

/// Our name for it, how people write it, its file extensions (the usual one first), other tags.
type Row = (&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const LANGUAGES: &[Row] = &[
    ("assembly", "Assembly", &["asm", "s"], &["nasm", "x86asm"]),
    ("bash", "Shell", &["sh", "zsh"], &["shell"]),
    ("batch", "Batch", &["bat", "cmd"], &[]),
    ("c", "C", &["c", "h"], &[]),
    ("clojure", "Clojure", &["clj"], &[]),
    ("cpp", "C++", &["cpp", "cc", "hpp", "h", "ino", "cu"], &["c++"]),
    ("csharp", "C#", &["cs"], &["c#"]),
    ("css", "CSS", &["css"], &[]),
    ("csv", "CSV", &["csv"], &[]),
    ("dart", "Dart", &["dart"], &[]),
    ("diff", "Diff", &["diff", "patch"], &[]),
    ("dockerfile", "Dockerfile", &["dockerfile"], &["docker"]),
    ("elixir", "Elixir", &["ex", "exs"], &[]),
    ("gdscript", "GDScript", &["gd"], &[]),
    ("glsl", "GLSL", &["glsl", "frag", "vert"], &[]),
    ("go", "Go", &["go"], &["golang"]),
    ("graphql", "GraphQL", &["graphql"], &[]),
    ("haskell", "Haskell", &["hs"], &[]),
    ("html", "HTML", &["html", "htm"], &[]),
    ("ini", "INI", &["ini", "cfg", "conf"], &[]),
    ("java", "Java", &["java"], &[]),
    ("javascript", "JavaScript", &["js", "mjs", "cjs"], &["node"]),
    ("json", "JSON", &["json"], &["jsonc"]),
    ("jsx", "JSX", &["jsx", "js"], &[]),
    ("julia", "Julia", &["jl"], &[]),
    ("kotlin", "Kotlin", &["kt", "kts"], &[]),
    ("latex", "LaTeX", &["tex"], &[]),
    ("lisp", "Lisp", &["lisp", "el"], &[]),
    ("lua", "Lua", &["lua"], &[]),
    ("makefile", "Makefile", &["mk"], &["make"]),
    ("markdown", "Markdown", &["md"], &[]),
    ("matlab", "MATLAB", &["m"], &["octave"]),
    ("mermaid", "Mermaid", &["mmd"], &[]),
    ("nix", "Nix", &["nix"], &[]),
    ("ocaml", "OCaml", &["ml"], &[]),
    ("perl", "Perl", &["pl"], &[]),
    ("php", "PHP", &["php"], &[]),
    ("powershell", "PowerShell", &["ps1"], &["pwsh"]),
    ("python", "Python", &["py"], &["python3"]),
    ("r", "R", &["r"], &[]),
    ("ruby", "Ruby", &["rb"], &[]),
    ("rust", "Rust", &["rs"], &[]),
    ("scala", "Scala", &["scala"], &[]),
    ("scss", "SCSS", &["scss"], &[]),
    ("solidity", "Solidity", &["sol"], &[]),
    ("sql", "SQL", &["sql"], &["postgresql", "mysql", "plsql", "tsql"]),
    ("svelte", "Svelte", &["svelte"], &[]),
    ("svg", "SVG", &["svg"], &[]),
    ("swift", "Swift", &["swift"], &[]),
    ("terraform", "Terraform", &["tf"], &["hcl"]),
    ("text", "Text", &["txt"], &["plaintext", "plain"]),
    ("toml", "TOML", &["toml"], &[]),
    ("typescript", "TypeScript", &["ts"], &[]),
    ("tsx", "TSX", &["tsx"], &[]),
    ("vba", "VBA", &["bas"], &[]),
    ("vbnet", "Visual Basic", &["vb"], &["vb.net"]),
    ("verilog", "Verilog", &["v", "sv"], &["systemverilog"]),
    ("vue", "Vue", &["vue"], &[]),
    ("xml", "XML", &["xml", "xaml"], &[]),
    ("yaml", "YAML", &["yaml", "yml"], &[]),
    ("zig", "Zig", &["zig"], &[]),
];

fn row(name: &str) -> Option<&'static Row> {
    LANGUAGES.iter().find(|row| row.0 == name)
}

/// Our name for a tag or an extension: `Py` is `python`. An unknown tag is kept, lower-cased.
pub fn canonical(tag: &str) -> Option<String> {
    let tag = tag.trim().to_lowercase();
    let known = row(&tag).or_else(|| LANGUAGES.iter().find(|row| row.2.contains(&&*tag) || row.3.contains(&&*tag)));
    let plausible =
        (1..=32).contains(&tag.len()) && tag.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_".contains(c));
    known.map(|row| row.0.to_owned()).or(plausible.then_some(tag))
}

/// Models tag a file of any of these as any other.
pub fn is_script(language: &str) -> bool {
    ["javascript", "jsx", "typescript", "tsx"].contains(&language)
}

pub fn is_known(tag: &str) -> bool {
    canonical(tag).is_some_and(|language| row(&language).is_some())
}

/// By a file name's extension, where that is a listed one.
pub fn of_file(name: &str) -> Option<String> {
    canonical(name.rsplit_once('.')?.1).filter(|language| row(language).is_some())
}

pub fn label(language: &str) -> &str {
    row(language).map_or(language, |row| row.1)
}

/// Empty for a language that is not listed.
pub fn extensions(language: &str) -> &'static [&'static str] {
    row(language).map_or(&[], |row| row.2)
}
