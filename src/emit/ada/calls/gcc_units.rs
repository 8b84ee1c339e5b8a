//! The units that offer a header's thin layer under the names of `gcc -fdump-ada-spec`, for code that was written for those.

use super::super::declarations::{Constant, has_untyped_enumerators, number, real};
use super::super::docs;
use super::super::names::{as_gcc, fresh};
use super::super::syntax::{Comment, Formal, Profile, Renaming, string};
use super::super::types::{Definition, Ty, Types};
use super::raw::Raws;
use crate::api::{FunctionId, Item, TypeId};
use crate::c::{EnumId, HeaderId, Literal, Scalar, Type};
use crate::emit::Binding;
use crate::names::Scope;
use rustc_hash::FxHashMap;

/// `bindings` says which functions have a thin one.
pub fn define_gcc_units(types: &mut Types, raws: &mut Raws, bindings: &FxHashMap<Item, Binding>) {
    let catalog = types.catalog;
    for (header, unit) in &catalog.names.packages.gcc_units {
        types.sources.enter(*header);
        GccUnit { types, unit, scope: Scope::case_insensitive() }.fill(*header, raws, bindings);
    }
}

struct GccUnit<'g, 'a> {
    types: &'g mut Types<'a>,
    unit: &'g str,
    scope: Scope,
}

impl GccUnit<'_, '_> {
    fn fill(&mut self, header: HeaderId, raws: &mut Raws, bindings: &FxHashMap<Item, Binding>) {
        let (api, catalog) = (self.types.api, self.types.catalog);
        for item in api.items().filter(|item| api.origin_of(*item).header == header && catalog.is_bound(*item)) {
            match item {
                Item::Type(ty) => self.subtype(ty),
                Item::Enumerator(id, index) => self.enumerator(id, index),
                Item::Constant(index) => self.constant(index),
                Item::Function(id) if matches!(bindings.get(&item), Some(Binding::Bound { .. })) => {
                    self.function(id, raws);
                }
                Item::Function(_) | Item::Variable(_) => {}
            }
        }
        // C's names may hide those of the units that it refers to.
        let roots = catalog.used.iter().chain([catalog]).filter_map(|catalog| catalog.root().split('.').next());
        let hidden = roots.chain(["Interfaces", "System"]).filter(|root| self.scope.contains(root));
        let hidden: Vec<String> = hidden.map(str::to_owned).collect();
        for piece in &mut self.types.sources.units[self.unit].spec {
            piece.hiding.extend(hidden.iter().cloned());
        }
    }

    fn name(&mut self, c_name: &str) -> String {
        fresh(&mut self.scope, &as_gcc(c_name))
    }

    /// In `typedef struct foo foo`, one name serves both.
    fn subtype(&mut self, id: TypeId) {
        let (name, ty) = match id {
            TypeId::Record(id) => (&self.types.api.c[id].name, Type::Record(id)),
            TypeId::Enum(id) if self.types.api[id].gathered => return,
            TypeId::Enum(id) => (&self.types.api.c[id].name, Type::Enum(id)),
            TypeId::Typedef(id) => (&self.types.api.c[id].name, Type::Typedef(id)),
        };
        let name = as_gcc(name);
        if self.scope.take(&name) {
            let definition = Definition::Subtype(self.types.spell(&ty, "").text.clone());
            self.types.sources.declare_type(self.unit, &name, definition, Comment::default());
        }
    }

    /// GCC puts the name of an enum before each of its enumerators, unless they count up from zero.
    fn enumerator(&mut self, id: EnumId, index: usize) {
        let (api, enumeration) = (self.types.api, &self.types.api.c[id]);
        let enumerator = &enumeration.enumerators[index];
        if api[id].gathered || has_untyped_enumerators(api, id) {
            return self.declare(&enumerator.name, None, number(api, &enumerator.name, enumerator.value));
        }
        let ty = self.types.spell(&Type::Enum(id), "");
        let name = match enumeration.enumerators.iter().zip(0..).all(|(it, position)| it.value == position) {
            true => enumerator.name.clone(),
            false => [enumeration.name.as_str(), &enumerator.name].join("_"),
        };
        if let Some(value) = ty.literal(enumerator.value) {
            self.declare(&name, Some(&ty), value);
        }
    }

    /// A number has no type there, and a pointer is left out.
    fn constant(&mut self, index: usize) {
        let (api, constant) = (self.types.api, &self.types.api.constants[index]);
        let (ty, value) = match &constant.literal {
            Literal::Integer(value) => (None, Some(number(api, &constant.name.c, *value))),
            Literal::Float(bits) => (None, real(f64::from_bits(*bits), Scalar::Double)),
            Literal::String(bytes) => (Some(Ty::string()), (!api.is_wide(constant)).then(|| string(bytes))),
            Literal::Pointer(_) => return,
        };
        if let Some(value) = value {
            self.declare(&constant.name.c, ty.as_ref(), value);
        }
    }

    fn declare(&mut self, c_name: &str, ty: Option<&Ty>, value: String) {
        let constant = Constant { name: &self.name(c_name), ty, value, comment: Comment::default() };
        self.types.sources.declare(self.unit, &constant, Vec::new());
    }

    fn function(&mut self, id: FunctionId, raws: &mut Raws) {
        let (function, raw) = (&self.types.api[id], raws.of(self.types, id));
        let (mut parameters, thin) = (Scope::case_insensitive(), raw.profile());
        let formals = (function.parameters.iter().zip(thin.formals))
            .map(|(parameter, formal)| Formal { name: fresh(&mut parameters, &as_gcc(&parameter.name.c)), ..formal });
        let profile = Profile { formals: formals.collect(), ..thin };
        let obsolescent = docs::obsolescence(&function.origin, &function.notes).map(string);
        let renaming = Renaming {
            keyword: profile.keyword(),
            name: &self.name(&function.name.c),
            profile: Some(&profile),
            of: raw.reference.clone(),
            obsolescent: obsolescent.as_deref(),
        };
        self.types.sources.declare(self.unit, &renaming, profile.names());
    }
}
