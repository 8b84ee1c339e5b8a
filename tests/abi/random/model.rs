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

const WIDE: [Scalar; 2] = [scalar("__int128", Class::Signed, 128), scalar("unsigned __int128", Class::Unsigned, 128)];

/// The lanes of vectors, and how many there are: 4, 8, 16 and 32 bytes.
pub const VECTORS: [(Scalar, usize); 9] = [
    (INTEGERS[2], 2),
    (FLOATS[0], 1),
    (FLOATS[0], 2),
    (FLOATS[1], 1),
    (INTEGERS[4], 2),
    (INTEGERS[6], 1),
    (FLOATS[0], 4),
    (INTEGERS[6], 2),
    (FLOATS[1], 4),
];

#[derive(Clone, Copy, Debug)]
pub enum Field {
    Scalar(Scalar),
    /// A scalar with the attribute `packed`.
    Packed(Scalar),
    Bits(Scalar, u32),
    Array(Scalar, usize),
    /// One of [`VECTORS`].
    Vector(usize),
    /// An earlier record.
    Record(usize),
    /// An array of two of an earlier record.
    Pair(usize),
    /// A bit-field with no name, whose width may be zero.
    Gap(Scalar, u32),
    /// An array of no elements.
    Empty(Scalar),
    Flexible(Scalar),
}

