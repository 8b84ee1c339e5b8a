//! The twenty libraries.

/// A library of the corpus.
pub struct Library {
    /// The package's name.
    pub name: &'static str,
    pub header: &'static str,
    /// What follows `-l`.
    pub link_name: &'static str,
    pub source: Source,
    /// A pattern for the paths of its own headers, written without the help of the tool's rule.
    pub own_headers: &'static str,
    pub version: Option<Version>,
}

/// Where its headers are.
#[derive(Clone, Copy)]
pub enum Source {
    System,
    PkgConfig(&'static str),
    Cuda,
}

/// A function that gives the library's version, and the same in C from the header's macros.
#[derive(Clone, Copy)]
pub enum Version {
    /// It returns a string that holds this one.
    Text(&'static str, &'static str),
    Number(&'static str, &'static str),
    /// It stores integers of this C type through its parameters.
    Outputs(&'static str, &'static str, &'static [&'static str]),
    /// It fills a record of this type, of which one field is compared.
    Record {
        function: &'static str,
        record: &'static str,
        field: &'static str,
        value: &'static str,
    },
}

const fn library(
    names: [&'static str; 3],
    source: Source,
    own_headers: &'static str,
    version: Option<Version>,
) -> Library {
    Library { name: names[0], header: names[1], link_name: names[2], source, own_headers, version }
}

use Source::{Cuda, PkgConfig, System};
use Version::{Number, Outputs, Record, Text};

/// Of NVIDIA's libraries only the runtime is installed; the others are link stubs, which have no version.
#[rustfmt::skip]
pub const LIBRARIES: [Library; 20] = [
    library(["cuda", "cuda.h", "cuda"], Cuda, r"/cuda\.h$", None),
    library(["cudart", "cuda_runtime_api.h", "cudart"], Cuda, r"/(cuda_\w*runtime_api|\w+_types)\.h$",
        Some(Outputs("cudaRuntimeGetVersion", "int", &["CUDART_VERSION"]))),
    library(["cublas", "cublas_v2.h", "cublas"], Cuda, r"/cublas\w*\.h$", None),
    library(["cusparse", "cusparse.h", "cusparse"], Cuda, r"/cusparse\.h$", None),
    library(["nvml", "nvml.h", "nvidia-ml"], Cuda, r"/nvml\.h$", None),
    library(["cudnn", "cudnn.h", "cudnn"], Cuda, r"/cudnn\w*\.h$", None),
    library(["hsa", "hsa/hsa.h", "hsa-runtime64"], System, r"/hsa/", None),
    library(["opencl", "CL/cl.h", "OpenCL"], System, r"/CL/", None),
    library(["sqlite", "sqlite3.h", "sqlite3"], PkgConfig("sqlite3"), r"/sqlite3\.h$",
        Some(Text("sqlite3_libversion", "SQLITE_VERSION"))),
    library(["zlib", "zlib.h", "z"], PkgConfig("zlib"), r"/z(lib|conf)\.h$", Some(Text("zlibVersion", "ZLIB_VERSION"))),
    library(["zstd", "zstd.h", "zstd"], System, r"/zstd\.h$", Some(Number("ZSTD_versionNumber", "ZSTD_VERSION_NUMBER"))),
    library(["vulkan", "vulkan/vulkan_core.h", "vulkan"], System, r"/(vulkan|vk_video)/",
        Some(Outputs("vkEnumerateInstanceVersion", "uint32_t", &["VK_HEADER_VERSION_COMPLETE"]))),
    library(["curl", "curl/curl.h", "curl"], PkgConfig("libcurl"), r"/curl/", Some(Text("curl_version", "LIBCURL_VERSION"))),
    library(["png", "png.h", "png16"], PkgConfig("libpng"), r"/png\w*\.h$",
        Some(Number("png_access_version_number", "PNG_LIBPNG_VER"))),
    library(["git2", "git2.h", "git2"], System, r"/git2(\.h$|/)",
        Some(Outputs("git_libgit2_version", "int",
            &["LIBGIT2_VER_MAJOR", "LIBGIT2_VER_MINOR", "LIBGIT2_VER_REVISION"]))),
    library(["uv", "uv.h", "uv"], System, r"/uv(\.h$|/)", Some(Number("uv_version", "UV_VERSION_HEX"))),
    library(["sdl", "SDL2/SDL.h", "SDL2"], PkgConfig("sdl2"), r"/SDL2/",
        Some(Record { function: "SDL_GetVersion", record: "struct SDL_version", field: "minor", value: "SDL_MINOR_VERSION" })),
    library(["hdf5", "hdf5.h", "hdf5"], PkgConfig("hdf5"), r"/hdf5/",
        Some(Outputs("H5get_libversion", "unsigned int", &["H5_VERS_MAJOR", "H5_VERS_MINOR", "H5_VERS_RELEASE"]))),
    library(["fftw", "fftw3.h", "fftw3"], System, r"/fftw3\.h$", None),
    library(["sodium", "sodium.h", "sodium"], System, r"/sodium(\.h$|/)",
        Some(Text("sodium_version_string", "SODIUM_VERSION_STRING"))),
];
