//! The GPU specs, as far as a machine without a GPU can take them. `examples/gpu/run` does the rest.

#[path = "../common/mod.rs"]
pub mod common;
mod decisions;
mod packages;

use std::path::PathBuf;

/// The include folders of a CUDA version. cuDNN's headers are in the second.
fn include_dirs(version: &str) -> [PathBuf; 2] {
    [common::cuda(version).join("include"), common::installed(&format!("cuda-{version}")).join("include")]
}
