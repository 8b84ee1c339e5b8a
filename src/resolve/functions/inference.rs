//! What the header itself says about a pointer: `const`, annotations, and `[out]` in its comment.

use super::Candidate;
use crate::api::{Formula, Term};
use crate::c;
use crate::diag::{Span, Spanned};
use crate::resolve::{Hints, Resolver};
use crate::spec::{Direction, Requirement, Settings, Shape, Space, Text, Unit};

pub fn inferred<T>(value: T, cause: &str) -> Spanned<T> {
    Spanned { value, span: Span::cause(cause) }
}

fn direction(flow: c::Flow) -> Direction {
    match flow {
        c::Flow::In => Direction::In,
        c::Flow::Out => Direction::Out,
        c::Flow::InOut => Direction::InOut,
    }
}

impl Resolver<'_> {
    /// Each parameter's settings, with the keys that no rule set filled in from the header.
    pub(super) fn with_inferences(&self, candidate: &Candidate, mut all: Vec<Settings>) -> Vec<Settings> {
        if let Some(index) = self.freed_through(&candidate.function) {
            let cause = "it frees the handle";
            all[index].direction = Some(inferred(Direction::In, cause));
            all[index].shape = Some(inferred(Shape::Value, cause));
        }
        if let Some((kind, index)) = self.freed_kind(&candidate.function) {
            all[index].handle.get_or_insert_with(|| inferred(Text(kind.to_owned()), "it frees the handle"));
        }
        for (index, settings) in all.iter_mut().enumerate().filter(|(_, settings)| settings.value.is_none()) {
            if settings.default.as_ref().is_some_and(|text| super::defaults::is_null(text)) {
                settings.nullable.get_or_insert_with(|| inferred(true, "its default is NULL"));
            }
            let ty = &candidate.function.signature.parameters[index].ty;
            let is_handle = || self.handle_of(ty).is_some() || self.is_opaque_pointer(ty);
            if self.api.c.pointee(ty).is_some() && !is_handle() {
                self.infer(candidate, index, settings);
            }
        }
        all
    }

    fn infer(&self, candidate: &Candidate, index: usize, settings: &mut Settings) {
        let (unit, function) = (&self.api.c, &candidate.function);
        let parameter = &function.signature.parameters[index];
        let constant = unit.pointee(&parameter.ty).is_some_and(|(_, constant)| constant);
        let is_shaped = settings.shape.is_some()
            || settings.length.is_some()
            || settings.at_least.is_some()
            || settings.query.is_some();
        // The wrapper would supply host memory, which is a guess where spaces must be stated.
        let may_hold_it = match settings.space.as_ref().and_then(|levels| levels.first()) {
            Some(space) => *space == Space::Host,
            None => self.requires(Requirement::Space).is_none(),
        };
        let annotation = "the header's annotation";
        if let Some(access) = parameter.access.filter(|access| access.nullable) {
            settings.nullable.get_or_insert_with(|| inferred(access.nullable, annotation));
        }
        let is_count = |at: &usize| function.signature.parameters.get(*at).is_some_and(|it| unit.is_integer(&it.ty));
        let annotated_length = parameter.access.and_then(|access| access.length).filter(is_count);
        let length = match (annotated_length, parameter.declared_length) {
            (Some(at), _) => Some(inferred(Text(candidate.names[at].clone()), annotation)),
            (None, length) => (self.variable_length(candidate, index))
                .or(length.filter(|_| !self.has_rows_of_no_size(&parameter.ty)).map(|length| length.to_string()))
                .map(|length| inferred(Text(length), "the declared length")),
        };
        let has_length = length.is_some();
        if !is_shaped && has_length {
            let is_fixed = parameter.declared_length.is_some() && !self.has_rows_of_no_size(&parameter.ty);
            let is_stated = annotated_length.is_some() || settings.direction.is_some() && is_fixed;
            *if may_hold_it && is_stated { &mut settings.length } else { &mut settings.at_least } = length;
            if parameter.access.is_some_and(|access| access.in_bytes) {
                settings.unit.get_or_insert_with(|| inferred(Unit::Bytes, annotation));
            }
        }
        if settings.direction.is_some() {
            return;
        }

        let documented = function.origin.doc.parameter(&candidate.names[index]);
        let (flow, cause, single) = match (parameter.access, documented.and_then(|doc| doc.flow)) {
            _ if constant => (c::Flow::In, "const", false),
            (Some(access), _) => (access.flow, annotation, access.single),
            (None, Some(flow)) => {
                (flow, "the header's comment", !has_length && Hints::new(unit, function).is_single(index))
            }
            (None, None) => return,
        };
        // Comments call a record that a function changes `[in]` too often for a copy to be safe.
        if flow == c::Flow::In && !constant && parameter.access.is_none() {
            return;
        }
        settings.direction = Some(inferred(direction(flow), cause));
        let is_whole_output = single
            && may_hold_it
            && (flow == c::Flow::Out || parameter.access.is_some() || self.points_at_scalar(&parameter.ty));
        if flow != c::Flow::In && !is_shaped && settings.length.is_none() && !is_whole_output {
            settings.shape = Some(inferred(Shape::Pointer, "it may be an array"));
        }
    }

    pub(super) fn has_rows_of_no_size(&self, ty: &c::Type) -> bool {
        let unit = &self.api.c;
        unit.pointee(ty)
            .is_some_and(|(to, _)| unit.innermost(to) != to && unit.layout(to).is_some_and(|it| it.size == 0))
    }

    /// What C writes between the brackets of an array parameter, if that reads only integers that are always passed.
    pub(super) fn declared_length(&self, candidate: &Candidate, text: &str) -> Option<Formula> {
        let formula = self.formula_at(candidate.site(), text, &Span::cause("the declared length")).ok()?;
        let is_plain =
            formula.term.parts().all(|part| matches!(part, Term::Integer(_)) || part.own_positions().is_empty());
        (is_plain && formula.term.calls().next().is_none()).then_some(formula)
    }

    /// How many elements a parameter such as `double a[m][n]` has.
    fn variable_length(&self, candidate: &Candidate, index: usize) -> Option<String> {
        let parameter = &candidate.function.signature.parameters[index];
        let counted = if self.has_rows_of_no_size(&parameter.ty) { parameter.dimensions.len() } else { 1 };
        let factor = |text: &String| {
            let formula = self.declared_length(candidate, text)?;
            Some(if counted > 1 && text.contains(' ') { format!("({})", formula.text) } else { formula.text })
        };
        let factors: Vec<String> = parameter.dimensions.iter().take(counted).map(factor).collect::<Option<_>>()?;
        (!factors.is_empty()).then(|| factors.join(" * "))
    }

    fn points_at_scalar(&self, ty: &c::Type) -> bool {
        self.api.c.pointee(ty).is_some_and(|(to, _)| self.api.c.scalar(to).is_some())
    }
}
