//! The name that each thing gets.

use super::choices::{NEEDED, choices, file_scope, file_stem, item_claim, package_name, parameters, simple_claim};
use super::existing::Existing;
use crate::api::{Api, ContextId, DistinctId, ErrorId, Fallback, FunctionId, HandleId, Item, Meaning, TypeId};
use crate::c::{self, EnumId};
use crate::diag::Result;
use crate::emit::r::options::{Options, TARGET, expand};
use crate::emit::r::support::{Route, route};
use crate::emit::r::syntax::{KEYWORDS, comment, identifier, r_double, symbol};
use crate::emit::{Job, banner, claim};
use crate::lower::{Given, Slot, SlotId};
use crate::names::{Claim, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

/// The functions that the runtime exports, each after the package's name and `_`.
const HELPERS: &str =
    "about address as available bitand bitor buffer bytes int64 layout offset pointer sizeof string symbol use_library";

/// What is known of a function before any of it is written.
pub struct Routine {
    /// Its part of C identifiers.
    pub id: String,
    /// The name in R of each of C's parameters.
    pub parameters: Vec<String>,
    /// The R function's arguments, with their defaults.
    pub formals: String,
    pub route: Route,
}

pub struct Names<'a> {
    api: &'a Api,
    pub package: String,
    /// The names of the packages that it uses.
    pub used: Vec<String>,
    /// The first line of each file, safe in any comment.
    pub banner: String,
    /// What starts each of the package's C symbols. It has an `r` after the package's name, because the library's own
    /// symbols often start with that name too.
    pub prefix: String,
    /// Likewise its macros and enumerators.
    pub macro_prefix: String,
    pub functions: Vec<Routine>,
    /// Each variable's part of C identifiers.
    pub variables: Vec<String>,
    pub distincts: Vec<String>,
    pub helpers: FxHashMap<&'static str, String>,
    pub existing: Existing,
    /// The spec's further names for the vector of each enum's values.
    value_aliases: FxHashMap<EnumId, Vec<String>>,
    items: FxHashMap<Item, String>,
    /// The typedefs that are other names for each record and enum, in order.
    aliases: FxHashMap<TypeId, Vec<Item>>,
    /// The stem of each group's files.
    groups: FxHashMap<&'a str, String>,
}

impl<'a> Names<'a> {
    pub fn new(job: &Job<'a, Options>) -> Result<Self> {
        let (api, package) = (job.api, package_name(job)?);
        let (shared, items): (Vec<Item>, Vec<Item>) = api.items().partition(|item| namesake(api, *item).is_some());
        let mut claims: Vec<Claim> = items.iter().map(|item| item_claim(api, *item)).collect();
        for distinct in &api.distincts {
            claims.push(claim(&distinct.name, TARGET, 4, |wanted| choices(wanted, Some("type"), true)));
        }
        claims.extend(HELPERS.split(' ').map(|helper| Claim {
            choices: vec![format!("{package}_{helper}"), format!("{package}_r_{helper}")],
            // Scripts rely on `_sizeof`; the other helpers give way to the library's own names.
            rank: if helper == "sizeof" { 0 } else { u8::MAX },
            key: String::new(),
        }));
        let hand_written = job.options.exports.iter().map(String::as_str);
        let mut scope = Scope::case_sensitive().reserving(KEYWORDS.iter().chain(&*NEEDED).copied().chain(hand_written));
        let mut assigned = scope.assign(&claims);
        let helpers = HELPERS.split(' ').zip(assigned.split_off(items.len() + api.distincts.len())).collect();
        let distincts = assigned.split_off(items.len());
        let (aliases, groups) = (aliases(api, &items), group_stems(job));
        let mut items: FxHashMap<Item, String> = items.into_iter().zip(assigned).collect();
        for item in shared {
            let name = namesake(api, item).and_then(|ty| items.get(&Item::Type(ty))).cloned().unwrap_or_default();
            items.insert(item, name);
        }
        let prefix = package.replace('.', "_") + "_r_";
        let (functions, variables) = routines(job, &mut scope, &items, &prefix);
        let (banner, macro_prefix) = (comment(&banner(api)), prefix.to_uppercase());
        Ok(Self {
            api,
            package,
            used: job.used.iter().map(package_name).collect::<Result<_>>()?,
            banner,
            prefix,
            macro_prefix,
            functions,
            variables,
            distincts,
            helpers,
            existing: Existing::new(job),
            value_aliases: value_aliases(job, &items),
            items,
            aliases,
            groups,
        })
    }

