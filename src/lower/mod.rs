//! The IR to plans: the steps of each call, decided once for every target.

mod arguments;
mod call;
mod formulas;
mod keeping;
mod outcome;
mod plan;
mod queries;
mod results;
mod slots;
mod using;

pub use plan::*;

use crate::api::{Api, Function, FunctionId};
use crate::parallel;

/// A plan for each of [`Api::functions`].
#[derive(Debug)]
pub struct Plans {
    plans: Vec<Plan>,
    /// Those of the records that are emitted, in order.
    pub field_closures: Vec<FieldClosure>,
    /// Whether C may call a closure during a call that was not given it.
    has_lasting_closures: bool,
}

impl Plans {
    /// `used` are the plans of the packages that `api` uses.
    pub fn new<'a>(api: &Api, mut used: impl Iterator<Item = &'a Self>) -> Self {
        let field_closures = slots::field_closures(api);
        let has_lasting_closures = !field_closures.is_empty()
            || api.functions.iter().any(slots::has_lasting_closure)
            || used.any(|plans| plans.has_lasting_closures);
        let plans = parallel::map(&api.functions, |function| plan(api, function, has_lasting_closures));
        Self { plans, field_closures, has_lasting_closures }
    }

    pub fn iter(&self) -> impl Iterator<Item = (FunctionId, &Plan)> {
        self.plans.iter().enumerate().map(|(index, plan)| (FunctionId(index), plan))
    }
}

impl std::ops::Index<FunctionId> for Plans {
    type Output = Plan;

    fn index(&self, id: FunctionId) -> &Plan {
        &self.plans[id.0]
    }
}

fn plan(api: &Api, function: &Function, has_lasting_closures: bool) -> Plan {
    let mut slots = slots::Slots::new(api, function);
    let results = results::outputs(api, function, &slots);
    let mut body = arguments::prepare(api, function, &mut slots);
    body.extend(using::put_off_free(api, function, &results));
    let notes = outcome::note_contexts(api, function, &mut slots, &mut body);
    body.extend(keeping::before_the_call(api, function, &slots));
    let mut rest = call::call(api, function, &mut slots, &mut body);
    let may_call_back = has_lasting_closures || slots.closures().next().is_some();
    if may_call_back {
        using::announce(api, &slots, &mut rest);
    }
    rest.extend(body.iter().filter_map(arguments::take_back));
    rest.extend(outcome::settle(api, function, &slots, &results, &notes, may_call_back));
    body.extend(outcome::hold(function, &mut slots, &results, rest));
    let status = function.check.as_ref().map(|check| Status { domain: check.domain, slot: slots.at(check.status) });
    let (locks, frees_kept) = (function.locks, function.frees_kept);
    Plan { returned: slots.returned(), slots: slots.into_vec(), status, locks, frees_kept, body, results }
}
