//! Which types are handles, and how packages recognise each other's.

use super::entry::canonical_name;
use crate::api::{Api, Handle, HandleId};
use crate::c::Type;
use crate::emit::Job;
use crate::emit::r::options::Options;
use rustc_hash::FxHashMap;

/// The handle as the package that owns it describes it.
pub fn original_handle<'a>(job: &Job<'a, Options>, id: HandleId) -> &'a Handle {
    match job.api[id].imported.and_then(|(package, id)| Some((job.used.get(package)?, id))) {
        Some((used, id)) => original_handle(used, id),
        None => &job.api[id],
    }
}

/// The types that are a handle wherever they appear.
pub fn by_type(api: &Api) -> FxHashMap<Type, HandleId> {
    let mut handles = FxHashMap::default();
    for (index, handle) in
        api.handles.iter().enumerate().filter(|(_, handle)| handle.memory.is_none() && !handle.is_kind)
    {
        if matches!(handle.ty, Type::Typedef(_) | Type::Record(_)) {
            handles.insert(handle.ty.clone(), HandleId(index));
        }
        if let Some(Type::Record(record)) = api.c.pointee(&handle.ty).map(|(to, _)| api.c.resolved(to)) {
            handles.entry(Type::Record(*record).pointer()).or_insert(HandleId(index));
        }
    }
    handles
}

/// What a handle or a block of memory of C type `ty` points at, if C says.
pub fn handle_pointee<'a>(api: &'a Api, id: HandleId, ty: &'a Type) -> Option<&'a Type> {
    let (to, _) = api.c.pointee(if api[id].memory.is_some() { ty } else { &api[id].ty })?;
    (!api.c.is_void(to)).then_some(to)
}

/// The name by which a handle is recognised. Without a pointee of its own, it gets an opaque one.
pub fn handle_identity(job: &Job<Options>, id: HandleId, ty: &Type) -> String {
    match handle_pointee(job.api, id, ty) {
        Some(to) => canonical_name(job.api, to),
        None if job.api[id].memory.is_some() => "void".to_owned(),
        None => original_handle(job, job.api.identity(id)).name.c.clone(),
    }
}
