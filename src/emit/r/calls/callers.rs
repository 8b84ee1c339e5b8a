//! The C functions that make the calls: one for each way of passing arguments.

use crate::api::{Api, Function, Linkage};
use crate::c::{self, Scalar, Type};
use crate::emit::r::names::Names;
use crate::emit::r::syntax::identifier;
use crate::emit::r::types::redeclare::{declare_passed, passed};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub struct Caller {
    /// The type of a pointer to the function.
    pub cast: String,
    /// That pointer is the first argument.
    pub is_indirect: bool,
    /// A pointer to the type of the result, unless it is `void`.
    pub result: Option<String>,
    /// A pointer to the type of each argument.
    pub arguments: Vec<String>,
}

/// By name, which says what each returns and takes: `via_i_pz` for `int (void *, size_t)`.
#[derive(Default)]
pub struct Callers(pub BTreeMap<String, Caller>);

impl Callers {
    /// The name of the function's caller, which is added if it is new.
    pub fn add(&mut self, api: &Api, names: &Names, function: &Function) -> String {
        if matches!(function.linkage, Linkage::Recipe(_)) {
            return [&names.prefix, "follow_recipe"].concat();
        }
        let is_indirect = function.linkage == Linkage::Pointer;
        let types: Vec<Type> = function.called().types().map(|ty| passed(&api.c, ty)).collect();
        let fixed =
            if let Linkage::Symbol { fixed_parameters, .. } = function.linkage { fixed_parameters } else { None };
        let mut name = [&names.prefix, "via_", &abbreviation(&api.c, &types[0]), "_"].concat();
        name.extend(types[1..].iter().map(|ty| abbreviation(&api.c, ty)));
        name.extend((types.len() == 1).then_some('v'));
        name.extend(fixed.map(|fixed| format!("_variadic{fixed}")));
        name.extend(is_indirect.then_some("_indirect"));
        if !self.0.contains_key(&name) {
            self.0.insert(name.clone(), Caller { is_indirect, ..caller(api, &names.prefix, &types, fixed) });
        }
        name
    }
}

fn abbreviation(unit: &c::Unit, ty: &Type) -> Cow<'static, str> {
    match ty {
        Type::Void => "v",
        Type::Pointer { .. } => "p",
        Type::Scalar(Scalar::Int) => "i",
        Type::Scalar(Scalar::UnsignedInt) => "u",
        Type::Scalar(Scalar::Size) => "z",
        Type::Scalar(Scalar::Float) => "f",
        Type::Scalar(Scalar::Double) => "d",
        // The length keeps apart the lists of types whose names would run together alike.
        _ => {
            let name = identifier(&unit.spell(ty));
            return format!("{}{name}", name.len()).into();
        }
    }
    .into()
}

/// `types` starts with the result's. Of a variadic function, only the `fixed` parameters are declared.
fn caller(api: &Api, prefix: &str, types: &[Type], fixed: Option<usize>) -> Caller {
    let declared = types[1..].iter().take(fixed.unwrap_or(usize::MAX)).map(|ty| declare_passed(api, prefix, ty, ""));
    let mut parameters: Vec<String> = declared.chain(fixed.map(|_| "...".to_owned())).collect();
    parameters.extend(parameters.is_empty().then(|| "void".to_owned()));
    let spell = |ty: &Type| declare_passed(api, prefix, ty, "*");
    Caller {
        is_indirect: false,
        cast: declare_passed(api, prefix, &types[0], &format!("(*)({})", parameters.join(", "))),
        result: (types[0] != Type::Void).then(|| spell(&types[0])),
        arguments: types[1..].iter().map(spell).collect(),
    }
}
