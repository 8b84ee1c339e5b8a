//! The shipped specs and the targets' runtimes are embedded by a macro that Cargo cannot see into.

fn main() {
    println!("cargo::rerun-if-changed=specs");
    println!("cargo::rerun-if-changed=targets");
}
