//! Clang's errors as ours, each with its place and a cure.

use super::arguments::{Invocation, debian_name};
use super::{Request, lexer, probes};
use crate::c::Scalar;
use crate::diag::{Diagnostic, Error, Source, Span};
use clang::TranslationUnit;
use clang::diagnostic::Severity;
use clang::source::Location;
use std::path::{Path, PathBuf};

/// After the first few, errors mostly follow from those before.
const MOST_SHOWN: usize = 5;

/// One of clang's errors.
pub(super) struct Complaint<'tu> {
    pub text: String,
    pub location: Location<'tu>,
    /// Whether it is in our own source, rather than in a header or on the command line.
    pub ours: bool,
}

impl Complaint<'_> {
    /// The first thing that the message quotes.
    fn quoted(&self) -> Option<&str> {
        self.text.split('\'').nth(1)
    }

    /// The name that the message says is not declared.
    pub fn undeclared(&self) -> Option<&str> {
        let openings = ["use of undeclared identifier", "implicit declaration of", "call to undeclared function"];
        self.quoted().filter(|_| openings.iter().any(|opening| self.text.starts_with(opening)))
    }

    fn missing_file(&self) -> Option<&str> {
        self.quoted().filter(|_| self.text.contains("' file not found"))
    }
}

pub(super) fn complaints<'tu>(unit: &'tu TranslationUnit<'tu>, source: &Path) -> Vec<Complaint<'tu>> {
    let errors = unit.get_diagnostics().into_iter().filter(|it| it.get_severity() >= Severity::Error);
    // GCC lets `malloc` name a deallocator. Clang drops that attribute, and keeps the declaration.
    let errors = errors.filter(|it| !it.get_text().replace('_', "").starts_with("'malloc' attribute takes no arg"));
    let complaint = |error: clang::diagnostic::Diagnostic<'tu>| {
        let location = error.get_location().get_expansion_location();
        let ours = location.file.is_some_and(|file| file.get_path() == source);
        Complaint { text: error.get_text(), location, ours }
    };
    errors.map(complaint).collect()
}

/// What is wrong with headers that were parsed alone. `is_cplusplus` says whether they parse as C++.
pub(super) fn explain(complaints: &[Complaint], is_cplusplus: bool, request: &Request, how: &Invocation) -> Error {
    let mut shown: Vec<_> = complaints.iter().take(MOST_SHOWN).map(|it| describe(it, request, how)).collect();
    let wants_cplusplus = |it: &Complaint| !it.ours && it.missing_file().is_some_and(|name| !name.contains(['.', '/']));
    if !request.cplusplus && (is_cplusplus || complaints.first().is_some_and(wants_cplusplus)) {
        shown.truncate(1);
        for error in &mut shown {
            error.notes = vec![format!("read as C, it gives: {}", error.message)];
            error.message = "this is a C++ header, and only C can be bound".into();
            error.help = Some("to bind its `extern \"C\"` functions, pass --cplusplus or set `cplusplus: true`".into());
        }
    } else if let (Some(last), more @ 1..) = (shown.last_mut(), complaints.len().saturating_sub(MOST_SHOWN)) {
        last.notes.push(format!("{more} more errors follow"));
    }
    if shown.is_empty() {
        shown.push(
            Diagnostic::error("the headers leave C in a state where nothing more can be declared")
                .help("look for a macro that redefines a keyword, or a declaration without its `;`"),
        );
    }
    Error(shown)
}

/// The standard header that declares the type that `error` says is unknown.
pub(super) fn standard_header_wanted(error: &Error) -> Option<&'static str> {
    let name = error.0.first()?.message.strip_prefix("unknown type name '")?.split('\'').next()?;
    Some(match name {
        "size_t" | "ptrdiff_t" | "wchar_t" => "stddef.h",
        "FILE" => "stdio.h",
        "va_list" => "stdarg.h",
        "bool" => "stdbool.h",
        "time_t" => "time.h",
        "ssize_t" | "off_t" | "mode_t" | "pid_t" => "sys/types.h",
        _ if name.contains("int") && Scalar::ALL.iter().any(|scalar| scalar.spelling() == name) => "stdint.h",
        _ => return None,
    })
}

fn describe(complaint: &Complaint, request: &Request, invocation: &Invocation) -> Diagnostic {
    let mut error = Diagnostic::error(&complaint.text);
    if complaint.ours {
        let at = complaint.location.line.saturating_sub(probes::FIRST_INCLUDE_LINE) as usize;
        let Some(header) = request.headers.get(at).or(request.headers.last()) else { return error };
        error.span.clone_from(&header.span);
        if complaint.missing_file() != Some(&header.name) {
            error.message = format!("{} at the end of {}", complaint.text, header.name);
            return error.help("look in the header for an unclosed bracket or a missing `;`");
        }
        error.message = format!("cannot find the header `{}`", header.name);
        let searched: Vec<String> = (std::iter::once(&header.base).chain(&invocation.folders))
            .map(|folder| if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() })
            .collect();
        return error.note(format!("searched {}", searched.join(", "))).help(cure_for_missing(
            &header.name,
            None,
            invocation,
        ));
    }
    let path = complaint.location.file.map(|file| file.get_path());
    error.span = path.as_deref().and_then(|path| span(path, complaint.location.offset as usize));
    let help = match (complaint.missing_file(), &request.triple) {
        (Some(name), Some(triple)) if invocation.lacks_sysroot => format!(
            "no C library for {triple} was found in /usr/{}: install its cross compiler (for Windows, use \
             x86_64-w64-mingw32), or pass `-- --sysroot=DIR`, or -I for the folder of `{name}`",
            debian_name(triple)
        ),
        (Some(name), _) => cure_for_missing(name, path.as_deref(), invocation),
        _ if error.span.is_none() => "check the options given with -D, --triple and after `--`".into(),
        _ if complaint.text.starts_with("unknown type name") => {
            "if another header declares it, name that one first or pass `-- -include HEADER`; \
             if it is a macro, define it with -D"
                .into()
        }
        _ => "the header must compile as C; if it needs a macro or another header first, pass -D or name that one too"
            .into(),
    };
    error.help(help)
}

/// Looks for `name` above the header that includes it, and one level below the searched folders.
fn cure_for_missing(name: &str, includer: Option<&Path>, invocation: &Invocation) -> String {
    let above = includer.into_iter().flat_map(Path::ancestors).flat_map(|it| [it.to_owned(), it.join("include")]);
    let below = invocation.folders.iter().flat_map(|folder| {
        let mut inside: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        inside.sort();
        inside
    });
    match above.chain(below).find(|folder| Path::new(name).is_relative() && folder.join(name).is_file()) {
        Some(folder) => format!("there is one in {0}: pass `-I {0}`", folder.display()),
        None => "check its name, install the library's development package, or pass its folder with -I \
                 or its flags with --pkg-config"
            .into(),
    }
}

/// The token at `offset` in the file.
fn span(path: &Path, offset: usize) -> Option<Span> {
    let bytes = std::fs::read(path).ok()?;
    let (before, after) = bytes.split_at_checked(offset)?;
    let length = lexer::tokens(after).next().filter(|token| token.start == 0).map_or(0, |token| token.end());
    let [before, token, after] = [before, &after[..length], &after[length..]].map(lexer::decode);
    let here = std::env::current_dir().unwrap_or_default();
    let name = path.strip_prefix(here).unwrap_or(path).display().to_string();
    Some(Span::new(&Source::new(name, format!("{before}{token}{after}")), before.len()..before.len() + token.len()))
}
