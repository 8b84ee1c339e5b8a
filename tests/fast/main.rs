//! The tests that need only libclang.

mod clang_jl;
mod command_line;
#[path = "../common/mod.rs"]
pub mod common;
mod corners;
mod files;
mod init;
mod layout;
mod library;
mod lines;
mod manual;
mod parse;
mod platforms;
mod spec;
mod upgrade;
