//! The table of the types that the package uses.

use super::entry::{Contents, Entry, Measure, Symbol, canonical_name, set_flags, space_name};
use super::handles::{by_type, handle_identity, handle_pointee};
use super::records::has_presets;
use super::replacement::{converter_of_type, converter_of_value};
use crate::api::{Api, DistinctBase, DistinctId, FunctionId, HandleId, Item, Meaning, Space, TypeId, Value};
use crate::c::{EnumId, RecordId, Scalar, Type};
use crate::emit::Job;
use crate::emit::r::names::{Names, class};
use crate::emit::r::options::Options;
use crate::emit::r::syntax::{fingerprint, identifier};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub struct Table {
    /// In the order of their symbols.
    pub entries: Vec<(Symbol, Entry)>,
    /// The records that are referred to.
    pub records: Vec<RecordId>,
    /// Every type that has a name, sorted as `strcmp` sorts.
    pub named: BTreeMap<String, Symbol>,
}

/// The table in the making, which grows as types are asked for.
pub struct Types<'a> {
    pub job: &'a Job<'a, Options>,
    pub api: &'a Api,
    pub names: &'a Names<'a>,
    entries: FxHashMap<Entry, Symbol>,
    taken: FxHashSet<Symbol>,
    named: BTreeMap<String, Symbol>,
    /// Records and enums, whose symbols are chosen before their entries are made.
    reserved: FxHashMap<TypeId, Symbol>,
    records: Vec<RecordId>,
    handles: FxHashMap<Type, HandleId>,
    /// Most values are like an earlier one, and making an entry to find that out is slow.
    seen: FxHashMap<&'a Type, Vec<(&'a Meaning, Symbol)>>,
}

fn scalar_id(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Half => "float16".to_owned(),
        _ => scalar.spelling().trim_start_matches('_').replace(" __", " ").replace(' ', "_"),
    }
}

impl<'a> Types<'a> {
    /// Named types come first, so that they get the plainest identifiers whatever the functions use.
    pub fn new(job: &'a Job<'a, Options>, names: &'a Names) -> Self {
        let (api, handles) = (job.api, by_type(job.api));
        let (entries, taken, named, reserved, records, seen) = Default::default();
        let mut types = Self { job, api, names, entries, taken, named, reserved, records, handles, seen };
        // The runtime has these after `type_`, `as_` or `from_`, as a type's table and converters have its name.
        let taken = "code complete_type elements enum for named size type user void".split(' ');
        let built_in = Scalar::ALL.into_iter().map(scalar_id).chain(taken.map(String::from));
        types.taken = built_in.map(|id| types.symbol(&id)).collect();
        for (index, handle) in api.handles.iter().enumerate() {
            let symbol = types.handle(HandleId(index), &handle.ty);
            types.named.insert(handle.name.c.clone(), symbol);
        }
        for (index, distinct) in api.distincts.iter().enumerate() {
            let ty = match distinct.base {
                DistinctBase::Integer(scalar) => Type::Scalar(scalar),
                DistinctBase::String => Type::Pointer { to: Box::new(Type::Scalar(Scalar::Char)), constant: true },
            };
            let symbol = types.distinct(DistinctId(index), &ty);
            types.named.insert(distinct.name.c.clone(), symbol);
        }
        for ty in &api.types {
            let symbol = if let TypeId::Record(id) = ty { types.record(*id) } else { types.of(&ty.ty()) };
            types.named.insert(api.c.spell(&ty.ty()), symbol);
        }
        types
    }

    /// Makes the entry of each record that has been referred to, and of each that those refer to.
    pub fn finish(mut self) -> Table {
        let mut next = 0;
        while let Some(&id) = self.records.get(next) {
            let (entry, symbol) = (self.record_entry(id), self.record(id));
            self.entries.insert(entry, symbol);
            next += 1;
        }
        let mut entries: Vec<_> = self.entries.into_iter().map(|(entry, symbol)| (symbol, entry)).collect();
        entries.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        Table { entries, records: self.records, named: self.named }
    }

    fn symbol(&self, id: &str) -> Symbol {
        [&self.names.prefix, "type_", id].concat().into()
    }

