fn main() -> std::process::ExitCode {
    bindgen_multi::cli::main()
}
