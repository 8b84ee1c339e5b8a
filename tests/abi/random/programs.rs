//! The program in each language. It reads what C made, passes that back, passes a record of its own, and returns one
//! from a callback. It prints the label of each check that fails, and then how many checks there were.

use super::model::{Class, Field, Leaf, Number, Record, Step, VECTORS};
use crate::common::Report;
use crate::languages::Language;

/// A program that runs these calls of `expect`.
pub fn in_frame(language: Language, cases: &str) -> String {
    let frame = match language {
        Language::R => include_str!("main.R"),
        Language::Julia => include_str!("main.jl"),
        Language::Ada => include_str!("main.adb"),
    };
    frame.replace("CASES", cases)
}

pub struct Program<'a> {
    language: Language,
    records: &'a [Record],
    /// For each record, its name, and those of its `make`, `check` and `relay` unless they were skipped.
    names: Vec<(&'a str, [Option<&'a str>; 3])>,
}

impl<'a> Program<'a> {
    pub fn new(language: Language, records: &'a [Record], report: &'a Report) -> Self {
        let name = |kind: &str, name: String| {
            let binding = &report.find(kind, &name)["targets"][language.name()];
            let has_reason =
                kind == "function" && binding["skipped"].as_str().is_some_and(|it| it.contains("by value"));
            assert!(has_reason || binding["name"].is_string(), "{name} is not bound: {binding}");
            binding["name"].as_str()
        };
        let names = |(at, record): (usize, &Record)| {
            let ty = name(if record.is_bare { "typedef" } else { "record" }, format!("shape{at}")).unwrap();
            (ty, ["make", "check", "relay"].map(|verb| name("function", format!("{verb}{at}"))))
        };
        Self { language, records, names: records.iter().enumerate().map(names).collect() }
    }

    pub fn names(&self) -> Vec<&str> {
        self.names.iter().flat_map(|(ty, functions)| functions.iter().flatten().chain([ty])).copied().collect()
    }

    pub fn bound_functions(&self) -> usize {
        self.names().len() - self.records.len()
    }

    pub fn checks(&self) -> usize {
        let count = |(record, (_, functions)): (&Record, &(&str, [Option<&str>; 3]))| {
            let [make, check, relay] = functions.map(|name| usize::from(name.is_some()));
            make * (record.leaves.len() + check) + check + 3 * relay
        };
        self.records.iter().zip(&self.names).map(count).sum()
    }

    pub fn source(&self) -> String {
        let cases: String = (0..self.records.len()).map(|at| self.case(at)).collect();
        in_frame(self.language, &cases)
    }

    fn literal(&self, number: Number) -> String {
        number.literal(match self.language {
            Language::R => ["FALSE", "TRUE"],
            Language::Julia => ["false", "true"],
            Language::Ada => ["False", "True"],
        })
    }

    fn expect(&self, at: usize, label: &str, found: &str, class: Class, value: &str) -> String {
        match (self.language, class) {
            (Language::Ada, Class::Bool) => format!("Expect (\"shape{at} {label}\", Boolean ({found}) = {value});\n"),
            (Language::Ada, _) => {
                format!("Expect (\"shape{at} {label}\", Long_Float ({found}) = Long_Float ({value}));\n")
            }
            _ => format!("expect(\"shape{at} {label}\", {found}, {value})\n"),
        }
    }

