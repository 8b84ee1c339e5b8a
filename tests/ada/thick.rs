//! What makes the thick layer Ada's own: enumeration types, dot notation, contracts and categories. And AdaCore's shape.

use crate::common::{Run, assert_contains, build_library, cuda, program, read, repository, scratch, tool, write};
use crate::harness::{Workshop, passed};
use std::path::PathBuf;

fn source(name: &str) -> PathBuf {
    repository("tests/ada/thick").join(name)
}

#[test]
fn enumerations_methods_and_contracts_work() {
    let workshop = Workshop::new("kiln");
    let folder = &workshop.folder;
    build_library(&source("kiln.c"), folder, "kiln", &[]);
    tool(folder).args(["--target", "ada", "--strict", "--out", "kiln", "--spec"]).arg(source("kiln.yaml")).succeeds();
    let package = folder.join("kiln/ada/kiln.gpr");
    assert_eq!(workshop.strictly(&package, &[]).args(["-gnata", "-gnatyg"]).succeeds().stderr, "");

    let sources = format!("for Source_Dirs use ({:?}, {:?});", source(""), repository("tests/ada/programs"));
    write(folder.join("client.gpr"), format!("with {package:?}; project Client is {sources} end Client;"));
    workshop.gprbuild(&folder.join("client.gpr")).args(["kiln_thick", "-cargs", "-gnata", "-gnatVa"]).succeeds();
    let mut valgrind = program("valgrind", folder);
    valgrind.args([
        "-q",
        "--error-exitcode=9",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite",
        "./kiln_thick",
    ]);
    passed(&valgrind.env("LD_LIBRARY_PATH", folder).succeeds());

    let declared = read(package.with_file_name("src/kiln-api.ads"));
    for text in [":= 16#00FF#;", ":= 16#DEAD_BEEF#;", ":= 8#755#;", ":= 16#01FF#;", ":= 12;", "Ramp'Result'Length ="] {
        assert_contains(&declared, text);
    }
    assert_contains(&read(package.with_file_name("src/kiln-c_types.ads")), "Gloss => 16#10#");
}

