//! Following the manual as a newcomer would: installing the program, and the tutorial.

#[path = "../common/mod.rs"]
pub mod common;

use common::{Run, assert_contains, fenced_blocks, program, read, repository, scratch, write};
use std::path::Path;

/// Saves each block that names a file, runs each `sh` block, and compares each `output` block with what that printed.
#[test]
fn the_tutorial_works_as_written() {
    let folder = scratch("tutorial");
    let tool_folder = Path::new(env!("CARGO_BIN_EXE_bindgen-multi")).parent().unwrap();
    let path = format!("{}:{}", tool_folder.display(), std::env::var("PATH").unwrap());
    let (mut printed, mut compared) = (String::new(), 0);
    for (info, text) in fenced_blocks(&read(repository("docs/tutorial.md"))) {
        match info.split(' ').collect::<Vec<_>>()[..] {
            ["sh"] => {
                let mut shell = program("bash", &folder);
                shell
                    .args(["-ec", &text])
                    .env("PATH", &path)
                    .env("JULIA_DEPOT_PATH", format!("{}/depot:", folder.display()));
                printed = shell.succeeds().stdout;
            }
            ["output"] => {
                assert_contains(&printed, text.trim_end());
                compared += 1;
            }
            [_, file] => write(folder.join(file), text),
            _ => panic!("a `{info}` block is neither run nor saved"),
        }
    }
    assert_eq!(compared, 5);
}
