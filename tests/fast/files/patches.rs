use super::set;
use crate::common::{assert_contains, seeded};
use bindgen_multi::diag::Result;
use bindgen_multi::files::{FilePatch, FileSet, make_patch};
use proptest::prelude::*;

fn patched(mut files: FileSet, patch: &str) -> Result<Vec<(String, String)>> {
    for part in FilePatch::parse("test.patch", patch)? {
        part.apply(&mut files, &part.path)?;
    }
    Ok(files.iter().map(|(name, file)| (name.to_owned(), file.text.clone())).collect())
}

fn applied(text: &str, patch: &str) -> Result<String> {
    Ok(patched(set(&[("f", text)]), patch)?.remove(0).1)
}

const CHANGE: &str = "Why.\n\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n";

#[test]
fn a_hunk_may_move_but_never_to_one_of_several_places() {
    assert_eq!(applied("new\na\nb\n", CHANGE).unwrap(), "new\na\nc\n");
    assert_eq!(applied("a\nb\n", &CHANGE.replace('\n', "\r\n")).unwrap(), "a\nc\n");
    assert_eq!(applied("a\nb\na\nb\n", CHANGE).unwrap(), "a\nc\na\nb\n");
    for (text, problem) in [("new\na\nb\na\nb\n", "several places"), ("a\nc\n", "already"), ("a\n", "does not have")] {
        let message = applied(text, CHANGE).unwrap_err().to_string();
        for part in [problem, "test.patch:5", "-b", "+c"] {
            assert_contains(&message, part);
        }
    }
}

#[test]
fn a_patch_may_lose_its_hunks_but_no_line_of_one_is_ignored() {
    for emptied in ["", "--- a/f\n+++ b/f\n"] {
        assert_eq!(applied("a\n", emptied).unwrap(), "a\n");
    }
    assert_eq!(applied("a\nb\n", &format!("{CHANGE}-- \n2.39.5\n")).unwrap(), "a\nc\n");
    assert_contains(&applied("a\nb\n", &format!("{CHANGE}+d\n")).unwrap_err().to_string(), "test.patch");
}

#[test]
fn a_patch_from_git_can_add_and_delete_files() {
    let patch = "diff --git a/new b/new\nnew file mode 100644\nindex 0000000..d00491f\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+1\n\
                 diff --git a/old b/old\ndeleted file mode 100644\n--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-2\n";
    assert_eq!(patched(set(&[("old", "2\n")]), patch).unwrap(), [("new".to_owned(), "1\n".to_owned())]);
    assert_contains(&patched(set(&[]), patch).unwrap_err().to_string(), "`old` is not generated");
}

#[test]
fn a_patch_cannot_name_a_file_outside_a_package() {
    for path in ["b/../f", "/tmp/f", "b/r/../../f", "b/C:/f", "b/r/.bindgen-multi/manifest.json", "b/r/.git/config"] {
        let error = patched(set(&[]), &format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+1\n")).unwrap_err();
        assert_contains(&error.to_string(), "is not a path inside a package");
    }
}

/// Few distinct lines, some of which look like parts of a patch, and perhaps no final newline.
fn text() -> impl Strategy<Value = String> {
    r"((a|b|é|-- a/f|\+\+ b/f|@@ -1 \+1 @@|- |\\ x)?\n){0,30}a?"
}

#[test]
fn a_patch_that_is_made_applies_wherever_its_lines_move_to() {
    seeded(500, (text(), text(), "(other\n){0,3}"), |(old, new, moved)| {
        if old != new && !old.is_empty() {
            let patch = make_patch("f", &old, &new);
            assert_eq!(applied(&format!("{moved}{old}"), &patch).unwrap(), format!("{moved}{new}"), "{patch}");
        }
    });
}

#[test]
fn a_damaged_patch_applies_or_gets_a_message() {
    let damage = (any::<prop::sample::Index>(), 0..4_usize, r#"[-+@ ,\n\\"é0-9]{0,4}|18446744073709551615"#);
    seeded(1000, (text(), text(), damage), |(old, new, (at, removed, inserted))| {
        let mut patch: Vec<char> = make_patch("f", &old, &new).chars().collect();
        let at = at.index(patch.len());
        patch.splice(at..patch.len().min(at + removed), inserted.chars());
        if let Err(error) = patched(set(&[("f", &old)]), &String::from_iter(patch)) {
            assert_contains(&error.to_string(), "test.patch");
        }
    });
}
