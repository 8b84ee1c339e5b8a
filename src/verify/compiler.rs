//! The C compiler's answers, from the real headers.
//!
//! They are compiled into an object file that is read and never run, so a cross compiler serves as well.

use super::objects::{Data, SYMBOL};
use super::questions::{Form, Question};
use crate::diag::{Diagnostic, Result};
use crate::parse;
use askama::Template;
use object::Object;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

/// `#line` puts each question on its own line of this file, so that an error names its fact.
const FACTS_FILE: &str = "bindgen-multi-facts";

/// A C compiler, and how to make it read the headers.
#[derive(Clone, Debug)]
pub struct Compiler {
    /// The program and its first arguments.
    pub command: Vec<String>,
    pub headers: Vec<PathBuf>,
    /// As in [`parse::Parsed::compiler_args`].
    pub arguments: Vec<String>,
    pub cplusplus: bool,
}

#[derive(Template)]
#[template(path = "verify/facts.c.txt")]
struct Source<'a> {
    headers: Vec<std::path::Display<'a>>,
    questions: &'a [(usize, Question)],
}

impl Compiler {
    /// The command in `CC`, or else the usual compiler for `triple` or for this machine.
    pub fn usual_command(triple: Option<&str>) -> Vec<String> {
        let given = std::env::var("CC").ok().and_then(|it| shlex::split(&it)).filter(|words| !words.is_empty());
        given.unwrap_or_else(|| triple.map_or_else(|| vec!["cc".into()], Self::cross_command))
    }

    /// The usual compiler for another platform. Apple's have no GCC.
    pub fn cross_command(triple: &str) -> Vec<String> {
        match triple.contains("apple") {
            true => vec!["clang".into(), format!("--target={triple}")],
            false => vec![format!("{}-gcc", parse::debian_name(triple))],
        }
    }

    /// The answer to each question. None where there is none, or this compiler does not see the declaration.
    pub(super) fn answers(&self, all: Vec<Option<Question>>, folder: &Path) -> Result<Vec<Option<String>>> {
        let mut answers = vec![None; all.len()];
        let mut questions: Vec<_> = all.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))).collect();
        // Those about macros go before any macro is undefined.
        questions.sort_by_key(|(_, question)| !question.plain_names.is_empty());

        let object = folder.join("facts.o");
        while let Some(errors) = self.compile(&questions, &folder.join("facts.c"), &object)? {
            let line = |text: &str| text.strip_prefix(FACTS_FILE)?.split(':').nth(1)?.parse::<usize>().ok();
            let refused: HashSet<usize> = errors.lines().filter_map(line).collect();
            let asked = questions.len();
            questions.retain(|(at, _)| !refused.contains(&(at + 1)));
            if questions.len() == asked || questions.is_empty() {
                return Err(Diagnostic::error(format!("`{}` cannot compile the headers", self.command.join(" ")))
                    .note(super::excerpt(&errors))
                    .help("name a compiler that can in CC, as in `CC=clang bindgen-multi verify`")
                    .into());
            }
        }

        let bytes = std::fs::read(&object).map_err(|cause| Diagnostic::io("read", &object, &cause))?;
        let file = object::File::parse(&*bytes).map_err(|cause| {
            Diagnostic::error(format!("cannot read what `{}` wrote: {cause}", self.command.join(" ")))
                .help("name a compiler in CC that writes ELF, Mach-O or COFF objects")
        })?;
        let data = Data::new(&file);
        for (at, Question { form, .. }) in &questions {
            let bytes = match form {
                Form::Text(..) => data.pointed_at(*at),
                Form::Symbol(_) => data.symbol(*at),
                _ => data.stored(*at),
            };
            answers[*at] = bytes.map(|bytes| form.answer(bytes, !file.is_little_endian()));
        }
        Ok(answers)
    }

    /// The compiler's errors, if it failed.
    fn compile(&self, questions: &[(usize, Question)], source: &Path, object: &Path) -> Result<Option<String>> {
        let text = Source { headers: self.headers.iter().map(|it| it.display()).collect(), questions }.render()?;
        std::fs::write(source, text).map_err(|cause| Diagnostic::io("write", source, &cause))?;
        let (program, leading) = self.command.split_first().map_or(("cc", &[][..]), |(first, rest)| (first, rest));
        let output = Command::new(program)
            .args(leading)
            .args(if self.cplusplus {
                ["-xc++", "-std=gnu++17", "-fpermissive"].as_slice()
            } else {
                &["-xc", "-std=gnu17"]
            })
            .args(&self.arguments)
            .args(["-c", "-w", "-fno-lto", "-o"])
            .args([object, source])
            .env("LC_ALL", "C")
            .output()
            .map_err(|cause| {
                Diagnostic::io("run the C compiler", program.as_ref(), &cause).help("install it, or name another in CC")
            })?;
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
    }
}
