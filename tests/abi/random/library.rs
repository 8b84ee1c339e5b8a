//! The C side. For record N, `makeN` returns its value and `checkN` recognises it. Both also insist
//! on the values of their other parameters.

use super::model::{Field, Leaf, Number, Record};

const TRUTHS: [&str; 2] = ["0", "1"];

pub fn header(records: &[Record]) -> String {
    let mut header = String::from("#include <stddef.h>\n#include <stdint.h>\n");
    for (at, record) in records.iter().enumerate() {
        let declare = |(position, field): (usize, &Field)| match field {
            Field::Scalar(scalar) => format!("{} f{position}; ", scalar.spelling),
            Field::Bits(scalar, bits) => format!("{} f{position} : {bits}; ", scalar.spelling),
            Field::Array(scalar, length) => format!("{} f{position}[{length}]; ", scalar.spelling),
            Field::Record(inner) => format!("shape{inner} f{position}; "),
        };
        let fields: String = record.fields.iter().enumerate().map(declare).collect();
        let keyword = if record.active.is_some() { "union" } else { "struct" };
        let [make, check] = prototypes(at, record);
        header += &format!(
            "\ntypedef {keyword} __attribute__(({})) {{ {fields}}} shape{at};\n{make};\n{check};\n",
            record.attribute
        );
    }
    header
}

pub fn source(records: &[Record]) -> String {
    let mut source = String::from("#include \"shapes.h\"\n");
    for (at, record) in records.iter().enumerate() {
        let [make, check] = prototypes(at, record);
        let parameters = record.before.iter().chain(&record.after).enumerate();
        let right: String = parameters.map(|(at, it)| format!(" && p{at} == {}", it.literal(TRUTHS))).collect();
        let each_leaf = |write: &dyn Fn(String, String) -> String| -> String {
            record.leaves.iter().map(|leaf| write(place(leaf), leaf.number.literal(TRUTHS))).collect()
        };
        let stores = each_leaf(&|place, value| format!("{place} = {value}; "));
        let tests = each_leaf(&|place, value| format!(" && {place} == {value}"));
        source += &format!("{make} {{ shape{at} v = {{0}}; if (1{right}) {{ {stores}}} return v; }}\n");
        source += &format!("{check} {{ return 1{right}{tests}; }}\n");
    }
    source
}

fn place(leaf: &Leaf) -> String {
    format!("v{}{}", leaf.selection("."), leaf.element.map(|at| format!("[{at}]")).unwrap_or_default())
}

fn prototypes(at: usize, record: &Record) -> [String; 2] {
    let declare = |(position, number): (usize, &Number)| format!("{} p{position}", number.scalar.spelling);
    let mut parameters: Vec<String> = record.before.iter().chain(&record.after).enumerate().map(declare).collect();
    let make =
        format!("shape{at} make{at}({})", if parameters.is_empty() { "void".into() } else { parameters.join(", ") });
    parameters.insert(record.before.len(), format!("shape{at} v"));
    [make, format!("int check{at}({})", parameters.join(", "))]
}
