//! The whole corpus as a Markdown table. `scripts/corpus` runs this.

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../abi/corpus/mod.rs"]
pub mod corpus;
#[path = "../abi/languages.rs"]
pub mod languages;

use clap::Parser;
use corpus::{Coverage, Depth, LIBRARIES, Row};
use languages::Language;
use std::process::ExitCode;

/// Generates, builds, loads, calls, verifies and counts real headers, with no spec.
#[derive(Parser)]
#[command(name = "scripts/corpus", bin_name = "scripts/corpus")]
struct Arguments {
    /// The libraries and languages to run [default: all]
    #[arg(value_parser = LIBRARIES.iter().map(|it| it.name).chain(Language::ALL.map(Language::name)).collect::<Vec<_>>())]
    filters: Vec<String>,
    /// Stop after generating and counting
    #[arg(long)]
    no_build: bool,
    /// Stop before `verify`, which builds each package a second time
    #[arg(long)]
    no_verify: bool,
}

impl Arguments {
    /// Those of `all` that the filters name, or all of them if they name none.
    fn chosen<'a, T>(&self, all: &'a [T], name: impl Fn(&T) -> &str) -> Vec<&'a T> {
        let named: Vec<&T> = all.iter().filter(|it| self.filters.iter().any(|filter| filter == name(it))).collect();
        if named.is_empty() { all.iter().collect() } else { named }
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let depth = match (arguments.no_build, arguments.no_verify) {
        (true, _) => Depth::Count,
        (_, true) => Depth::Build,
        _ => Depth::Verify,
    };
    println!("| header | language | functions | records | constants | builds and loads | version | facts verified |");
    println!("|---|---|--:|--:|--:|---|---|--:|");
    let mut passed = true;
    for library in arguments.chosen(&LIBRARIES, |it| it.name) {
        for &language in arguments.chosen(&Language::ALL, |it| it.name()) {
            let Ok(row) = std::panic::catch_unwind(|| corpus::examine(library, language, depth)) else {
                println!("| {} | {language:?} | FAILS | | | | | |", library.header);
                passed = false;
                continue;
            };
            println!("| {} | {language:?} | {} |", library.header, cells(&row).join(" | "));
            for missing in row.coverage.iter().flat_map(|it| &it.missing) {
                eprintln!("{} in {language:?} lacks {missing}", library.name);
            }
            for failure in row.failures() {
                eprintln!("{} in {language:?} FAILS: {failure}", library.name);
                passed = false;
            }
        }
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn cells(row: &Row) -> Vec<String> {
    let count = |it: &Coverage| format!("{} of {}", it.total - it.missing.len(), it.total);
    let steps =
        [&row.build, &row.version].map(|step| step.as_ref().map(|it| it.as_ref().ok().map(|()| "yes".to_owned())));
    let verify = row.verify.as_ref().map(|it| it.as_ref().ok().map(usize::to_string));
    let steps =
        steps.into_iter().chain([verify]).map(|step| step.map_or("-".into(), |it| it.unwrap_or("FAILS".into())));
    row.coverage.iter().map(count).chain(steps).collect()
}
