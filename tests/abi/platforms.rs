//! The facts under other compilers: cross compilers, and another libclang.

use crate::common::{Run, assert_contains, cuda, fixture, scratch, tool};
use std::path::PathBuf;

fn headers() -> Vec<PathBuf> {
    let ours = ["cases/types.h", "cases/macros.h", "cases/names.h", "tank/tank.h"].map(fixture);
    let real = ["zlib.h", "sqlite3.h", "CL/cl.h", "vulkan/vulkan_core.h"].map(PathBuf::from);
    ours.into_iter().chain(real).chain([cuda("13.1").join("include/cuda_runtime_api.h")]).collect()
}

/// `expected` holds the size of `extended` in types.h, and the value of `WORD` in macros.h.
fn agrees_with_its_cross_compiler(triple: &str, expected: [u64; 2]) {
    let folder = scratch(triple);
    for header in headers() {
        let outcome = tool(&folder).args(["verify", "--triple", triple]).arg(&header).succeeds();
        assert_contains(&outcome.stdout, &format!("against {triple}-gcc"));
        assert_contains(&outcome.stdout, "no differences");
        assert!(!outcome.stdout.contains("does not see"), "{}", outcome.stdout);
    }

    let cases = ["cases/types.h", "cases/macros.h"].map(fixture);
    let dump = tool(&folder).args(["dump", "--stage", "c", "--triple", triple]).args(cases).succeeds().stdout;
    let unit: bindgen_multi::c::Unit = serde_json::from_str(&dump).unwrap();
    let extended = unit.records.iter().find(|it| it.name == "extended").unwrap();
    assert_eq!(extended.layout.unwrap().size, expected[0]);
    let word = unit.constants.iter().find(|it| it.name == "WORD").unwrap();
    assert_eq!(word.value, bindgen_multi::c::Literal::Integer(expected[1].into()));
}

#[test]
fn aarch64_linux() {
    agrees_with_its_cross_compiler("aarch64-linux-gnu", [32, 8]);
}

#[test]
fn x86_linux() {
    agrees_with_its_cross_compiler("i686-linux-gnu", [16, 4]);
}

#[test]
fn x86_64_windows() {
    agrees_with_its_cross_compiler("x86_64-w64-mingw32", [32, 4]);
}

#[test]
fn the_wrong_compiler_is_caught() {
    let mut verify = tool(&scratch("wrong_compiler"));
    verify.env("CC", "cc").args(["verify", "--triple", "aarch64-linux-gnu"]);
    crate::common::write(verify.get_current_dir().unwrap().join("sign.h"), "#define ALL_ONES ((char)-1)");
    assert_contains(&verify.arg("sign.h").exits(1).stdout, "value of ALL_ONES is 255, but -1 in C");
}

#[test]
fn libclang_14_and_19_give_the_same_ir() {
    let folder = scratch("libclang");
    let more = ["uv.h", "git2.h", "SDL2/SDL.h", "curl/curl.h", "png.h"].map(PathBuf::from);
    for header in headers().into_iter().chain(more) {
        let [old, new] = [14, 19].map(|version| {
            let library = format!("/usr/lib/llvm-{version}/lib");
            tool(&folder).env("LIBCLANG_PATH", library).arg("dump").arg(&header).succeeds().stdout
        });
        let difference = old.lines().zip(new.lines()).find(|(old, new)| old != new);
        assert!(old == new, "{} differs: {difference:?}", header.display());
    }
}
