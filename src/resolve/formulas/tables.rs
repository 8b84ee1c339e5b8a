//! The spec's `formulas` and `type_codes`, and the names under which handles remember something.

use super::syntax::{Syntax, is_name, parse};
use crate::api::{Element, ElementKind, HandleId, TypeCodes};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::names::identifier;
use crate::resolve::{Resolver, Step};
use crate::spec::Text;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Definitions {
    /// Each entry of `formulas`, with the names of its parameters.
    pub formulas: HashMap<String, (Vec<String>, Syntax)>,
    pub notes: BTreeSet<(HandleId, String)>,
}

pub fn unreadable(text: &str, why: &str, at: &Span) -> Diagnostic {
    Diagnostic::error(format!("`{text}` is not an expression: {why}")).at(at)
}

fn definition(head: &Spanned<String>, body: &Spanned<Text>) -> Step<(String, (Vec<String>, Syntax))> {
    let name_of = |syntax| if let Syntax::Name(name) = syntax { Some(name) } else { None };
    let parts = match parse(head) {
        Ok(Syntax::Call(name, parameters)) => {
            parameters.into_iter().map(name_of).collect::<Option<Vec<_>>>().zip(Some(name))
        }
        _ => None,
    };
    let (parameters, name) = parts.ok_or_else(|| {
        let error = Diagnostic::error(format!("`{}` is not a name with parameters", head.value));
        error.at(&head.span).help("write it like `area(width, height)`")
    })?;
    if matches!(name.as_str(), "min" | "max" | "abs") {
        return Err(Diagnostic::error(format!("`{name}` is built in")).at(&head.span));
    }
    if let Some(twice) = parameters.iter().find(|one| parameters.iter().filter(|other| other == one).count() > 1) {
        return Err(Diagnostic::error(format!("`{name}` has two parameters called `{twice}`")).at(&head.span));
    }
    Ok((name, (parameters, parse(body).map_err(|why| unreadable(body, &why, &body.span))?)))
}

fn element(unit: &c::Unit, ty: &c::Type) -> Option<Element> {
    let size = unit.layout(ty).map(|layout| layout.size).filter(|size| *size > 0)?;
    let kind = match (unit.resolved(ty), unit.scalar(ty)) {
        (c::Type::Complex(c::Scalar::Float | c::Scalar::Double), _) => ElementKind::Complex,
        (_, Some(c::Scalar::Half | c::Scalar::Float | c::Scalar::Double)) => ElementKind::Real,
        (_, Some(scalar)) if scalar.is_float() || size > 8 => ElementKind::Opaque,
        (_, Some(scalar)) if unit.platform.is_signed(scalar) => ElementKind::Signed,
        (_, Some(_)) => ElementKind::Unsigned,
        (_, None) => ElementKind::Opaque,
    };
    Some(Element { kind, size })
}

impl Resolver<'_> {
    pub(in crate::resolve) fn declare_formulas(&mut self) -> Step<()> {
        self.definitions.formulas =
            self.spec.formulas.iter().map(|(head, body)| definition(head, body)).collect::<Step<_>>()?;
        for candidate in &self.candidates {
            let signature = &candidate.function.signature;
            let types = signature.parameters.iter().map(|parameter| &parameter.ty).chain([&signature.returns]);
            for (ty, settings) in types.zip(candidate.parameters.iter().chain([&candidate.settings])) {
                let Some(notes) = &settings.remembers else { continue };
                if let Some(name) = notes.keys().find(|name| !is_name(name) || !name.is_ascii()) {
                    return Err(Diagnostic::error(format!("`{name}` is not a name")).at(&notes.span));
                }
                let handle = self.handle_of(ty).or_else(|| self.handle_of(self.api.c.pointee(ty)?.0));
                let names = handle.into_iter().flat_map(|id| notes.keys().map(move |name| (id, name.clone())));
                self.definitions.notes.extend(names);
            }
        }
        self.declare_type_codes()
    }

    fn declare_type_codes(&mut self) -> Step<()> {
        for (name, entries) in self.spec.type_codes.iter() {
            let mut types: Vec<(i128, Element)> = Vec::new();
            for (code, written) in entries.iter() {
                // Another version of the library may have a code that this one lacks.
                let (text, is_optional) = code.strip_suffix('?').map_or((code.as_str(), false), |text| (text, true));
                let value = match self.integer(text, &code.span, None) {
                    Err(_) if is_optional => continue,
                    value => value?,
                };
                let found = self.written_types.get(written.as_str()).and_then(|ty| element(&self.api.c, ty));
                let found = found
                    .ok_or_else(|| Diagnostic::error(format!("`{}` has no size", written.value)).at(&written.span))?;
                match types.iter().find(|(known, _)| *known == value) {
                    None => types.push((value, found)),
                    Some((_, same)) if *same == found => {}
                    Some(_) => {
                        let error = Diagnostic::error(format!("`{text}` is {value}, which stands for another type"));
                        return Err(error.at(&code.span));
                    }
                }
            }
            self.api.type_codes.push(TypeCodes { name: identifier(name, "codes"), types });
        }
        Ok(())
    }
}
