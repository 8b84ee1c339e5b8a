//! The Ada target.

use super::probe::{Fact, Probe};
use super::{Job, Package, Target};
use crate::diag::{Diagnostic, Result};
use crate::names::Case;

/// Generates Ada packages.
pub struct Ada;

/// What is particular to Ada.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "AdaOptions")]
pub struct Options {
    /// The package's name.
    pub root: Option<String>,
    /// Where the package goes, relative to the spec.
    pub folder: Option<String>,
}

impl Target for Ada {
    const NAME: &'static str = "ada";
    const CASE: Case = Case::Ada;
    type Options = Options;

    fn folder(options: &Options) -> Option<&str> {
        options.folder.as_deref()
    }

    fn emit(_job: &Job<Options>) -> Result<Package> {
        Err(Diagnostic::error("this target is not built yet").into())
    }

    fn probe(_job: &Job<Options>, _facts: &[Fact]) -> Result<Probe> {
        Err(Diagnostic::error("this target is not built yet").into())
    }
}
