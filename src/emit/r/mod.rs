//! The R target.

use super::probe::{Fact, Probe};
use super::{Job, Package, Target};
use crate::diag::{Diagnostic, Result};
use crate::names::Case;

/// Generates R packages.
pub struct R;

/// What is particular to R.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ROptions")]
pub struct Options {
    /// The package's name.
    pub package: Option<String>,
    /// Where the package goes, relative to the spec.
    pub folder: Option<String>,
}

impl Target for R {
    const NAME: &'static str = "r";
    const CASE: Case = Case::Keep;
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
