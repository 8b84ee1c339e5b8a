//! The functions that a spec adds: forms of variadic and untyped functions, and macros with a signature.

use super::Site;
use super::candidates::parameter_names;
use crate::c;
use crate::diag::{Diagnostic, Spanned};
use crate::resolve::{Resolver, Step};
use crate::spec;

impl Resolver<'_> {
    /// C's functions and then the spec's, each with its number of fixed parameters if it is a variadic form.
    pub(super) fn with_forms(&self) -> Step<Vec<(c::Function, Option<usize>)>> {
        let spec = self.spec;
        let variadic = spec
            .variadics
            .iter()
            .map(|(name, form)| self.variadic_form(name, form).map(|(function, fixed)| (name, function, Some(fixed))));
        let typed = spec.forms.iter().map(|(name, form)| Ok((name, self.typed_form(name, form)?, None)));
        let is_computed = |name: &str| self.api.c.macros.iter().any(|it| it.name == name && it.computed.is_some());
        let macros = spec
            .macros
            .iter()
            .filter(|(name, _)| !is_computed(name))
            .map(|(name, it)| Ok((name, self.macro_function(name, it)?, None)));

        let mut functions: Vec<_> = self.api.c.functions.iter().map(|function| (function.clone(), None)).collect();
        for added in variadic.chain(typed).chain(macros) {
            let (name, function, fixed) = added?;
            // A form may take the name of a variadic function, which could not be bound anyway.
            functions.retain(|(other, _)| other.name != function.name || !other.signature.variadic);
            if functions.iter().any(|(other, _)| other.name == function.name) {
                let error = Diagnostic::error(format!("there is already a function `{}`", name.value));
                return Err(error.at(&name.span).help("give this one another name"));
            }
            functions.push((function, fixed));
        }
        Ok(functions)
    }

    fn typed_form(&self, name: &str, form: &spec::Form) -> Step<c::Function> {
        let unit = &self.api.c;
        // The shim calls through a variable as it would a macro.
        let variable = unit.variables.iter().find(|variable| variable.name == form.function.value);
        let variable = variable.and_then(|variable| Some((variable, unit.pointed_signature(&variable.ty)?)));
        let variable = variable.map(|(variable, signature)| c::Function {
            name: variable.name.clone(),
            declared: variable.name.clone(),
            symbol: None,
            signature: signature.clone(),
            withheld: None,
            origin: variable.origin.clone(),
        });
        let base =
            unit.functions.iter().chain(&variable).find(|it| it.name == form.function.value).ok_or_else(|| {
                Diagnostic::error(format!("there is no function `{}`", form.function.value))
                    .at(&form.function.span)
                    .suggest(&form.function, unit.functions.iter().map(|it| it.name.as_str()))
            })?;
        let mut function = c::Function { name: name.to_owned(), ..base.clone() };
        let site = Site { function: &base.name, names: &parameter_names(&base.signature), signature: &base.signature };
        for (parameter, written) in form.parameters.iter() {
            let old = &mut function.signature.parameters[site.parameter(parameter, &parameter.span)?].ty;
            match self.written_types.get(written.as_str()) {
                Some(new) if unit.pointee(new).and(unit.pointee(old)).is_some() => old.clone_from(new),
                _ => {
                    let error =
                        Diagnostic::error(format!("`{}` cannot stand for `{}`", written.value, unit.spell(old)));
                    return Err(error.at(&written.span).help("a form can only put one pointer type for another"));
                }
            }
        }
        Ok(function)
    }

    fn variadic_form(&self, name: &Spanned<String>, form: &spec::Variadic) -> Step<(c::Function, usize)> {
        let unit = &self.api.c;
        let variadics = || unit.functions.iter().filter(|it| it.signature.variadic);
        let base = variadics().find(|it| it.name == form.function.value).ok_or_else(|| {
            Diagnostic::error(format!("there is no variadic function `{}`", form.function.value))
                .at(&form.function.span)
                .suggest(&form.function, variadics().map(|it| it.name.as_str()))
        })?;
        let mut function = c::Function { name: name.value.clone(), ..base.clone() };
        function.signature.variadic = false;
        let types = form.arguments.iter().filter_map(|text| self.written_types.get(text.as_str()));
        function.signature.parameters.extend(types.map(|ty| c::Parameter::unnamed(promoted(unit, ty))));
        Ok((function, base.signature.parameters.len()))
    }

    fn macro_function(&self, name: &Spanned<String>, written: &Spanned<String>) -> Step<c::Function> {
        let unit = &self.api.c;
        let found =
            unit.macros.iter().find(|it| it.name == name.value && it.parameters.is_some()).ok_or_else(|| {
                Diagnostic::error(format!("there is no function-like macro `{}`", name.value))
                    .at(&name.span)
                    .suggest(name, unit.macros.iter().filter(|it| it.parameters.is_some()).map(|it| it.name.as_str()))
            })?;
        let names = found.parameters.as_deref().unwrap_or_default();
        let takes_any = names.last().is_some_and(|last| last.ends_with("...") || last == "__VA_ARGS__");
        let mut signature = match self.written_types.get(written.as_str()).map(|ty| unit.resolved(ty)) {
            Some(c::Type::Function(signature)) if takes_any || signature.parameters.len() == names.len() => {
                (**signature).clone()
            }
            _ => {
                let message = format!("`{}` is not a signature with {} parameter(s)", written.value, names.len());
                return Err(Diagnostic::error(message).at(&written.span).help("write it like `int (int a, int b)`"));
            }
        };
        for (parameter, name) in signature.parameters.iter_mut().zip(names).filter(|_| !takes_any) {
            parameter.name.get_or_insert_with(|| name.clone());
        }
        let (declared, origin) = (name.value.clone(), found.origin.clone());
        Ok(c::Function { name: declared.clone(), declared, symbol: None, signature, withheld: None, origin })
    }
}

/// What C passes for an argument of type `ty` in place of `...`.
fn promoted(unit: &c::Unit, ty: &c::Type) -> c::Type {
    let int = unit.platform.layout(c::Scalar::Int).size;
    match unit.scalar(ty) {
        Some(c::Scalar::Float) => c::Type::Scalar(c::Scalar::Double),
        Some(scalar) if !scalar.is_float() && unit.platform.layout(scalar).size < int => {
            c::Type::Scalar(c::Scalar::Int)
        }
        _ => ty.clone(),
    }
}
