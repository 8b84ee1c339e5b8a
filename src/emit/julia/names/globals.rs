//! The names of the declarations. The raw module and the package around it share one set of names.

use crate::api::{Api, Function, HandleId, Item, Linkage, Name, TypeId};
use crate::c;
use crate::emit::julia::options::{Options, Pointers, TARGET};
use crate::emit::julia::syntax::{is_keyword, legal};
use crate::emit::{Job, claim};
use crate::names::{Case, Claim, Scope, Words};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

/// What generated code refers to without a qualifier.
static USED: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("../../../../targets/julia/used_names.txt").lines().collect());

/// What `Base` and `Core` export. A package may define these, but must not export them too.
static IN_BASE: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("../../../../targets/julia/base_names.txt").lines().collect());

/// The runtime's names that a package also offers, unless the library has a use for them.
const HELPERS: [&str; 6] = ["Allocation", "Box", "Handle", "LibraryError", "StatusError", "with"];

/// The functions about its library that a package defines, likewise.
const LIBRARY_FUNCTIONS: [&str; 2] = ["is_available", "library_path"];

/// When two declarations want one name, the first of these gets it.
#[derive(Clone, Copy)]
enum Rank {
    Value,
    Typedef,
    Tag,
    Added,
    LeftOut,
}

pub struct Names {
    pub module: String,
    pub raw: String,
    pub exception: String,
    items: FxHashMap<Item, String>,
    /// The declarations that are only another name for one that is called the same.
    merged: FxHashSet<Item>,
    pub distincts: Vec<String>,
    /// Of the constant that says how to free each kind of handle.
    pub kinds: Vec<String>,
    /// Of the concrete type of each kind of handle.
    pub handles: Vec<String>,
    pub contexts: Vec<String>,
    pub type_codes: Vec<String>,
    pub libraries: Vec<String>,
    /// Of the tuple of all libraries.
    pub any_library: String,
    pub shim: String,
    pub lock: String,
    pub helpers: Vec<&'static str>,
    library_functions: Vec<&'static str>,
    types: FxHashSet<String>,
    /// The other globals that a function's body may mention, which no local may hide.
    mentioned: FxHashSet<String>,
}

/// The name of a spec's package.
pub fn module(api: &Api, options: &Options) -> String {
    options.module.clone().unwrap_or_else(|| {
        let keeps_its_case = api.name.starts_with(char::is_uppercase) && legal(&api.name) == api.name;
        let name = if keeps_its_case { api.name.clone() } else { Words::default().cased(&api.name, Case::Pascal) };
        let taken = is_in_base(&name) || matches!(name.as_str(), "C" | "Runtime" | "Test" | "Pkg");
        if taken || !name.starts_with(char::is_alphabetic) { format!("Lib{}", legal(&name)) } else { legal(&name) }
    })
}

pub fn is_in_base(name: &str) -> bool {
    IN_BASE.contains(name)
}

/// The pointer types of a package, which are those of the package whose runtime it shares.
pub fn pointers<'a>(job: &Job<'a, Options>) -> &'a Pointers {
    match job.used.first() {
        Some(used) if job.options.drop_in.is_none() => pointers(used),
        _ => &job.options.pointers,
    }
}

/// What a kind of handle is called in the package that it comes from.
pub fn handle<'a>(job: &Job<'a, Options>, id: HandleId) -> &'a str {
    match job.api[id].imported {
        Some((package, there)) => handle(&job.used[package], there),
        None => &job.api[id].name.c,
    }
}

fn choices(wanted: &str, second: Option<&str>) -> Vec<String> {
    let name = legal(wanted);
    let second = second.map_or_else(|| format!("{name}_"), |prefix| format!("{prefix}_{name}"));
    if is_keyword(&name) { vec![second] } else { vec![name, second] }
}

