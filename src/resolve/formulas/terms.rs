//! From the names in an expression to what they stand for in one function.

use super::syntax::{Syntax, parse};
use super::tables::unreadable;
use crate::api::{Formula, Operator, SizeCall, Term, TypeCodesId, Typing};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::resolve::{Resolver, Step};
use crate::spec::Text;

/// The function being planned, or a callback of it: the names by which rules refer to its parameters.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub function: &'a str,
    pub names: &'a [String],
    pub signature: &'a c::Signature,
}

/// They bound the work, and the size of the generated code.
const MOST_PARTS: usize = 1000;
const MOST_DEPTH: usize = 100;

impl Resolver<'_> {
    pub(in crate::resolve) fn formula(&self, site: Site, text: &Spanned<Text>) -> Step<Formula> {
        self.formula_at(site, text, &text.span)
    }

    pub(in crate::resolve) fn formula_at(&self, site: Site, text: &str, at: &Span) -> Step<Formula> {
        let (mut reader, syntax) = self.reader(site, text, at)?;
        Ok(Formula { term: reader.term(&syntax)?, text: one_line(text) })
    }

    /// The value of a part of `text` that names only constants.
    pub(in crate::resolve) fn constant(&self, function: &str, part: &Syntax, text: &str, at: &Span) -> Step<i128> {
        let signature = c::Signature { returns: c::Type::Void, parameters: Vec::new(), variadic: false };
        let mut reader =
            Reader { resolver: self, site: Site { function, names: &[], signature: &signature }, text, at, parts: 0 };
        match reader.term(part)? {
            Term::Number(number) => Ok(number),
            _ => Err(reader.error("an argument here must be a constant")),
        }
    }

    /// A code, or `table(code)`. A parameter has the table that is named after its type, or after `retype`.
    pub(in crate::resolve) fn typing(
        &self,
        site: Site,
        text: &Spanned<Text>,
        retype: impl Fn(usize) -> Option<String>,
    ) -> Step<Typing> {
        let (mut reader, syntax) = self.reader(site, text, &text.span)?;
        let (unit, tables) = (&self.api.c, &self.spec.type_codes);
        let named = |name: &str| tables.iter().position(|(key, _)| key.value == name);
        let (table, code) = match &syntax {
            Syntax::Call(name, arguments) if let (Some(table), [code]) = (named(name), &arguments[..]) => {
                (Some(table), reader.term(code)?)
            }
            _ => (None, reader.term(&syntax)?),
        };
        let of_parameter = || {
            let Term::Integer(at) = code else { return None };
            let ty = &site.signature.parameters.get(at)?.ty;
            let is_its_enum =
                |name: &str| self.find_enum(name).is_some_and(|id| *unit.resolved(ty) == c::Type::Enum(id));
            (retype(at).and_then(|name| named(&name)))
                .or_else(|| unit.typedef_chain(ty).find_map(|id| named(&unit[id].name)))
                .or_else(|| tables.iter().position(|(key, _)| is_its_enum(key)))
        };
        let is_another_enum = matches!(code, Term::Integer(at)
            if site.signature.parameters.get(at).is_some_and(|it| matches!(unit.resolved(&it.ty), c::Type::Enum(_))));
        let only = (tables.len() == 1 && !is_another_enum).then_some(0);
        let table = table.or_else(of_parameter).or(only).ok_or_else(|| {
            Diagnostic::error(format!("no entry of `type_codes` is known to be for `{}`", text.0))
                .at(&text.span)
                .help(format!("name an entry after its type, or write `ENTRY({})`", text.0))
        })?;
        Ok(Typing { codes: TypeCodesId(table), code: Formula { text: one_line(text), term: code } })
    }

    fn reader<'r>(&'r self, site: Site<'r>, text: &'r str, at: &'r Span) -> Step<(Reader<'r>, Syntax)> {
        let mut reader = Reader { resolver: self, site, text, at, parts: 0 };
        let written = read(text, at)?;
        let expanded = reader.expand(&written, &[], 0)?;
        Ok((reader, expanded))
    }
}

pub fn read(text: &str, at: &Span) -> Step<Syntax> {
    parse(text).map_err(|why| unreadable(text, &why, at))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn readable(unit: &c::Unit, ty: &c::Type) -> Option<c::Scalar> {
    unit.scalar(ty).filter(|it| !it.is_float() && unit.platform.layout(*it).size <= 8)
}

struct Reader<'r> {
    resolver: &'r Resolver<'r>,
    site: Site<'r>,
    text: &'r str,
    at: &'r Span,
    parts: usize,
}

/// Something of type `ty`, some bytes into the memory of a parameter.
struct Location<'r> {
    at: usize,
    /// None for the parameter itself.
    offset: Option<Term>,
    ty: &'r c::Type,
}

