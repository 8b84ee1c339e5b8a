//! The next snapshot: all that the packages now bind.

use super::format::{self, Constant, Definition, Entry, FORMAT, Published, Snapshot, Type};
use super::{AS_IN_C, History, Key};
use crate::api::{Api, Item, TypeId};
use crate::c;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};

/// A target, a declaration's name there, and its name as a method.
type Naming<'a> = (&'a str, &'a str, Option<&'a str>);

struct Recorder<'a> {
    unit: &'a c::Unit,
    /// The unit's, and then those that only other platforms read.
    headers: &'a [c::Header],
    history: &'a History,
    /// The names that each bound declaration has now.
    bound: HashMap<Key, Vec<Naming<'a>>>,
    snapshot: Snapshot,
}

impl History {
    /// `names` gives a declaration's names in each target that this run generated; the others keep theirs.
    pub fn record<'a>(&'a self, api: &'a Api, names: impl Fn(Item) -> Vec<Naming<'a>>) -> Snapshot {
        let own_names = |item: Item| {
            let shortened =
                |(target, name, method)| (target, if name == api.name_of(item).c { AS_IN_C } else { name }, method);
            // Another package, or the user, names an imported or a replaced type.
            let owner = match item {
                Item::Type(ty) => Some(api.named(ty)),
                Item::Enumerator(id, _) => Some(&api[id].named),
                _ => None,
            };
            let is_ours =
                |target: &str| owner.is_none_or(|it| it.imported.is_none() && it.replacement.get(target).is_none());
            names(item).into_iter().filter(|(target, ..)| is_ours(target)).map(shortened).collect()
        };
        let snapshot = Snapshot {
            format: FORMAT,
            platform: self.unit.platform.machine().to_string(),
            library_version: self.version.clone(),
            ..Snapshot::default()
        };
        let bound = api.items().map(|item| (Key::of(api, item), own_names(item))).collect();
        let mut recorder = Recorder { unit: &self.unit, headers: &api.c.headers, history: self, bound, snapshot };
        recorder.functions(api);
        recorder.values();
        recorder.types(api);
        recorder.snapshot
    }
}

impl Recorder<'_> {
    fn entry<T>(&mut self, key: Key, origin: &c::Origin, c: Option<T>) -> Entry<T> {
        let mut published: Published = self.history.published.get(&key).cloned().unwrap_or_default();
        for &(target, name, method) in self.bound.get(&key).into_iter().flatten() {
            published.names.insert(target.to_owned(), name.to_owned());
            published.methods.extend(method.map(|method| (target.to_owned(), method.to_owned())));
        }
        let header = &self.headers[origin.header.0];
        self.snapshot.headers.insert(header.name.clone(), header.own);
        Entry { header: header.name.clone(), published, c }
    }

    /// A function that the spec defines needs only its names, and the function that it is a form of.
    fn functions(&mut self, api: &Api) {
        let unit = self.unit;
        let called: HashSet<&String> = api.functions.iter().map(|function| &function.declared).collect();
        for function in &unit.functions {
            let key = Key::Function(function.name.clone());
            if called.contains(&function.declared) {
                let doc = &function.origin.doc;
                let recorded = format::Function {
                    symbol: function.symbol.clone(),
                    declared: function
                        .symbol
                        .iter()
                        .any(|it| *it != function.declared)
                        .then(|| function.declared.clone()),
                    signature: signature(unit, &function.signature, doc),
                    summary: doc.summary.clone(),
                };
                let entry = self.entry(key, &function.origin, Some(recorded));
                self.snapshot.functions.insert(function.name.clone(), entry);
            }
        }
        for function in &api.functions {
            if !self.snapshot.functions.contains_key(&function.name.c) {
                let entry = self.entry(Key::Function(function.name.c.clone()), &function.origin, None);
                self.snapshot.functions.insert(function.name.c.clone(), entry);
            }
        }
    }

    fn values(&mut self) {
        let unit = self.unit;
        let enumerators = unit.enums.iter().flat_map(|of| {
            of.enumerators.iter().map(|it| (&it.name, &of.origin, Constant::Enumerator(of.spelling(), it.value)))
        });
        for (name, origin, value) in
            enumerators.chain(unit.constants.iter().map(|it| (&it.name, &it.origin, constant(unit, it))))
        {
            let key = Key::Constant(name.clone());
            // `#define RED RED` after an enumerator is that enumerator.
            if self.bound.contains_key(&key) && !self.snapshot.constants.contains_key(name) {
                let entry = self.entry(key, origin, Some(value));
                self.snapshot.constants.insert(name.clone(), entry);
            }
        }
        for it in &unit.variables {
            let key = Key::Variable(it.name.clone());
            if self.bound.contains_key(&key) {
                let variable =
                    format::Variable { symbol: it.symbol.clone(), ty: ty(unit, &it.ty), constant: it.constant };
                let entry = self.entry(key, &it.origin, Some(variable));
                self.snapshot.variables.insert(it.name.clone(), entry);
            }
        }
    }

    /// The bound types, and any others that a recorded declaration needs.
    fn types(&mut self, api: &Api) {
        let (unit, snapshot) = (self.unit, &self.snapshot);
        let functions = unit.functions.iter().filter(|it| snapshot.functions.contains_key(&it.name));
        let constants = unit.constants.iter().filter(|it| snapshot.constants.contains_key(&it.name));
        let bound: Vec<c::Type> = api
            .types
            .iter()
            .filter(|it| !matches!(it, TypeId::Enum(id) if api[*id].gathered) && !api.is_absent(Item::Type(**it)))
            .map(|it| it.ty())
            .collect();
        let needed = TypeId::reachable(
            unit,
            functions.flat_map(|it| it.signature.types()).chain(constants.map(|it| &it.ty)).chain(&bound),
        );
        let mut types = IndexMap::new();
        for id in TypeId::all(unit).filter(|id| needed.contains(id)) {
            let (spelling, origin) = (unit.spell(&id.ty()), api.origin_of(Item::Type(id)));
            types.insert(spelling.clone(), self.entry(Key::Type(spelling), origin, Some(definition(unit, id))));
        }
        self.snapshot.types = types;
    }
}

