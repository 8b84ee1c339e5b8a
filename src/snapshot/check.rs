//! Refusing a snapshot that an edit or a merge has damaged. The parser never gives such facts, so the
//! rest of the pipeline does not look for them.

use super::format::{Constant, Definition, Entry, Record, Signature, Snapshot, Type, built_in};
use crate::c;
use std::collections::HashMap;

/// How many types may be defined one in terms of the next.
const DEEPEST: usize = 256;

type Checked = Result<(), String>;

struct Checker<'a> {
    snapshot: &'a Snapshot,
    /// For each type that has been entered, whether it has been left again.
    finished: HashMap<&'a str, bool>,
    depth: usize,
}

/// The error says what is wrong.
pub fn check(snapshot: &Snapshot) -> Checked {
    let mut checker = Checker { snapshot, finished: HashMap::new(), depth: 0 };
    for (name, entry) in &snapshot.types {
        let tag = ["struct ", "union ", "enum "].iter().find_map(|keyword| name.strip_prefix(keyword));
        checker.entry(tag.unwrap_or(name), entry)?;
        checker.named(name)?;
    }
    for (name, entry) in &snapshot.functions {
        if let Some(function) = checker.entry(name, entry)? {
            function.symbol.iter().chain(&function.declared).try_for_each(|it| plain(it))?;
            require(!function.summary.contains(char::is_control), || {
                format!("the summary of `{name}` is not one line")
            })?;
            checker.signature(&function.signature)?;
        }
    }
    for (name, entry) in &snapshot.constants {
        match checker.entry(name, entry)? {
            Some(Constant::Integer(ty, _) | Constant::Float(ty, _) | Constant::Address(ty, _)) => {
                checker.ty(ty, true)?
            }
            Some(Constant::Enumerator(of, _)) => {
                require(matches!(snapshot.definition(of), Some(Definition::Enum { .. })), || {
                    format!("`{of}` is no enum")
                })?;
            }
            _ => {}
        }
    }
    for (name, entry) in &snapshot.variables {
        if let Some(variable) = checker.entry(name, entry)? {
            plain(&variable.symbol)?;
            checker.ty(&variable.ty, true)?;
        }
    }
    Ok(())
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}

fn identifier(name: &str) -> Checked {
    let fits = |it: char| it.is_ascii_alphanumeric() || "_$".contains(it) || !it.is_ascii() && !it.is_control();
    require(!name.is_empty() && name.chars().all(fits), || format!("`{}` is not a name", name.escape_debug()))
}

fn plain(text: &str) -> Checked {
    require(!text.contains(char::is_control), || format!("`{}` has a control character", text.escape_debug()))
}

impl<'a> Checker<'a> {
    fn entry<T>(&self, name: &str, entry: &'a Entry<T>) -> Result<Option<&'a T>, String> {
        let published = &entry.published;
        entry.c.as_ref().map_or(Ok(()), |_| identifier(name))?;
        let texts = [&published.since, &published.removed, &published.was].into_iter().flatten();
        texts.chain(published.names.values()).chain([&entry.header]).try_for_each(|it| plain(it))?;
        require(self.snapshot.headers.contains_key(&entry.header), || format!("`{}` is not listed", entry.header))?;
        Ok(entry.c.as_ref())
    }

    fn named(&mut self, name: &'a str) -> Checked {
        if let Some(finished) = self.finished.get(name) {
            return require(*finished, || format!("`{name}` is defined in terms of itself"));
        }
        self.finished.insert(name, false);
        self.depth += 1;
        require(self.depth <= DEEPEST, || format!("`{name}` is nested more than {DEEPEST} deep"))?;
        match self.snapshot.definition(name).ok_or_else(|| format!("`{name}` is not defined"))? {
            Definition::Struct(record) | Definition::Union(record) => self.record(name, record)?,
            Definition::Enum { integer, .. } => {
                let is_integer = matches!(built_in(integer), Some(c::Type::Scalar(it)) if !it.is_float());
                require(is_integer, || format!("`{integer}` is not an integer type"))?;
            }
            Definition::Typedef { ty, .. } => self.ty(ty, false)?,
        }
        self.depth -= 1;
        self.finished.insert(name, true);
        Ok(())
    }

    fn record(&mut self, name: &str, record: &'a Record) -> Checked {
        let is_possible = record.layout.map_or(record.fields.is_empty(), |c::Layout { size, align }| {
            align.is_power_of_two() && record.fields.iter().all(|field| field.bit.div_ceil(8) <= size)
        });
        require(is_possible, || format!("the layout of `{name}` is impossible"))?;
        for field in &record.fields {
            field.name.as_deref().map_or(Ok(()), identifier)?;
            self.ty(&field.ty, true)?;
        }
        Ok(())
    }

    fn signature(&mut self, signature: &'a Signature) -> Checked {
        signature.parameters.iter().filter_map(|it| it.name.as_deref()).try_for_each(identifier)?;
        let mut lengths = signature.parameters.iter().filter_map(|it| it.access?.length);
        require(lengths.all(|at| at < signature.parameters.len()), || "a length is in no parameter".to_owned())?;
        signature.types().try_for_each(|ty| self.ty(ty, false))
    }

    /// A record is entered only where it is `stored`, since it may point at itself.
    fn ty(&mut self, ty: &'a Type, stored: bool) -> Checked {
        match ty {
            Type::PointerTo(to) | Type::PointerToConst(to) => self.ty(to, false),
            Type::Array(of, _) => self.ty(of, stored),
            Type::Function(signature) => self.signature(signature),
            Type::Other(other) => {
                let is_leaf = matches!(
                    other,
                    c::Type::Vector { .. } | c::Type::Complex(_) | c::Type::VaList(_) | c::Type::Unsupported { .. }
                );
                require(is_leaf, || "an `other` type refers to further types".to_owned())
            }
            Type::Named(name) => match self.snapshot.definition(name) {
                None if built_in(name).is_some() => Ok(()),
                Some(Definition::Struct(_) | Definition::Union(_)) if !stored => Ok(()),
                Some(Definition::Typedef { ty, .. }) if stored => self.named(name).and_then(|()| self.ty(ty, true)),
                _ => self.named(name),
            },
        }
    }
}
