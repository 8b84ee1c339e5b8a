//! What tells one platform from another when a package is built or loaded.

use super::{Platform, System};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A processor and an operating system. It is written as `aarch64-linux`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub architecture: String,
    pub system: System,
}

/// Whether a processor is a 32-bit Arm, which has many names.
pub fn is_arm(architecture: &str) -> bool {
    architecture.starts_with("arm") || architecture.starts_with("thumb")
}

impl Platform {
    pub fn machine(&self) -> Machine {
        Machine { architecture: self.architecture.clone(), system: self.system }
    }
}

impl fmt::Display for System {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Linux => "linux",
            Self::MacOs => "macos",
            Self::Windows => "windows",
            Self::Other => "other",
        })
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{}", self.architecture, self.system)
    }
}
