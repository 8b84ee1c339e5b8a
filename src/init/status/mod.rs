//! Guessing how a library reports failure.

mod codes;
mod evidence;
mod helpers;

use super::clues::{Clues, Phrase};
use super::comment::Comment;
use super::outputs::Outputs;
use super::rules::{Reason, Rules};
use super::{Starter, literally};
use crate::c;
use indexmap::IndexMap;

/// Why an entry is there. The template has the words for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Type,
    Functions,
    Comments,
    /// From here on, it is commented out.
    PerhapsType,
    PerhapsHandle,
    PerhapsFunctions,
}

/// An entry of `errors`.
pub struct Status {
    pub name: String,
    pub ground: Ground,
    /// Its keys and their values.
    pub keys: Vec<(&'static str, Vec<String>)>,
    /// The name of the pointer through which some functions give it.
    pub parameter: Option<String>,
    /// The functions that return it.
    pub functions: Vec<String>,
}

impl Status {
    fn new(name: &str, ground: Ground, functions: &[&Clues]) -> Self {
        let functions = functions.iter().map(|it| it.function.name.clone()).collect();
        Self { name: name.to_owned(), ground, keys: Vec::new(), parameter: None, functions }
    }

    fn with<'a>(mut self, key: &'static str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.into_iter().map(literally).collect();
        self.keys.extend((!names.is_empty()).then_some((key, names)));
        self
    }

    /// For its own functions only, rather than for all that return its type.
    fn listed(self) -> Self {
        let functions = self.functions.clone();
        self.with("functions", functions.iter().map(String::as_str))
    }

    pub fn is_commented_out(&self) -> bool {
        matches!(self.ground, Ground::PerhapsType | Ground::PerhapsHandle | Ground::PerhapsFunctions)
    }

    pub fn margin(&self) -> &'static str {
        if self.is_commented_out() { "  # " } else { "  " }
    }

    pub fn value(&self, names: &[String]) -> String {
        Starter::wrapped(names, self.margin())
    }
}

struct Guesser<'a> {
    unit: &'a c::Unit,
    functions: Vec<&'a c::Function>,
    outputs: &'a Outputs<'a>,
    rules: &'a mut Rules,
    found: Vec<Status>,
}

/// The entries of `errors`. `ids` are the integer types that stand for objects.
pub fn guess(unit: &c::Unit, clues: &[Clues], outputs: &Outputs, ids: &[&str], rules: &mut Rules) -> Vec<Status> {
    let mut by_type: IndexMap<&c::Type, Vec<&Clues>> = IndexMap::new();
    for it in clues.iter().filter(|it| unit.is_integer(it.returns())) {
        let ty = if let ty @ c::Type::Enum(_) = unit.resolved(it.returns()) { ty } else { it.returns() };
        let ty = by_type.keys().copied().find(|known| matches!(ty, c::Type::Enum(_)) && unit.resolved(known) == ty);
        by_type.entry(ty.unwrap_or(it.returns())).or_default().push(it);
    }
    by_type.sort_by_cached_key(|_, functions| std::cmp::Reverse(functions.len()));
    let functions = clues.iter().map(|it| it.function).collect();
    let mut guesser = Guesser { unit, functions, outputs, rules, found: Vec::new() };
    by_type.retain(|ty, functions| !guesser.by_type(ty, functions, ids));
    guesser.by_function(&by_type);
    guesser.found.sort_by_key(Status::is_commented_out);
    guesser.found
}

