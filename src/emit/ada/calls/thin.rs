//! The thin layer: each function with C's own signature.

use super::super::names::{Catalog, thin};
use super::super::syntax::{Comment, Piece, Profile, call, external_name, own, string};
use super::super::types::{Carrier, Frame, Sources, Ty, Typed, Types, obstacle};
use super::errands;
use super::raw::{Raw, Raws};
use super::statuses::Helping;
use crate::api::{FunctionId, Item, LibraryId, Linkage, Linking, Notes, Recipe};
use crate::c::Outcome;
use crate::emit::shim;
use crate::lower::Op;
use askama::Template;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

pub struct Thin<'a> {
    /// The functions that give the text of a failure on a handle.
    details: FxHashSet<FunctionId>,
    /// For each header's package, the declarations whose symbols are looked up.
    slots: IndexMap<&'a str, Vec<String>>,
    shimmed: Vec<FunctionId>,
}

/// How to get at a symbol.
#[derive(Template)]
#[template(path = "ada/symbol.adb.txt", blocks = ["import", "arguments", "address"])]
pub struct Symbol<'a> {
    symbol: &'a str,
    /// The declaration that the linker resolves, if that is what does.
    linked: Option<String>,
    slot: &'a str,
    /// If there are several.
    library: Option<&'a str>,
    since: Option<String>,
}

/// Where the addresses of a package's symbols are kept once they have been looked up.
#[derive(Template)]
#[template(path = "ada/slots.adb.txt")]
struct Slots {
    names: Vec<String>,
}

#[derive(Template)]
#[template(path = "ada/thin.ada.txt", blocks = ["spec", "body"])]
struct Function<'a> {
    name: &'a str,
    raw: &'a Raw,
    profile: Profile,
    /// For each parameter and then the result, the record in which C's convention must be given it.
    carriers: Vec<Option<Carrier>>,
    way: Way,
    symbol: Option<Symbol<'a>>,
    linkage: &'a Linkage,
    /// Inlined, the text of a failure would make each wrapper too large for GCC to inline in its turn.
    is_inline: bool,
    obsolescent: Option<&'a str>,
    comment: Comment,
    frame: &'a Frame,
}

/// What gives thin functions the inlining of `Inline_Always`, which would forbid their `'Access`.
#[derive(Template)]
#[template(path = "ada/inlining.ada.txt", blocks = ["spec", "body", "caller"])]
struct Inlining<'a> {
    name: &'a str,
    thin: &'a str,
}

enum Way {
    /// The declaration is itself the import of this symbol.
    Import(String),
    /// The body imports it.
    Call,
    /// The body hands addresses to this entry point of the shim.
    Shim(String),
    /// The body imports what its first parameter points at, which is this address.
    Through(String),
    /// The body makes these calls, and returns this expression; or with None, what the symbol holds.
    Recipe(Vec<Helping>, Option<String>),
    /// The body raises this exception, with this literal.
    Absent(String, String),
}

impl Function<'_> {
    /// Whether C can call it as it calls the function that it stands for.
    fn is_as_c(&self) -> bool {
        let is_fixed = matches!(self.linkage, Linkage::Symbol { fixed_parameters: None, .. });
        matches!(self.way, Way::Call) && is_fixed && self.carriers.iter().all(Option::is_none)
    }

    fn passed_result(&self) -> Option<&Ty> {
        self.carriers[self.raw.parameters.len()].as_ref().map(|carrier| &carrier.ty).or(self.raw.returns.as_ref())
    }

    /// The position of the first parameter that the callee gets.
    fn first_passed(&self) -> usize {
        usize::from(matches!(self.way, Way::Through(_)))
    }

    /// The call of the import `callee`, through the carriers.
    fn invocation(&self, callee: &str) -> String {
        let passed =
            |(name, carrier): (&str, &Option<Carrier>)| carrier.as_ref().map_or(name.to_owned(), |it| it.pack(name));
        let invocation = call(
            callee,
            &self.raw.names().zip(&self.carriers).skip(self.first_passed()).map(passed).collect::<Vec<_>>(),
        );
        self.carriers[self.raw.parameters.len()].as_ref().map_or(invocation.clone(), |it| it.unpack(&invocation))
    }
}

impl<'a> Thin<'a> {
    pub fn new(catalog: &Catalog) -> Self {
        let ops = catalog.plans.iter().flat_map(|(_, plan)| plan.ops());
        let details = ops.filter_map(|op| if let Op::Check { detail, .. } = op { *detail } else { None });
        Self { details: details.map(|detail| detail.function).collect(), slots: IndexMap::new(), shimmed: Vec::new() }
    }

    /// The symbol behind the declaration `slot` of the current header.
    pub fn symbol<'s>(
        &mut self,
        sources: &Sources<'a>,
        frame: &Frame,
        [slot, symbol]: [&'s str; 2],
        library: Option<LibraryId>,
        notes: &Notes,
    ) -> Symbol<'s>
    where
        'a: 's,
    {
        let libraries = &sources.catalog.names.internals.libraries;
        let linked = (sources.catalog.linking() == Linking::Direct).then(|| frame.name("Symbol"));
        if linked.is_none() {
            self.slots.entry(sources.package).or_default().push(slot.to_owned());
        }
        let library = library.filter(|_| libraries.len() > 1).map(|id| libraries[id.0].as_str());
        Symbol { symbol, linked, slot, library, since: notes.since.as_ref().map(string) }
    }

