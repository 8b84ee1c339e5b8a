//! Which declarations, headers and libraries a spec chooses.

use super::{folder, function, resolved};
use crate::common::{Run, assert_contains, tool, write};
use bindgen_multi::api::{Api, LibraryId, Linkage};
use pretty_assertions::assert_eq;

fn bound(api: &Api) -> String {
    api.items().map(|item| api.spelling_of(item)).collect::<Vec<_>>().join(" ")
}

fn reason<'a>(api: &'a Api, name: &str) -> &'a str {
    &api.skipped.iter().find(|it| it.name == name).unwrap().reason
}

const HEADER: &str = "#define LIMIT 3
struct used { int x; }; struct unused { int x; }; enum mode { FAST };
void keep(struct used *it); void drop(void); void old(void) __attribute__((deprecated));";

#[test]
fn an_include_list_brings_the_types_that_it_needs() {
    let api = resolved("include", HEADER, "include: [keep, FAST]");
    assert_eq!(bound(&api), "enum mode struct used FAST keep");
    assert_contains(reason(&api, "struct unused"), "`include`");
    assert_contains(reason(&api, "LIMIT"), "`include`");
}

#[test]
fn what_is_left_out_says_which_line_did_it() {
    let rest =
        "exclude: [drop, 'un.*', used]\ndeprecated: skip\nrules: [{match: {name: keep}, set: {skip: {ada: too slow}}}]";
    let api = resolved("exclude", HEADER, rest);
    assert_eq!(bound(&api), "enum mode struct used FAST LIMIT keep");
    assert_eq!(reason(&api, "drop"), "it is excluded by bindgen-multi.yaml:4");
    assert_contains(reason(&api, "old"), "deprecated");
    let left_out = &function(&api, "keep").notes.left_out;
    assert_eq!(
        [left_out.get("ada").map(String::as_str), left_out.get("r").map(String::as_str)],
        [Some("too slow (bindgen-multi.yaml:6)"), None]
    );
}

#[test]
fn a_function_that_frees_is_kept_even_if_it_is_not_listed() {
    let header = "typedef struct t *t; t t_new(void); void t_free(t it); void other(void);";
    let api = resolved("helpers", header, "include: t_new\nhandles: {t: {free: t_free}}");
    assert_eq!(bound(&api), "struct t t t_new t_free");
}

#[test]
fn functions_that_hand_written_c_calls_are_left_to_it() {
    let folder = folder("wrapped", HEADER, "wrapped: {r: src/*.c}");
    write(folder.join("src/mine.c"), "#include \"../lib.h\"\n/* keep(0) */ void mine(void) { drop(); }\n");
    let api = super::load(&folder.join("bindgen-multi.yaml")).unwrap().api;
    assert_eq!(["drop", "keep"].map(|name| function(&api, name).notes.left_out.get("r").is_some()), [true, false]);
}

#[test]
fn groups_and_libraries_are_assigned() {
    let rest = "groups: {Keeping: 'k.*'}
library: [one, {name: two, windows: two64.dll, folders: '${TWO_HOME}/lib'}, ./lib/libthree.so.3]
rules: [{match: {function: drop}, set: {library: two}}]";
    let api = resolved("libraries", HEADER, rest);
    assert_eq!(["keep", "drop"].map(|name| function(&api, name).notes.group.as_str()), ["Keeping", "lib"]);
    assert!(matches!(function(&api, "keep").linkage, Linkage::Symbol { library: None, .. }));
    assert!(matches!(function(&api, "drop").linkage, Linkage::Symbol { library: Some(LibraryId(1)), .. }));
    let [one, two, three] = &api.libraries[..] else { panic!() };
    assert_eq!((one.variable.as_str(), one.linux.join(" ")), ("LIB_ONE_LIBRARY", "libone.so libone.so.*".to_owned()));
    assert_eq!((two.windows.join(" "), two.folders.join(" ")), ("two64.dll".to_owned(), "${TWO_HOME}/lib".to_owned()));
    assert_eq!((three.id.as_str(), three.paths.join(" ")), ("three", "./lib/libthree.so.3".to_owned()));
}

#[test]
fn the_first_place_with_the_header_is_used_unless_the_command_line_has_it() {
    let folder = folder("search", "", "");
    let spec = "format: 1\nheaders: sdk.h\nsearch: ['${SDK_UNSET}/include', empty, '${SDK_HOME}/v*/include', other]\n";
    write(folder.join("bindgen-multi.yaml"), spec);
    write(folder.join("empty/unrelated.h"), "");
    for (place, function) in
        [("a [b]/v9/include", "nine"), ("a [b]/v10/include", "ten"), ("other", "other"), ("mine", "mine")]
    {
        write(folder.join(place).join("sdk.h"), format!("void {function}(void);\n"));
    }
    let explain = |name: &str, home: &str, more: &[&str]| {
        tool(&folder).args(["explain", name]).args(more).env("SDK_HOME", folder.join(home)).succeeds();
    };
    explain("ten", "a [b]", &[]);
    explain("other", "missing", &[]);
    explain("mine", "a [b]", &["-I", "mine"]);
}

#[test]
fn pkg_config_supplies_flags_and_libraries() {
    let folder =
        folder("pkg-config", "#include <dep.h>\n#if FROM_PC\nvoid flagged(void);\n#endif", "pkg_config: thing");
    write(folder.join("dep/dep.h"), "");
    let file = format!(
        "Name: t\nDescription: t\nVersion: 1\nCflags: -I{}/dep -DFROM_PC\nLibs: -lthing -lm\n",
        folder.display()
    );
    write(folder.join("thing.pc"), file);
    let dump = tool(&folder).arg("dump").env("PKG_CONFIG_PATH", &folder).succeeds().stdout;
    let api: serde_json::Value = serde_json::from_str(&dump).unwrap();
    assert_eq!(api["functions"][0]["name"]["c"], "flagged");
    assert_eq!(
        api["libraries"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect::<Vec<_>>(),
        ["thing"]
    );
    assert_contains(&tool(&folder).arg("dump").exits(2).stderr, "pkg-config does not know `thing`");
}

#[test]
fn a_rule_is_found_whatever_the_form_of_its_pattern() {
    let patterns =
        ["get_x", "(get|put)_x", ".*_x", "(?i)GET_X", "[a-z_]+", "(do_)?get_x", "get.*|other", "^get_x$", ".*t_.*"];
    let parameters: Vec<String> = (0..patterns.len()).map(|at| format!("int p{at}")).collect();
    let rule =
        |(at, pattern)| format!("  - {{match: {{function: '{pattern}', parameter: p{at}}}, set: {{value: 1}}}}\n");
    let rules: String = patterns.into_iter().enumerate().map(rule).collect();
    let api = resolved("shortlist", &format!("void get_x({});", parameters.join(", ")), &format!("rules:\n{rules}"));
    assert_eq!(super::outline(&api, "get_x"), "() ->");
}
