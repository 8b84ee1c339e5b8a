//! The examples of the guides are true.
//!
//! | Block | Meaning |
//! |---|---|
//! | `c` | The header of the specs that follow. |
//! | `yaml` | A spec for it, which must pass `--strict`. `format` and `headers` are added unless it starts with `format`. |
//! | `yaml fragment` | Keys that are only read, since they are about a library that is not here. |
//! | `text explain NAME` | Lines that `explain NAME` prints for the last spec. |
//! | a language and a file's name | A file for later blocks to name. |

use crate::common::{Run, assert_contains, fenced_blocks, read, repository, scratch, tool, write};
use bindgen_multi::emit::Options;
use bindgen_multi::spec::{self, Place};
use std::path::Path;

fn try_examples(page: &Path) {
    let folder = scratch(&format!("guide-{}", page.file_stem().unwrap().display()));
    let file = folder.join("bindgen-multi.yaml");
    let mut resolved = 0;
    for (info, text) in fenced_blocks(&read(page)) {
        let start = if text.starts_with("format:") { "" } else { "format: 1\nheaders: example.h\n" };
        match info.split(' ').collect::<Vec<_>>()[..] {
            ["c"] => write(folder.join("example.h"), text),
            ["yaml"] => {
                write(&file, format!("{start}{text}"));
                let outcome = tool(&folder).args(["dump", "--strict"]).outcome();
                assert_eq!(outcome.code, Some(0), "{}:\n{text}{}", page.display(), outcome.stderr);
                resolved += 1;
            }
            ["yaml", "fragment"] => {
                write(&file, format!("format: 1\n{text}"));
                spec::load::<Options>(&Place::File(file.clone())).unwrap_or_else(|error| panic!("{error}"));
            }
            ["text", "explain", name] => {
                let explained = tool(&folder).args(["explain", name]).succeeds().stdout;
                text.lines().for_each(|line| assert_contains(&explained, &format!("{line}\n")));
            }
            [_, name] => write(folder.join(name), text),
            _ => {}
        }
    }
    assert!(resolved > 0, "{} has no example", page.display());
}

#[test]
fn every_example_resolves_and_gives_the_signatures_shown() {
    let guides = super::pages().into_iter().filter(|page| page.starts_with(repository("docs/guides")));
    guides.chain(["docs/spec.md", "docs/sizes.md"].map(repository)).for_each(|page| try_examples(&page));
}
