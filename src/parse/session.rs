//! One reading of the headers, step by step.

use super::arguments::Invocation;
use super::comments::Commentary;
use super::errors::{self, Complaint};
use super::files::Files;
use super::lexer::{self, Kind};
use super::macros::{Definition, Hazard, Macros};
use super::outline::Outline;
use super::ownership::{self, Patterns};
use super::probes::{self, Candidate};
use super::read::{self, Answers, Reader};
use super::{Libclang, Parsed, Request, callers, platform, portability};
use crate::c::Compiler;
use crate::diag::{Diagnostic, Error, Result};
use clang::{EntityKind, EvaluationResult, Index, TranslationUnit, Unsaved};
use std::path::Path;

/// Our source exists only in memory. No header can be found beside it.
const SOURCE: &str = "/bindgen-multi/headers.c";

/// As every libclang that is supported spells it.
const C23: &str = "-std=gnu2x";

/// How often to parse again without a macro that spoiled the probes after it.
const MOST_RETRIES: usize = 20;

/// Reads the headers, and gives the result to `deliver` before clang's data is freed.
pub(super) fn run<T>(
    index: &Index,
    libclang: &Libclang,
    request: &Request,
    deliver: impl Fn(Parsed) -> T,
) -> Result<T> {
    let outcome = read_as(request.built_by(), index, libclang, request, &deliver);
    if outcome.is_ok() || request.built_by() == Compiler::Clang {
        return outcome;
    }
    let warning = Diagnostic::warning(
        "the headers give GCC something that clang cannot read, so they were read as clang sees them",
    )
    .help("run `bindgen-multi verify` to compare with GCC, and then set `compiler: clang` in the spec");
    read_as(Compiler::Clang, index, libclang, request, |mut parsed: Parsed| {
        parsed.warnings.push(warning.clone());
        deliver(parsed)
    })
}

fn read_as<T>(
    guise: Compiler,
    index: &Index,
    libclang: &Libclang,
    request: &Request,
    deliver: impl Fn(Parsed) -> T,
) -> Result<T> {
    // Many headers expect their user to have included a standard one, for `FILE` or `size_t`.
    let mut prerequisites = Vec::new();
    loop {
        let outcome = attempt(guise, index, libclang, request, &prerequisites, &deliver);
        match outcome.as_ref().err().and_then(errors::standard_header_wanted) {
            Some(header) if !prerequisites.contains(&header) => prerequisites.push(header),
            _ => return outcome,
        }
    }
}

fn attempt<T>(
    guise: Compiler,
    index: &Index,
    libclang: &Libclang,
    request: &Request,
    prerequisites: &[&str],
    deliver: impl Fn(Parsed) -> T,
) -> Result<T> {
    let invocation = Invocation::new(request, libclang, prerequisites, guise)?;
    let patterns = Patterns::new(request)?;
    let session = Session { index, request, headers: probes::headers(&invocation, request.errno), invocation };
    session.check_types_are_one_line()?;

    let preprocessed = session.parse(&probes::preprocessing(&session.headers), request.cplusplus, true)?;
    let (mut includes, mut defines) = (Vec::new(), Vec::new());
    preprocessed.get_entity().visit_children(|entity, _| {
        match entity.get_kind() {
            EntityKind::InclusionDirective => includes.push(entity),
            EntityKind::MacroDefinition => defines.push(entity),
            _ => {}
        }
        clang::EntityVisitResult::Continue
    });
    let files = Files::new(&includes, &session.invocation, &libclang.resources);
    let roots = files.requested.get(..request.headers.len()).ok_or_else(|| session.explain_failure())?;
    let macros = Macros::new(&defines, &files);
    drop(preprocessed);

    let maybe_own = patterns.candidates(&files, roots);
    let wanted = |it: &&Definition| {
        maybe_own[it.file] || request.macros.contains(&it.name) || request.errno && read::is_errno(it, &files)
    };
    let candidate = |definition| Candidate { definition, hazard: macros.hazard(definition) };
    let mut candidates: Vec<Candidate> = macros.latest().filter(wanted).map(candidate).collect();
    let commentary = Commentary::new(&files);

    for _ in 0..MOST_RETRIES {
        let types = request.types.iter().map(|(text, _)| text.as_str());
        let source = probes::questions(&session.headers, types, &candidates);
        let tree = commentary.reading_ahead(&maybe_own, || session.parse(&source, request.cplusplus, false))?;
        let outline = Outline::new(&tree, &files);
        let answers = session.answers(&outline, errors::complaints(&tree, Path::new(SOURCE)))?;
        if let Some(culprit) = answers.spoiler(&candidates) {
            candidates[culprit].hazard = Some(Hazard::Syntax);
            continue;
        }

        let own = ownership::choose(&files, &outline, roots, &patterns);
        let platform = platform::read(&outline, &tree.get_target().triple, request.built_by());
        let mut reader = Reader::new(&files, commentary, &own, &macros, &outline, platform, request.cplusplus);
        reader.read_declarations();
        reader.read_macros(&candidates, &answers);
        reader.drop_inexact_constants(|values| session.are_exact(values, &files))?;
        if request.errno {
            reader.read_errno(&candidates, &answers);
        }
        let types = (request.types.iter().enumerate())
            .map(|(at, (text, span))| reader.requested_type(at, &answers).map_err(|why| bad_type(text, span, &why)))
            .collect::<Result<_>>()?;

        if request.listing {
            reader.read_listing(roots);
        }
        let mut parsed = reader.finish(roots, types);
        parsed.unit.machines = portability::machines(&parsed.unit, &files, &macros, request);
        parsed.macros = answers.integers(&candidates, |it| request.macros.contains(&it.name));
        let called = request.callers.iter().map(|paths| callers::called(paths, &parsed.unit, &macros));
        parsed.called = called.collect::<Result<_>>()?;
        parsed.inputs = files.all.iter().map(|it| &it.path).chain(request.callers.iter().flatten()).cloned().collect();
        parsed.compiler_args.clone_from(&session.invocation.portable);
        parsed.prerequisites = prerequisites.iter().map(|&header| header.to_owned()).collect();
        return Ok(deliver(parsed));
    }
    Err(Diagnostic::error(format!("more than {MOST_RETRIES} macros paste together pieces of C syntax"))
        .help("bind a header of your own that includes the library's and then undefines them")
        .into())
}

