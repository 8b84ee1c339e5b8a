//! The C side. For record N, `makeN` returns its value and `checkN` recognises it. Both also insist
//! on the values of their other parameters. `relayN` gives it to a callback, and recognises what that returns.

use super::model::{Field, Number, Record, VECTORS};

const TRUTHS: [&str; 2] = ["0", "1"];

pub fn header(records: &[Record]) -> String {
    let mut header = String::from("#include <stddef.h>\n#include <stdint.h>\n");
    for (kind, (lane, count)) in VECTORS.iter().enumerate() {
        let size = count * lane.bits as usize / 8;
        header += &format!("typedef {} vector{kind} __attribute__((vector_size({size})));\n", lane.spelling);
    }
    for (at, record) in records.iter().enumerate() {
        let fields = record.fields.iter().enumerate();
        let fields: String = fields.map(|(position, field)| declare(*field, &format!("f{position}")) + "; ").collect();
        let keyword = if record.active.is_some() { "union" } else { "struct" };
        let declaration = match record.is_bare {
            true => declare(record.fields[0], &format!("shape{at}")),
            false => format!("{keyword} __attribute__(({})) {{ {fields}}} shape{at}", record.attribute),
        };
        header += &format!("\ntypedef {declaration};\n{};\n", prototypes(at, record).join(";\n"));
    }
    header
}

fn declare(field: Field, name: &str) -> String {
    match field {
        Field::Scalar(scalar) => format!("{} {name}", scalar.spelling),
        Field::Packed(scalar) => format!("{} {name} __attribute__((packed))", scalar.spelling),
        Field::Bits(scalar, bits) => format!("{} {name} : {bits}", scalar.spelling),
        Field::Array(scalar, length) => format!("{} {name}[{length}]", scalar.spelling),
        Field::Vector(kind) => format!("vector{kind} {name}"),
        Field::Record(inner) => format!("shape{inner} {name}"),
        Field::Pair(inner) => format!("shape{inner} {name}[2]"),
        Field::Gap(scalar, bits) => format!("{} : {bits}", scalar.spelling),
        Field::Empty(scalar) => format!("{} {name}[0]", scalar.spelling),
        Field::Flexible(scalar) => format!("{} {name}[]", scalar.spelling),
    }
}

pub fn source(records: &[Record]) -> String {
    let mut source = String::from("#include \"shapes.h\"\n#include <string.h>\n");
    for (at, record) in records.iter().enumerate() {
        let [make, check, relay] = prototypes(at, record);
        let parameters = record.before.iter().chain(&record.after).enumerate();
        let right: String = parameters.map(|(at, it)| format!(" && p{at} == {}", it.literal(TRUTHS))).collect();
        let each_leaf = |write: &dyn Fn(String, String) -> String| -> String {
            let leaves = record.leaves.iter();
            leaves.map(|leaf| write(format!("v{}", leaf.selection()), leaf.number.literal(TRUTHS))).collect()
        };
        let stores = each_leaf(&|place, value| format!("{place} = {value}; "));
        let tests = each_leaf(&|place, value| format!(" && {place} == {value}"));
        let blank = format!("shape{at} v; memset(&v, 0, sizeof v);");
        let (integers, doubles) = record.before_in_callback();
        let before = "-1, ".repeat(integers) + &"-1.0, ".repeat(doubles);
        source += &format!("{make} {{ {blank} if (1{right}) {{ {stores}}} return v; }}\n");
        source += &format!("{check} {{ return 1{right}{tests}; }}\n");
        source += &format!("{relay} {{ {blank} {stores}v = visit({before}v, 7, 2.5); return 1{tests}; }}\n");
    }
    source
}

fn prototypes(at: usize, record: &Record) -> [String; 3] {
    let declare = |(position, number): (usize, &Number)| format!("{} p{position}", number.scalar.spelling);
    let mut parameters: Vec<String> = record.before.iter().chain(&record.after).enumerate().map(declare).collect();
    let make =
        format!("shape{at} make{at}({})", if parameters.is_empty() { "void".into() } else { parameters.join(", ") });
    parameters.insert(record.before.len(), format!("shape{at} v"));
    let (integers, doubles) = record.before_in_callback();
    let before = "long, ".repeat(integers) + &"double, ".repeat(doubles);
    let relay = format!("int relay{at}(shape{at} (*visit)({before}shape{at}, long, double))");
    [make, format!("int check{at}({})", parameters.join(", ")), relay]
}
