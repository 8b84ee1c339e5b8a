//! The names of what the spec adds to C: owners, contexts, pools, ways of failing and libraries.

use super::super::syntax::own;
use super::identifiers::{TARGET, cased, fresh, members};
use super::packages::{CHECKS, OWNERS};
use crate::api::{Api, ContextId, ErrorId, Handle, Name, Pool};
use crate::names::Scope;

pub struct Internals {
    pub handles: Vec<HandleNames>,
    pub contexts: Vec<String>,
    pub pools: Vec<String>,
    /// What the names of an error domain's subprograms end in.
    pub domains: Vec<String>,
    /// The functions of `Checks` from a code to its type.
    pub type_codes: Vec<String>,
    /// The literals of `Libraries.Library`.
    pub libraries: Vec<String>,
}

/// What the package `Owners` declares for one kind of handle.
pub struct HandleNames {
    pub owner: String,
    pub instance: String,
    pub kind: String,
    pub free: String,
    /// The ancestor of the owner, which its methods take. A block of memory has none.
    pub methods: Option<String>,
}

impl Internals {
    pub fn new(api: &Api, scope: &mut Scope) -> Self {
        let mut named = |name: &Name, prefix: &str, suffix: &str| {
            let wanted = name.wanted(TARGET);
            fresh(scope, &[prefix, wanted.strip_suffix("_T").unwrap_or(wanted), suffix].concat())
        };
        let has_methods = |it: &Handle| it.free.is_some() && it.imported.is_none() && it.memory.is_none();
        let handles = (api.handles.iter().map(|handle| (&handle.name, has_methods(handle))))
            .map(|(name, has_methods)| HandleNames {
                methods: has_methods.then(|| named(name, "", "_Methods")),
                owner: named(name, "", "_Owner"),
                instance: named(name, "", "_Owners"),
                kind: named(name, "", "_Handles"),
                free: named(name, "Free_", "_Handle"),
            })
            .collect();
        let contexts = api.contexts.iter().map(|context| named(&context.name, "", "_Contexts")).collect();
        Self {
            handles,
            contexts,
            pools: (1..=api.pools.len()).map(|number| fresh(scope, &format!("Kept_{number}"))).collect(),
            domains: members(&mut Scope::case_insensitive(), api.errors.iter().map(|domain| &domain.name)),
            type_codes: api
                .type_codes
                .iter()
                .map(|it| fresh(scope, &format!("Type_For_{}", cased(&it.name))))
                .collect(),
            libraries: api.libraries.iter().map(|library| fresh(scope, &(cased(&library.id) + "_Library"))).collect(),
        }
    }

    pub fn pool(&self, pool: Pool) -> String {
        own(OWNERS, &self.pools[pool.0])
    }

    pub fn type_codes(&self, position: usize) -> String {
        own(CHECKS, &self.type_codes[position])
    }

    pub fn context(&self, id: ContextId) -> String {
        own(OWNERS, &self.contexts[id.0])
    }

    /// The subprogram of `Checks` that does `what` for an error domain.
    pub fn of_domain(&self, id: ErrorId, what: &str) -> String {
        own(CHECKS, &[what, &self.domains[id.0]].join("_"))
    }
}