    fn new_symbol(&mut self, hint: &str, identity: impl Fn() -> String) -> Symbol {
        const LONGEST: usize = 72;
        let mut symbol = self.symbol(&identifier(hint));
        if symbol.len() > LONGEST {
            symbol = format!("{}_{}", &symbol[..LONGEST], fingerprint(&identity())).into();
        }
        while !self.taken.insert(symbol.clone()) {
            symbol = format!("{symbol}_{}", fingerprint(&identity())).into();
        }
        symbol
    }

    /// The symbol of an entry, which is added if it is new. `hint` is what to call it then.
    fn intern(&mut self, hint: &str, entry: Entry) -> Symbol {
        if let Some(symbol) = self.entries.get(&entry) {
            return symbol.clone();
        }
        let words: Vec<&str> = hint.split([' ', '[', ']', '(', ')', ',']).filter(|word| !word.is_empty()).collect();
        let symbol = self.new_symbol(&words.join("_").replace("**", "*_*").replace('*', "ptr"), || entry.identity());
        self.entries.insert(entry, symbol.clone());
        symbol
    }

    pub fn scalar(&self, scalar: Scalar) -> Symbol {
        self.symbol(&scalar_id(scalar))
    }

    pub fn void(&self) -> Symbol {
        self.symbol("void")
    }

    /// A value as the user sees it, which may be through a converter.
    pub fn value(&mut self, value: &'a Value) -> Symbol {
        let (api, plain) = (self.api, self.plain(value));
        let Some(converter) = converter_of_value(api, value) else { return plain };
        let entry = Entry::whole(api, canonical_name(api, &value.ty), "REPLACED", &value.ty);
        self.intern(converter, Entry { to: Some(plain), label: Some(converter.to_owned()), ..entry })
    }

    /// A value as C has it. Of a slice, that is an address.
    pub fn plain(&mut self, value: &'a Value) -> Symbol {
        let (api, ty) = (self.api, &value.ty);
        let mut seen = self.seen.get(ty).into_iter().flatten();
        if let Some((_, symbol)) = seen.find(|(meaning, _)| **meaning == value.meaning) {
            return symbol.clone();
        }
        let symbol = match &value.meaning {
            Meaning::Number(scalar) => self.scalar(api.c.scalar(ty).unwrap_or(*scalar)),
            Meaning::Boolean => self.boolean(ty),
            Meaning::Enum(id) => self.enumeration(*id, ty),
            Meaning::Record(id) => self.record(*id),
            Meaning::Distinct(id) => self.distinct(*id, ty),
            Meaning::String { .. } => self.string(ty, None),
            Meaning::Handle(used) => self.handle(used.handle, ty),
            Meaning::Pointer(pointer) => self.pointer(ty, &pointer.to, pointer.read_only, &pointer.spaces),
            Meaning::Slice(_) => self.scalar(Scalar::UIntPtr),
            Meaning::Wide { unit, .. } => self.wide(ty, *unit),
            Meaning::Function(Some(call)) if self.names.is_exported(Item::Function(*call)) => self.callable(ty, *call),
            Meaning::Function(_) | Meaning::Other => self.of(ty),
        };
        self.seen.entry(ty).or_default().push((&value.meaning, symbol.clone()));
        symbol
    }

    /// For a type of which the spec says nothing in this place, such as a pointee or an array's element.
    pub fn of(&mut self, ty: &Type) -> Symbol {
        self.located(ty, &[])
    }

