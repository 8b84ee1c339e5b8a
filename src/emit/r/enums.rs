//! Enums: their entries in C, and their vectors of values in R.

use super::R;
use super::constants::{Definition, whole_numbers};
use super::literals::{Initializer, c_bits, c_string, r_string, r_strings};
use super::names::{Names, symbol};
use super::types::{Entry, Types};
use crate::api::{Api, Item, TypeId};
use crate::c::{EnumId, Type};
use crate::emit::Target;

/// The members of an entry for the enum as `ty` stores it. `own` is the entry that has the enumerators.
pub fn members(types: &Types, id: EnumId, ty: &Type, own: &str) -> Initializer {
    let (api, classes) = (types.api, types.names.enum_classes(types.api, id));
    let mut members = types.start(&api.c[id].spelling(), "ENUM", Some(ty));
    members.set_some("flags", types.names.prefix.flags([("SIGNED", types.is_signed(ty)), ("FLAGS", api[id].flags)]));
    members.set("to", own).set_some("label", classes.first().map(|it| c_string(it)));
    members.set_some("aliases", (classes.len() > 1).then(|| c_string(&classes[1..].join(" "))));
    members
}

pub fn entry(types: &Types, id: EnumId, own: &str) -> Entry {
    let api = types.api;
    let mut members = members(types, id, &Type::Enum(id), own);
    members.set("count", api[id].enumerators.len());
    let enumerator = |(index, name): (usize, &crate::api::Name)| {
        let value = c_bits(api.c[id].enumerators[index].value);
        Initializer::of([c_string(name.wanted(R::NAME)), c_string(&api[id].short_names[index]), value])
    };
    let enumerators: Vec<Initializer> = api[id].enumerators.iter().enumerate().map(enumerator).collect();
    Entry { members, array: (!enumerators.is_empty()).then_some(("enumerators", "enumerator", enumerators)) }
}

/// An enum in R.
pub struct Values {
    pub name: String,
    pub c_type: String,
    /// A character vector.
    pub classes: String,
    /// Each `name = value`.
    pub values: Vec<String>,
    /// For values from 2^53 on, what their doubles leave out.
    pub rest: Option<String>,
    /// Its enumerators and its typedefs.
    pub definitions: Vec<Definition>,
}

pub fn values(api: &Api, names: &Names, id: EnumId) -> Values {
    let name = symbol(names.of(Item::Type(TypeId::Enum(id))));
    let numbers: Vec<i128> = api.c[id].enumerators.iter().map(|it| it.value).collect();
    let (numbers, rest) = whole_numbers(&numbers, true);
    let wanted = || api[id].enumerators.iter().map(|it| it.wanted(R::NAME));
    let classes: Vec<String> = names.enum_classes(api, id).into_iter().map(str::to_owned).collect();

    let enumerator = |(index, wanted): (usize, &str)| {
        let value = if classes.is_empty() {
            super::constants::whole_number(names, api.c[id].enumerators[index].value, true, None)
        } else {
            format!(".{}_pick({name}, {})", names.package, r_string(wanted))
        };
        Definition::new(names.of(Item::Enumerator(id, index)), value)
    };
    let aliases = names.aliases(TypeId::Enum(id)).iter().map(|alias| Definition::new(names.of(*alias), name.clone()));
    Values {
        c_type: r_string(&api.c[id].spelling()),
        values: wanted().zip(numbers).map(|(name, number)| format!("{} = {number}", symbol(name))).collect(),
        definitions: aliases.chain(wanted().enumerate().map(enumerator)).collect(),
        classes: r_strings(&classes),
        name,
        rest,
    }
}