impl Field {
    fn has_value(&self) -> bool {
        !matches!(self, Self::Gap(..) | Self::Empty(_) | Self::Flexible(_))
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    /// For a union, the field that holds the value.
    pub active: Option<usize>,
    pub attribute: &'static str,
    /// It is no record at all, but a typedef of its one field's type.
    pub is_bare: bool,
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
    pub path: Vec<Step>,
    pub number: Number,
}

/// Each counts from 0.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Field(usize),
    Element(usize),
    Lane(usize),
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
        let count = self.roll(0..=most);
        let mut parameter = || {
            let scalar = if self.roll(0..25) == 0 { self.roll(select(&WIDE[..])) } else { self.scalar() };
            self.number(scalar, scalar.bits)
        };
        (0..count).map(|_| parameter()).collect()
    }

    fn field(&mut self, earlier: &[Record]) -> Field {
        match (self.roll(0..10), self.inner(earlier, MOST_LEAVES / 2)) {
            (0 | 1, Some(inner)) => Field::Record(inner),
            (2, _) => Field::Array(self.scalar(), self.roll(1..=3_usize)),
            (3 | 4, _) => {
                let scalar = self.roll(select(&INTEGERS[..]));
                Field::Bits(scalar, self.roll(1..=scalar.bits))
            }
            _ => Field::Scalar(self.scalar()),
        }
    }

    /// A field on which the ABI is silent, or that few languages have.
    fn corner(&mut self, earlier: &[Record]) -> Field {
        let integer = self.roll(select(&INTEGERS[..]));
        match (self.roll(0..10), self.inner(earlier, 3)) {
            (0 | 1, Some(inner)) => Field::Pair(inner),
            (2, _) => Field::Gap(integer, 0),
            (3, _) => Field::Gap(integer, self.roll(1..=integer.bits)),
            (4, _) => Field::Empty(self.scalar()),
            (5 | 6, _) => Field::Vector(self.roll(0..VECTORS.len())),
            (7, _) => Field::Scalar(self.roll(select(&WIDE[..]))),
            // GCC warns of a packed byte.
            _ => Field::Packed(self.roll(prop_oneof![select(&FLOATS[..]), select(&INTEGERS[2..9])])),
        }
    }

    /// An earlier record with fewer scalars than `limit`.
    fn inner(&mut self, earlier: &[Record], limit: usize) -> Option<usize> {
        let small: Vec<usize> = (0..earlier.len()).filter(|&at| earlier[at].leaves.len() < limit).collect();
        (!small.is_empty()).then(|| *self.roll(any::<Index>()).get(&small))
    }

    fn fields(&mut self, earlier: &[Record]) -> Vec<Field> {
        // Most are small, since only those of up to 16 bytes travel in registers.
        let count = self.roll(prop_oneof![4 => 1..=3_usize, 1 => 4..=6_usize]);
        let mut fields: Vec<Field> =
            (0..count).map(|_| if self.roll(0..3) == 0 { self.corner(earlier) } else { self.field(earlier) }).collect();
        if !fields.iter().any(Field::has_value) {
            fields.insert(self.roll(0..=count), Field::Scalar(self.scalar()));
        }
        fields
    }

    fn record(&mut self, earlier: &[Record]) -> Record {
        let is_bare = self.roll(0..12) == 0;
        let mut fields = match is_bare {
            true if self.roll(0..4) == 0 => vec![Field::Scalar(self.roll(select(&WIDE[..])))],
            true => vec![Field::Vector(self.roll(0..VECTORS.len()))],
            false => self.fields(earlier),
        };
        let valued: Vec<usize> = (0..fields.len()).filter(|&at| fields[at].has_value()).collect();
        let active = self.roll(proptest::option::weighted(0.25, select(valued))).filter(|_| !is_bare);
        if active.is_none() && !is_bare && self.roll(0..8) == 0 {
            fields.push(Field::Flexible(self.scalar()));
        }
        let attribute = self.roll(prop_oneof![6 => Just(""), 1 => Just("packed"), 1 => select(&["aligned(8)", "aligned(16)", "aligned(32)"][..])]);
        let (before, after) = (self.parameters(12), self.parameters(2));
        let mut record = Record { active, attribute, is_bare, fields, before, after, leaves: Vec::new() };
        let leaves = record.valued().flat_map(|(at, field)| {
            let start: &[Step] = if is_bare { &[] } else { &[Step::Field(at)] };
            self.leaves(field, earlier).into_iter().map(|leaf| leaf.inside(start)).collect::<Vec<_>>()
        });
        record.leaves = leaves.collect();
        record
    }

    fn leaves(&mut self, field: Field, earlier: &[Record]) -> Vec<Leaf> {
        let mut leaf =
            |step: Option<Step>, scalar, bits| Leaf { path: Vec::from_iter(step), number: self.number(scalar, bits) };
        match field {
            Field::Scalar(scalar) | Field::Packed(scalar) => vec![leaf(None, scalar, scalar.bits)],
            Field::Bits(scalar, bits) => vec![leaf(None, scalar, bits)],
            Field::Array(scalar, length) => {
                (0..length).map(|at| leaf(Some(Step::Element(at)), scalar, scalar.bits)).collect()
            }
            Field::Vector(kind) => {
                let (scalar, lanes) = VECTORS[kind];
                (0..lanes).map(|at| leaf(Some(Step::Lane(at)), scalar, scalar.bits)).collect()
            }
            Field::Record(inner) => earlier[inner].leaves.clone(),
            Field::Pair(inner) => (0..2)
                .flat_map(|at| earlier[inner].leaves.iter().map(move |leaf| leaf.inside(&[Step::Element(at)])))
                .collect(),
            Field::Gap(..) | Field::Empty(_) | Field::Flexible(_) => Vec::new(),
        }
    }
}

impl Record {
    /// The fields that hold its value, with their positions.
    pub fn valued(&self) -> impl Iterator<Item = (usize, Field)> {
        let fields = self.fields.iter().copied().enumerate();
        fields.filter(|(at, field)| field.has_value() && self.active.is_none_or(|active| active == *at))
    }

    /// How many integers and how many doubles its callback takes before it.
    pub fn before_in_callback(&self) -> (usize, usize) {
        let doubles = self.before.iter().filter(|number| number.scalar.class == Class::Float).count();
        (self.before.len() - doubles, doubles)
    }
}

impl Leaf {
    fn inside(&self, outer: &[Step]) -> Self {
        Self { path: [outer, &self.path].concat(), number: self.number }
    }

    /// How C reaches it from the whole.
    pub fn selection(&self) -> String {
        let step = |step: &Step| match step {
            Step::Field(at) => format!(".f{at}"),
            Step::Element(at) | Step::Lane(at) => format!("[{at}]"),
        };
        self.path.iter().map(step).collect()
    }
}
