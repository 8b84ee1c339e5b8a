//! Putting back what the headers no longer declare.

use super::counterparts::{self, types_by_spelling};
use super::format::{self, Constant, Definition, Entry, Published, Snapshot, Type, built_in};
use super::{History, Key};
use crate::api::{Linking, TypeId};
use crate::c;
use crate::names::numbers;
use std::collections::{HashMap, HashSet};

struct Restorer<'a> {
    snapshot: &'a Snapshot,
    unit: &'a mut c::Unit,
    version: Option<String>,
    /// What stands for each of the snapshot's types: the headers' own, or one that has been restored.
    types: HashMap<&'a str, TypeId>,
    /// Restored records whose fields are still to come. A long chain of pointers would overflow the stack.
    unfilled: Vec<(c::RecordId, &'a format::Record)>,
    /// The names in use, those of types by their spelling.
    taken: HashSet<String>,
    published: HashMap<Key, Published>,
}

impl Snapshot {
    /// Adds to `unit` the functions, variables and constants that it lacks, and the types that they need.
    /// A linker would refuse a symbol that the library lacks, so direct linking gets none of those back.
    pub fn restore(&self, unit: &mut c::Unit, version: Option<String>, linking: Linking) -> History {
        let taken = (unit.functions.iter().map(|it| it.name.clone()))
            .chain(unit.variables.iter().map(|it| it.name.clone()))
            .chain(unit.constants.iter().map(|it| it.name.clone()))
            .chain(unit.enums.iter().flat_map(|it| &it.enumerators).map(|it| it.name.clone()))
            .chain(types_by_spelling(unit).into_keys())
            .collect();
        let types = counterparts::find(self, unit);
        let published = HashMap::new();
        let mut restorer = Restorer { snapshot: self, unit, version, types, unfilled: Vec::new(), taken, published };
        restorer.note_current();
        if linking == Linking::Runtime {
            restorer.functions();
            restorer.variables();
        }
        restorer.constants();
        let Restorer { version, published, .. } = restorer;
        History { unit: unit.clone(), version, published }
    }
}

/// A table's entries as those of declarations that the headers have.
fn as_current<T>(
    table: &indexmap::IndexMap<String, Entry<T>>,
    key: fn(String) -> Key,
) -> impl Iterator<Item = (Key, Published)> {
    table
        .iter()
        .map(move |(name, it)| (key(name.clone()), Published { removed: None, was: None, ..it.published.clone() }))
}

impl<'a> Restorer<'a> {
    /// A symbol dates from this version if the snapshot is of an earlier version and does not have it.
    fn note_current(&mut self) {
        let snapshot = self.snapshot;
        self.published
            .extend(as_current(&snapshot.functions, Key::Function).chain(as_current(&snapshot.types, Key::Type)));
        self.published.extend(as_current(&snapshot.constants, Key::Constant));
        self.published.extend(as_current(&snapshot.variables, Key::Variable));

        let is_upgrade = snapshot
            .library_version
            .as_ref()
            .zip(self.version.as_ref())
            .is_some_and(|(old, new)| numbers(old) < numbers(new));
        let known: HashMap<&String, &Option<String>> = (snapshot.functions.values())
            .filter_map(|it| Some((it.c.as_ref()?.symbol.as_ref()?, &it.published.since)))
            .chain(snapshot.variables.values().filter_map(|it| Some((&it.c.as_ref()?.symbol, &it.published.since))))
            .collect();
        let functions =
            self.unit.functions.iter().filter_map(|it| Some((Key::Function(it.name.clone()), it.symbol.as_ref()?)));
        for (key, symbol) in
            functions.chain(self.unit.variables.iter().map(|it| (Key::Variable(it.name.clone()), &it.symbol)))
        {
            let since =
                known.get(symbol).map_or_else(|| self.version.clone().filter(|_| is_upgrade), |it| (*it).clone());
            self.published.entry(key).or_default().since = since;
        }
    }

    /// Notes that `entry` comes back under `key`; `was` is its name until now, if something else has taken that.
    fn retire<T>(&mut self, key: Key, entry: &Entry<T>, was: Option<&str>) -> c::Origin {
        let mut published = entry.published.clone();
        let removed = published.removed.get_or_insert_with(|| self.version.clone().unwrap_or_default());
        let when = if removed.is_empty() { "a later version".to_owned() } else { format!("version {removed}") };
        if let Some(was) = was {
            (published.was, published.names) = (published.was.or(Some(was.to_owned())), Default::default());
            published.methods.clear();
        }
        let deprecated = match (&key, &published.was) {
            (Key::Type(_), _) => None,
            (_, Some(was)) => Some(format!("the {was} of libraries before {when}")),
            (_, None) => Some(format!("removed in {when} of the library")),
        };
        self.published.insert(key, published);

        let headers = &mut self.unit.headers;
        let header = headers.iter().position(|it| it.name == entry.header).unwrap_or_else(|| {
            let (name, own) = (entry.header.clone(), self.snapshot.headers[&entry.header]);
            headers.push(c::Header { name, own, path: Default::default() });
            headers.len() - 1
        });
        c::Origin { header: c::HeaderId(header), line: c::Origin::RETIRED, doc: c::Doc::default(), deprecated }
    }

