//! The spec's `on_load`, and the `handler` and the `stack` of its `errors`.

use super::formulas::{Site, Syntax, read};
use super::functions::parameter_names;
use super::{Resolver, Step};
use crate::api::{Errand, ErrorId, Listener, Operand};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};

/// What stands for the package's own function among the arguments of a call.
const LISTENER: &str = "listener";

impl Resolver<'_> {
    pub(super) fn declare_errands(&mut self) -> Step<()> {
        for (index, (_, entry)) in self.spec.errors.iter().enumerate() {
            self.api.errors[index].stack = entry.stack.as_ref().map(|call| self.errand(call, true)).transpose()?;
            let Some(call) = &entry.handler else { continue };
            if self.api.handler.replace(ErrorId(index)).is_some() {
                let error = Diagnostic::error("another entry of `errors` has a `handler` already").at(&call.span);
                return Err(error.help("keep one: its text serves every entry"));
            }
            let errand = self.errand(call, true)?;
            self.api.on_load.push(errand);
        }
        for call in &self.spec.on_load {
            let errand = self.errand(call, false)?;
            self.api.on_load.push(errand);
        }
        Ok(())
    }

    /// A call whose arguments are constants, but for those that `special` knows.
    fn call_of(
        &self,
        text: &str,
        at: &Span,
        special: impl Fn(usize, &Syntax, &c::Type) -> Option<Step<Operand>>,
    ) -> Step<Errand> {
        let (name, given) = match read(text, at)? {
            Syntax::Call(name, given) => (name, given),
            Syntax::Name(name) => (name, Vec::new()),
            _ => return Err(Diagnostic::error("this is no call").at(at).help("write it like `tank_init(0, NULL)`")),
        };
        let function = self.function(&name, at)?;
        let signature = &self.candidates[function.0].function.signature;
        if given.len() != signature.parameters.len() {
            let error = Diagnostic::error(format!("`{name}` takes {} argument(s)", signature.parameters.len())).at(at);
            return Err(error.note(format!("it is declared as `{}`", self.api.c.prototype(&name, signature))));
        }
        let operand = |(position, (syntax, parameter)): (usize, (&Syntax, &c::Parameter))| {
            let constant =
                || self.stored(self.constant(&name, syntax, text, at)?, &parameter.ty, at).map(Operand::Integer);
            special(position, syntax, &parameter.ty).unwrap_or_else(constant)
        };
        let arguments = given.iter().zip(&signature.parameters).enumerate().map(operand).collect::<Step<_>>()?;
        Ok(Errand { function, arguments })
    }

    /// The `on_error` of a callback that has this signature.
    pub(super) fn alarm(&self, text: &str, at: &Span, signature: &c::Signature) -> Step<Errand> {
        let (unit, names) = (&self.api.c, parameter_names(signature));
        self.call_of(text, at, |position, syntax, ty| {
            let Syntax::Name(name) = syntax else { return None };
            let from = names.iter().position(|it| it == name)?;
            let fits = position == 0
                && unit.pointee(ty).is_some()
                && unit.canonical(ty) == unit.canonical(&signature.parameters[from].ty);
            Some(fits.then_some(Operand::Parameter(from)).ok_or_else(|| {
                let error = Diagnostic::error(format!("`{name}` cannot be passed here")).at(at);
                error.help("the first argument may be a pointer that the callback gets, and the others are constants")
            }))
        })
    }

    fn errand(&self, text: &Spanned<String>, listens: bool) -> Step<Errand> {
        let at = &text.span;
        let Errand { function, arguments } = self.call_of(text, at, |_, syntax, ty| match syntax {
            Syntax::Call(word, parts) if word == LISTENER => Some(self.listener(ty, parts, at).map(Operand::Listener)),
            _ => None,
        })?;
        let declared = &self.candidates[function.0].function;
        let prototype = || format!("it is declared as `{}`", self.api.c.prototype(&declared.name, &declared.signature));
        match arguments.iter().filter(|operand| matches!(operand, Operand::Listener(_))).count() {
            count if count == usize::from(listens) => Ok(Errand { function, arguments }),
            _ if listens => Err(Diagnostic::error("this call needs one `listener(TEXT)` or `listener(TEXT, CODE)`")
                .at(at)
                .note(prototype())
                .help("write that for the function pointer, with the names of its own parameters")),
            _ => Err(Diagnostic::error("only a `handler` or a `stack` has a listener")
                .at(at)
                .help("move it to `errors`")),
        }
    }

    fn listener(&self, ty: &c::Type, parts: &[Syntax], at: &Span) -> Step<Listener> {
        let unit = &self.api.c;
        let is_plain = |ty: &c::Type| unit.is_void(ty) || unit.is_integer(ty) || unit.pointee(ty).is_some();
        let signature =
            unit.pointed_signature(ty).filter(|it| !it.variadic && it.types().all(is_plain)).ok_or_else(|| {
                let error = Diagnostic::error(format!("a listener cannot be a `{}`", unit.spell(ty))).at(at);
                error.help("it takes only integers and pointers")
            })?;
        let names = parameter_names(signature);
        let site = Site { function: LISTENER, names: &names, signature };
        let misuse = |what: &str| {
            let error = Diagnostic::error(format!("a listener's {what}")).at(at);
            error.note(format!("it is declared as `{}`", unit.prototype(LISTENER, signature)))
        };
        let position = |syntax: &Syntax| match syntax {
            Syntax::Name(name) => site.parameter(name, at),
            _ => Err(misuse("text or code is one of its parameters")),
        };
        let ty_at = |position: usize| &signature.parameters[position].ty;
        let (text, code) = match parts {
            [text] => (text, None),
            [text, code] => (text, Some(position(code)?)),
            _ => return Err(misuse("arguments are the text, and perhaps the code")),
        };
        let (text, offset, holder) = match text {
            Syntax::Member(whole, name) => {
                let text = position(whole)?;
                let members = match unit.pointee(ty_at(text)).map(|(to, _)| unit.resolved(to)) {
                    Some(c::Type::Record(id)) => unit.members(*id),
                    _ => Vec::new(),
                };
                let member = members.iter().find(|member| member.name == name);
                let member = member.ok_or_else(|| misuse(&format!("`{}` points at no field `{name}`", names[text])))?;
                (text, Some(member.bit_offset / 8), &member.field.ty)
            }
            _ => position(text).map(|text| (text, None, ty_at(text)))?,
        };
        if !unit.pointee(holder).and_then(|(to, _)| unit.scalar(to)).is_some_and(c::Scalar::is_byte) {
            return Err(misuse("text must be a string"));
        }
        if code.is_some_and(|code| !unit.is_integer(ty_at(code))) {
            return Err(misuse("code must be an integer"));
        }
        Ok(Listener { signature: signature.clone(), text, offset, code })
    }
}
