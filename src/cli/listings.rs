//! The commands that print something built in: `specs`, `schema` and `completions`.

use super::console::Console;
use super::{Cli, Outcome};
use crate::diag::Result;
use crate::emit::Options;
use crate::spec::{self, Place};
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Specs {
    /// The spec to print, or one of its parts
    name: Option<String>,
}

pub fn specs(arguments: &Specs, console: &Console) -> Result<Outcome> {
    if let Some(name) = &arguments.name {
        console.print(&Place::find(name, Some(&Place::Shipped("".into())))?.read()?)?;
        return Ok(Outcome::Success);
    }
    for name in spec::shipped_names() {
        let spec = spec::load::<Options>(&Place::Shipped(format!("{name}.yaml").into()))?.spec;
        console.print(&format!("{name:<10} {}\n", spec.description.unwrap_or_default()))?;
    }
    Ok(Outcome::Success)
}

pub fn schema(console: &Console) -> Result<Outcome> {
    console.print_json(&spec::schema::<Options>())?;
    Ok(Outcome::Success)
}

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

pub fn completions(arguments: &Completions, console: &Console) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "bindgen-multi", &mut script);
    console.print(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}
