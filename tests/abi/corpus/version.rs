//! Calling a library's version function from each language.

use super::census::Gcc;
use super::libraries::Version;
use crate::common::{Report, Run, program};
use crate::languages::{Language, Package};

/// Whether the package gets the version that the header states.
pub fn check(version: Version, package: &Package, report: &Report, gcc: &Gcc) -> Result<(), String> {
    let (function, values) = match &version {
        Version::Text(function, value) | Version::Number(function, value) | Version::Record { function, value, .. } => {
            (function, std::slice::from_ref(value))
        }
        Version::Outputs(function, _, values) => (function, *values),
    };
    let print = |value| match version {
        Version::Text(..) => format!("puts({value});"),
        _ => format!("printf(\"%lld \", (long long)({value}));"),
    };
    let source = format!(
        "#include <stdio.h>\n#undef main\nint main(void) {{ {} }}",
        String::from_iter(values.iter().map(print))
    );
    gcc.with(&source).args(["-o", "version"]).succeeds();
    let expected = program(gcc.folder.join("version"), gcc.folder).succeeds().stdout;

    let name = |kind, name| {
        let binding = &report.find(kind, name)["targets"][package.language.name()];
        let raw = binding.get("raw").or(binding.get("name"));
        raw.and_then(|it| it.as_str()).ok_or_else(|| format!("{name} is not bound: {binding}"))
    };
    let mut names = vec![name("function", function)?];
    if let Version::Record { record, .. } = version {
        names.push(name("record", record)?);
    }
    let source = match package.language {
        Language::R => in_r(version, &names, package.name),
        Language::Julia => in_julia(version, &names),
        Language::Ada => in_ada(version, &names),
    };
    let printed = package.run(&source, &names)?.split_whitespace().collect::<Vec<_>>().join(" ");
    let agrees =
        if let Version::Text(..) = version { printed.contains(expected.trim()) } else { printed == expected.trim() };
    agrees.then_some(()).ok_or_else(|| format!("{function} gave {printed}, and the header says {expected}"))
}

fn in_r(version: Version, names: &[&str], package: &str) -> String {
    let (function, buffer) = (names[0], format!("{package}::{package}_buffer"));
    match version {
        // With no spec, a `char *` that is not const is a pointer.
        Version::Text(..) => {
            format!("text <- {function}()\ncat(if (is.character(text)) text else {package}::{package}_string(text))")
        }
        Version::Number(..) => format!("cat(format({function}()))"),
        Version::Outputs(_, ty, values) => format!(
            "# Where the header's comments say [out], the wrapper returns the outputs and takes no buffers.
             buffers <- lapply(formals({function}), function(parameter) {buffer}(\"{ty}\"))
             result <- do.call({function}, buffers)
             outputs <- if (length(buffers)) lapply(buffers, function(buffer) buffer[]) else tail(as.list(result), {})
             cat(sapply(outputs, format))",
            values.len()
        ),
        Version::Record { record, field, .. } => {
            format!("record <- {buffer}(\"{record}\")\ninvisible({function}(record))\ncat(as.integer(record${field}))")
        }
    }
}

fn in_julia(version: Version, names: &[&str]) -> String {
    let function = names[0];
    match version {
        Version::Text(..) => format!("print(unsafe_string({function}()))"),
        Version::Number(..) => format!("print({function}())"),
        Version::Outputs(_, _, values) => format!(
            "outputs = zeros(Cint, {})
             GC.@preserve outputs {function}((Ptr{{Cvoid}}(pointer(outputs, at)) for at in eachindex(outputs))...)
             join(stdout, outputs, ' ')",
            values.len()
        ),
        Version::Record { field, .. } => {
            format!("record = Ref{{{}}}()\n{function}(record)\nprint(record[].{field})", names[1])
        }
    }
}

fn in_ada(version: Version, names: &[&str]) -> String {
    let function = names[0];
    let (declarations, statements) = match version {
        Version::Text(..) => (String::new(), format!("Put (Interfaces.C.Strings.Value ({function}));")),
        Version::Number(..) => (String::new(), format!("Put (Long_Integer'Image (Long_Integer ({function})));")),
        Version::Outputs(_, ty, values) => {
            let ty = match ty {
                "int" => "C.int",
                "unsigned int" => "C.unsigned",
                _ => "Unsigned_32",
            };
            let outputs: Vec<String> = (1..=values.len()).map(|at| format!("Outputs ({at})'Access")).collect();
            (
                format!(
                    "Outputs : array (1 .. {}) of aliased Interfaces.{ty};\nStatus : constant Integer := {function} ({})'Enum_Rep;",
                    values.len(),
                    outputs.join(", ")
                ),
                "for Output of Outputs loop Put (Output'Image); end loop;".to_owned(),
            )
        }
        Version::Record { field, .. } => (
            format!("Version : aliased {};", names[1]),
            format!("{function} (Version'Access); Put (Version.{field}'Image);"),
        ),
    };
    format!("procedure Main is\nuse Ada.Text_IO;\n{declarations}\nbegin\n{statements}\nend Main;\n")
}
