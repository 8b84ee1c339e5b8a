//! The spec's `capture`: which functions begin and end one, and whose work it records.

use super::lifetimes::{handle_argument, handle_at, position_of};
use super::results::{produced, sources};
use crate::api::{Capturing, FunctionId};
use crate::diag::Diagnostic;
use crate::resolve::{Resolver, Step};
use crate::spec::Capture;

impl Resolver<'_> {
    pub(super) fn plan_capturing(&mut self) -> Step<()> {
        let (capture, captures) = (self.spec.capture.as_deref(), self.api.captures);
        let calls = capture.and_then(|capture| capture.calls.as_ref());
        for function in self.api.functions.iter_mut().filter(|_| captures) {
            function.capturing =
                calls.is_none_or(|calls| calls.matches(&function.name.c)).then_some(Capturing::IsRecorded);
        }
        for (id, part) in capture.map(|capture| self.bounds_of(capture)).transpose()?.into_iter().flatten() {
            self.api.functions[id.0].capturing = Some(part);
        }
        Ok(())
    }

    /// The functions that begin and end a capture.
    fn bounds_of(&self, capture: &Capture) -> Step<Vec<(FunctionId, Capturing)>> {
        let name = &capture.ended_by;
        let id = self.function(name, &name.span)?;
        let end = &self.api[id];
        let on = (0..end.parameters.len()).find_map(|at| Some((at, handle_argument(end, at)?)));
        let work = sources(end)
            .find_map(|source| produced(end, source).and(handle_at(end, source)).map(|kind| (source, kind)));
        let (Some((on, captured)), Some((work, made))) = (on, work) else {
            let error = Diagnostic::error(format!("`{}` cannot end a capture", name.value)).at(&name.span);
            return Err(
                error.help("it must take a handle and give one: add both to `handles`, and set `direction: out`")
            );
        };
        let mut bounds = vec![(id, Capturing::Ends { on, work })];
        for (id, function) in self.api.each_function() {
            let Some(at) = capture.begun_by.find(&function.name.c) else { continue };
            let on = position_of(function, captured).ok_or_else(|| {
                let message = format!("`{}` takes no `{}` to capture", function.name.c, self.api[captured].name.c);
                Diagnostic::error(message).at(at).help("narrow the pattern")
            })?;
            bounds.push((id, Capturing::Begins { on, into: position_of(function, made).filter(|into| *into != on) }));
        }
        Ok(bounds)
    }
}
