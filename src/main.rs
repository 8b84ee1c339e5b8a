fn main() {
    bindgen_multi::parse::serve_if_worker();
}
