//! Records, enums, typedefs and distinct types.

use super::matching::{Owner, Slot};
use super::values::Usage;
use super::{Resolver, Step, decisions};
use crate::api::{self, Distinct, DistinctBase, Named, TypeId};
use crate::c;
use crate::diag::{Diagnostic, Spanned};
use crate::names::Words;
use crate::spec::{self, Settings, Subject};

impl Resolver<'_> {
    /// Turns the macros of each `enums` entry into a new enum, at the end of C's own.
    pub(super) fn gather_enums(&mut self) -> Step<()> {
        for (name, entry) in self.spec.enums.iter().filter(|(_, entry)| !entry.macros.is_empty()) {
            let constants = std::mem::take(&mut self.api.c.constants).into_iter();
            let (members, others): (Vec<_>, _) =
                constants.partition(|it| matches!(it.value, c::Literal::Integer(_)) && entry.macros.matches(&it.name));
            self.api.c.constants = others;
            let enumeration = self.gathered(name, members)?;
            self.api.c.enums.push(enumeration);
        }
        Ok(())
    }

    fn gathered(&self, name: &Spanned<String>, members: Vec<c::Constant>) -> Step<c::Enum> {
        let Some(first) = members.first() else {
            let error = Diagnostic::error(format!("no integer macro is left to make `{}` of", name.value));
            return Err(error.at(&name.span).help("check its `macros` pattern; a macro can be in only one enum"));
        };
        let origin = c::Origin { doc: c::Doc::default(), deprecated: None, ..first.origin.clone() };
        let enumerators: Vec<c::Enumerator> = (members.into_iter())
            .map(|it| c::Enumerator {
                value: self.integers[&it.name],
                name: it.name,
                doc: it.origin.doc,
                deprecated: it.origin.deprecated,
            })
            .collect();
        let holds_all = |scalar: &c::Scalar| {
            enumerators.iter().all(|enumerator| self.api.c.platform.range(*scalar).contains(&enumerator.value))
        };
        let integers = [c::Scalar::Int, c::Scalar::UnsignedInt, c::Scalar::Int64, c::Scalar::UInt64];
        let integer = integers.into_iter().find(holds_all).ok_or_else(|| {
            let error = Diagnostic::error(format!("no one integer type holds all the values of `{}`", name.value));
            error.at(&name.span).help("narrow its `macros` pattern")
        })?;
        Ok(c::Enum { name: name.value.clone(), naming: c::Naming::Derived, integer, enumerators, origin })
    }

    /// Gives every type its name and notes. Fields come later, since their meaning can involve handles.
    pub(super) fn name_types(&mut self) -> Step<()> {
        for (index, names) in self.record_aliases().iter().enumerate() {
            let (id, names) = (c::RecordId(index), names.iter().map(String::as_str).collect::<Vec<_>>());
            let owner =
                Owner { names: &names, ..Owner::new(&self.api.c, Subject::Record, self.api.c[id].origin.header) };
            let mut settings = self.rules.decide_one(owner, Slot::new(names[0], None))?;
            settings.name.take_if(|_| self.former_names.contains_key(names[0]));
            let named = self.named(TypeId::Record(id), &settings)?;
            self.api.records.push(api::Record { named, fields: Vec::new() });
        }
        let count = self.api.c.enums.len();
        let gathered_from = count - self.spec.enums.iter().filter(|(_, it)| !it.macros.is_empty()).count();
        for index in 0..count {
            let enumeration = self.enumeration(c::EnumId(index), index >= gathered_from)?;
            self.api.enums.push(enumeration);
        }
        for index in 0..self.api.c.typedefs.len() {
            let typedef = self.typedef(c::TypedefId(index))?;
            self.api.typedefs.push(typedef);
        }
        self.mark_flags(gathered_from)
    }

    /// For each record, its own name and those of the typedefs for it.
    pub(super) fn record_aliases(&self) -> Vec<Vec<String>> {
        let unit = &self.api.c;
        let mut aliases: Vec<Vec<String>> =
            unit.records.iter().map(|it| vec![it.name.clone(), it.spelling()]).collect();
        for names in &mut aliases {
            names.extend(self.former_names.get(&names[0]).cloned());
        }
        for typedef in &unit.typedefs {
            if let c::Type::Record(id) = unit.resolved(&typedef.ty) {
                aliases[id.0].extend([&typedef.name].into_iter().chain(self.former_names.get(&typedef.name)).cloned());
            }
        }
        aliases
    }

    fn named(&mut self, ty: TypeId, settings: &Settings) -> Step<Named> {
        let unit = &self.api.c;
        let (kind, name, members) = match ty {
            TypeId::Record(id) => (Subject::Record, &unit[id].name, [].as_slice()),
            TypeId::Enum(id) => (Subject::Enum, &unit[id].name, unit[id].enumerators.as_slice()),
            TypeId::Typedef(id) => (Subject::Typedef, &unit[id].name, [].as_slice()),
        };
        let kept_for_a_member = members.iter().filter(|member| self.spec.include.matches(&member.name)).count() > 0;
        if let Some(reason) = self.exclusion(&[name], settings).filter(|_| !kept_for_a_member) {
            self.excluded_types.insert(ty, reason);
        }
        if settings.places().next().is_some() {
            self.settings_of_types.push((ty, settings.clone()));
        }
        let notes = self.notes(name, self.api.origin_of(api::Item::Type(ty)), settings);
        Ok(Named {
            name: self.namer.name(name, kind, settings),
            replacement: self.replacement(settings)?,
            imported: None,
            // No target can do without a type that its functions need.
            notes: api::Notes { left_out: api::PerTarget::default(), ..notes },
        })
    }

    pub(super) fn replacement(&self, settings: &Settings) -> Step<api::PerTarget<String>> {
        let mut replacement = api::PerTarget::default();
        let Some(replace) = &settings.replace else { return Ok(replacement) };
        if replace.0.iter().any(|(target, _)| target.is_none()) {
            let error = Diagnostic::error("a replacement is written in one language").at(&replace.span);
            return Err(error.help("name the target, as in `replace: {julia: ComplexF32}`"));
        }
        for (target, _) in self.namer.targets() {
            replace.get(target).inspect(|(text, _)| replacement.set(target, (*text).to_owned()));
        }
        Ok(replacement)
    }

    fn enumeration(&mut self, id: c::EnumId, gathered: bool) -> Step<api::Enum> {
        let enumeration = &self.api.c[id];
        let members: Vec<&str> = enumeration.enumerators.iter().map(|it| it.name.as_str()).collect();
        let slots: Vec<Slot> = members.iter().map(|name| Slot::new(name, None)).collect();
        let decided =
            self.rules.decide(Owner::new(&self.api.c, Subject::Enumerator, enumeration.origin.header), &slots)?;
        members.iter().zip(&decided).for_each(|(name, settings)| self.enter_stored(name, settings, None));
        let settings = self.decide(Subject::Enum, &enumeration.name, None, &enumeration.origin)?;
        Ok(api::Enum {
            enumerators: members
                .iter()
                .zip(&decided)
                .map(|(name, it)| self.namer.name(name, Subject::Enumerator, it))
                .collect(),
            short_names: short_names(&members),
            named: self.named(TypeId::Enum(id), &settings)?,
            flags: false,
            gathered,
        })
    }

    fn mark_flags(&mut self, mut next_gathered: usize) -> Step<()> {
        for (name, entry) in self.spec.enums.iter() {
            let id = if entry.macros.is_empty() {
                self.find_enum(name).ok_or_else(|| {
                    let error = Diagnostic::error(format!("there is no enum `{}`", name.value)).at(&name.span);
                    error.help("to make a new one, give its `macros`").suggest(name, self.type_names())
                })?
            } else {
                next_gathered += 1;
                c::EnumId(next_gathered - 1)
            };
            let enumeration = &mut self.api.enums[id.0];
            enumeration.flags = entry.flags;
            let decision = api::Decision { key: "flags", value: entry.flags.to_string(), by: name.span.short() };
            enumeration.named.notes.decisions.push(decision);
        }
        Ok(())
    }

    fn typedef(&mut self, id: c::TypedefId) -> Step<api::Typedef> {
        let typedef = &self.api.c[id];
        let settings = self.decide(Subject::Typedef, &typedef.name, Some(&typedef.ty), &typedef.origin)?;
        let address = match &settings.space {
            Some(space) if !self.can_be_address(&typedef.ty) => {
                return Err(self.no_address(&typedef.name, &typedef.ty, &space.span));
            }
            space => space.as_ref().and_then(|levels| levels.first()).map(|space| super::values::space(*space)),
        };
        let entry = self.spec.handles.iter().find(|(name, _)| name.value == typedef.name);
        let memory = entry.and_then(|(_, entry)| entry.memory).filter(|_| self.can_be_address(&typedef.ty));
        let address = address.or(memory.map(super::values::space));
        Ok(api::Typedef { named: self.named(TypeId::Typedef(id), &settings)?, address })
    }

    pub(super) fn declare_distincts(&mut self) -> Step<()> {
        for (name, spec::Distinct { ty, doc }) in self.spec.distinct.iter() {
            let base = match self.written_types.get(ty.as_str()) {
                None => DistinctBase::String,
                Some(base) => {
                    DistinctBase::Integer(self.api.c.scalar(base).filter(|it| !it.is_float()).ok_or_else(|| {
                        let error = Diagnostic::error(format!("`{}` is not an integer type", ty.value)).at(&ty.span);
                        error.help("a distinct type is over an integer type, or over `string`")
                    })?)
                }
            };
            let uses_it = |it: &&Settings| it.retype.as_ref().is_some_and(|retype| retype.0 == name.value);
            let user =
                self.candidates.iter().find(|it| it.parameters.iter().chain([&it.settings]).any(|it| uses_it(&it)));
            let own_header = self.api.c.headers.iter().position(|header| header.own).unwrap_or(0);
            let header = user.map_or(c::HeaderId(own_header), |it| it.function.origin.header);
            let doc = doc.split_whitespace().collect::<Vec<_>>().join(" ");
            self.api.distincts.push(Distinct { name: self.namer.plain(name, Subject::Typedef), base, header, doc });
        }
        Ok(())
    }

    /// What the rules say about each field of a record that goes by `names`.
    pub(super) fn field_settings(&self, id: c::RecordId, names: &[String]) -> Step<Vec<Settings>> {
        let record = &self.api.c[id];
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let owner = Owner { names: &names, ..Owner::new(&self.api.c, Subject::Field, record.origin.header) };
        let slots: Vec<Slot> =
            record.fields.iter().map(|it| Slot::new(it.name.as_deref().unwrap_or_default(), Some(&it.ty))).collect();
        self.rules.decide(owner, &slots)
    }

    /// The position of the field that holds another's length.
    pub(super) fn integer_field(&self, id: c::RecordId, name: &Spanned<spec::Text>) -> Step<usize> {
        let (unit, record) = (&self.api.c, &self.api.c[id]);
        let is_it = |field: &c::Field| {
            field.name.as_deref() == Some(name) && unit.is_integer(&field.ty) && field.bit_width.is_none()
        };
        record.fields.iter().position(is_it).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no integer field `{}`", record.spelling(), name.0))
                .at(&name.span)
                .suggest(name, record.fields.iter().filter_map(|field| field.name.as_deref()))
        })
    }

    pub(super) fn describe_fields(&mut self) {
        for (index, names) in self.record_aliases().iter().enumerate() {
            let fields = self.fields(c::RecordId(index), names);
            self.api.records[index].fields = self.attempt(fields).unwrap_or_default();
        }
    }

    fn fields(&self, id: c::RecordId, names: &[String]) -> Step<Vec<api::Field>> {
        let record = &self.api.c[id];
        let all = self.field_settings(id, names)?;
        let describe = |(position, (field, settings)): (usize, (&c::Field, &Settings))| {
            if settings.places().next().is_some() {
                self.settings_of_fields.borrow_mut().push((id, position, settings.clone()));
            }
            let name = field.name.as_deref().unwrap_or_default();
            settings.length.iter().chain(&settings.used).try_for_each(|name| self.integer_field(id, name).map(drop))?;
            let preset = settings.value.as_ref().map(|text| {
                self.stored(self.integer(text, &text.span, record.layout.map(|it| it.size))?, &field.ty, &text.span)
            });
            Ok(api::Field {
                name: self.namer.name(name, Subject::Field, settings),
                value: self.value(&field.ty, settings, name, Usage::Stored)?,
                preset: preset.transpose()?,
                closure: self.field_closure(id, names, &all, position)?.map(Box::new),
                decisions: decisions(settings),
            })
        };
        record.fields.iter().zip(&all).enumerate().map(describe).collect()
    }
}

/// Each name without the words that all begin with. Every name keeps at least its last word.
fn short_names(names: &[&str]) -> Vec<String> {
    let words = Words::default();
    let split: Vec<Vec<&str>> = names.iter().map(|name| words.split(name)).collect();
    let is_shared = |at: &usize| split.iter().all(|words| words.len() > at + 1 && words[*at] == split[0][*at]);
    let shared = if split.is_empty() { 0 } else { (0..).take_while(is_shared).count() };
    let shortened = |(name, words): (&&str, &Vec<&str>)| {
        let rest =
            words[..shared].iter().fold(*name, |rest, word| rest.split_once(word).map_or(rest, |(_, rest)| rest));
        if shared == 0 { rest } else { rest.trim_start_matches('_') }.to_owned()
    };
    names.iter().zip(&split).map(shortened).collect()
}
