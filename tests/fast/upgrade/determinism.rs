use crate::common::{Run, fixture, read, scratch, tool, tree, write};
use std::path::Path;

fn checkout(folder: &Path) {
    for name in ["tank.h", "tank.yaml"] {
        write(folder.join(name), read(fixture("tank").join(name)));
    }
    write(folder.join("spec.yaml"), "format: 1\nextends: tank.yaml\nsnapshot: api.json\n");
}

#[test]
fn the_time_the_folder_the_locale_and_the_checkout_make_no_difference() {
    let root = scratch("upgrade-determinism");
    let (here, there) = (root.join("here"), root.join("élsewhere, and deeper/checkout"));
    checkout(&here);
    checkout(&there);
    tool(&here).args(["--spec", "spec.yaml", "--out", "out", "--report", "report.json"]).env("LC_ALL", "C").succeeds();
    let mut elsewhere = tool(&root);
    for (flag, name) in [("--spec", "spec.yaml"), ("--out", "out"), ("--report", "report.json")] {
        elsewhere.arg(flag).arg(there.join(name));
    }
    let surroundings =
        [("LC_ALL", "tr_TR.UTF-8"), ("TZ", "Pacific/Kiritimati"), ("SOURCE_DATE_EPOCH", "1"), ("USER", "other")];
    elsewhere.envs(surroundings).env("HOME", &root).succeeds();

    let (expected, found) = (tree(&here), tree(&there));
    assert!(expected.keys().eq(found.keys()));
    let dated = regex::Regex::new(r"\b20\d\d-\d\d-\d\d|\b\d\d:\d\d:\d\d").unwrap();
    for (name, text) in expected {
        pretty_assertions::assert_eq!(text, found[&name], "{name}");
        assert!(!dated.is_match(&text) && !text.contains(env!("CARGO_MANIFEST_DIR")), "{name}");
    }
}