    /// Takes the first of `wanted`, `stem`, `stem_2` and so on that is free.
    fn take(&mut self, wanted: &str, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut choices = [wanted.to_owned(), stem.to_owned()].into_iter().chain(numbered);
        choices.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    fn functions(&mut self) {
        let current: HashSet<String> = self.unit.functions.iter().map(|it| it.name.clone()).collect();
        let symbols: HashSet<String> = self.unit.functions.iter().filter_map(|it| it.symbol.clone()).collect();
        let dropped = self.snapshot.functions.iter().filter_map(|(name, entry)| {
            let (function, is_current) = (entry.c.as_ref()?, current.contains(name));
            let symbol = function.symbol.as_ref().filter(|symbol| !is_current || !symbols.contains(*symbol))?;
            Some((name, entry, function, symbol))
        });
        // Those that can keep their names come first, so that no older version takes one of them.
        let mut dropped: Vec<_> = dropped.collect();
        dropped.sort_by_key(|(name, ..)| self.taken.contains(*name));
        for (name, entry, function, symbol) in dropped {
            if !self.taken.contains(name) && self.keep_as_alias(name) {
                continue;
            }
            let declared = function.declared.as_ref().unwrap_or(symbol);
            let new_name = self.take(name, &if declared == name { format!("{name}_v1") } else { declared.clone() });
            let was = (new_name != *name).then_some(name.as_str());
            let mut origin = self.retire(Key::Function(new_name.clone()), entry, was);
            origin.doc.summary.clone_from(&function.summary);
            origin.doc.parameters.extend(function.signature.parameters.iter().filter_map(|it| {
                Some(c::ParameterDoc { name: it.name.clone()?, flow: Some(it.flow?), text: String::new() })
            }));
            let (declared, symbol, signature) =
                (declared.clone(), Some(symbol.clone()), self.signature(&function.signature));
            self.unit.functions.push(c::Function {
                name: new_name,
                declared,
                symbol,
                signature,
                withheld: None,
                origin,
            });
            self.fill_records();
        }
    }

    /// `work_v2` is not gone when the headers add `#define work work_v2`: it only stops being a public name.
    fn keep_as_alias(&mut self, name: &str) -> bool {
        let is_it = |it: &&c::Function| it.declared == name && !it.origin.is_retired();
        let Some(function) = self.unit.functions.iter().find(is_it).cloned() else { return false };
        self.published.entry(Key::Function(name.to_owned())).or_default().was = Some(function.name.clone());
        self.taken.insert(name.to_owned());
        self.unit.functions.push(c::Function { name: name.to_owned(), ..function });
        true
    }

    fn variables(&mut self) {
        for (name, entry) in &self.snapshot.variables {
            if let Some(format::Variable { symbol, ty, constant }) =
                entry.c.as_ref().filter(|_| self.taken.insert(name.clone()))
            {
                let (origin, ty) = (self.retire(Key::Variable(name.clone()), entry, None), self.ty(ty));
                let (name, symbol, constant) = (name.clone(), symbol.clone(), *constant);
                self.unit.variables.push(c::Variable { name, symbol, ty, constant, thread_local: false, origin });
                self.fill_records();
            }
        }
    }

    /// An enumerator that has left its enum comes back as a constant, since its value may have a new meaning there.
    fn constants(&mut self) {
        let text = || c::Type::Pointer { to: Box::new(c::Type::Scalar(c::Scalar::Char)), constant: true };
        for (name, entry) in &self.snapshot.constants {
            let Some(constant) = entry.c.as_ref().filter(|_| self.taken.insert(name.clone())) else { continue };
            let (ty, value) = match constant {
                Constant::Enumerator(of, value) => (
                    self.types.get(of.as_str()).map_or_else(|| self.integer_of(of), |it| it.ty()),
                    c::Literal::Integer(*value),
                ),
                Constant::Integer(ty, value) => (self.ty(ty), c::Literal::Integer(*value)),
                Constant::Float(ty, bits) => (self.ty(ty), c::Literal::Float(*bits)),
                Constant::Address(ty, address) => (self.ty(ty), c::Literal::Pointer(*address)),
                Constant::Text(it) => (text(), c::Literal::String(it.clone().into_bytes())),
                Constant::Bytes(it) => (text(), c::Literal::String(it.clone())),
            };
            let origin = self.retire(Key::Constant(name.clone()), entry, None);
            self.unit.constants.push(c::Constant { name: name.clone(), ty, value, origin });
            self.fill_records();
        }
    }

    fn integer_of(&self, enumeration: &str) -> c::Type {
        let integer = match self.snapshot.definition(enumeration) {
            Some(Definition::Enum { integer, .. }) => built_in(integer),
            _ => None,
        };
        integer.unwrap_or(c::Type::Scalar(c::Scalar::Int))
    }

    fn signature(&mut self, signature: &'a format::Signature) -> c::Signature {
        let returns = self.ty(&signature.returns);
        let parameter = |it: &'a format::Parameter| c::Parameter {
            name: it.name.clone(),
            ty: self.ty(&it.ty),
            declared_length: it.length,
            dimensions: Vec::new(),
            is_array: it.length.is_some(),
            access: it.access,
        };
        c::Signature {
            returns,
            parameters: signature.parameters.iter().map(parameter).collect(),
            variadic: signature.variadic,
        }
    }

