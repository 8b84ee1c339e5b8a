//! Generates R, Julia and Ada packages from C headers and one YAML spec.

pub mod api;
pub mod c;
pub mod cli;
pub mod diag;
pub mod diff;
pub mod emit;
pub mod files;
pub mod import;
pub mod init;
pub mod names;
pub mod parse;
pub mod project;
pub mod report;
pub mod resolve;
pub mod snapshot;
pub mod spec;
pub mod verify;
