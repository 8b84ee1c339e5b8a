//! The tables of types, handles, contexts and errors, and the converters that hand-written C gets.

use super::errands::ErrandC;
use crate::api::{
    Api, CodeSource, Context, ContextId, ElementKind, ErrorId, Failure, HandleId, MessageArgument, PoolIdentity,
    TypeCodesId,
};
use crate::c::{Member, RecordId, Type};
use crate::emit::Job;
use crate::emit::r::names::{Names, class};
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::syntax::{c_bits, c_stored, c_string, identifier};
use crate::emit::r::types::{Contents, Measure, Symbol, Table, field_name, original_handle, redeclare};
use crate::lower::FieldClosure;
use askama::Template;
use std::collections::BTreeMap;

#[derive(Template)]
#[template(path = "r/src/tables.c.txt")]
pub struct TablesC<'a> {
    pub job: &'a Job<'a, Options>,
    pub api: &'a Api,
    pub names: &'a Names<'a>,
    pub table: &'a Table,
    /// The type of each context.
    pub contexts: &'a [Symbol],
}

impl TablesC<'_> {
    /// This package, or the used one that something is imported from.
    fn package_of<T>(&self, imported: Option<(usize, T)>) -> &str {
        imported.map_or(&self.names.package, |(package, _)| &self.names.used[package])
    }

    /// For a member that takes a closure: the number of its callback, and how far from it the user data lies.
    fn closure(&self, record: &RecordId, member: &Member) -> Option<(usize, i128)> {
        let is_it = |it: &&FieldClosure| (it.record, it.field) == (member.owner, member.index) && it.record == *record;
        let (number, closure) = (1..).zip(&self.job.plans.field_closures).find(|(_, closure)| is_it(closure))?;
        let offset = |field: usize| i128::from(self.api.c[*record].fields[field].bit_offset / 8);
        Some((number, offset(closure.user_data) - offset(closure.field)))
    }

    fn package_of_context(&self, context: &Context) -> &str {
        self.package_of(context.imported)
    }

    /// What every package calls each pool. A position would change when only the used package is regenerated.
    fn pools(&self) -> impl Iterator<Item = String> {
        let name = |(position, pool): (usize, &PoolIdentity)| match &pool.name {
            Some(name) => format!("{} {name}", self.package_of(pool.imported)),
            None => format!("{} #{position}", self.names.package),
        };
        self.api.pools.iter().enumerate().map(name)
    }
}

/// The two macros that convert one named type.
pub struct Converter<'a> {
    pub entry: &'a str,
    /// The C type, with room for a declarator's `*` after it.
    pub ty: String,
}

/// By their part of the macros' names.
pub fn converters<'a>(api: &Api, names: &Names, table: &'a Table) -> BTreeMap<String, Converter<'a>> {
    let converter = |ty: Type| {
        let (spelling, passed) = (api.c.spell(&ty), redeclare::passed(&api.c, &ty));
        matches!(passed, Type::Scalar(_) | Type::Pointer { .. } | Type::Record(_)).then(|| {
            let ty = redeclare::declare(api, &names.prefix, &passed, "");
            (identifier(&spelling), Converter { entry: &table.named[&spelling], ty })
        })
    };
    api.types.iter().map(|ty| ty.ty()).filter(|ty| api.c.layout(ty).is_some()).filter_map(converter).collect()
}