    fn located(&mut self, ty: &Type, spaces: &[Space]) -> Symbol {
        let api = self.api;
        if let Some(handle) = self.handles.get(ty).copied() {
            return self.handle(handle, ty);
        }
        match ty {
            Type::Void => self.void(),
            Type::Volatile(plain) => self.located(plain, spaces),
            Type::Scalar(scalar) => self.scalar(*scalar),
            Type::Record(id) => self.record(*id),
            Type::Enum(id) => self.enumeration(*id, ty),
            Type::Typedef(id) => match api[*id].address {
                Some(space) => self.pointer(ty, &Type::Void, false, &[space]),
                None => self.located(&api.c[*id].ty, spaces),
            },
            Type::Pointer { to, constant } => match (api.c.resolved(to), spaces) {
                (Type::Scalar(Scalar::Char), [] | [Space::Host | Space::Unknown]) if *constant => self.string(ty, None),
                (pointee, _) => match self.handles.get(&pointee.clone().pointer()) {
                    Some(handle) => self.handle(*handle, ty),
                    None => self.pointer(ty, to, *constant, spaces),
                },
            },
            Type::Array { of, length } => self.array(ty, of, length.unwrap_or(0)),
            Type::Vector { of, lanes, .. } => self.array(ty, &Type::Scalar(*of), *lanes),
            Type::Complex(part) => {
                let entry = Entry { to: Some(self.scalar(*part)), ..Entry::new(api, api.c.spell(ty), "COMPLEX", ty) };
                self.intern(&format!("complex {}", scalar_id(*part)), entry)
            }
            Type::Function(_) => {
                let name = canonical_name(api, ty);
                self.intern(&format!("code {}", fingerprint(&name)), Entry::new(api, name, "CODE", &Type::Void))
            }
            Type::VaList(_) | Type::Unsupported { .. } => {
                let kind = if api.c.layout(ty).is_some() { "BYTES" } else { "OPAQUE" };
                self.intern(&api.c.spell(ty), Entry::new(api, api.c.spell(ty), kind, ty))
            }
        }
    }

    fn boolean(&mut self, ty: &Type) -> Symbol {
        let Some(scalar) = self.api.c.scalar(ty).filter(|scalar| *scalar != Scalar::Bool) else {
            return self.scalar(Scalar::Bool);
        };
        let entry = Entry::new(self.api, scalar.spelling().to_owned(), "BOOLEAN", ty);
        self.intern(&format!("bool {}", scalar_id(scalar)), entry)
    }

    fn array(&mut self, ty: &Type, element: &Type, length: u64) -> Symbol {
        let entry = Entry {
            flags: set_flags([("PRESETS", has_presets(self.api, element))]),
            to: Some(self.of(element)),
            contents: Contents::Length(length),
            ..Entry::new(self.api, canonical_name(self.api, ty), "ARRAY", ty)
        };
        self.intern(&format!("array {}", entry.name), entry)
    }

    fn string(&mut self, ty: &Type, label: Option<&str>) -> Symbol {
        let is_constant = self.api.c.pointee(ty).is_some_and(|(_, constant)| constant);
        let (kind, hint) = match self.api.c.resolved(ty) {
            Type::Array { length, .. } => ("TEXT", format!("text {}", length.unwrap_or(0))),
            _ => ("STRING", if is_constant { "string" } else { "writable string" }.to_owned()),
        };
        let entry = Entry {
            flags: set_flags([("CONST", is_constant)]),
            to: Some(self.scalar(Scalar::Char)),
            label: label.map(str::to_owned),
            ..Entry::new(self.api, canonical_name(self.api, ty), kind, ty)
        };
        self.intern(label.unwrap_or(&hint), entry)
    }

    fn wide(&mut self, ty: &Type, unit: Scalar) -> Symbol {
        let entry = Entry {
            flags: set_flags([("CONST", true)]),
            to: Some(self.scalar(unit)),
            ..Entry::new(self.api, canonical_name(self.api, ty), "STRING", ty)
        };
        self.intern(&format!("string of {}", scalar_id(unit)), entry)
    }

    fn callable(&mut self, ty: &Type, call: FunctionId) -> Symbol {
        let (api, to) = (self.api, self.api.c.pointee(ty).map(|(to, _)| self.of(to)));
        let entry =
            Entry { to, contents: Contents::Caller(call), ..Entry::new(api, canonical_name(api, ty), "POINTER", ty) };
        self.intern(&format!("for {}", api[call].name.c), entry)
    }

    fn pointer(&mut self, ty: &Type, to: &Type, read_only: bool, spaces: &[Space]) -> Symbol {
        let api = self.api;
        let entry = Entry {
            flags: set_flags([("CONST", read_only)]),
            space: spaces.first().copied().and_then(space_name),
            to: Some(self.located(to, spaces.get(1..).unwrap_or_default())),
            label: converter_of_type(api, to).filter(|_| read_only && api.c.layout(to).is_some()).map(str::to_owned),
            ..Entry::new(api, canonical_name(api, ty), "POINTER", ty)
        };
        let is_code = matches!(api.c.resolved(to), Type::Function(_));
        let hint = if is_code { &format!("code {} *", fingerprint(&canonical_name(api, to))) } else { &entry.name };
        self.intern(&format!("{hint} {}", entry.space.unwrap_or_default().to_lowercase()), entry)
    }

