//! `dump`: a stage of the pipeline as JSON, for debugging. Its shape may change in any release.

use super::console::Console;
use super::{Outcome, isolation, load};
use crate::diag::Result;
use crate::emit::Language;
use crate::project::Inputs;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Stage {
    /// What the C compiler knows
    C,
    /// What everything means
    #[default]
    Api,
    /// The steps of each call, which the targets spell
    Plan,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Which stage to print
    #[arg(long, value_enum, default_value_t)]
    stage: Stage,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let project = load(&arguments.inputs, Language::ALL, console)?;
    match arguments.stage {
        Stage::C => console.print_json(&crate::parse::parse(&project.request, &isolation()?)?.unit)?,
        Stage::Api => console.print_json(&project.api)?,
        Stage::Plan => {
            let plans = project.plans.iter().map(|(id, plan)| (&project.api[id].name.c, plan));
            console.print_json(&plans.collect::<indexmap::IndexMap<_, _>>())?;
        }
    }
    Ok(Outcome::Success)
}