    /// Its name in R, unquoted.
    pub fn of(&self, item: Item) -> &str {
        self.items.get(&item).map_or("", String::as_str)
    }

    pub fn qualified(&self, item: Item) -> String {
        [&self.package, "::", &symbol(self.of(item))].concat()
    }

    /// Why the package does not export it.
    pub fn skipped(&self, item: Item) -> Option<&str> {
        match (self.api.notes_of(item).left_out.get(TARGET), item) {
            (Some(reason), _) => Some(reason),
            (None, Item::Function(id)) if let Route::Blocked(reason) = &self.functions[id.0].route => Some(reason),
            (None, _) => None,
        }
    }

    pub fn is_exported(&self, item: Item) -> bool {
        self.items.contains_key(&item) && self.skipped(item).is_none()
    }

    /// All that NAMESPACE's generated part exports, in no order.
    pub fn exports<'b>(&'b self, options: &'b Options) -> impl Iterator<Item = &'b str> {
        let items = self.api.items().filter(|item| self.is_exported(*item)).map(|item| self.of(item));
        items.chain(self.distincts.iter().chain(self.helpers.values()).chain(&options.exports).map(String::as_str))
    }

    pub fn value_aliases(&self, id: EnumId) -> &[String] {
        self.value_aliases.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn distinct(&self, id: DistinctId) -> &str {
        &self.distincts[id.0]
    }

    /// What one of the runtime's exported functions is called.
    pub fn helper(&self, helper: &str) -> &str {
        &self.helpers[helper]
    }

    /// The typedefs of a record or an enum that have a name of their own.
    pub fn aliases(&self, ty: TypeId) -> &[Item] {
        self.aliases.get(&ty).map_or(&[], Vec::as_slice)
    }

    /// The classes of an enum's values: its typedefs, which are what users know, and then its own name.
    /// An anonymous enum is only a list of numbers, and has none.
    pub fn enum_classes(&self, id: EnumId) -> Vec<&str> {
        let own = Item::Type(TypeId::Enum(id));
        if !self.items.contains_key(&own) || self.api.c[id].naming == c::Naming::Derived && !self.api[id].gathered {
            return Vec::new();
        }
        self.aliases(TypeId::Enum(id)).iter().chain([&own]).map(|item| self.of(*item)).collect()
    }

    /// The stem of the files that hold it.
    pub fn group(&self, item: Item) -> &str {
        &self.groups[group_of(self.api, item)]
    }

    /// The C identifier of a function's table. The next three are alike.
    pub fn function(&self, id: &FunctionId) -> String {
        [&self.prefix, "function_", &self.functions[id.0].id].concat()
    }

    pub fn errors(&self, id: &ErrorId) -> String {
        format!("{}errors{}_{}", self.prefix, id.0 + 1, identifier(&self.api[*id].name.c))
    }

    pub fn handle(&self, id: &HandleId) -> String {
        format!("{}handle_{}", self.prefix, identifier(&self.api[*id].name.c))
    }

    pub fn type_codes(&self, id: &crate::api::TypeCodesId) -> String {
        format!("{}type_codes_{}", self.prefix, id.0 + 1)
    }

    pub fn context(&self, id: &ContextId) -> String {
        format!("{}context{}_{}", self.prefix, id.0 + 1, identifier(&self.api[*id].name.c))
    }
}

/// The record or enum that a typedef shares its name with, as in `typedef struct point point`.
pub fn namesake(api: &Api, item: Item) -> Option<TypeId> {
    let Item::Type(TypeId::Typedef(id)) = item else { return None };
    let target = TypeId::of(api.c.resolved(&api.c[id].ty))?;
    let wanted = |ty| api.named(ty).name.wanted(TARGET);
    (wanted(target) == wanted(TypeId::Typedef(id))).then_some(target)
}

fn aliases(api: &Api, items: &[Item]) -> FxHashMap<TypeId, Vec<Item>> {
    let mut aliases: FxHashMap<TypeId, Vec<Item>> = FxHashMap::default();
    for &item in items {
        if let Item::Type(TypeId::Typedef(id)) = item
            && let Some(target) = TypeId::of(api.c.resolved(&api.c[id].ty))
        {
            aliases.entry(target).or_default().push(item);
        }
    }
    aliases
}

/// One for each name that C has for the enum, unless that is taken.
fn value_aliases(job: &Job<Options>, items: &FxHashMap<Item, String>) -> FxHashMap<EnumId, Vec<String>> {
    let (api, patterns, mut aliases) = (job.api, &job.options.aliases.enum_values, FxHashMap::<_, Vec<_>>::default());
    let mut taken: FxHashSet<String> = items.values().filter(|_| !patterns.is_empty()).cloned().collect();
    for ty in api.types.iter().filter(|_| !patterns.is_empty()) {
        if let c::Type::Enum(id) = api.c.resolved(&ty.ty()) {
            let own = [api.named(*ty).name.c.as_str()];
            aliases.entry(*id).or_default().extend(expand(patterns, &own).filter(|alias| taken.insert(alias.clone())));
        }
    }
    aliases
}

/// `.Call` reaches each function and variable through an R object, which is `C_` and then its part of C identifiers.
fn routines(
    job: &Job<Options>,
    scope: &mut Scope,
    items: &FxHashMap<Item, String>,
    prefix: &str,
) -> (Vec<Routine>, Vec<String>) {
    const NATIVE: &str = "C_";
    let (functions, variables) = (&job.api.functions, &job.api.variables);
    let names = functions.iter().map(|function| &function.name).chain(variables.iter().map(|variable| &variable.name));
    let claims: Vec<Claim> = names.map(|name| simple_claim([NATIVE, &identifier(&name.c)].concat(), &name.c)).collect();
    let (natives, id) = (scope.assign(&claims), |native: &String| native[NATIVE.len()..].to_owned());
    let routines = job.plans.iter().zip(&natives).map(|((function, plan), native)| {
        let parameters = parameters(plan.parameters().map(|(_, slot)| &slot.name), native);
        let formals = plan.arguments().map(|(SlotId(at), slot)| match default(slot, items, &parameters, prefix) {
            Some(value) => format!("{} = {value}", parameters[at]),
            None => parameters[at].clone(),
        });
        let formals = formals.collect::<Vec<_>>().join(", ");
        Routine { id: id(native), parameters, formals, route: route(job.api, &job.api[function], plan) }
    });
    (routines.collect(), natives[functions.len()..].iter().map(id).collect())
}

/// What an argument is when it is left out. `hiding` are the function's parameters.
fn default(slot: &Slot, items: &FxHashMap<Item, String>, hiding: &[String], prefix: &str) -> Option<String> {
    let Some(Fallback { literal, name }) = &slot.default else {
        return (slot.given == Given::Optionally).then(|| "NULL".to_owned());
    };
    let name = name.and_then(|item| items.get(&item)).map(|name| symbol(name)).filter(|name| !hiding.contains(name));
    let is_truth = slot.value().is_some_and(|value| value.meaning == Meaning::Boolean);
    Some(name.unwrap_or_else(|| match literal {
        c::Literal::Integer(value) if is_truth => if *value == 0 { "FALSE" } else { "TRUE" }.to_owned(),
        // A double would round it.
        c::Literal::Integer(value) if value.unsigned_abs() >> 53 > 0 => {
            format!("structure(\"{value}\", class = c(\"{prefix}int64\", \"numeric\"))")
        }
        c::Literal::Integer(value) => value.to_string(),
        c::Literal::Float(bits) => r_double(f64::from_bits(*bits)),
        c::Literal::Pointer(_) | c::Literal::String(_) => "NULL".to_owned(),
    }))
}

fn group_of(api: &Api, item: Item) -> &str {
    let notes = api.notes_of(item);
    if notes.retired { "deprecated" } else { &notes.group }
}

fn group_stems<'a>(job: &Job<'a, Options>) -> FxHashMap<&'a str, String> {
    let groups: FxHashSet<&str> = job.api.items().map(|item| group_of(job.api, item)).collect();
    let claims: Vec<Claim> = groups.iter().map(|group| simple_claim(file_stem(group), group)).collect();
    groups.into_iter().zip(file_scope(job.options).assign(&claims)).collect()
}