impl Names {
    pub fn new(job: &Job<Options>) -> Self {
        let (api, options) = (job.api, job.options);
        let module = module(api, options);
        let raw = options.raw_module.clone().unwrap_or_else(|| "C".to_owned());
        let exception = options.exception.clone().unwrap_or_else(|| format!("{module}Error"));

        let mut mentioned: FxHashSet<String> = pointers(job).names().into_iter().map(String::from).collect();
        if options.drop_in.is_none() {
            mentioned.extend([module.clone(), raw.clone(), exception.clone()]);
            mentioned.extend(job.used.iter().map(|used| self::module(used.api, used.options)));
            mentioned.extend(options.dependencies.keys().cloned());
        }
        let hooks = [&options.initializer, &options.check].into_iter().flatten();
        mentioned.extend(hooks.filter_map(|path| path.split('.').next().map(String::from)));
        let mut scope =
            Scope::case_sensitive().reserving(USED.iter().copied().chain(mentioned.iter().map(String::as_str)));

        let twins = twins(api, options);
        let claiming: Vec<Item> = api.items().filter(|item| !twins.contains_key(item)).collect();
        let claims: Vec<Claim> = claiming.iter().map(|item| item_claim(api, options, *item)).collect();
        let mut items: FxHashMap<Item, String> = claiming.into_iter().zip(scope.assign(&claims)).collect();
        if options.clang_jl().is_some() {
            super::clang_jl::rename(api, &mut items);
        }
        for (twin, original) in &twins {
            items.insert(*twin, items[original].clone());
        }

        let added = |name: &Name| claim(name, TARGET, Rank::Added as u8, |wanted| choices(wanted, None));
        let distincts = scope.assign(&Vec::from_iter(api.distincts.iter().map(|distinct| added(&distinct.name))));
        let mut assign = |names: Vec<Name>| scope.assign(&Vec::from_iter(names.iter().map(added)));
        let constant = |name: &Name, suffix| Name::new(name.c.to_uppercase() + suffix);
        let kinds = assign(api.handles.iter().map(|handle| constant(&handle.name, "_KIND")).collect());
        let contexts = assign(api.contexts.iter().map(|context| constant(&context.name, "_CONTEXT")).collect());
        let type_codes =
            assign(api.type_codes.iter().map(|codes| constant(&Name::new(&codes.name), "_TYPES")).collect());
        let libraries = assign(api.libraries.iter().map(|shared| Name::new(library(&shared.id))).collect());
        let [any_library, shim, lock] =
            ["libraries", "shim", "PACKAGE_LOCK"].map(|name| assign(vec![Name::new(name)]).remove(0));
        let alias = |name: &Name| Name::new(format!("{}_handle", name.wanted(TARGET)));
        let handles = assign(api.handles.iter().map(|handle| alias(&handle.name)).collect());

        mentioned.extend([&distincts, &kinds, &contexts, &type_codes, &libraries].into_iter().flatten().cloned());
        mentioned.insert(lock.clone());
        Self {
            helpers: HELPERS.into_iter().filter(|name| !scope.contains(name)).collect(),
            library_functions: LIBRARY_FUNCTIONS.into_iter().filter(|name| !scope.contains(name)).collect(),
            types: api.types.iter().map(|ty| items[&Item::Type(*ty)].clone()).collect(),
            merged: twins.into_keys().collect(),
            module,
            raw,
            exception,
            items,
            distincts,
            kinds,
            handles,
            contexts,
            type_codes,
            libraries,
            any_library,
            shim,
            lock,
            mentioned,
        }
    }

    pub fn of(&self, item: Item) -> &str {
        &self.items[&item]
    }

    pub fn of_type(&self, ty: TypeId) -> &str {
        self.of(Item::Type(ty))
    }

    /// Whether another declaration defines its name.
    pub fn is_merged(&self, item: Item) -> bool {
        self.merged.contains(&item)
    }