    /// Adds a function to the thin package of the current header.
    pub fn define(
        &mut self,
        types: &mut Types<'a>,
        raws: &mut Raws,
        id: FunctionId,
        raw: &Raw,
        obsolescent: Option<&str>,
    ) {
        let (api, function, name) = (types.api, &types.api[id], types.catalog.names.of(Item::Function(id)));
        let (frame, linkage, signature) = (&Frame::new(raw.names()), &function.linkage, &function.signature);
        let declared = signature.parameters.iter().map(|parameter| &parameter.ty).chain([&signature.returns]);
        let spelled = raw.parameters.iter().map(|parameter| Some(&parameter.ty)).chain([raw.returns.as_ref()]);
        let carriers: Vec<_> = declared.zip(spelled).map(|(ty, spelled)| types.carrier(ty, spelled?)).collect();
        let is_as_declared = types.catalog.linking() == Linking::Direct && carriers.iter().all(Option::is_none);
        let is_exact = obstacle(api, signature).is_none();
        let linked = match linkage {
            Linkage::Symbol { .. } if is_exact && is_as_declared => None,
            Linkage::Symbol { symbol, library, .. } => Some((symbol, library)),
            Linkage::Recipe(Recipe {
                outcome: Outcome::Read((symbol, library)) | Outcome::Address((symbol, library)),
                ..
            }) => Some((symbol, library)),
            _ => None,
        };
        let symbol = linked
            .map(|(symbol, library)| self.symbol(&types.sources, frame, [name, symbol], *library, &function.notes));
        let way = match linkage {
            Linkage::Pointer => Way::Through(Typed::new(&raw.parameters[0].name, &raw.parameters[0].ty).address()),
            Linkage::Absent(reason) => {
                let is_light = types.catalog.options.is_light();
                let exception =
                    if is_light { "Standard.Program_Error".to_owned() } else { own("Support", "Library_Error") };
                Way::Absent(exception, string(reason))
            }
            Linkage::Recipe(recipe) => follow(types, raws, frame, recipe, raw, symbol.as_ref()),
            Linkage::Symbol { symbol, .. } if is_exact && is_as_declared => Way::Import(symbol.clone()),
            Linkage::Symbol { .. } if is_exact => Way::Call,
            _ => Way::Shim(shim::entry_point(api, function)),
        };
        self.shimmed.extend(matches!(way, Way::Shim(_)).then_some(id));
        let (profile, comment) = (raw.profile(), Comment::new(&api.c.prototype(&function.name.c, signature)));
        let (unit, is_inline) = (
            thin(types.sources.package),
            !self.details.contains(&id) && !matches!(way, Way::Recipe(..) | Way::Absent(..)),
        );
        let view =
            Function { name, raw, profile, carriers, way, symbol, linkage, is_inline, obsolescent, comment, frame };
        match view.way {
            Way::Import(_) => types.sources.declare(&unit, &view.as_spec(), frame.names()),
            _ => types.sources.define(&unit, &view.as_spec(), &view.as_body(), frame),
        }
    }

    /// Declares the slots, and returns the functions that need the shim.
    pub fn finish(self, sources: &mut Sources) -> Vec<FunctionId> {
        let name = &sources.fresh("Inline_Thin_Layer");
        for (package, names) in self.slots {
            let view = Inlining { name, thin: &thin(package) };
            sources.define(view.thin, &view.as_spec(), &view.as_body(), &Frame::default());
            if !sources.units[package].body.is_empty() {
                sources.implement(package, &view.as_caller(), Vec::new());
            }
            sources.units[&thin(package)].body.insert(0, Piece::new(&Slots { names }, Vec::new()));
        }
        self.shimmed
    }
}

fn follow(
    types: &mut Types,
    raws: &mut Raws,
    frame: &Frame,
    recipe: &Recipe,
    raw: &Raw,
    symbol: Option<&Symbol>,
) -> Way {
    let (ty, count) = (&raw.returns.clone().unwrap_or_else(Ty::word), recipe.errands.len());
    let (first, last) = recipe.errands.split_at(count.saturating_sub(usize::from(recipe.outcome == Outcome::Last)));
    Helping::NAMES.iter().for_each(|name| drop(frame.name(name)));
    let statements = first.iter().map(|it| errands::statement(types, raws, frame, it)).collect();
    let value = match &recipe.outcome {
        Outcome::Last => last.first().map(|it| frame.convert(&errands::errand(types, raws, frame, it), ty)),
        Outcome::Constant(value) => Some(frame.literal(*value, ty)),
        Outcome::Address(_) => symbol.map(|symbol| frame.convert_address(&symbol.as_address().to_string(), ty)),
        Outcome::Read(_) => None,
    };
    Way::Recipe(statements, value)
}
