//! The library's interface, and what goes into the published crate.

use crate::common::{Run, assert_contains, fixture, program, repository, scratch};
use bindgen_multi::{Generator, Language};

#[test]
fn a_build_script_can_generate_check_and_write() {
    let out = scratch("library");
    let generator =
        Generator::from_spec(fixture("tank/tank.yaml").to_str().unwrap()).targets([Language::Ada]).out(&out);
    let generation = generator.generate().unwrap();
    assert!(generation.warnings().is_empty());
    assert!(generation.files_read().iter().any(|path| path.ends_with("tank.h")));
    assert_contains(&generation.report().unwrap(), "\"ada\": \"Tank\"");
    assert_contains(&generation.check().unwrap().unwrap(), "tank.gpr");
    assert!(!out.join("ada").exists());
    generation.write().unwrap();
    assert_eq!(generator.generate().unwrap().check().unwrap(), None);

    let missing = Generator::from_header("absent.h").isolate(env!("CARGO_BIN_EXE_bindgen-multi")).generate();
    assert_contains(&missing.unwrap_err().to_string(), "cannot find the header `absent.h`");
}

#[test]
fn the_published_crate_holds_all_that_is_embedded() {
    let root = repository("");
    let listed =
        program(env!("CARGO"), &root).args(["package", "--list", "--allow-dirty", "--offline"]).succeeds().stdout;
    for folder in ["src", "templates", "targets", "specs"] {
        let paths = glob::glob(root.join(folder).join("**/*").to_str().unwrap()).unwrap().map(Result::unwrap);
        for path in paths.filter(|path| path.is_file()) {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
            assert!(listed.lines().any(|line| line == name), "{name} would be left out");
        }
    }
}
