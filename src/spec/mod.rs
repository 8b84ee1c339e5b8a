//! YAML to typed keys and rules that know their place. This is the only module that uses the YAML crate.

mod decode;
mod extends;
mod locate;
mod pattern;
mod rule;
mod schema;
mod sections;
mod values;
mod yaml;

pub use extends::FORMAT;
pub use locate::{DEFAULT_FILE, Place, shipped_names};
pub use pattern::{Captures, Expression, Pattern};
pub use rule::*;
pub use schema::schema;
pub use sections::*;
pub use values::{ByTarget, Named, Table, Text};

use crate::diag::{Result, Spanned};
use std::cell::RefCell;
use std::path::PathBuf;

thread_local! {
    /// Attachments are read from inside serde, which has no way to hand their paths back.
    static FILES_READ: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// A spec with all that it extends, and its `targets` as the type `T`.
#[derive(Debug, Default)]
pub struct Loaded<T> {
    pub spec: Spec,
    pub targets: T,
    /// The files that were read.
    pub inputs: Vec<PathBuf>,
}

/// Reads the spec at `place`.
pub fn load<T: Default + serde::de::DeserializeOwned>(place: &Place) -> Result<Loaded<T>> {
    load_with(place, &[])
}

/// Likewise, with the specs called `additions` after it.
pub fn load_with<T: Default + serde::de::DeserializeOwned>(
    place: &Place,
    additions: &[Spanned<String>],
) -> Result<Loaded<T>> {
    FILES_READ.take();
    let mut tree = extends::read(place, additions)?;
    let targets = tree.take("targets");
    let spec = decode::decode(&tree)?;
    let targets = targets.as_ref().map(decode::decode).transpose()?.unwrap_or_default();
    Ok(Loaded { spec, targets, inputs: FILES_READ.take() })
}