impl Guesser<'_> {
    fn is_signed(&self, ty: &c::Type) -> bool {
        matches!(self.unit.resolved(ty), c::Type::Scalar(it) if self.unit.platform.is_signed(*it) && !it.is_byte())
    }

    /// Adds an entry for all that return `ty`, if the type itself is evidence. Says whether it did.
    fn by_type(&mut self, ty: &c::Type, returning: &[&Clues], ids: &[&str]) -> bool {
        let (unit, name) = (self.unit, self.unit.spell(ty));
        let words = Phrase::of(&name).without(&Phrase::of("t_e"));
        let is_named_so =
            words.ends_with(&["err", "error", "errno", "status", "result", "errcode", "errorcode", "retcode"])
                || words.has(&["ret", "return", "rc"])
                || words.ends_with(&["code"]) && matches!(unit.resolved(ty), c::Type::Enum(_));
        let is_common = returning.len() * 4 >= self.functions.len();
        let (exempt, checked): (Vec<&Clues>, Vec<&Clues>) =
            returning.iter().partition(|it| evidence::reports_a_status(it));
        let entry = |ground| Status::new(&name, ground, &checked);
        let parameter = helpers::parameter(unit, &self.functions, ty).filter(|_| !matches!(ty, c::Type::Scalar(_)));
        let status = if let c::Type::Enum(id) = unit.resolved(ty) {
            let all = unit[*id].enumerators.iter().map(|it| it.name.as_str());
            let Some(success) = all.clone().find(|name| codes::means_success(name)) else { return false };
            let has_failure =
                all.clone().any(|name| Phrase::of(name).has(&["error", "err", "failed", "failure", "fail", "invalid"]));
            if !is_named_so && !is_common && !has_failure {
                return false;
            }
            if codes::are_outcomes(&unit[*id].enumerators) {
                self.add_answers(&checked, all.filter(|name| *name != success));
                entry(Ground::Type).with("success", [success])
            } else {
                entry(Ground::PerhapsType).with("success", all.filter(|name| codes::means_success(name)))
            }
        } else if let Some(predicate) = helpers::predicate(unit, &self.functions, ty) {
            let status = Status { name: self.unused("status"), ..entry(Ground::Type) };
            status.with("type", [name.as_str()]).with("predicate", [predicate])
        } else if let c::Type::Typedef(id) = ty {
            let comment = Comment::overall(&unit[*id].origin.doc);
            let is_said = comment.about(&["negative"]).says(&["failure", "error", "errors", "failed", "fails"]);
            match codes::listed(unit).filter(|_| is_named_so && !is_said || is_common && parameter.is_some()) {
                Some((success, codes)) => self.with_codes(entry(Ground::Type), ty, success, &codes, &checked),
                None if !self.is_signed(ty) => return false,
                None if ids.contains(&name.as_str()) => entry(Ground::PerhapsHandle).with("failure", ["negative"]),
                None if is_said => entry(Ground::Type).with("failure", ["negative"]),
                None if is_named_so => entry(Ground::PerhapsType).with("failure", ["negative"]),
                None => return false,
            }
        } else {
            return false;
        };
        if checked.is_empty() {
            return false;
        }
        let is_sure = !status.is_commented_out();
        let status = (status.with("message", helpers::message(unit, &self.functions, ty)))
            .with("exempt", exempt.iter().map(|it| it.function.name.as_str()))
            .with("parameter", parameter.as_deref());
        self.found.push(Status { parameter: parameter.filter(|_| is_sure), ..status });
        is_sure
    }

    /// Adds entries for those functions with a plain integer for which there is evidence, and suggests the rest.
    fn by_function(&mut self, by_type: &IndexMap<&c::Type, Vec<&Clues>>) {
        let (unit, int) = (self.unit, c::Type::Scalar(c::Scalar::Int));
        let is_suggested = |it: &Clues| self.found.iter().any(|status| status.name == unit.spell(it.returns()));
        let signed = by_type.values().flatten().copied().filter(|it| self.is_signed(it.returns()));
        let (suggested, mut open): (Vec<&Clues>, Vec<&Clues>) = signed.partition(|it| is_suggested(it));
        let is_int = |it: &Clues| *unit.resolved(it.returns()) == int;
        let message = helpers::message(unit, &self.functions, &int);
        let has_a_type = self.found.iter().any(|status| status.ground == Ground::Type);
        let listed = codes::listed(unit).filter(|(_, codes)| !has_a_type && (message.is_some() || are_negative(codes)));
        if let Some((success, codes)) = &listed {
            let is_checked = |it: &&Clues| {
                is_int(it)
                    && if are_negative(codes) {
                        evidence::is_said_to_be_negative(it, true) || evidence::acts(it, self.outputs)
                    } else {
                        evidence::only_succeeds_or_fails(it, success, self.outputs)
                    }
            };
            let checked: Vec<&Clues>;
            (checked, open) = open.into_iter().partition(is_checked);
            if !checked.is_empty() {
                let status = Status::new(&self.unused("status"), Ground::Functions, &checked);
                let status = self.with_codes(status, &int, success, codes, &checked);
                self.found.push(status.with("message", message).listed());
            }
        }
        let is_said = |it: &&Clues| evidence::is_said_to_be_negative(it, false);
        let (mut said, mut open): (Vec<&Clues>, Vec<&Clues>) = open.into_iter().partition(is_said);
        said.extend(suggested.into_iter().filter(is_said));
        let last_message = helpers::last_message(unit, &self.functions);
        if !said.is_empty() {
            let status = Status::new(&self.unused("negative"), Ground::Comments, &said);
            self.found.push(status.with("failure", ["negative"]).with("message", last_message).listed());
        }
        // A typedef that few functions return is some other number.
        let is_usual = |it: &Clues| by_type.get(it.returns()).is_some_and(|all| all.len() >= 5);
        let may_be_one = |it: &Clues| match it.returns() {
            c::Type::Scalar(c::Scalar::Int) => true,
            c::Type::Scalar(c::Scalar::SSize) => listed.is_none(),
            _ => is_int(it) && is_usual(it),
        };
        open.retain(|it| may_be_one(it) && !evidence::gives_an_answer(it));
        if !open.is_empty() {
            let status = Status::new(&self.unused("unchecked"), Ground::PerhapsFunctions, &open);
            let status = match &listed {
                Some((success, codes)) => self.with_codes(status, &int, success, codes, &[]),
                None => status.with("failure", ["negative"]),
            };
            self.found.push(status.with("message", message.or(last_message)).listed());
        }
    }

    fn with_codes(
        &mut self,
        status: Status,
        ty: &c::Type,
        success: &str,
        codes: &[(&str, i128)],
        checked: &[&Clues],
    ) -> Status {
        let by_sign = are_negative(codes) && self.is_signed(ty);
        let failures = codes.iter().filter(|(_, value)| !by_sign || *value < 0).map(|(name, _)| *name);
        self.add_answers(checked, failures.clone());
        if by_sign { status.with("failure", ["negative"]) } else { status.with("success", [success]) }
            .with("codes", failures)
    }

    fn add_answers<'a>(&mut self, checked: &[&Clues], codes: impl Iterator<Item = &'a str>) {
        let codes: Vec<(&str, Phrase)> = codes.map(|name| (name, Phrase::of(name))).collect();
        for it in checked {
            let answers = codes::answers(it, &codes);
            if !answers.is_empty() {
                self.rules.add(Reason::Answers, it, None, format!("answers: [{}]", answers.join(", ")));
            }
        }
    }

    /// A key for an entry that is no type's name, and no other entry's.
    fn unused(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let types = self.unit.typedefs.iter().map(|it| &it.name).chain(self.unit.enums.iter().map(|it| &it.name));
        while types.clone().chain(self.found.iter().map(|it| &it.name)).any(|taken| *taken == name) {
            name.push('_');
        }
        name
    }
}

fn are_negative(codes: &[(&str, i128)]) -> bool {
    codes.iter().filter(|(_, value)| *value < 0).count() > 2
}
