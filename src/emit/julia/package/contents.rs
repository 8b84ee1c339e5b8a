//! Everything that the headers declare, before it is put in files.

use crate::api::{FunctionId, Item, TypeId};
use crate::emit::Binding;
use crate::emit::julia::calls::{self, Defined, Outcome};
use crate::emit::julia::declarations::{Definition, constants, enums, types};
use crate::emit::julia::options::DropIn;
use crate::emit::julia::syntax::Snippet;
use crate::emit::julia::types::Model;
use crate::parallel;
use rustc_hash::FxHashMap;

pub struct Contents {
    /// The enums, the other types and the constants, which Julia needs in that order.
    pub declared: [Vec<Definition>; 3],
    pub functions: Vec<Outcome>,
    pub bindings: FxHashMap<Item, Binding>,
}

/// What is generated for a drop-in file, in either style.
#[derive(Default)]
pub struct Body {
    /// What comes before the prologue.
    pub opening: String,
    /// In order, each with the item that it binds.
    pub definitions: Vec<(Option<Item>, Snippet)>,
    pub needs_support: bool,
    pub exports: String,
    pub bindings: FxHashMap<Item, Binding>,
}

impl Contents {
    pub fn new(model: &Model) -> Self {
        let (declared, functions) =
            parallel::both(|| [enums(model), types(model), constants(model)], || calls::outcomes(model));
        let bindings = model.api.items().map(|item| (item, binding(model, &functions, item))).collect();
        Self { declared, functions, bindings }
    }

    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, &Defined)> {
        self.functions.iter().enumerate().filter_map(|(index, outcome)| match outcome {
            Outcome::Defined(defined) => Some((FunctionId(index), defined)),
            _ => None,
        })
    }

    /// Each name that is bound, once.
    pub fn public<'a>(&self, model: &'a Model) -> impl Iterator<Item = &'a str> {
        let is_public =
            |item: &Item| matches!(self.bindings[item], Binding::Bound { .. }) && !model.names.is_merged(*item);
        model.api.items().filter(is_public).map(|item| model.names.of(item))
    }
}

fn binding(model: &Model, functions: &[Outcome], item: Item) -> Binding {
    let (skipped, signature) = match item {
        Item::Function(id) => match &functions[id.0] {
            Outcome::Skipped(reason) => (Some(reason), None),
            Outcome::Defined(defined) => (None, Some(defined.signature.clone())),
            Outcome::Merged => (None, None),
        },
        Item::Type(TypeId::Record(id)) => (model.api.c[id].withheld.as_ref(), None),
        _ => (None, None),
    };
    if let Some(reason) = model.left_out(item).or(skipped) {
        return Binding::Skipped { skipped: reason.clone() };
    }
    let (names, name) = (&model.names, model.names.of(item));
    let (name, raw) = match model.drop_in {
        None => ([&names.module, name].join("."), Some([&names.module, &names.raw, name].join("."))),
        Some(DropIn { module: Some(module), .. }) => ([module, name].join("."), None),
        Some(_) => (name.to_owned(), None),
    };
    Binding::Bound { name, raw, signature, method: None }
}
