//! The `ada` section of a spec's `targets`.

use crate::files::Attachment;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// What is particular to Ada.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "AdaOptions")]
pub struct Options {
    /// The name of the root package and of the project. With dots, it is a child package.
    pub root: Option<String>,
    /// The project file that has the root's parents, as in a `with`. Without it, they are made empty.
    pub parent_project: Option<String>,
    /// Where the package goes, relative to the spec.
    pub folder: Option<String>,
    /// How much of Ada's runtime the package may use.
    pub profile: Profile,
    /// The type of a pointer to device memory.
    pub device_pointers: DevicePointers,
    /// Whether a handle that must be freed can come in an owner. True by default.
    pub owners: Option<bool>,
    /// Patterns for the C names of the enums that are to be enumeration types.
    pub enumerations: Vec<String>,
    /// Whether `new` works on the access types. Without it, packages of types can be `Pure`. True by default.
    pub allocators: Option<bool>,
    /// Whether the thick layer is `Preelaborate`. By default it is, unless it has text of yours or a `with` in a region, or shares a
    /// context or a `drain` with a package in `uses`.
    pub preelaborate: Option<bool>,
    /// Call each exception by this and then C's name for its code.
    pub exception_prefix: Option<String>,
    /// Hand-written units to copy among the sources.
    pub files: Vec<Attachment>,
    /// Hand-written units that only the device variant has, or that it has in place of the host's.
    pub device_files: Vec<Attachment>,
    /// Files to copy beside the project file, such as a project of your own.
    pub project_files: Vec<Attachment>,
    /// What to change in the package of a header, by the header's name as in an `#include`.
    pub packages: IndexMap<String, PackageOptions>,
}

/// How much of Ada's runtime the package may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "AdaProfile")]
pub enum Profile {
    /// All of it: failures are exceptions, and owners free what they hold.
    #[default]
    Full,
    /// No loader, heap, finalization, secondary stack or exception: statuses are results.
    Light,
}

/// The type of a pointer to device memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DevicePointers {
    /// `Device_Address`, which a host address cannot be mistaken for.
    #[default]
    Typed,
    /// `System.Address`.
    Address,
    /// Subprograms are overloaded for both, and records hold a `System.Address`.
    Both,
}

/// What to change in the package of one header.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "AdaPackageOptions")]
pub struct PackageOptions {
    /// Its name, without the root's.
    pub name: Option<String>,
    /// Also offer the header in a library unit of this name, under the names that `gcc -fdump-ada-spec` gives.
    pub gcc_unit: Option<String>,
    /// The user's own text, in both variants.
    pub text: Text,
    /// More of your own text, for the host variant alone.
    pub host: Text,
    /// More of your own text, for the device variant alone.
    pub device: Text,
    /// Says that this text may stand in a `Preelaborate` package.
    pub preelaborable: bool,
}

/// The user's own text in a package.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "AdaText")]
pub struct Text {
    /// Units that the spec needs.
    pub with: Vec<String>,
    /// Units that only the body needs.
    pub body_with: Vec<String>,
    /// Declarations for the end of the spec.
    pub spec: Option<Attachment>,
    /// Declarations for the end of the body.
    pub body: Option<Attachment>,
}

impl Text {
    pub fn is_empty(&self) -> bool {
        self.with.is_empty() && self.body_with.is_empty() && self.spec.is_none() && self.body.is_none()
    }
}

impl PackageOptions {
    pub fn has_text(&self) -> bool {
        !(self.text.is_empty() && self.host.is_empty() && self.device.is_empty())
    }
}

impl Options {
    pub fn has_allocators(&self) -> bool {
        self.allocators != Some(false)
    }

    pub fn has_owners(&self) -> bool {
        self.owners != Some(false)
    }

    pub fn is_light(&self) -> bool {
        self.profile == Profile::Light
    }

    pub fn has_device_variant(&self) -> bool {
        !self.device_files.is_empty() || self.packages.values().any(|package| !package.device.is_empty())
    }
}
