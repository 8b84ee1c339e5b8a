//! Every identifier in generated code becomes the C name of a function, a parameter, a field, a type and a constant.
//! The package must build, and give each its own value.

use crate::common::{Report, Run, fixture, program, repository, scratch, tool, tree, write};
use crate::languages::{Language, Package};
use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;

/// What C keeps for itself, and the macros that GNU C defines.
const NOT_NAMES: &str = "asm auto break case char const continue default defined do double else enum extern float for \
    goto if inline int linux long main register restrict return short signed sizeof static struct switch typedef \
    typeof union unix unsigned void volatile while va_start va_end va_copy";

/// How many parameters a function has, and how many fields a record.
const BATCH: usize = 20;

/// C gives these one namespace, so each needs a package of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    /// With parameters and fields.
    Functions,
    Types,
    Constants,
}

/// The identifiers of the fixtures' packages. Only R's runtime shares a namespace with C's names.
fn identifiers(language: Language, folder: &Path) -> Vec<String> {
    let word = Regex::new(r#"(?s)/\*.*?\*/|""".*?"""|"(?:[^"\\\n]|\\.)*"|(?:--|# )[^\n]*|\b([A-Za-z]\w*)"#).unwrap();
    let is_code = |path: &str| match language {
        Language::R => path.starts_with("r/R/") || path.starts_with("r/src/") && !path.contains("runtime"),
        Language::Julia => path.starts_with("julia/src/") && !path.contains("/runtime/"),
        Language::Ada => ["api.ad", "c_types.ad", "/tank.ads"].iter().any(|part| path.contains(part)),
    };
    let mut found = BTreeSet::new();
    for fixture_name in ["tank", "mixer"] {
        let spec = fixture(&format!("tank/{fixture_name}.yaml"));
        tool(folder).args(["--target", language.name(), "--out", fixture_name, "--spec"]).arg(spec).succeeds();
        for (_, text) in tree(&folder.join(fixture_name)).iter().filter(|(path, _)| is_code(path)) {
            found.extend(word.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str().to_owned())));
        }
    }
    // In R's C code, a declaration's name follows a word like these, which the runtime also uses.
    let suffix = Regex::new(r"\bpkg_(?:as|from|function|handle|linked|routine|type|variable)_(\w+)").unwrap();
    for text in tree(&repository("targets/r/src")).values().filter(|_| language == Language::R) {
        found.extend(suffix.captures_iter(text).map(|found| found[1].to_owned()));
    }
    // The fixtures' own names tell nothing, but their packages' helpers become this one's.
    let own = Regex::new("(?i)^(tank|mixer)_").unwrap();
    // R's own functions may call `eval` and `quote` in the package's namespace.
    let helpers = [
        "eval",
        "quote",
        "Names",
        "names",
        "names_address",
        "names_int64",
        "names_r_call",
        "names_error",
        "NamesError",
    ];
    found.retain(|name| name.is_ascii() && !own.is_match(name) && !NOT_NAMES.split(' ').any(|word| word == name));
    found.extend(helpers.map(str::to_owned));
    found.into_iter().collect()
}

/// The header and the source. What is called by the name at position N has the value N.
fn library(names: &[String], usage: Use) -> (String, String) {
    let (mut header, mut source) = (include_str!("base.h").to_owned(), include_str!("base.c").to_owned());
    let mut first = String::new();
    for (at, name) in names.iter().enumerate() {
        match usage {
            // A library that exported `malloc` would break the program.
            Use::Functions => {
                first += &format!("int {name}(int zq_number) __asm__(\"zq_function{at}\");\n");
                source += &format!("int {name}(int zq_number) {{ return zq_number * {at}; }}\n");
            }
            Use::Types => first += &format!("typedef struct {{ int zq_value; }} {name};\n"),
            Use::Constants => header += &format!("#define {name} {at}\n"),
        }
    }
    for (batch, names) in names.chunks(BATCH).enumerate().filter(|_| usage == Use::Functions) {
        let each = |write: &dyn Fn(usize, &str) -> String| -> String {
            names.iter().enumerate().map(|(at, name)| write(at, name)).collect()
        };
        let take = format!(
            "zq_status zq_take{batch}(zq_box_t zq_box, const char *zq_text, const float *zq_array, int zq_count{}, int *zq_sum)",
            each(&|_, name| format!(", int {name}"))
        );
        // A bit-field changes how a record is written.
        let fields = each(&|_, name| format!("int {name}; ")) + ["", "int zq_bits : 3;"][batch % 2];
        let [fill, read] = [
            format!("zq_record{batch} zq_fill{batch}(void)"),
            format!("int zq_read{batch}(zq_record{batch} zq_value)"),
        ];
        header += &format!("typedef struct {{ {fields} }} zq_record{batch};\n{take};\n{fill};\n{read};\n");
        let are_right = |prefix: &str| each(&|at, name| format!(" && {prefix}{name} == {at}"));
        source += &format!("{take} {{ *zq_sum = zq_count == 1{}; return ZQ_OK; }}\n", are_right(""));
        source += &format!("{fill} {{ return (zq_record{batch}){{ {} }}; }}\n", each(&|at, _| format!("{at}, ")));
        source += &format!("{read} {{ return 1{}; }}\n", are_right("zq_value."));
    }
    (first + &header, source)
}

