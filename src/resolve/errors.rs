//! The spec's `errors`, and how each function is checked.

use super::functions::Candidate;
use super::matching::spellings;
use super::{Resolver, Step};
use crate::api::{
    Check, Code, CodeSource, ErrorDomain, ErrorId, Failure, FunctionId, Message, MessageArgument, Refusal, Source,
    TypeId,
};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::spec::{self, Subject, Text};

/// An entry of `errors`, with what it takes to find its functions.
pub struct Domain<'a> {
    pub name: &'a Spanned<String>,
    entry: &'a spec::Errors,
    ty: StatusType<'a>,
    pub details: Vec<FunctionId>,
    pub applied: std::cell::Cell<bool>,
}

enum StatusType<'a> {
    Any,
    Named(TypeId),
    /// Such as `int`.
    Spelled(&'a str),
    /// That of an optional entry, which these headers lack.
    Absent,
}

impl<'a> Resolver<'a> {
    pub(super) fn declare_errors(&mut self) -> Step<()> {
        for (name, entry) in self.spec.errors.iter() {
            let unit = &self.api.c;
            let written = entry.ty.as_ref().unwrap_or(name);
            let is_scalar = c::Scalar::ALL.iter().any(|scalar| scalar.spelling() == written.value);
            let ty = match self.find_type(written) {
                Some(ty) if entry.ty.is_some() || entry.functions.is_none() || unit.is_integer(&ty.ty()) => {
                    StatusType::Named(ty)
                }
                _ if is_scalar => StatusType::Spelled(written),
                _ if entry.ty.is_none() && entry.functions.is_some() => StatusType::Any,
                _ if entry.optional => StatusType::Absent,
                _ => {
                    return Err(Diagnostic::error(format!("these headers have no type `{}`", written.value))
                        .at(&written.span)
                        .help("name the status's type, or say which `functions` this entry is for")
                        .suggest(written, self.type_names()));
                }
            };
            let describes = |it: &c::Signature| it.parameters.len() == 1 && unit.pointee(&it.returns).is_some();
            let details = entry
                .detail
                .iter()
                .map(|it| self.helper(it, "takes just a handle, and returns a string or another handle", describes));
            let domain =
                Domain { name, entry, ty, details: details.collect::<Step<_>>()?, applied: entry.optional.into() };
            let declared = self.error_domain(&domain)?;
            self.api.errors.push(declared);
            self.domains.push(domain);
        }
        Ok(())
    }

    pub(super) fn integers_of(&self, texts: &[Spanned<Text>]) -> Step<Vec<i128>> {
        texts.iter().map(|text| self.integer(text, &text.span, None)).collect()
    }

    fn error_domain(&self, domain: &Domain) -> Step<ErrorDomain> {
        let (unit, entry) = (&self.api.c, domain.entry);
        let failure = self.failure(domain)?;
        let code = match &entry.code {
            None => CodeSource::Status,
            Some(code) if code.value == "errno" => CodeSource::Errno,
            Some(code) => CodeSource::Function(self.helper(
                code,
                "takes the status or nothing, and returns an integer",
                |it| it.parameters.len() <= 1 && unit.is_integer(&it.returns),
            )?),
        };
        let code_type = match (code, &domain.ty) {
            (CodeSource::Function(id), _) => Some(self.candidates[id.0].function.signature.returns.clone()),
            (CodeSource::Status, StatusType::Named(ty)) => Some(ty.ty()),
            _ => None,
        };
        let enumeration = match code_type.as_ref().map(|ty| unit.resolved(ty)) {
            Some(c::Type::Enum(id)) if entry.codes.is_empty() => Some(*id),
            _ => None,
        };
        let is_failure = |value: i128| match (&failure, code) {
            (Failure::Unless(successes), CodeSource::Status) => !successes.contains(&value),
            (Failure::Negative, CodeSource::Status) => value < 0,
            (Failure::Equals(only), CodeSource::Status) => value == *only,
            _ => value != 0,
        };
        let out_of_memory = self.integers_of(&entry.out_of_memory)?;
        if let Some((_, written)) = out_of_memory
            .iter()
            .zip(&entry.out_of_memory)
            .find(|(value, _)| matches!(failure, Failure::Unless(_)) && !is_failure(**value))
        {
            let error = Diagnostic::error(format!("`{}` is no failure", written.0)).at(&written.span);
            return Err(error.help("name the code that says that memory ran out"));
        }
        let codes = self.codes(entry, code, enumeration);
        Ok(ErrorDomain {
            name: self.namer.plain(domain.name.rsplit(' ').next().unwrap_or(domain.name), Subject::Typedef),
            codes: codes.into_iter().map(|(name, value)| Code { name, value, is_failure: is_failure(value) }).collect(),
            message: entry.message.as_ref().map(|name| self.message(name, code, code_type.as_ref())).transpose()?,
            stack: None,
            out_of_memory,
            failure,
            code,
            enumeration,
        })
    }

