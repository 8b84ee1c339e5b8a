//! What a library declares, counted with GCC and `nm` alone.

use crate::common::{Run, program, read, write};
use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;

/// The names that a complete binding must have.
pub struct Census {
    /// The symbols of the exported functions that take neither `...` nor a `va_list`.
    pub functions: BTreeSet<String>,
    /// The defined records, each as `struct tag` or by its typedef.
    pub records: BTreeSet<String>,
    /// The macros that GCC folds to a constant.
    pub constants: BTreeSet<String>,
}

/// How to compile against a library in a scratch folder.
pub struct Gcc<'a> {
    pub folder: &'a Path,
    pub header: &'a str,
    pub flags: &'a [String],
}

impl Gcc<'_> {
    /// GCC, set to compile the header followed by `source`.
    pub fn with(&self, source: &str) -> std::process::Command {
        write(self.folder.join("census.c"), format!("#include <{}>\n{source}", self.header));
        let mut gcc = program("gcc", self.folder);
        gcc.env("LC_ALL", "C").args(["-w", "census.c"]).args(self.flags);
        gcc
    }

    /// Without `library`, every declared function counts as exported.
    pub fn census(&self, own_headers: &str, library: Option<&Path>) -> Census {
        let own = Regex::new(own_headers).unwrap();
        let mut is_own = false;
        let preprocessed = self.with("").args(["-E", "-dD"]).succeeds().stdout;
        let own_lines = preprocessed.lines().filter(|line| match line.strip_prefix("# ") {
            Some(marker) => {
                is_own = own.is_match(marker.split('"').nth(1).unwrap());
                false
            }
            None => is_own,
        });
        let (directives, code): (Vec<&str>, Vec<&str>) = own_lines.partition(|line| line.starts_with('#'));
        let functions = self.functions(&own, library);
        Census { functions, records: records(&code.join(" ")), constants: self.constants(&directives) }
    }

    fn functions(&self, own: &Regex, library: Option<&Path>) -> BTreeSet<String> {
        self.with("").args(["-fsyntax-only", "-aux-info", "prototypes"]).succeeds();
        let prototype = Regex::new(r"(?m)^/\* (.*?):\d+:\w+ \*/ extern .*?(\w+) \(([^*].*)$").unwrap();
        let prototypes = read(self.folder.join("prototypes"));
        let declared = prototype.captures_iter(&prototypes).map(|it| it.extract().1).filter(|[file, _, parameters]| {
            own.is_match(file) && !parameters.contains("...);") && !parameters.contains("va_list")
        });
        let exported =
            library.map(|it| program("nm", self.folder).args(["-D", "--defined-only"]).arg(it).succeeds().stdout);
        let exported: Option<BTreeSet<&str>> = exported.as_ref().map(|it| it.split([' ', '@', '\n']).collect());
        let names = declared.map(|[_, name, _]| name);
        names.filter(|name| exported.as_ref().is_none_or(|it| it.contains(name))).map(str::to_owned).collect()
    }

    fn constants(&self, directives: &[&str]) -> BTreeSet<String> {
        let defined = directives.iter().filter_map(|line| line.strip_prefix("#define ")?.split(' ').next());
        let names: BTreeSet<&str> = defined.filter(|name| !name.contains('(')).collect();
        let uses: String = names.iter().map(|name| format!("#ifdef {name}\n@\"{name}\" {name}\n#endif\n")).collect();
        let expanded = self.with(&uses).args(["-E", "-P"]).succeeds().stdout;
        let literal = Regex::new(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])'"#).unwrap();
        let is_harmless = |body: &str| {
            let body = literal.replace_all(body, "0");
            !body.contains(['{', '}', ';', '#']) && body.matches('(').count() == body.matches(')').count()
        };
        let expansions = expanded.split("\n@\"").skip(1).filter_map(|it| it.split_once('"'));
        let candidates: Vec<&str> = expansions.filter(|(_, body)| is_harmless(body)).map(|(name, _)| name).collect();

        let test = |(at, name)| format!("void f{at}(void) {{ _Static_assert(__builtin_constant_p({name}), \"\"); }}\n");
        let tests: String = candidates.iter().enumerate().map(test).collect();
        let errors = self.with(&tests).args(["-fsyntax-only", "-ftrack-macro-expansion=0"]).outcome().stderr;
        let line = |error: &str| error.strip_prefix("census.c:")?.split(':').next()?.parse::<usize>().ok();
        let refused: BTreeSet<usize> = errors.lines().filter_map(line).collect();
        let accepted = candidates.iter().enumerate().filter(|(at, _)| !refused.contains(&(at + 2)));
        accepted.map(|(_, name)| name.to_string()).collect()
    }
}

fn records(code: &str) -> BTreeSet<String> {
    let attribute = Regex::new(r"__attribute__ *\(\(([^()]|\(([^()]|\([^()]*\))*\))*\)\)").unwrap();
    let code = attribute.replace_all(code, " ");
    let opening = Regex::new(r"(typedef\s+)?\b(struct|union)\s*(\w*)\s*\{").unwrap();
    let typedef_name = Regex::new(r"^\s*(\w+)\s*[;,]").unwrap();
    let name = |found: regex::Captures| {
        if !found[3].is_empty() {
            return Some(format!("{} {}", &found[2], &found[3]));
        }
        found.get(1)?;
        let mut depth = 1;
        let (_, after) = code[found.get(0)?.end()..].split_once(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        })?;
        Some(typedef_name.captures(after)?[1].to_owned())
    };
    opening.captures_iter(&code).filter_map(name).collect()
}
