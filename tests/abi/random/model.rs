//! Random records and signatures, with the values that travel through them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// A record that would have more scalars than this gets no further record inside.
const MOST_LEAVES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Signed,
    Unsigned,
    Float,
    Bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    pub spelling: &'static str,
    pub class: Class,
    pub bits: u32,
}

const fn scalar(spelling: &'static str, class: Class, bits: u32) -> Scalar {
    Scalar { spelling, class, bits }
}

const FLOATS: [Scalar; 2] = [scalar("float", Class::Float, 32), scalar("double", Class::Float, 64)];

const INTEGERS: [Scalar; 10] = [
    scalar("int8_t", Class::Signed, 8),
    scalar("uint8_t", Class::Unsigned, 8),
    scalar("short", Class::Signed, 16),
    scalar("unsigned short", Class::Unsigned, 16),
    scalar("int", Class::Signed, 32),
    scalar("unsigned", Class::Unsigned, 32),
    scalar("long", Class::Signed, 64),
    scalar("uint64_t", Class::Unsigned, 64),
    scalar("size_t", Class::Unsigned, 64),
    scalar("_Bool", Class::Bool, 1),
];

#[derive(Clone, Copy, Debug)]
pub enum Field {
    Scalar(Scalar),
    Bits(Scalar, u32),
    Array(Scalar, usize),
    /// An earlier record.
    Record(usize),
}

#[derive(Clone, Debug)]
pub struct Record {
    /// For a union, the field that holds the value.
    pub active: Option<usize>,
    pub attribute: &'static str,
    /// Field N is called `fN`.
    pub fields: Vec<Field>,
    /// The parameters that come before and after the record when it is passed, which use up registers.
    pub before: Vec<Number>,
    pub after: Vec<Number>,
    /// The scalars that hold its value.
    pub leaves: Vec<Leaf>,
}

#[derive(Clone, Debug)]
pub struct Leaf {
    /// The field to take at each level.
    pub path: Vec<usize>,
    /// The element of the last, from 0.
    pub element: Option<usize>,
    pub number: Number,
}

/// A value of a scalar type that every language writes exactly.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub scalar: Scalar,
    /// For a floating-point number, in quarters.
    amount: i64,
}

impl Number {
    fn new(scalar: Scalar, bits: u32, seed: u64) -> Self {
        // R reads 53 bits exactly, a float holds 24, and R's integers lack the lowest value.
        let bits = if scalar.class == Class::Float { 20 } else { bits.min(53) };
        let amount = match scalar.class {
            Class::Unsigned | Class::Bool => (seed >> (64 - bits)).cast_signed(),
            Class::Signed | Class::Float => (seed.cast_signed() >> (64 - bits)) | i64::from(bits > 1),
        };
        Self { scalar, amount }
    }

    /// As a literal, in a language that spells its truth values so.
    pub fn literal(self, truths: [&str; 2]) -> String {
        match self.scalar.class {
            Class::Bool => truths[self.amount as usize].to_owned(),
            Class::Float => format!("{:.2}", self.amount as f64 / 4.0),
            Class::Signed | Class::Unsigned => self.amount.to_string(),
        }
    }
}

/// `count` records, the same for the same `seed`.
pub fn records(seed: u64, count: usize) -> Vec<Record> {
    let generator = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let mut dice = Dice(TestRunner::new_with_rng(Config::default(), generator));
    let mut records = Vec::new();
    for _ in 0..count {
        records.push(dice.record(&records));
    }
    records
}

struct Dice(TestRunner);

impl Dice {
    fn roll<S: Strategy>(&mut self, strategy: S) -> S::Value {
        strategy.new_tree(&mut self.0).unwrap().current()
    }

    fn scalar(&mut self) -> Scalar {
        self.roll(prop_oneof![select(&FLOATS[..]), select(&INTEGERS[..])])
    }

    fn number(&mut self, scalar: Scalar, bits: u32) -> Number {
        Number::new(scalar, bits, self.roll(any::<u64>()))
    }

    fn parameters(&mut self, most: usize) -> Vec<Number> {
        let scalars: Vec<Scalar> = (0..self.roll(0..=most)).map(|_| self.scalar()).collect();
        scalars.into_iter().map(|scalar| self.number(scalar, scalar.bits)).collect()
    }

    fn field(&mut self, earlier: &[Record]) -> Field {
        let small: Vec<usize> = (0..earlier.len()).filter(|&at| earlier[at].leaves.len() < MOST_LEAVES / 2).collect();
        match self.roll(0..10) {
            0 | 1 if !small.is_empty() => Field::Record(*self.roll(any::<Index>()).get(&small)),
            2 => Field::Array(self.scalar(), self.roll(1..=3_usize)),
            3 | 4 => {
                let scalar = self.roll(select(&INTEGERS[..]));
                Field::Bits(scalar, self.roll(1..=scalar.bits))
            }
            _ => Field::Scalar(self.scalar()),
        }
    }

    fn record(&mut self, earlier: &[Record]) -> Record {
        // Most are small, since only those of up to 16 bytes travel in registers.
        let count = self.roll(prop_oneof![3 => 1..=3_usize, 1 => 4..=6_usize]);
        let fields: Vec<Field> = (0..count).map(|_| self.field(earlier)).collect();
        let active = self.roll(proptest::option::weighted(0.25, 0..count));
        let attribute = self.roll(prop_oneof![6 => Just(""), 1 => Just("packed"), 1 => select(&["aligned(8)", "aligned(16)", "aligned(32)"][..])]);

        let mut leaves = Vec::new();
        for (at, &field) in fields.iter().enumerate().filter(|(at, _)| active.is_none_or(|active| active == *at)) {
            let mut leaf = |element, scalar, bits| Leaf { path: vec![at], element, number: self.number(scalar, bits) };
            match field {
                Field::Scalar(scalar) => leaves.push(leaf(None, scalar, scalar.bits)),
                Field::Bits(scalar, bits) => leaves.push(leaf(None, scalar, bits)),
                Field::Array(scalar, length) => {
                    leaves.extend((0..length).map(|it| leaf(Some(it), scalar, scalar.bits)))
                }
                Field::Record(inner) => leaves.extend(
                    earlier[inner].leaves.iter().map(|it| Leaf { path: [&[at], &it.path[..]].concat(), ..it.clone() }),
                ),
            }
        }
        Record { active, attribute, fields, before: self.parameters(12), after: self.parameters(2), leaves }
    }
}

impl Leaf {
    /// The fields that lead to it, each after `separator`.
    pub fn selection(&self, separator: &str) -> String {
        self.path.iter().map(|at| format!("{separator}f{at}")).collect()
    }
}
