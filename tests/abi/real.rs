//! As much of the corpus as fits the time that CI has. `scripts/corpus` runs all of it.

use crate::corpus::{Depth, LIBRARIES, examine};
use crate::languages::Language;

fn passes(library: &str, language: Language, depth: Depth) {
    let library = LIBRARIES.iter().find(|it| it.name == library).unwrap();
    let failures = examine(library, language, depth).failures();
    assert!(failures.is_empty(), "{} in {language:?}:\n{}", library.name, failures.join("\n"));
}

#[test]
fn every_library_is_covered() {
    for (library, language) in LIBRARIES.iter().zip(Language::ALL.into_iter().cycle()) {
        passes(library.name, language, Depth::Count);
    }
}

/// libuv has unions and many of the system's types, and Julia brings a copy of its own.
#[test]
#[ignore = "it is slow, and scripts/corpus does the same"]
fn libuv_in_julia() {
    passes("uv", Language::Julia, Depth::Verify);
}