fn names_keep_their_meaning(language: Language, usage: Use) {
    let folder = scratch(&format!("names-{}-{usage:?}", language.name()));
    let names = identifiers(language, &folder);
    assert!(names.len() > 200, "{names:?}");
    let (header, source) = library(&names, usage);
    write(folder.join("names.h"), header);
    write(folder.join("names.c"), source);
    write(folder.join("bindgen-multi.yaml"), include_str!("base.yaml"));
    program("cc", &folder).args("-shared -fPIC -w -fno-builtin names.c -o libnames.so".split(' ')).succeeds();
    tool(&folder).args(["--target", language.name(), "--out", "out", "--report", "report.json"]).succeeds();

    let report = Report::read(folder.join("report.json"));
    let bound = |kind: &str, name: &str| {
        let binding = &report.find(kind, name)["targets"][language.name()];
        binding["name"].as_str().unwrap_or_else(|| panic!("{name} is not bound: {binding}"))
    };
    let by_language = |choices: [String; 3]| choices[language as usize].clone();
    let value = |at: usize, name: &str| match usage {
        Use::Functions => format!("{}(1)", bound("function", name)),
        Use::Constants => bound("constant", name).to_owned(),
        Use::Types => {
            let ty = bound("record", name);
            let made = format!("{ty}(zq_value = {at})");
            by_language([
                format!("{made}$zq_value"),
                format!("{made}.zq_value"),
                format!("{ty}'(Zq_Value => {at}).Zq_Value"),
            ])
        }
    };
    let mut checks: Vec<_> = names.iter().enumerate().map(|(at, name)| (name.clone(), value(at, name), at)).collect();

    let function = |name: &str| bound("function", name);
    let open = function("zq_open");
    let handle = match language {
        Language::Ada => format!("{}'({open}(\"box\"))", bound("typedef", "zq_box_t")),
        _ => format!("{open}(\"box\")"),
    };
    let common = format!("{handle}, \"text\", {}", by_language(["1", "[1.0]", "(1 => 1.0)"].map(str::to_owned)));
    checks.push(("a wrapper".into(), format!("{}({common})", function("zq_use")), 1));
    for (batch, names) in names.chunks(BATCH).enumerate().filter(|_| usage == Use::Functions) {
        let [take, fill, read] = ["take", "fill", "read"].map(|verb| function(&format!("zq_{verb}{batch}")));
        let numbers: String = (0..names.len()).map(|at| format!(", {at}")).collect();
        let nothing = if language == Language::Ada { "" } else { "()" };
        checks.push((format!("parameters from {}", names[0]), format!("{take}({common}{numbers})"), 1));
        checks.push((format!("fields from {}", names[0]), format!("{read}({fill}{nothing})"), 1));
    }

    let line = |(label, found, value): &(String, String, usize)| match language {
        Language::Ada => format!("Expect (\"{label}\", Integer ({found}) = {value});\n"),
        _ => format!("expect(\"{label}\", {found}, {value})\n"),
    };
    let source = crate::random::in_frame(language, &checks.iter().map(line).collect::<String>());
    let name = report.0["packages"][language.name()].as_str().unwrap();
    let package = Package { language, folder: &folder, name, library_folders: &[] };
    let printed = package.build().and_then(|()| package.run(&source, &[open]));
    assert_eq!(printed.unwrap_or_else(|failure| panic!("{failure}")).trim(), format!("{} checks", checks.len()));
}

macro_rules! tests {
    ($($name:ident: $language:ident, $usage:ident;)*) => {$(
        #[test]
        #[ignore = "slow: scripts/test --test abi names -- --ignored"]
        fn $name() {
            names_keep_their_meaning(Language::$language, Use::$usage);
        }
    )*};
}

tests! {
    r_functions: R, Functions;
    r_types: R, Types;
    r_constants: R, Constants;
    julia_functions: Julia, Functions;
    julia_types: Julia, Types;
    julia_constants: Julia, Constants;
    ada_functions: Ada, Functions;
    ada_types: Ada, Types;
    ada_constants: Ada, Constants;
}