    fn handle(&mut self, id: HandleId, ty: &Type) -> Symbol {
        let (api, handle) = (self.api, &self.api[id]);
        let to = match handle_pointee(api, id, ty) {
            Some(to) => self.of(to),
            None if handle.memory.is_some() => self.void(),
            None => {
                let identity = handle_identity(self.job, id, ty);
                self.intern(&format!("behind {identity}"), Entry::new(api, identity, "OPAQUE", &Type::Void))
            }
        };
        let start = if handle.memory.is_some() { Entry::new } else { Entry::whole };
        let (space, contents) = (handle.memory.and_then(space_name), Contents::Handle(id));
        let entry = Entry { space, to: Some(to), contents, ..start(api, handle.name.c.clone(), "HANDLE", ty) };
        self.intern(&format!("handle {}", handle.name.c), entry)
    }

    fn distinct(&mut self, id: DistinctId, ty: &Type) -> Symbol {
        let label = self.names.distinct(id);
        if self.api[id].base == DistinctBase::String {
            return self.string(ty, Some(label));
        }
        let entry = Entry::whole(self.api, label.to_owned(), "INTEGER", ty);
        self.intern(label, Entry { label: Some(label.to_owned()), ..entry })
    }

    /// The symbol of a record or an enum, and whether this is its first use.
    fn reserve(&mut self, ty: TypeId) -> (Symbol, bool) {
        if let Some(symbol) = self.reserved.get(&ty) {
            return (symbol.clone(), false);
        }
        let spelling = self.api.c.spell(&ty.ty());
        let symbol = self.new_symbol(&spelling, || spelling.clone());
        self.reserved.insert(ty, symbol.clone());
        (symbol, true)
    }

    /// Its entry is made at the end, since records may point at each other without end.
    pub fn record(&mut self, id: RecordId) -> Symbol {
        let (symbol, is_new) = self.reserve(TypeId::Record(id));
        self.records.extend(is_new.then_some(id));
        symbol
    }

    fn record_entry(&mut self, id: RecordId) -> Entry {
        let (api, members) = (self.api, self.api.c.members(id));
        let fields = members.iter().map(|member| self.value(&api[member.owner].fields[member.index].value));
        let opaque = Entry {
            label: Some(class(&api[id].named.name)),
            contents: Contents::Fields(id, fields.collect()),
            ..Entry::new(api, api.c[id].spelling(), "OPAQUE", &Type::Void)
        };
        let Some(layout) = api.c[id].layout else { return opaque };
        let flags = [("OVERLAPS", api.c.overlaps(&members)), ("PRESETS", has_presets(api, &Type::Record(id)))];
        Entry { kind: "RECORD", measure: Measure::Asserted(id, layout), flags: set_flags(flags), ..opaque }
    }

    /// The enum as `ty` stores it, which may be an integer of another width.
    fn enumeration(&mut self, id: EnumId, ty: &Type) -> Symbol {
        let (api, (own, is_new)) = (self.api, self.reserve(TypeId::Enum(id)));
        let stored_in = |ty: &Type, contents| {
            let mut entry = Entry::whole(api, api.c[id].spelling(), "ENUM", ty);
            entry.flags.extend(api[id].flags.then_some("FLAGS"));
            Entry { to: Some(own.clone()), contents, ..entry }
        };
        if is_new {
            self.entries.insert(stored_in(&Type::Enum(id), Contents::Enumerators(id)), own.clone());
        }
        let range = |ty: &Type| api.c.scalar(ty).map(|scalar| api.c.platform.range(scalar));
        if range(ty) == range(&Type::Enum(id)) {
            return own;
        }
        let entry = stored_in(ty, Contents::ClassesOf(id));
        self.intern(&format!("{} as {}", api.c[id].name, canonical_name(api, ty)), entry)
    }
}