fn definition(unit: &c::Unit, id: TypeId) -> Definition {
    match id {
        TypeId::Record(id) => {
            let c::Record { naming, kind, layout, fields, .. } = &unit[id];
            let field = |it: &c::Field| format::Field {
                name: it.name.clone(),
                ty: ty(unit, &it.ty),
                bit: it.bit_offset,
                width: it.bit_width,
            };
            let (unnamed, fields) = (*naming == c::Naming::Derived, fields.iter().map(field).collect());
            let record = format::Record { unnamed, layout: *layout, fields };
            if *kind == c::RecordKind::Union { Definition::Union(record) } else { Definition::Struct(record) }
        }
        TypeId::Enum(id) => Definition::Enum {
            integer: unit[id].integer.spelling().to_owned(),
            unnamed: unit[id].naming == c::Naming::Derived,
        },
        TypeId::Typedef(id) => Definition::Typedef { ty: ty(unit, &unit[id].ty), alignment: unit[id].alignment },
    }
}

fn constant(unit: &c::Unit, constant: &c::Constant) -> Constant {
    match &constant.value {
        c::Literal::Integer(value) => Constant::Integer(ty(unit, &constant.ty), *value),
        c::Literal::Float(bits) => Constant::Float(ty(unit, &constant.ty), *bits),
        c::Literal::Pointer(address) => Constant::Address(ty(unit, &constant.ty), *address),
        c::Literal::String(bytes) => {
            String::from_utf8(bytes.clone()).map_or_else(|it| Constant::Bytes(it.into_bytes()), Constant::Text)
        }
    }
}

fn signature(unit: &c::Unit, signature: &c::Signature, doc: &c::Doc) -> format::Signature {
    let parameter = |it: &c::Parameter| format::Parameter {
        name: it.name.clone(),
        ty: ty(unit, &it.ty),
        length: it.declared_length,
        access: it.access,
        flow: it.name.as_ref().and_then(|name| doc.parameter(name)?.flow),
    };
    format::Signature {
        returns: ty(unit, &signature.returns),
        parameters: signature.parameters.iter().map(parameter).collect(),
        variadic: signature.variadic,
    }
}

fn ty(unit: &c::Unit, written: &c::Type) -> Type {
    match written {
        c::Type::Pointer { to, constant: false } => Type::PointerTo(Box::new(ty(unit, to))),
        c::Type::Pointer { to, constant: true } => Type::PointerToConst(Box::new(ty(unit, to))),
        c::Type::Array { of, length } => Type::Array(Box::new(ty(unit, of)), *length),
        c::Type::Function(it) => Type::Function(Box::new(signature(unit, it, &c::Doc::default()))),
        c::Type::Void | c::Type::Scalar(_) | c::Type::Record(_) | c::Type::Enum(_) | c::Type::Typedef(_) => {
            Type::Named(unit.spell(written))
        }
        c::Type::Volatile(plain) => ty(unit, plain),
        other => Type::Other(other.clone()),
    }
}