    fn failure(&self, domain: &Domain) -> Step<Failure> {
        let (unit, entry) = (&self.api.c, domain.entry);
        match (entry.success.as_slice(), &entry.failure, &entry.predicate) {
            ([_, ..], None, None) => Ok(Failure::Unless(self.integers_of(&entry.success)?)),
            ([], Some(failure), None) if failure.0 == "negative" => Ok(Failure::Negative),
            ([], Some(failure), None) => Ok(Failure::Equals(self.integer(failure, &failure.span, None)?)),
            ([], None, Some(predicate)) => {
                let fits = |it: &c::Signature| it.parameters.len() == 1 && unit.is_integer(&it.returns);
                Ok(Failure::Predicate(self.helper(predicate, "takes just the status, and returns an integer", fits)?))
            }
            _ => Err(Diagnostic::error(format!(
                "`{}` must say in one way which statuses are failures",
                domain.name.value
            ))
            .at(&domain.name.span)
            .help("give exactly one of `success`, `failure` and `predicate`")),
        }
    }

    fn codes(
        &self,
        entry: &spec::Errors,
        code: CodeSource,
        enumeration: Option<c::EnumId>,
    ) -> Vec<(crate::api::Name, i128)> {
        let unit = &self.api.c;
        let enumerators = |index: usize| self.api.enums[index].enumerators.iter().zip(&unit.enums[index].enumerators);
        if let Some(id) = enumeration {
            return enumerators(id.0).map(|(name, it)| (name.clone(), it.value)).collect();
        }
        if code == CodeSource::Status && entry.failure.as_ref().is_some_and(|it| it.0 == "NULL") {
            return vec![(self.namer.plain("NULL_RESULT", Subject::Constant), 0)];
        }
        if code == CodeSource::Errno {
            return unit
                .errno
                .iter()
                .map(|(name, value)| (self.namer.plain(name, Subject::Constant), *value))
                .collect();
        }
        let is_code = |name: &str| entry.codes.matches(name) || entry.success.iter().any(|success| success.0 == name);
        let constants =
            unit.constants.iter().filter(|it| matches!(it.value, c::Literal::Integer(_)) && is_code(&it.name));
        let constants = constants.map(|it| (self.namer.plain(&it.name, Subject::Constant), self.integers[&it.name]));
        let enumerators = (0..unit.enums.len()).flat_map(enumerators).filter(|(name, _)| is_code(&name.c));
        let borrowed = self.borrowed_integers.iter().filter(|(name, _)| is_code(name));
        let borrowed = borrowed.map(|(name, value)| (self.namer.plain(name, Subject::Constant), *value));
        enumerators.map(|(name, it)| (name.clone(), it.value)).chain(constants).chain(borrowed).collect()
    }

    fn message(&self, name: &Spanned<String>, code: CodeSource, code_type: Option<&c::Type>) -> Step<Message> {
        let unit = &self.api.c;
        let is_text =
            |ty: &c::Type| unit.pointee(ty).and_then(|(to, _)| unit.scalar(to)).is_some_and(c::Scalar::is_byte);
        let delivers = |it: &c::Parameter| unit.pointee(&it.ty).is_some_and(|(to, _)| is_text(to));
        let through_parameter = |it: &c::Signature| !is_text(&it.returns) && it.parameters.last().is_some_and(delivers);
        let inputs = |it: &c::Signature| it.parameters.len() - usize::from(through_parameter(it));
        let needed = "takes the code or nothing, and gives a string; one that takes a handle belongs in `detail`";
        let function = self.helper(name, needed, |it| {
            (is_text(&it.returns) || through_parameter(it))
                && (inputs(it) == 0 || inputs(it) == 1 && unit.is_integer(&it.parameters[0].ty))
        })?;
        let signature = &self.candidates[function.0].function.signature;
        let takes = match (inputs(signature), code, code_type) {
            (0, ..) => MessageArgument::Nothing,
            (_, CodeSource::Function(id), Some(ty))
                if unit.resolved(&signature.parameters[0].ty) != unit.resolved(ty)
                    && !self.candidates[id.0].function.signature.parameters.is_empty() =>
            {
                MessageArgument::Status
            }
            _ => MessageArgument::Code,
        };
        Ok(Message { function, takes, through_parameter: through_parameter(signature) })
    }

    fn is_status(&self, domain: &Domain, ty: &c::Type) -> bool {
        let unit = &self.api.c;
        match domain.ty {
            StatusType::Any => unit.is_integer(ty) || unit.pointee(ty).is_some(),
            StatusType::Absent => false,
            StatusType::Spelled(spelling) => spellings(Some(ty), unit).iter().any(|it| it == spelling),
            StatusType::Named(TypeId::Typedef(id)) if !matches!(unit.resolved(&unit[id].ty), c::Type::Enum(_)) => {
                unit.typedef_chain(ty).any(|it| it == id)
            }
            StatusType::Named(named) => unit.resolved(ty) == unit.resolved(&named.ty()),
        }
    }