#[test]
fn a_root_can_be_a_child_and_can_be_the_users_own() {
    let workshop = Workshop::new("child");
    let folder = &workshop.folder;
    let generate = |name: &str, rest: &str| {
        write(folder.join(format!("{name}.yaml")), format!("format: 1\nname: {name}\nheaders: {name}.h\n{rest}"));
        tool(folder).args(["--target", "ada", "--strict", "--spec", &format!("{name}.yaml")]).succeeds();
    };
    write(folder.join("part.h"), "typedef struct { int id; } part;");
    generate("part", "targets: {ada: {root: Shop.Part}}");
    let root = folder.join("out/part/ada/src/shop-part.ads");
    write(&root, read(&root).replace("begin declarations\n", "begin declarations\n   Spare : constant := -4;\n"));
    generate("part", "targets: {ada: {root: Shop.Part}}");

    write(folder.join("math.h"), "#include \"part.h\"\nint abs(int number);");
    write(
        folder.join("own/shop-math.ads"),
        "package Shop.Math with Pure is\n   Own : constant := 4;\nend Shop.Math;\n",
    );
    generate("math", "uses: part.yaml\ntargets: {ada: {root: Shop.Math, files: [own/shop-math.ads]}}");

    write(folder.join("site/site.ads"), "package Site with Pure is\n   Size : constant := 4;\nend Site;\n");
    write(folder.join("site/site.gpr"), "project Site is end Site;");
    write(folder.join("yard.h"), "#define YARD_SIZE 4");
    generate("yard", "targets: {ada: {root: Site.Yard, parent_project: site.gpr}}");

    let sum = "Integer (Shop.Math.Api.C_Abs (Shop.Part.Spare)) + Shop.Math.Own + Site.Size + Site.Yard.Api.Yard_Size";
    let withs = "with Ada.Text_IO, Interfaces.C, Shop.Math.Api, Shop.Part, Site.Yard.Api;";
    let body = format!("begin Ada.Text_IO.Put_Line (Integer'Image ({sum})); end;");
    write(folder.join("main.adb"), format!("{withs} procedure Main is use Interfaces.C; {body}"));
    write(folder.join("main.gpr"), r#"with "shop_math", "site_yard"; project Main is end Main;"#);
    let path = ["-aPout/part/ada", "-aPout/math/ada", "-aPout/yard/ada", "-aPsite", "main"];
    workshop.gprbuild(&folder.join("main.gpr")).args(path).succeeds();
    assert_eq!(workshop.program("main").succeeds().stdout, " 16\n");
}

#[test]
fn only_a_with_clause_in_a_region_changes_what_is_preelaborated() {
    let workshop = Workshop::new("regions");
    let folder = &workshop.folder;
    write(folder.join("bell.h"), "int abs(int number);");
    let with = |arguments: &[&str], more: &str| {
        write(
            folder.join("bindgen-multi.yaml"),
            format!("format: 1\nname: bell\nheaders: bell.h\npatches: patches\n{more}"),
        );
        tool(folder).args(arguments).args(["--target", "ada", "--out", "bell"]).succeeds();
    };
    let spec = folder.join("bell/ada/src/bell-api.ads");
    let add = |after: &str, line: &str| write(&spec, read(&spec).replace(after, &format!("{after}{line}\n")));
    let build = || workshop.gprbuild(&folder.join("bell/ada/bell.gpr")).args(["-u", "bell-api.adb"]).succeeds();
    with(&[], "");
    add("begin declarations\n", "   Peals : constant := 3;");
    add("begin context\n", "--  with nothing");
    with(&["--check"], "");
    assert_contains(&read(&spec), "package Bell.Api with Preelaborate is");

    add("begin declarations\n", "   First : Interfaces.C.int := C_Abs (3);");
    with(&[], "targets: {ada: {preelaborate: false}}");
    with(&[], "");
    build();

    with(&[], "targets: {ada: {preelaborate: true}}");
    add("begin context\n", "with Ada.Text_IO;");
    add("end declarations\n", "   Patched : constant := 4;");
    with(&["patch"], "");
    with(&[], "");
    assert_contains(&read(&spec), "with Ada.Text_IO;");
    assert_contains(&read(&spec), "Patched : constant := 4;");
    build();
}

#[test]
fn an_upgrade_never_changes_what_a_dot_call_means() {
    let workshop = Workshop::new("methods");
    let folder = &workshop.folder;
    let body = "int db_conn_reset(void *c) { return c ? 1 : 0; } int db_reset(void *c) { return c ? 2 : 0; }";
    write(
        folder.join("db.c"),
        format!("void *db_open(void) {{ static int it; return &it; }} void db_close(void *c) {{ (void)c; }} {body}"),
    );
    build_library(&folder.join("db.c"), folder, "db", &[]);
    let generate = |declared: &str, more: &str| {
        let common = "typedef struct db_conn db_conn; db_conn *db_open(void); void db_close(db_conn *c);";
        write(folder.join("db.h"), format!("{common} {declared}"));
        let spec = "format: 1\nname: db\nheaders: db.h\nlibrary: db\nnames: [{strip: db_}]\nhandles: {db_conn: {free: db_close}}";
        write(
            folder.join("bindgen-multi.yaml"),
            format!("{spec}\nrules: [{{match: {{parameter: [low, high]}}, set: {{direction: out}}}}]\n{more}"),
        );
        tool(folder).args(["--target", "ada", "--strict", "--out", "db"]).succeeds().stdout
    };
    let calls = |first: &str, second: &str| {
        let body = format!("begin Ada.Text_IO.Put_Line (C.{first}'Img & C.{second}'Img); end;");
        write(
            folder.join("main.adb"),
            format!(
                "with Ada.Text_IO, Db.Api; procedure Main is C : constant Db.Api.Conn_Owner := Db.Api.Open; {body}"
            ),
        );
        write(folder.join("main.gpr"), r#"with "db/ada/db.gpr"; project Main is end Main;"#);
        workshop.gprbuild(&folder.join("main.gpr")).args(["-f", "main", "-XADAFLAGS=-gnatwae"]).succeeds();
        workshop.program("main").env("LD_LIBRARY_PATH", folder).succeeds().stdout
    };
    let (old, new) =
        ("int db_conn_reset(db_conn *c); void db_span(db_conn *c, int *low, int *high);", "int db_reset(db_conn *c);");
    let both = format!("{old} {new}");
    generate(old, "snapshot: api.json");
    for declared in [&both, new] {
        assert_contains(&generate(declared, "snapshot: api.json"), "breaking: 0 in ada");
    }
    assert_eq!(calls("Reset", "C_Reset"), " 1 2\n");

    assert_contains(&generate(&both, ""), "breaking: 1 in ada");
    assert!(!read(folder.join("db/ada/src/db-owners.ads")).contains("function Reset"));
}

#[test]
fn a_kept_enumerator_that_is_no_longer_a_literal_is_a_breaking_change() {
    let folder = scratch("kept-literal");
    let spec = "format: 1\nheaders: k.h\nlibrary: k\nsnapshot: api.json\ntargets: {ada: {enumerations: pace}}";
    write(folder.join("bindgen-multi.yaml"), spec);
    for (enumerators, said) in [("SLOW, FAST", ""), ("SLOW, QUICK", "breaking: 0"), ("SLOW", "breaking: 2")] {
        write(folder.join("k.h"), format!("typedef enum {{ {enumerators} }} pace; void k_set(pace it);"));
        assert_contains(&tool(&folder).args(["--target", "ada"]).succeeds().stdout, said);
    }
}

#[test]
fn options_that_cannot_be_followed_are_refused() {
    let folder = scratch("refused");
    for (options, complaint) in [
        ("enumerations: [kiln_glase]", "matches no enum that can be one"),
        ("enumerations: ['(']", "is not a regular expression"),
        ("root: Shop.System", "cannot be the name of an Ada root package"),
        ("parent_project: shop.gpr", "has no parent"),
        ("packages: {kiln.h: {gcc_unit: Kiln}}", "cannot be the `gcc_unit`"),
    ] {
        let spec = format!("format: 1\nextends: {:?}\ntargets: {{ada: {{{options}}}}}", source("kiln.yaml"));
        write(folder.join("spec.yaml"), spec);
        assert_contains(&tool(&folder).args(["--target", "ada", "--spec", "spec.yaml"]).exits(2).stderr, complaint);
    }
}

#[test]
#[ignore = "it builds a whole CUDA package"]
fn a_program_for_adacores_binding_builds_and_runs() {
    let (mut workshop, toolkit) = (Workshop::new("adacore"), cuda("13.1"));
    workshop.package("cuda", &[&"--strict", &"--spec", &"cudart-adacore", &"-I", &toolkit.join("include")]);
    let version = program("gnatmake", &workshop.folder).arg("--version").succeeds().stdout;
    let mut build = workshop.gprbuild(&source("host.gpr"));
    build.env("OBJECTS", &workshop.folder).env("CUDA_HOME", &toolkit);
    build.env("CUDA_GNAT", if version.starts_with("GNATMAKE 12") { "12" } else { "later" }).succeeds();
    passed(&workshop.program("in_adacores_style").succeeds());
}

#[test]
fn a_new_function_renames_no_method_and_a_light_status_is_never_lost_to_an_enumeration() {
    let folder = scratch("steady");
    let header = "typedef struct db db; db *db_new(void); void db_free(db *x); void db_set(db *x); int db_owner(db *x);
        typedef enum { FAST = 1 } pace; int db_pace(pace *found);";
    write(folder.join("db.h"), header);
    let spec = "format: 1\nname: m\nheaders: db.h\nhandles: {db: {free: db_free}}
errors: {e: {functions: db_pace, failure: negative}}\nrules: [{match: {parameter: found}, set: {direction: out}}]\n";
    for (profile, file, declared) in [("full", "owners", "procedure Set (X"), ("light", "db", "Found : out Pace_Code")]
    {
        write(folder.join("m.yaml"), format!("{spec}targets: {{ada: {{enumerations: pace, profile: {profile}}}}}"));
        tool(&folder).args(["--target", "ada", "--spec", "m.yaml", "--out", profile]).succeeds();
        assert_contains(&read(folder.join(format!("{profile}/ada/src/m-{file}.ads"))), declared);
    }
}
