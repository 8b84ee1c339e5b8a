//! The shipped specs are embedded by a macro that Cargo cannot see into.

fn main() {
    println!("cargo::rerun-if-changed=specs");
}