    fn case(&self, at: usize) -> String {
        let (record, (ty, [make, check, relay])) = (&self.records[at], self.names[at]);
        let call = |function: &str, middle: Option<&str>| {
            let literals = |numbers: &[Number]| numbers.iter().map(|&it| self.literal(it)).collect::<Vec<_>>();
            let arguments =
                [literals(&record.before), middle.map(str::to_owned).into_iter().collect(), literals(&record.after)];
            match arguments.concat().join(", ") {
                none if none.is_empty() && self.language == Language::Ada => function.to_owned(),
                arguments => format!("{function}({arguments})"),
            }
        };
        let read = |leaf: &Leaf| {
            let (class, value) = (leaf.number.scalar.class, self.literal(leaf.number));
            self.expect(at, &leaf.selection(), &self.place("made", leaf), class, &value)
        };
        let pass = |which| check.map(|check| self.expect(at, which, &call(check, Some(which)), Class::Signed, "1"));
        let visit = if self.language == Language::Ada { "visit'Access" } else { "visit" };
        let checks: String = (make.iter().flat_map(|_| record.leaves.iter().map(read).chain(pass("made"))))
            .chain(pass("built"))
            .chain(relay.map(|relay| self.expect(at, "relayed", &format!("{relay}({visit})"), Class::Signed, "1")))
            .collect();
        let (made, callback) = (make.map(|make| call(make, None)), self.callback(at));
        match self.language {
            Language::R | Language::Julia => {
                let made = made.map(|made| format!("made = {made}\n")).unwrap_or_default();
                format!("{made}built = {}\n{callback}{checks}", self.construct(at, &mut record.leaves.iter()))
            }
            Language::Ada => {
                let made = made.map(|made| format!("made : constant {ty} := {made};\n")).unwrap_or_default();
                let store = |leaf| format!("{} := {};\n", self.place("built", leaf), self.literal(leaf.number));
                let stores: String = record.leaves.iter().map(store).collect();
                format!("declare\n{made}built : {ty};\n{callback}begin\n{stores}{checks}end;\n")
            }
        }
    }

    /// Defines `visit`. The arguments after the record are wrong if that took the wrong number of registers.
    fn callback(&self, at: usize) -> String {
        let (ty, (integers, doubles)) = (self.names[at].0, self.records[at].before_in_callback());
        let before = std::iter::repeat_n("long", integers).chain(std::iter::repeat_n("double", doubles));
        let before = before.enumerate().map(|(position, ty)| (format!("p{position}"), ty));
        let parameters = before.chain([("v".into(), ty), ("whole".into(), "long"), ("fraction".into(), "double")]);
        let checks = self.expect(at, "callback's integer", "whole", Class::Signed, "7")
            + &self.expect(at, "callback's double", "fraction", Class::Float, "2.5");
        let names = parameters.clone().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        match self.language {
            Language::R => format!("visit = function({names}) {{\n{checks}v\n}}\n"),
            Language::Julia => format!("visit = function ({names})\n{checks}v\nend\n"),
            Language::Ada => {
                let formals = parameters.map(|(name, ty)| format!("{name} : {ty}")).collect::<Vec<_>>().join("; ");
                format!("function visit ({formals}) return {ty} is\nbegin\n{checks}return v;\nend;\n")
            }
        }
    }

    fn place(&self, variable: &str, leaf: &Leaf) -> String {
        let step = |step: &Step| match (*step, self.language) {
            (Step::Field(at), Language::R) => format!("$f{at}"),
            (Step::Field(at), _) => format!(".f{at}"),
            (Step::Element(at) | Step::Lane(at), Language::Ada) => format!(" ({at})"),
            (Step::Element(at) | Step::Lane(at), Language::R) => format!("[[{}]]", at + 1),
            (Step::Element(at), Language::Julia) => format!("[{}]", at + 1),
            (Step::Lane(at), Language::Julia) => format!("[{}].value", at + 1),
        };
        variable.to_owned() + &leaf.path.iter().map(step).collect::<String>()
    }

    /// A call of record `at`'s constructor in R or Julia, which uses up its leaves.
    fn construct(&self, at: usize, leaves: &mut std::slice::Iter<Leaf>) -> String {
        let record = &self.records[at];
        if record.is_bare {
            return self.value(record.fields[0], leaves);
        }
        let arguments = record.valued().map(|(position, field)| format!("f{position} = {}", self.value(field, leaves)));
        format!("{}({})", self.names[at].0, arguments.collect::<Vec<_>>().join(", "))
    }

    fn value(&self, field: Field, leaves: &mut std::slice::Iter<Leaf>) -> String {
        let mut literals = |count| leaves.take(count).map(|it| self.literal(it.number)).collect::<Vec<_>>().join(", ");
        let (in_r, items) = match field {
            Field::Array(_, length) => ("c", literals(length)),
            Field::Vector(kind) => ("c", literals(VECTORS[kind].1)),
            Field::Pair(inner) => ("list", [(); 2].map(|()| self.construct(inner, leaves)).join(", ")),
            Field::Record(inner) => return self.construct(inner, leaves),
            _ => return literals(1),
        };
        if self.language == Language::R { format!("{in_r}({items})") } else { format!("({items},)") }
    }
}