impl<'r> Reader<'r> {
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        let note = format!("in `{}`, for `{}`", one_line(self.text), self.site.function);
        Diagnostic::error(message.into()).at(self.at).note(note)
    }

    /// With the entries of `formulas` written out. `bound` are the arguments of the one that it is the body of.
    fn expand(&mut self, syntax: &Syntax, bound: &[(&String, Syntax)], depth: usize) -> Step<Syntax> {
        self.parts += 1;
        if self.parts > MOST_PARTS || depth > MOST_DEPTH {
            return Err(self.error("this expression is too large").help("does an entry of `formulas` use itself?"));
        }
        let mut inner = |part: &Syntax| self.expand(part, bound, depth + 1);
        Ok(match syntax {
            Syntax::Name(name) if let Some((_, given)) = bound.iter().find(|(known, _)| *known == name) => {
                self.expand(given, &[], depth)?
            }
            Syntax::Number(_) | Syntax::Name(_) | Syntax::SizeOf(_) => syntax.clone(),
            Syntax::Member(whole, name) => Syntax::Member(inner(whole)?.into(), name.clone()),
            Syntax::Cast(to, pointer) => Syntax::Cast(to.clone(), inner(pointer)?.into()),
            Syntax::Widened(to, value) => Syntax::Widened(to.clone(), inner(value)?.into()),
            Syntax::Index(whole, index) => Syntax::Index(inner(whole)?.into(), inner(index)?.into()),
            Syntax::Binary(operator, left, right) => {
                Syntax::Binary(*operator, inner(left)?.into(), inner(right)?.into())
            }
            Syntax::Choice(parts) => Syntax::Choice([inner(&parts[0])?, inner(&parts[1])?, inner(&parts[2])?].into()),
            Syntax::Call(name, arguments) => {
                let arguments = arguments.iter().map(inner).collect::<Step<Vec<_>>>()?;
                let Some((parameters, body)) = self.resolver.definitions.formulas.get(name) else {
                    return Ok(Syntax::Call(name.clone(), arguments));
                };
                if parameters.len() != arguments.len() {
                    return Err(self.error(format!("`{name}` takes {} argument(s)", parameters.len())));
                }
                self.expand(body, &parameters.iter().zip(arguments).collect::<Vec<_>>(), depth + 1)?
            }
        })
    }

    fn parameter(&self, syntax: &Syntax) -> Option<(usize, &'r c::Type)> {
        let (Syntax::Name(name), signature) = (syntax, self.site.signature) else { return None };
        let at = self.site.names.iter().position(|known| known == name);
        (at.map(|at| (at, &signature.parameters[at].ty)))
            .or((name == "return").then_some((signature.parameters.len(), &signature.returns)))
    }

    /// As C reads it where it wants a truth, so a pointer stands for not being NULL.
    fn condition(&mut self, syntax: &Syntax) -> Step<Term> {
        match self.parameter(syntax) {
            Some((at, ty)) if self.resolver.api.c.pointee(ty).is_some() => Ok(Term::Given(at)),
            _ => self.term(syntax),
        }
    }

    fn term(&mut self, syntax: &Syntax) -> Step<Term> {
        let unit = &self.resolver.api.c;
        Ok(match syntax {
            Syntax::Number(number) => Term::Number(*number),
            Syntax::Name(name) if self.parameter(syntax).is_none() => {
                Term::Number(self.resolver.integer(name, self.at, None).map_err(|_| self.unknown(name))?)
            }
            Syntax::Member(whole, name) if let Some(noted) = self.noted(whole, name)? => noted,
            Syntax::Index(whole, index) if let Syntax::Cast(to, pointer) = &**whole => self.cast(to, pointer, index)?,
            Syntax::Name(_) | Syntax::Member(..) | Syntax::Index(..) | Syntax::Cast(..) => {
                let mut location = self.locate(syntax)?;
                if location.offset.is_none() && unit.pointee(location.ty).is_some() {
                    location = self.inside(location)?;
                }
                match (readable(unit, location.ty), location.offset) {
                    (Some(_), None) => Term::Integer(location.at),
                    (Some(scalar), Some(offset)) => Term::Stored { at: location.at, offset: offset.into(), scalar },
                    (None, _) => {
                        let (name, ty) = (self.name_at(location.at), unit.spell(location.ty));
                        return Err(self.error(format!("`{name}` does not give an integer here, but `{ty}`")));
                    }
                }
            }
            Syntax::Widened(to, value) => match self.integer_type(to) {
                Ok(scalar) if unit.platform.layout(scalar).size < 8 => {
                    let error = self.error(format!("a cast to `{to}` could change the value"));
                    return Err(error.help("leave it out: the arithmetic is exact"));
                }
                outcome => outcome.and_then(|_| self.term(value))?,
            },
            Syntax::SizeOf(written) => Term::Number(self.size_of(written)?.into()),
            Syntax::Call(name, arguments) => self.call(name, arguments)?,
            Syntax::Binary(operator, left, right) => {
                let is_null = |side: &Syntax| matches!(side, Syntax::Name(name) if name == "NULL");
                let of_truths = matches!(operator, Operator::And | Operator::Or) || is_null(left) || is_null(right);
                let read = if of_truths { Self::condition } else { Self::term };
                let (left, right) = (read(self, left)?, read(self, right)?);
                self.binary(*operator, left, right)?
            }
            Syntax::Choice(parts) => match (self.condition(&parts[0])?, self.term(&parts[1])?, self.term(&parts[2])?) {
                (Term::Number(0), _, no) => no,
                (Term::Number(_), yes, _) => yes,
                (condition, yes, no) => Term::Choice(condition.into(), yes.into(), no.into()),
            },
        })
    }

    fn binary(&self, operator: Operator, left: Term, right: Term) -> Step<Term> {
        use Operator::*;
        Ok(match (operator, left, right) {
            (Divide | Remainder, _, Term::Number(0)) => return Err(self.error("this divides by zero")),
            (ShiftLeft | ShiftRight, _, Term::Number(..0 | 64..)) => {
                return Err(self.error("a shift must be by 0 to 63 bits"));
            }
            (_, Term::Number(left), Term::Number(right)) => {
                let fits = |value: &i128| (i64::MIN.into()..=u64::MAX.into()).contains(value);
                let value = operator.apply(left, right).filter(fits);
                Term::Number(value.ok_or_else(|| self.error("a constant part of this does not fit in 64 bits"))?)
            }
            (Multiply, Term::Number(1), same) | (Multiply | Divide, same, Term::Number(1)) => same,
            (Add, Term::Number(0), same) | (Add | Subtract, same, Term::Number(0)) => same,
            (_, left, right) => Term::binary(operator, left, right),
        })
    }

    fn name_at(&self, position: usize) -> &str {
        self.site.names.get(position).map_or("return", String::as_str)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let known = self.site.names.iter().chain(self.resolver.integers.keys());
        Diagnostic::error(format!("`{}` has no parameter `{name}`, and there is no such constant", self.site.function))
            .at(self.at)
            .suggest(name, known.map(String::as_str))
    }

    /// None if `whole` is no handle, or if it has a field of this name.
    fn noted(&self, whole: &Syntax, name: &str) -> Step<Option<Term>> {
        let (api, notes) = (&self.resolver.api, &self.resolver.definitions.notes);
        let Some((at, ty)) = self.parameter(whole) else { return Ok(None) };
        let Some(handle) = self.resolver.handle_of(ty) else { return Ok(None) };
        if notes.contains(&(handle, name.to_owned())) {
            return Ok(Some(Term::Noted { at, name: name.to_owned() }));
        }
        let record = api.c.pointee(ty).map_or(ty, |(to, _)| to);
        if matches!(api.c.resolved(record), c::Type::Record(id) if !api.c[*id].fields.is_empty()) {
            return Ok(None);
        }
        let known = notes.iter().filter(|(of, _)| *of == handle).map(|(_, name)| name.as_str());
        Err(self.error(format!("no rule makes a `{}` remember `{name}`", api[handle].name.c)).suggest(name, known))
    }

    /// What a parameter points at.
    fn inside(&self, location: Location<'r>) -> Step<Location<'r>> {
        let (unit, name) = (&self.resolver.api.c, self.name_at(location.at));
        match (unit.pointee(location.ty), &location.offset) {
            (Some((ty, _)), None) => Ok(Location { offset: Some(Term::Number(0)), ty, ..location }),
            (Some(_), Some(_)) => Err(self.error(format!("a pointer inside `{name}` cannot be followed"))),
            (None, _) => Err(self.error(format!("`{name}` has no elements here: it is `{}`", unit.spell(location.ty)))),
        }
    }

    fn locate(&mut self, syntax: &Syntax) -> Step<Location<'r>> {
        let unit = &self.resolver.api.c;
        let (whole, ty, further) = match syntax {
            _ if let Some((at, ty)) = self.parameter(syntax) => return Ok(Location { at, offset: None, ty }),
            Syntax::Member(whole, name) => {
                let mut whole = self.locate(whole)?;
                if unit.pointee(whole.ty).is_some() {
                    whole = self.inside(whole)?;
                }
                let members =
                    if let c::Type::Record(id) = unit.resolved(whole.ty) { unit.members(*id) } else { vec![] };
                let member = members.iter().find(|member| member.name == name).ok_or_else(|| {
                    let error = self.error(format!("`{}` has no field `{name}`", unit.spell(whole.ty)));
                    error.suggest(name, members.iter().map(|member| member.name))
                })?;
                if member.field.bit_width.is_some() {
                    return Err(self.error(format!("`{name}` is a bit-field, which an expression cannot read")));
                }
                (whole, &member.field.ty, Term::Number((member.bit_offset / 8).into()))
            }
            Syntax::Index(whole, index) => {
                let (mut whole, mut index) = (self.locate(whole)?, self.term(index)?);
                match unit.resolved(whole.ty) {
                    c::Type::Array { of, length } => (whole.ty, index) = (of, self.bounded(index, *length)?),
                    _ => whole = self.inside(whole)?,
                }
                let (ty, size) = (whole.ty, unit.layout(whole.ty).map_or(0, |layout| layout.size));
                (whole, ty, self.binary(Operator::Multiply, index, Term::Number(size.into()))?)
            }
            Syntax::Name(name) => return Err(self.unknown(name)),
            _ => return Err(self.error("only a parameter has fields and elements")),
        };
        let offset = self.binary(Operator::Add, whole.offset.unwrap_or(Term::Number(0)), further)?;
        Ok(Location { at: whole.at, offset: Some(offset), ty })
    }

    /// An index outside its array becomes one that lies before any memory, which a wrapper refuses to read.
    fn bounded(&self, index: Term, length: Option<u64>) -> Step<Term> {
        // The index is written three times, so nested ones multiply.
        if index.parts().count() > MOST_PARTS {
            return Err(self.error("this expression is too large"));
        }
        let end = Term::Number(length.filter(|length| *length > 0).unwrap_or(u64::MAX).into());
        let is_natural = self.binary(Operator::AtLeast, index.clone(), Term::Number(0))?;
        match self.binary(Operator::And, is_natural, self.binary(Operator::Less, index.clone(), end)?)? {
            Term::Number(0) => Err(self.error("this index is outside its array")),
            Term::Number(_) => Ok(index),
            fits => Ok(Term::Choice(fits.into(), index.into(), Term::Number(i64::MIN.into()).into())),
        }
    }

    /// `((to *) pointer)[index]`
    fn cast(&mut self, to: &str, pointer: &Syntax, index: &Syntax) -> Step<Term> {
        let unit = &self.resolver.api.c;
        let scalar = self.integer_type(to)?;
        let pointer = self.locate(pointer)?;
        let (at, index) = (self.inside(pointer)?.at, self.term(index)?);
        let offset = self.binary(Operator::Multiply, index, Term::Number(unit.platform.layout(scalar).size.into()))?;
        Ok(Term::Stored { at, offset: offset.into(), scalar })
    }

    fn integer_type(&self, written: &str) -> Step<c::Scalar> {
        let scalar = self.named_type(written).and_then(|ty| readable(&self.resolver.api.c, &ty));
        scalar.ok_or_else(|| self.error(format!("`{written}` is no integer type")))
    }

    fn named_type(&self, written: &str) -> Option<c::Type> {
        let scalar = c::Scalar::ALL.iter().find(|scalar| scalar.spelling() == written).copied().map(c::Type::Scalar);
        let pointer = written.ends_with('*').then(|| c::Type::Void.pointer());
        pointer.or(scalar).or_else(|| self.resolver.find_type(written).map(|named| named.ty()))
    }

    fn size_of(&self, written: &str) -> Step<u64> {
        self.named_type(written).and_then(|ty| self.resolver.api.c.layout(&ty)).map(|layout| layout.size).ok_or_else(
            || self.error(format!("`{written}` is no type with a size")).suggest(written, self.resolver.type_names()),
        )
    }

    fn call(&mut self, name: &str, arguments: &[Syntax]) -> Step<Term> {
        let extreme = if name == "min" { Operator::Min } else { Operator::Max };
        match (name, arguments) {
            ("abs", [only]) => match self.term(only)? {
                Term::Number(number) => Ok(Term::Number(number.abs())),
                term => Ok(Term::Abs(term.into())),
            },
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                rest.iter().try_fold(self.term(first)?, |so_far, next| {
                    let next = self.term(next)?;
                    self.binary(extreme, so_far, next)
                })
            }
            ("abs", _) => Err(self.error("`abs` takes one argument")),
            ("min" | "max", _) => Err(self.error(format!("`{name}` takes two arguments or more"))),
            _ => {
                let function = self.resolver.function(name, self.at)?;
                let positions = arguments.iter().map(|argument| self.parameter(argument).map(|(at, _)| at));
                let arguments = positions.collect::<Option<_>>();
                let arguments =
                    arguments.ok_or_else(|| self.error(format!("`{name}` can be given only parameters")))?;
                Ok(Term::Asked(SizeCall { function, arguments }))
            }
        }
    }
}
