//! What every part of the target consults.

use super::layout::Shapes;
use crate::api::{Api, ErrorId, FunctionId, HandleId, Item, LibraryId, Linking, Meaning, TypeId, Value};
use crate::emit::Job;
use crate::emit::julia::names::{self, Names};
use crate::emit::julia::options::{DropIn, Options, Pointers, TARGET};
use crate::emit::julia::syntax::{self, curly, symbol, tuple};
use crate::lower::{Plan, Reading};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// One package or drop-in file, with its names and layouts decided.
pub struct Model<'a> {
    pub job: &'a Job<'a, Options>,
    pub api: &'a Api,
    pub options: &'a Options,
    pub drop_in: Option<&'a DropIn>,
    pub pointers: &'a Pointers,
    pub names: Names,
    pub shapes: Shapes,
    /// The names of each used package.
    pub used: Vec<Names>,
    /// Whether a wrapper gives a record that points into an argument.
    pub has_record_views: bool,
    /// What the prologue of a drop-in file defines.
    in_prologue: FxHashSet<&'a str>,
}

fn gives_a_record_view(plan: &Plan) -> bool {
    let mut views = plan.results.iter().filter(|output| matches!(output.reading, Reading::View(_)));
    views.any(|output| plan[output.slot].value().is_some_and(|value| matches!(value.meaning, Meaning::Record(_))))
}

impl<'a> Model<'a> {
    pub fn new(job: &'a Job<'a, Options>) -> Self {
        Self {
            job,
            api: job.api,
            options: job.options,
            drop_in: job.options.drop_in.as_ref(),
            pointers: names::pointers(job),
            names: Names::new(job),
            shapes: job.options.clang_jl().map_or_else(|| Shapes::new(job.api), |_| super::bytes::shapes(job)),
            used: job.used.iter().map(Names::new).collect(),
            has_record_views: job.options.drop_in.is_none()
                && std::iter::once(job)
                    .chain(job.used.iter())
                    .flat_map(|job| job.plans.iter())
                    .any(|(_, plan)| gives_a_record_view(plan)),
            in_prologue: job.options.prologue.iter().flat_map(|file| syntax::defined_names(&file.text)).collect(),
        }
    }

    /// Why the spec leaves an item out, if it does.
    pub fn left_out(&self, item: Item) -> Option<&'a String> {
        static PER_THREAD: LazyLock<String> =
            LazyLock::new(|| "each thread has its own copy, and a drop-in file has no C shim".to_owned());
        let needs_shim = matches!(item, Item::Variable(index) if self.api.variables[index].locator.is_some());
        self.api.notes_of(item).left_out.get(TARGET).or((needs_shim && self.drop_in.is_some()).then(|| &*PER_THREAD))
    }

    /// The user's own type for one of C's.
    pub fn replacement(&self, ty: TypeId) -> Option<&'a String> {
        self.api.named(ty).replacement.get(TARGET)
    }

    /// Whether a type is only named here, and hand-written code or the including package defines it.
    pub fn is_defined_elsewhere(&self, ty: TypeId) -> bool {
        let is_theirs = self.in_prologue.contains(self.names.of_type(ty)) || self.api.named(ty).imported.is_some();
        let is_theirs = is_theirs || names::clang_jl::is_only_named(self.api, self.options, ty);
        self.drop_in.is_some() && is_theirs || self.replacement(ty).is_some_and(|other| other == self.names.of_type(ty))
    }

    /// Whether the generated code lays a type out itself.
    pub fn is_own(&self, ty: TypeId) -> bool {
        self.api.named(ty).imported.is_none() && self.replacement(ty).is_none() && !self.is_defined_elsewhere(ty)
    }

    /// Whether the options let a public name be exported.
    pub fn is_exported(&self, name: &str) -> bool {
        let prefixes = self.options.export_prefixes.as_ref();
        prefixes.map_or(self.drop_in.is_none(), |all| all.iter().any(|prefix| name.starts_with(prefix)))
    }

    /// A function of the raw module, as the package around it refers to it.
    pub fn raw(&self, id: &FunctionId) -> String {
        [&self.names.raw, self.names.of(Item::Function(*id))].join(".")
    }

    /// The expression for where a symbol is looked up.
    pub fn library(&self, id: Option<LibraryId>) -> String {
        match (self.drop_in, id, &self.names.libraries[..]) {
            (Some(DropIn { library: Some(library), .. }), ..) => library.clone(),
            (_, Some(id), libraries) => libraries[id.0].clone(),
            (_, None, [only]) => only.clone(),
            (Some(_), ..) => names::library(&self.api.name),
            (None, ..) => self.names.any_library.clone(),
        }
    }

    /// A function of the runtime's that a drop-in file has its own copy of.
    pub fn support(&self, function: &str) -> String {
        match self.drop_in {
            Some(_) => format!("_{}_{function}", syntax::legal(&self.api.name)),
            None => format!("Runtime.{function}"),
        }
    }

    /// The exception type of one way of failing.
    pub fn exception(&self, id: &ErrorId) -> String {
        curly(&self.names.exception, [symbol(&self.api[*id].name.c)])
    }

    /// The symbol that tells one kind of handle from others, in every package.
    pub fn kind(&self, id: &HandleId) -> String {
        symbol(names::handle(self.job, self.api.identity(*id)))
    }

    /// The type of the pointers that this function calls, which makes them callable.
    pub fn code(&self, caller: &FunctionId) -> String {
        let tag = tuple([symbol(&self.names.module), symbol(self.names.of(Item::Function(*caller)))]);
        curly("Ptr", [curly("Runtime.Code", [tag])])
    }

    /// Likewise for a value, if it is a function pointer that can be called.
    pub fn callable(&self, value: &Value) -> Option<String> {
        let Meaning::Function(Some(caller)) = &value.meaning else { return None };
        (self.drop_in.is_none() && self.left_out(Item::Function(*caller)).is_none()).then(|| self.code(caller))
    }

    pub fn has_docstrings(&self) -> bool {
        self.drop_in.is_none_or(|form| form.docstrings)
    }

    pub fn links_directly(&self) -> bool {
        self.api.linking == Linking::Direct
    }
}