    /// Whether one of [`LIBRARY_FUNCTIONS`] is free to be defined.
    pub fn offers(&self, function: &str) -> bool {
        self.library_functions.contains(&function)
    }

    pub fn is_type(&self, name: &str) -> bool {
        self.types.contains(name)
    }

    /// Whether a function's body may mention this global, types aside.
    pub fn is_mentioned(&self, name: &str) -> bool {
        USED.contains(name) || self.mentioned.contains(name)
    }
}

/// `libz` for both `z` and `libz`.
pub fn library(name: &str) -> String {
    legal(&format!("lib{}", name.strip_prefix("lib").unwrap_or(name)))
}

/// Each typedef that is called what its record or enum is, and in a drop-in file each second name of
/// a function, with that original.
fn twins(api: &Api, options: &Options) -> FxHashMap<Item, Item> {
    let mut twins = FxHashMap::default();
    for &ty in &api.types {
        let TypeId::Typedef(id) = ty else { continue };
        let Some(original @ (TypeId::Record(_) | TypeId::Enum(_))) = TypeId::of(&api.c[id].ty) else { continue };
        let (ours, theirs) = (api.named(ty), api.named(original));
        let replacement = ours.replacement.get(TARGET);
        let same_type = replacement.is_none() || replacement == theirs.replacement.get(TARGET);
        if same_type && ours.name.wanted(TARGET) == theirs.name.wanted(TARGET) {
            twins.insert(Item::Type(ty), Item::Type(original));
        }
    }
    if options.drop_in.is_some() {
        let mut first_by_name = FxHashMap::default();
        let is_defined = |function: &Function| function.notes.left_out.get(TARGET).is_none() && !function.is_added();
        for (id, function) in api.each_function().filter(|(_, function)| is_defined(function)) {
            let first = *first_by_name.entry(versioned(function)).or_insert(id);
            if first != id {
                twins.insert(Item::Function(id), Item::Function(first));
            }
        }
    }
    twins
}

/// A drop-in file calls a function what the compiler does, unless the spec renames it.
fn versioned(function: &Function) -> &str {
    let is_form = matches!(function.linkage, Linkage::Symbol { fixed_parameters: Some(_), .. });
    function.name.renamed.get(TARGET).unwrap_or(if is_form { &function.name.c } else { &function.declared })
}

fn item_claim(api: &Api, options: &Options, item: Item) -> Claim {
    let (rank, prefix) = match item {
        Item::Type(TypeId::Record(id)) if api.c[id].naming != c::Naming::Typedef => {
            (Rank::Tag, Some(if api.c[id].kind == c::RecordKind::Union { "union" } else { "struct" }))
        }
        Item::Type(TypeId::Enum(id)) if api.c[id].naming != c::Naming::Typedef => (Rank::Tag, Some("enum")),
        Item::Type(_) => (Rank::Typedef, None),
        _ => (Rank::Value, None),
    };
    let left_out = api.notes_of(item).left_out.get(TARGET).is_some();
    match item {
        // It is only defined if generated code calls it, and then under a private name.
        Item::Function(id) if left_out => {
            claim(&api[id].name, TARGET, Rank::LeftOut as u8, |wanted| choices(&format!("_{wanted}"), None))
        }
        Item::Function(id) if api[id].is_added() => {
            claim(&api[id].name, TARGET, Rank::LeftOut as u8, |wanted| choices(wanted, None))
        }
        Item::Function(id) if options.drop_in.is_some() => {
            claim(&Name::new(versioned(&api[id])), TARGET, rank as u8, |wanted| choices(wanted, None))
        }
        Item::Function(id) => claim(&api[id].name, TARGET, rank as u8, |wanted| match wanted.strip_suffix('!') {
            Some(stem) => vec![legal(stem) + "!", legal(stem) + "_!"],
            None => choices(wanted, None),
        }),
        _ => claim(api.name_of(item), TARGET, rank as u8, |wanted| choices(wanted, prefix)),
    }
}