    fn ty(&mut self, ty: &'a Type) -> c::Type {
        match ty {
            Type::PointerTo(to) => self.ty(to).pointer(),
            Type::PointerToConst(to) => c::Type::Pointer { to: Box::new(self.ty(to)), constant: true },
            Type::Array(of, length) => c::Type::Array { of: Box::new(self.ty(of)), length: *length },
            Type::Function(signature) => c::Type::Function(Box::new(self.signature(signature))),
            Type::Other(other) => other.clone(),
            Type::Named(name) => match (self.types.get(name.as_str()), self.snapshot.definition(name)) {
                (Some(known), _) => known.ty(),
                (None, Some(definition)) => self.named(name, definition),
                (None, None) => built_in(name).unwrap_or(c::Type::Void),
            },
        }
    }

    /// A type whose name now means something else comes back with the snapshot's version after its name.
    fn named(&mut self, spelling: &'a str, definition: &'a Definition) -> c::Type {
        let enumerators: Vec<c::Enumerator> = (self.snapshot.enumerators(spelling))
            .filter(|(name, _)| self.taken.insert((*name).clone()))
            .map(|(name, value)| c::Enumerator { name: name.clone(), value, doc: c::Doc::default(), deprecated: None })
            .collect();
        if matches!(definition, Definition::Enum { .. }) && enumerators.is_empty() {
            return self.integer_of(spelling);
        }

        let version = self.snapshot.library_version.as_deref().unwrap_or("1");
        let suffix = version.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let new_spelling = self.take(spelling, &format!("{spelling}_v{suffix}"));
        let bare = |spelling: &str| spelling.rsplit(' ').next().unwrap_or_default().to_owned();
        let (name, was) = (bare(&new_spelling), (new_spelling != spelling).then(|| bare(spelling)));
        let origin = self.retire(Key::Type(new_spelling), &self.snapshot.types[spelling], was.as_deref());
        let naming = |unnamed: bool| match (unnamed, spelling.contains(' ')) {
            (true, _) => c::Naming::Derived,
            (false, true) => c::Naming::Tag,
            (false, false) => c::Naming::Typedef,
        };
        let id = match definition {
            Definition::Struct(record) | Definition::Union(record) => {
                let kind = if matches!(definition, Definition::Union(_)) {
                    c::RecordKind::Union
                } else {
                    c::RecordKind::Struct
                };
                let (id, naming, layout) =
                    (c::RecordId(self.unit.records.len()), naming(record.unnamed), record.layout);
                self.unit.records.push(c::Record {
                    name,
                    naming,
                    kind,
                    layout,
                    withheld: None,
                    fields: Vec::new(),
                    origin,
                });
                self.unfilled.push((id, record));
                TypeId::Record(id)
            }
            Definition::Enum { unnamed, .. } => {
                let integer = self.unit.scalar(&self.integer_of(spelling)).unwrap_or(c::Scalar::Int);
                self.unit.enums.push(c::Enum { name, naming: naming(*unnamed), integer, enumerators, origin });
                TypeId::Enum(c::EnumId(self.unit.enums.len() - 1))
            }
            Definition::Typedef { ty, alignment } => {
                let ty = self.ty(ty);
                self.unit.typedefs.push(c::Typedef { name, ty, alignment: *alignment, origin });
                TypeId::Typedef(c::TypedefId(self.unit.typedefs.len() - 1))
            }
        };
        self.types.insert(spelling, id);
        id.ty()
    }

    fn fill_records(&mut self) {
        while let Some((id, record)) = self.unfilled.pop() {
            let field = |it: &'a format::Field| c::Field {
                name: it.name.clone(),
                ty: self.ty(&it.ty),
                bit_offset: it.bit,
                bit_width: it.width,
                doc: c::Doc::default(),
            };
            self.unit.records[id.0].fields = record.fields.iter().map(field).collect();
        }
    }
}