struct Session<'a> {
    index: &'a Index<'a>,
    request: &'a Request,
    invocation: Invocation,
    /// The source that includes them.
    headers: String,
}

impl Session<'_> {
    fn parse(&self, source: &str, cplusplus: bool, record_macros: bool) -> Result<TranslationUnit<'_>> {
        self.parse_with(source, &self.invocation.for_clang(cplusplus), record_macros)
    }

    fn parse_with(&self, source: &str, arguments: &[&str], record_macros: bool) -> Result<TranslationUnit<'_>> {
        let mut parser = self.index.parser(SOURCE);
        parser.arguments(arguments).unsaved(&[Unsaved::new(SOURCE, source)]);
        parser.skip_function_bodies(true).detailed_preprocessing_record(record_macros).parse().map_err(|_| {
            Diagnostic::error("clang does not accept its options")
                .note(format!("they were: {}", arguments.join(" ")))
                .help("check --triple (such as aarch64-linux-gnu), and the options after `--`")
                .into()
        })
    }

    /// Sorts out the errors about our questions. Any other error stops the run, since what clang
    /// makes of a header after one looks plausible and is wrong.
    fn answers<'a, 'tu>(&self, outline: &'a Outline<'tu>, complaints: Vec<Complaint<'tu>>) -> Result<Answers<'a, 'tu>> {
        let end = outline.probes.get("end").filter(|end| !end.is_invalid_declaration()).map(|&end| read::line(end));
        match end {
            Some(end) if complaints.iter().all(|it| it.ours && it.location.line > end) => {
                Ok(Answers::new(outline, complaints))
            }
            _ => Err(self.explain_failure()),
        }
    }

    /// Parses the headers alone, so that nothing of ours is in the messages.
    fn explain_failure(&self) -> Error {
        let tree = match self.parse(&self.headers, self.request.cplusplus, false) {
            Ok(tree) => tree,
            Err(error) => return error,
        };
        let is_sound = |tree: TranslationUnit| errors::complaints(&tree, Path::new(SOURCE)).is_empty();
        let is_cplusplus = !self.request.cplusplus && self.parse(&self.headers, true, false).is_ok_and(is_sound);
        let complaints = errors::complaints(&tree, Path::new(SOURCE));
        let as_c23 = [self.invocation.for_clang(false), vec![C23]].concat();
        if !self.request.cplusplus
            && !complaints.is_empty()
            && self.parse_with(&self.headers, &as_c23, false).is_ok_and(is_sound)
        {
            let mut error = errors::explain(&complaints[..1], false, self.request, &self.invocation);
            error.0[0].help = Some(format!("this header is C23: pass `-- {C23}`, or add that to `clang_args`"));
            return error;
        }
        errors::explain(&complaints, is_cplusplus, self.request, &self.invocation)
    }

    /// For each name and narrower type, whether that type holds the name's value.
    fn are_exact(&self, values: &[(&str, &str)], files: &Files) -> Result<Vec<bool>> {
        let source = probes::exactness(&self.headers, values.iter().copied());
        let tree = self.parse(&source, self.request.cplusplus, false)?;
        let outline = Outline::new(&tree, files);
        let answer = |at| outline.probes.get(&format!("exact_{at}")).and_then(clang::Entity::evaluate);
        Ok((0..values.len()).map(|at| answer(at) == Some(EvaluationResult::SignedInteger(1))).collect())
    }

    /// A type's text goes into our source, where it must not reach beyond its own declaration.
    fn check_types_are_one_line(&self) -> Result<()> {
        for (text, span) in &self.request.types {
            let bracketed = format!("({text})");
            let tokens: Vec<_> = lexer::tokens(bracketed.as_bytes()).collect();
            let closed = lexer::arguments(&tokens).is_some_and(|(parts, all)| parts.len() == 1 && all == tokens.len());
            let stray = text.contains([';', '{', '}', '#', '\\', '\n', '\r', '\0', '"', '\'']);
            if !closed || stray || tokens.len() < 3 || tokens.iter().any(|token| token.kind == Kind::Comment) {
                return Err(bad_type(text, span, "it must be one type, on one line, with its brackets closed"));
            }
        }
        Ok(())
    }
}

fn bad_type(text: &str, span: &crate::diag::Span, why: &str) -> Error {
    Diagnostic::error(format!("`{}` is not a C type in these headers", text.escape_debug()))
        .at(span)
        .note(why)
        .help("write it as in a cast, such as `const char *` or `int (int a, int b)`")
        .into()
}
