//! Following the manual as a newcomer would: installing the program, and the tutorial.

#[path = "../common/mod.rs"]
pub mod common;

use common::{follow, read, repository, scratch};

#[test]
fn the_tutorial_works_as_written() {
    assert_eq!(follow(&read(repository("docs/tutorial.md")), &scratch("tutorial"), &[]), 5);
}
