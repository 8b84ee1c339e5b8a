use super::{refusal, set, update, update_with};
use crate::common::{assert_contains, read, scratch, seeded, write};
use bindgen_multi::files::Edits;
use proptest::prelude::*;

fn region(name: &str, body: &str) -> String {
    format!("# bindgen-multi: begin {name}\n{body}# bindgen-multi: end {name}\n")
}

#[test]
fn a_region_follows_the_generator_until_the_user_changes_it() {
    let folder = scratch("regions-default");
    let version = |number: u32| set(&[("a", &format!("{number}\n{}", region("extra", &format!("hint {number}\n"))))]);
    update(&folder, &version(1));
    update(&folder, &version(2));
    assert_eq!(read(folder.join("a")), format!("2\n{}", region("extra", "hint 2\n")));

    let latin1 = |number: &str| {
        [number.as_bytes(), b"\n# bindgen-multi: begin extra\n\xe9\r\n# bindgen-multi: end extra\n"].concat()
    };
    write(folder.join("a"), latin1("2"));
    update(&folder, &version(3));
    assert_eq!(std::fs::read(folder.join("a")).unwrap(), latin1("3"));

    write(folder.join("a"), latin1("edited"));
    update_with(&folder, &version(4), Edits::Discard).unwrap();
    assert_eq!(std::fs::read(folder.join("a")).unwrap(), latin1("4"));
}

#[test]
fn a_region_that_would_be_lost_stops_even_a_forced_run() {
    let folder = scratch("regions-lost");
    update(&folder, &set(&[("a", "1\n2\n"), ("untouched", &region("extra", "hint\n"))]));
    write(folder.join("a"), format!("1\n{}2\n", region("mine", "code\n")));
    for files in [set(&[]), set(&[("a", "3\n4\n")])] {
        assert_contains(&refusal(&folder, &files, Edits::Discard), "the region `mine`");
    }
    assert_eq!(update(&folder, &set(&[("a", "0\n1\n3\n")])).removed, 1);
    assert_eq!(read(folder.join("a")), format!("0\n1\n{}3\n", region("mine", "code\n")));
}

#[test]
fn a_lost_marker_is_an_edit_and_a_mention_is_no_marker() {
    let folder = scratch("regions-markers");
    let mention =
        |text: &str| format!("See bindgen-multi: begin a\n{text}\nSee bindgen-multi: end a\n{}", region("b", ""));
    update(&folder, &set(&[("a", &mention("1"))]));
    update(&folder, &set(&[("a", &mention("2"))]));
    assert_eq!(read(folder.join("a")), mention("2"));
    write(folder.join("a"), mention("2").replace("# bindgen-multi: end b", "code"));
    assert_contains(&refusal(&folder, &set(&[("a", &mention("3"))]), Edits::Refuse), "was edited");
}

/// Few distinct lines, so that places are often ambiguous.
fn lines(most: usize) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("[abc]?\n", 0..most)
}

#[test]
fn every_region_survives_or_nothing_changes() {
    let regions = prop::collection::vec((any::<prop::sample::Index>(), "(mine[ é$]?\r?\n){1,2}"), 1..4);
    seeded(300, (lines(12), lines(12), regions), |(mut old, mut new, regions)| {
        let folder = scratch("regions-property");
        old.insert(old.len() / 2, region("given", ""));
        new.insert(new.len() / 3, region("given", ""));
        update(&folder, &set(&[("a", &old.concat())]));
        let mut mine = vec![region("given", "filled\n")];
        for (index, (at, body)) in regions.iter().enumerate() {
            mine.push(region(&format!("own{index}"), body));
            old.insert(at.index(old.len() + 1), mine[index + 1].clone());
        }
        let edited = old.concat().replace(&region("given", ""), &mine[0]);
        write(folder.join("a"), &edited);

        let files = set(&[("a", &new.concat())]);
        if update_with(&folder, &files, Edits::Refuse).is_err() {
            assert_contains(&refusal(&folder, &files, Edits::Refuse), "is no longer generated");
            return assert_eq!(read(folder.join("a")), edited);
        }
        assert_eq!(update(&folder, &files).written, 0);
        let rest = mine.iter().fold(read(folder.join("a")), |text, region| {
            assert_eq!(text.matches(region).count(), 1, "{text}");
            text.replace(region, "")
        });
        assert_eq!(rest, new.concat().replace(&region("given", ""), ""));
    });
}

#[test]
fn a_marker_without_its_partner_stops_even_a_forced_run() {
    for (lost, cure) in [("end", "`bindgen-multi: end extra`"), ("begin", "`bindgen-multi: begin extra`")] {
        let folder = scratch(&format!("regions-lone-{lost}"));
        let version = |number: u32| set(&[("a", &format!("{number}\n{}", region("extra", ""))), ("b", "")]);
        update(&folder, &version(1));
        write(
            folder.join("a"),
            format!("1\n{}", region("extra", "mine\n").replace(&format!("bindgen-multi: {lost}"), "")),
        );
        for files in [version(1), version(2), set(&[("b", "")])] {
            assert_contains(&refusal(&folder, &files, Edits::Discard), cure);
        }
    }
}
