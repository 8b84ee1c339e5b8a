//! The program in each language. It reads what C made, passes that back, and passes a record of its own.
//! It prints the label of each check that fails, and then how many checks there were.

use super::model::{Class, Field, Leaf, Number, Record};
use crate::common::Report;
use crate::languages::Language;

pub struct Program<'a> {
    language: Language,
    records: &'a [Record],
    /// For each record, its name and those of its `make` and `check`.
    names: Vec<[&'a str; 3]>,
}

impl<'a> Program<'a> {
    pub fn new(language: Language, records: &'a [Record], report: &'a Report) -> Self {
        let name = |(kind, name): (&str, String)| {
            let binding = &report.find(kind, &name)["targets"][language.name()];
            binding["name"].as_str().unwrap_or_else(|| panic!("{name} is not bound: {binding}"))
        };
        let names = |at| {
            [("record", format!("shape{at}")), ("function", format!("make{at}")), ("function", format!("check{at}"))]
        };
        Self { language, records, names: (0..records.len()).map(|at| names(at).map(name)).collect() }
    }

    pub fn names(&self) -> Vec<&str> {
        self.names.concat()
    }

    pub fn checks(&self) -> usize {
        self.records.iter().map(|record| record.leaves.len() + 2).sum()
    }

    pub fn source(&self) -> String {
        let cases: String = (0..self.records.len()).map(|at| self.case(at)).collect();
        let frame = match self.language {
            Language::R => include_str!("main.R"),
            Language::Julia => include_str!("main.jl"),
            Language::Ada => include_str!("main.adb"),
        };
        frame.replace("CASES", &cases)
    }

    fn literal(&self, number: Number) -> String {
        number.literal(match self.language {
            Language::R => ["FALSE", "TRUE"],
            Language::Julia => ["false", "true"],
            Language::Ada => ["False", "True"],
        })
    }

    fn case(&self, at: usize) -> String {
        let (record, [ty, make, check]) = (&self.records[at], self.names[at]);
        let call = |function: &str, middle: Option<&str>| {
            let literals = |numbers: &[Number]| numbers.iter().map(|&it| self.literal(it)).collect::<Vec<_>>();
            let arguments =
                [literals(&record.before), middle.map(str::to_owned).into_iter().collect(), literals(&record.after)];
            match arguments.concat().join(", ") {
                none if none.is_empty() && self.language == Language::Ada => function.to_owned(),
                arguments => format!("{function}({arguments})"),
            }
        };
        let expect = |label: &str, found: String, class: Class, value: String| match (self.language, class) {
            (Language::Ada, Class::Bool) => format!("Expect (\"shape{at} {label}\", Boolean ({found}) = {value});\n"),
            (Language::Ada, _) => {
                format!("Expect (\"shape{at} {label}\", Long_Float ({found}) = Long_Float ({value}));\n")
            }
            _ => format!("expect(\"shape{at} {label}\", {found}, {value})\n"),
        };
        let reads = record.leaves.iter().map(|leaf| {
            expect(&leaf.selection("."), self.place("made", leaf), leaf.number.scalar.class, self.literal(leaf.number))
        });
        let passes = ["made", "built"].map(|which| expect(which, call(check, Some(which)), Class::Signed, "1".into()));
        let (made, checks) = (call(make, None), reads.chain(passes).collect::<String>());
        match self.language {
            Language::R => {
                format!("made <- {made}\nbuilt <- {}\n{checks}", self.construct(at, &mut record.leaves.iter()))
            }
            Language::Julia => {
                format!("made = {made}\nbuilt = {}\n{checks}", self.construct(at, &mut record.leaves.iter()))
            }
            Language::Ada => {
                let store = |leaf| format!("{} := {};\n", self.place("built", leaf), self.literal(leaf.number));
                let stores: String = record.leaves.iter().map(store).collect();
                format!("declare\nmade : constant {ty} := {made};\nbuilt : {ty};\nbegin\n{stores}{checks}end;\n")
            }
        }
    }

    fn place(&self, variable: &str, leaf: &Leaf) -> String {
        let field = format!("{variable}{}", leaf.selection(if self.language == Language::R { "$" } else { "." }));
        match (leaf.element, self.language) {
            (None, _) => field,
            (Some(at), Language::Ada) => format!("{field} ({at})"),
            (Some(at), _) => format!("{field}[{}]", at + 1),
        }
    }

    /// A call of record `at`'s constructor in R or Julia, which uses up its leaves.
    fn construct(&self, at: usize, leaves: &mut std::slice::Iter<Leaf>) -> String {
        let record = &self.records[at];
        let fields =
            record.fields.iter().enumerate().filter(|(at, _)| record.active.is_none_or(|active| active == *at));
        let arguments = fields.map(|(position, field)| {
            let mut literals =
                |count| leaves.take(count).map(|it| self.literal(it.number)).collect::<Vec<_>>().join(", ");
            let value = match *field {
                Field::Scalar(_) | Field::Bits(..) => literals(1),
                Field::Array(_, length) if self.language == Language::R => format!("c({})", literals(length)),
                Field::Array(_, length) => format!("({},)", literals(length)),
                Field::Record(inner) => self.construct(inner, leaves),
            };
            format!("f{position} = {value}")
        });
        format!("{}({})", self.names[at][0], arguments.collect::<Vec<_>>().join(", "))
    }
}
