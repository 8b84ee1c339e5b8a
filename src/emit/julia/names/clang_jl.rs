//! Where Clang.jl names things otherwise than a package does.

use crate::api::{Api, Item, TypeId};
use crate::c::{Naming, Type};
use crate::emit::julia::options::{Options, TARGET};
use crate::emit::julia::syntax::{is_keyword, legal};
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

const FILE: &str = "Libc.FILE";

/// A keyword gets `_` in front, unless Julia allows it as the name of a field or an argument.
pub fn safe(name: &str) -> String {
    let is_reserved = is_keyword(name) && !["in", "isa", "nothing", "where"].contains(&name);
    if is_reserved { format!("_{name}") } else { legal(name) }
}

/// Whether C has no name for a record or an enum, and the spec gives it none.
pub fn is_anonymous(api: &Api, ty: TypeId) -> bool {
    let is_derived = match ty {
        TypeId::Record(id) => api.c[id].naming == Naming::Derived,
        TypeId::Enum(id) => api.c[id].naming == Naming::Derived && !api[id].gathered,
        TypeId::Typedef(_) => false,
    };
    is_derived && api.named(ty).name.by_rule.get(TARGET).is_none()
}

/// Whether it is the C library's `FILE`, for which Julia has a type.
pub fn is_stream(api: &Api, ty: TypeId) -> bool {
    let TypeId::Typedef(id) = ty else { return false };
    let typedef = &api.c[id];
    typedef.name == "FILE" && !api.c[typedef.origin.header].own && matches!(typedef.ty, Type::Record(_))
}

/// Whether the options of a drop-in file leave a type to the package that includes it.
pub fn is_only_named(api: &Api, options: &Options, ty: TypeId) -> bool {
    let Some(form) = &options.drop_in else { return false };
    let is_foreign = !api.c[api.origin_of(Item::Type(ty)).header].own;
    let is_ignored = |name| form.clang_jl.as_ref().is_some_and(|style| style.leaves_out(name));
    is_foreign && !form.foreign_types
        || form.clang_jl.is_some() && is_stream(api, ty)
        || !is_anonymous(api, ty) && is_ignored(&api.named(ty).name.c)
}

/// An anonymous type gets a hidden name, which no prefix exports. Its number comes from the place where it is
/// used, so that it stays the same when the headers gain another.
pub(super) fn rename(api: &Api, items: &mut FxHashMap<Item, String>) {
    let mut numbers = FxHashSet::default();
    let mut taken: FxHashSet<String> = items.values().cloned().collect();
    for item in api.items() {
        let (Some(name), wanted) = (items.get_mut(&item), api.name_of(item).wanted(TARGET)) else { continue };
        match item {
            Item::Type(ty) if is_anonymous(api, ty) => {
                let hash = Sha256::digest(&api.name_of(item).c);
                let mut number = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) % 1_000_000;
                while !numbers.insert(number) {
                    number += 1;
                }
                *name = format!("var\"##Ctag#{number}\"");
            }
            Item::Type(ty) if is_stream(api, ty) => FILE.clone_into(name),
            _ if is_keyword(wanted) && safe(wanted) != wanted && taken.insert(safe(wanted)) => *name = safe(wanted),
            _ => {}
        }
    }
}