    /// Where a function gives a status of `domain`, and its type.
    fn status_of(&self, domain: &Domain, candidate: &Candidate) -> Option<(Source, c::Type)> {
        let signature = &candidate.function.signature;
        let through =
            signature.parameters.iter().zip(&candidate.names).enumerate().find_map(|(index, (parameter, name))| {
                let (to, constant) = self.api.c.pointee(&parameter.ty)?;
                (!constant && self.is_status(domain, to) && domain.entry.parameter.matches(name))
                    .then(|| (Source::Parameter(index), to.clone()))
            });
        let returned = self.is_status(domain, &signature.returns).then(|| (Source::Return, signature.returns.clone()));
        if matches!(domain.ty, StatusType::Any) { through.or(returned) } else { returned.or(through) }
    }

    /// The function's check, and the place that asks for it. Of entries that both apply, the last is taken.
    pub(super) fn check(&self, id: FunctionId) -> Step<Option<(Check, &'a Span)>> {
        let candidate = &self.candidates[id.0];
        let function = &candidate.function;
        let is_named = |pattern: &spec::Pattern| pattern.matches(&function.name) || pattern.matches(&function.declared);
        let found = match &candidate.settings.check {
            Some(check) if matches!(&***check, "none" | "false") => None,
            Some(check) => {
                let index = self.spec.errors.position(check, "errors", &check.span)?;
                Some((
                    index,
                    self.status_of(&self.domains[index], candidate).ok_or_else(|| {
                        let error = Diagnostic::error(format!("`{}` gives no status of `{}`", function.name, check.0));
                        error.at(&check.span).help("narrow the rule with `returns:`")
                    })?,
                ))
            }
            None => self.domains.iter().enumerate().rev().find_map(|(index, domain)| {
                let (declared, entry) = (&self.api.errors[index], domain.entry);
                let is_helper = declared.failure == Failure::Predicate(id)
                    || declared.code == CodeSource::Function(id)
                    || declared.message.is_some_and(|it| it.function == id && !it.through_parameter);
                let applies = !is_named(&entry.exempt) && !is_helper && entry.functions.as_ref().is_none_or(is_named);
                Some((index, self.status_of(domain, candidate).filter(|_| applies)?))
            }),
        };
        let Some((index, (status, ty))) = found else {
            return match &candidate.settings.answers {
                Some(answers) => Err(Diagnostic::error(format!("`{}` has answers, but is not checked", function.name))
                    .at(&answers.span)
                    .help("add its status type to `errors`, or narrow the rule")),
                None => Ok(None),
            };
        };
        let domain = &self.domains[index];
        domain.applied.set(true);
        self.check_comparable(&self.api.errors[index].failure, &ty, domain, function)?;
        let answers = self.listed_integers(candidate.settings.answers.as_ref())?;
        let refusal = candidate.settings.refuses_with.as_ref().map(|codes| match codes.as_slice() {
            [only] if only.0 == "any" => Ok(Refusal::Any),
            _ => self.listed_integers(Some(codes)).map(Refusal::Codes),
        });
        let refusal = refusal.transpose()?;
        Ok(Some((
            Check { domain: ErrorId(index), status, ty, answers, refusal, detail: None, retry: false },
            &domain.name.span,
        )))
    }

    pub(super) fn listed_integers(&self, list: Option<&Spanned<Vec<Text>>>) -> Step<Vec<i128>> {
        list.iter().flat_map(|list| list.iter().map(|text| self.integer(text, &list.span, None))).collect()
    }

    /// Refuses a test that could never be true, since every failure would pass for success.
    fn check_comparable(&self, failure: &Failure, ty: &c::Type, domain: &Domain, function: &c::Function) -> Step<()> {
        let unit = &self.api.c;
        let range = unit.platform.range(unit.scalar(ty).unwrap_or(c::Scalar::UIntPtr));
        let cure = match failure {
            Failure::Negative if *range.start() == 0 => {
                "it is never negative; use `failure: NULL`, a value, or a `predicate`".to_owned()
            }
            Failure::Equals(value) if self.stored(*value, ty, &domain.name.span).is_err() => {
                format!("its values are {} to {}", range.start(), range.end())
            }
            _ => return Ok(()),
        };
        let message = format!("`{}` returns `{}`, which cannot fail in this way", function.name, unit.spell(ty));
        Err(Diagnostic::error(message)
            .at(domain.entry.failure.as_ref().map_or(&domain.name.span, |it| &it.span))
            .help(cure))
    }
}
