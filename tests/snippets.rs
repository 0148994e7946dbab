//! Code that the README and the manual quote is the code of a compiled example.
//!
//! `<!-- snippet: FILE#NAME -->` on the line before a code fence quotes what stands in FILE between
//! `// snippet: NAME` and `// end snippet`. `make snippets` fills the fences, and writes the table that
//! follows `<!-- settings -->` from the core's own.

use std::path::{Path, PathBuf};
use std::{env, fs};

use weir::{Scope, Setting};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn snippet(reference: &str) -> String {
    let (file, name) = reference.split_once('#').expect("a snippet is named FILE#NAME");
    let source = fs::read_to_string(root().join(file)).unwrap_or_else(|e| panic!("{file}: {e}"));
    let start = format!("// snippet: {name}");
    let mut lines = source.lines().skip_while(|line| line.trim() != start);
    let marker = lines.next().unwrap_or_else(|| panic!("{file} has no `{start}`"));
    let indent = marker.trim_end().strip_suffix(&start).unwrap();
    let lines = lines.take_while(|line| line.trim() != "// end snippet");
    lines.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect()
}

fn table_of_settings() -> String {
    let row = |setting: &Setting| {
        let scope = if setting.scope == Scope::Topic { "yes" } else { "no" };
        let (name, doc, default) = (setting.name, setting.doc, setting.default_value());
        format!("| `{name}` | {doc} | `{default}` | {} | {scope} |\n", setting.range())
    };
    let rows: String = Setting::ALL.iter().map(row).collect();
    format!("| Setting | Meaning | Default | Values | Per topic |\n|---|---|---|---|---|\n{rows}")
}

/// The page with every quoted snippet as its example has it.
fn renewed(page: &str) -> String {
    let mut lines = page.split_inclusive('\n').peekable();
    let mut result = String::new();
    while let Some(line) = lines.next() {
        result += line;
        if line.trim_end() == "<!-- settings -->" {
            while lines.next_if(|line| line.starts_with('|')).is_some() {}
            result += &table_of_settings();
        }
        let Some(reference) = line.strip_prefix("<!-- snippet:") else { continue };
        let fence = lines.next().filter(|line| line.starts_with("```"));
        result += fence.unwrap_or_else(|| panic!("no code fence follows {line}"));
        result += &snippet(reference.trim_end().trim_end_matches("-->").trim());
        result += lines.find(|line| line.starts_with("```")).expect("a code fence is not closed");
    }
    result
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let files = [root().to_owned(), root().join("docs")].map(|dir| fs::read_dir(dir).unwrap());
    let files = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

#[test]
fn quoted_snippets_are_current() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        if env::var_os("WEIR_RENEW").is_some() {
            fs::write(&path, renewed(&page)).unwrap();
        } else {
            assert!(page == renewed(&page), "{path:?} is out of date: run `make snippets`");
        }
    }
}

#[test]
fn a_misquoted_snippet_is_replaced() {
    let page = "<!-- snippet: examples/first_poll.rs#poll -->\n```rust\nstale\n```\nafter\n";
    let page = renewed(page);
    assert!(!page.contains("stale") && page.contains("```rust\nlet mut group"), "{page}");
    assert!(page.ends_with("```\nafter\n"), "{page}");
}

#[test]
fn the_manual_lists_every_setting() {
    let page = fs::read_to_string(root().join("docs/settings.md")).unwrap();
    assert!(renewed(&page).contains(&table_of_settings()));
}
