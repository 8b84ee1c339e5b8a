//! What the specs decide.

use crate::common::include_dirs;
use crate::common::installed;
use bindgen_multi::Language;
use bindgen_multi::api::{Api, Direction, Effect, Function, Meaning, Parameter, Role, Space};
use bindgen_multi::parse::Isolation;
use bindgen_multi::project::{Inputs, Project};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

#[rustfmt::skip]
const SPECS: [&str; 13] = [
    "cuda", "cudart", "nvrtc", "nvml", "cublas", "cublaslt", "cufft", "curand", "cusparse", "cusolver", "cusolvermg",
    "cudnn", "hsa",
];

/// As under `--strict`. Every spec requires a direction and a space, so no pointer is left undecided.
fn resolved(spec: &str, include_dirs: &[PathBuf]) -> Api {
    let mut inputs = Inputs::default();
    inputs.flags.spec = Some(spec.to_owned());
    inputs.flags.include_dirs = include_dirs.to_vec();
    let project = Project::load(&inputs, &Isolation::Worker(env!("CARGO_BIN_EXE_bindgen-multi").into()))
        .unwrap_or_else(|error| panic!("{spec}: {error}"));
    assert_eq!(project.warnings(Language::ALL), [], "{spec}");
    project.api
}

static FUNCTIONS: LazyLock<BTreeMap<String, Function>> = LazyLock::new(|| {
    let functions = SPECS.iter().flat_map(|spec| resolved(spec, &include_dirs("13.1")).functions);
    functions.map(|function| (function.name.c.clone(), function)).collect()
});

fn parameter(function: &str, name: &str) -> &'static Parameter {
    FUNCTIONS[function].parameters.iter().find(|it| it.name.c == name).unwrap_or_else(|| panic!("{function}({name})"))
}

#[test]
fn the_specs_suit_other_toolkits_too() {
    for spec in &SPECS[..12] {
        assert!(!resolved(spec, &include_dirs("12.9")).functions.is_empty());
    }
    for spec in &SPECS[..2] {
        assert!(resolved(spec, &[installed("cuda-wheels").join("nvidia/cu13/include")]).functions.len() > 300);
    }
}

#[test]
fn pointers_are_in_the_space_that_the_documentation_gives() {
    use Space::{Device, Either, Host};
    for (function, name, expected) in [
        ("cudaMalloc", "devPtr", &[Host, Device][..]),
        ("cudaMallocHost", "ptr", &[Host, Host]),
        ("cudaMemcpy", "dst", &[Either]),
        ("cuMemcpyHtoD", "srcHost", &[Host]),
        ("cuMemcpyHtoD", "dstDevice", &[Device]),
        ("cuMemcpyBatchAsync", "srcs", &[Host, Either]),
        ("cublasSgemm", "A", &[Device]),
        ("cublasSgemm", "alpha", &[Either]),
        ("cublasSgemmBatched", "Aarray", &[Device, Device]),
        ("cublasSgemmGroupedBatched", "m_array", &[Host]),
        ("cublasSgetrfBatched", "info", &[Device]),
        ("cublasSgeqrfBatched", "info", &[Host]),
        ("cublasGetVector", "y", &[Host]),
        ("cublasXtSgemm", "A", &[Either]),
        ("cublasLtMatmul", "workspace", &[Device]),
        ("cublasLtMatmulDescSetAttribute", "buf", &[Host]),
        ("cufftXtMemcpy", "dstPointer", &[Host]),
        ("curandGenerateUniform", "outputPtr", &[Either]),
        ("cusparseCreateCsr", "csrValues", &[Device]),
        ("cusparseXcsr2bsrNnz", "nnzTotalDevHostPtr", &[Either]),
        ("cusparseCsrGet", "csrValues", &[Host, Device]),
        ("cusparseXcsrilu02_zeroPivot", "position", &[Either]),
        ("cusparseDcsrcolor", "fractionToColor", &[Either]),
        ("cusparseDcsrcolor", "ncolors", &[Either]),
        ("cusparseSpMatGetAttribute", "data", &[Host]),
        ("cusparseSpMV_bufferSize", "bufferSize", &[Host]),
        ("cusolverDnXgetrf_bufferSize", "workspaceInBytesOnDevice", &[Host]),
        ("cusolverDnXgetrf", "bufferOnHost", &[Host]),
        ("cusolverDnXgetrf", "info", &[Device]),
        ("cusolverDnDpotrfBatched", "Aarray", &[Device, Device]),
        ("cusolverSpDcsrlsvqr", "singularity", &[Host]),
        ("cusolverSpDcsrlsvqrHost", "b", &[Host]),
        ("cusolverDnIRSXgesv", "niters", &[Host]),
        ("cusolverDnIRSXgesv", "d_info", &[Device]),
        ("cusolverDnXsyevdx", "vl", &[Host]),
        ("cusolverDnXgeev", "W", &[Device]),
        ("cusolverRfAccessBundledFactorsDevice", "Mx", &[Host, Device]),
        ("cusolverRfBatchSolve", "XF_array", &[Device, Device]),
        ("cusolverMgSyevd", "array_d_A", &[Host, Device]),
        ("cusolverMgSyevd", "W", &[Host]),
        ("cusolverMgSyevd", "info", &[Host]),
        ("cudnnConvolutionForward", "alpha", &[Host]),
        ("cudnnSetRNNDataDescriptor", "seqLengthArray", &[Host]),
        ("cudnnMultiHeadAttnForward", "loWinIdx", &[Host]),
        ("cudnnMultiHeadAttnBackwardData", "devSeqLengthsDQDO", &[Device]),
        ("cudnnGetFusedOpsVariantParamPackAttribute", "ptr", &[Either]),
        ("cudnnCTCLoss", "hostLabels", &[Host]),
        ("cudnnCTCLoss_v8", "labels", &[Device]),
        ("cudnnRNNForward", "devSeqLengths", &[Device]),
    ] {
        assert_eq!(parameter(function, name).spaces, expected, "{function}({name})");
    }
}

#[test]
fn pointers_have_the_direction_that_the_documentation_gives() {
    use Direction::{In, InOut, Out};
    for (function, name, expected) in [
        ("cublasSrotmg", "param", Out),
        ("cusparseCreateCsr", "csrValues", In),
        ("cusparseDbsrsv2_solve", "x", Out),
        ("cusparseXcsrgeam2Nnz", "csrSortedRowPtrC", Out),
        ("cusparseDcsrgeam2", "csrSortedRowPtrC", InOut),
        ("cusolverDnDSgesv", "dA", InOut),
        ("cusolverDnDSgesv", "dB", In),
        ("cusolverDnDSgesv", "dX", Out),
        ("cudnnBatchNormalizationForwardTraining", "resultRunningMean", InOut),
        ("cudnnBatchNormalizationForwardTraining", "resultSaveMean", Out),
    ] {
        assert_eq!(parameter(function, name).direction, expected, "{function}({name})");
    }
}

#[test]
fn descriptors_are_handles() {
    for (function, name) in [
        ("cusolverSpDcsrlsvqr", "descrA"),
        ("cublasLtEmulationDescSetAttribute", "emulationDesc"),
        ("cudaExecutionCtxSynchronize", "ctx"),
    ] {
        let role = &parameter(function, name).role;
        assert!(matches!(role, Role::Value(it) if matches!(it.meaning, Meaning::Handle(_))), "{function}({name})");
    }
}

#[test]
fn wrappers_take_and_give_what_they_should() {
    for (name, arguments, results) in [
        ("cudaGetDeviceProperties", "device", "prop"),
        ("cudaDeviceGetPCIBusId", "device", "pciBusId"),
        ("cudaSetValidDevices", "device_arr", ""),
        ("cudaGraphGetNodes", "graph", "nodes"),
        ("cudaGraphAddNode", "graph pDependencies dependencyData nodeParams", "pGraphNode nodeParams"),
        ("cudaStreamQuery", "stream", "status"),
        ("cuMemGetInfo", "", "free total"),
        ("cuModuleEnumerateFunctions", "mod", "functions"),
        ("nvrtcGetPTX", "prog", "ptx"),
        ("nvmlDeviceGetComputeRunningProcesses", "device", "infos"),
        ("cusolverDnDgetrf_bufferSize", "handle m n A lda", "Lwork"),
        ("cudnnGetTensorNdDescriptor", "tensorDesc nbDimsRequested", "dataType dimA strideA"),
    ] {
        let function = &FUNCTIONS[name];
        let taken: Vec<&str> = function.arguments().map(|(_, it)| it.name.c.as_str()).collect();
        let given: Vec<&str> = function.results.iter().map(|it| it.name.c.as_str()).collect();
        assert_eq!((taken.join(" "), given.join(" ")), (arguments.to_owned(), results.to_owned()), "{name}");
    }
}

/// Room for one value would be overrun by these.
#[test]
fn no_array_is_taken_for_a_single_result() {
    for (function, name) in [
        ("cuTexRefGetBorderColor", "pBorderColor"),
        ("cuDevSmResourceSplitByCount", "result"),
        ("cufftMakePlan1d", "workSize"),
        ("cusolverRfBatchZeroPivot", "position"),
        ("cudnnGetConvolutionNdForwardOutputDim", "tensorOuputDimA"),
        ("nvmlDeviceGetGpuInstances", "gpuInstances"),
        ("nvmlDeviceGetCpuAffinity", "cpuSet"),
        ("hsa_amd_queue_cu_get_mask", "cu_mask"),
    ] {
        assert!(!matches!(parameter(function, name).role, Role::Reference { .. }), "{function}({name})");
    }
}

#[test]
fn only_functions_that_make_something_give_an_owner() {
    let makes = regex::Regex::new(
        "(?i)create|alloc|load|open|import|clone|instantiate|plan|EndCapture|GetMapped|RetainAllocation|attach|deserial",
    )
    .unwrap();
    let is_owned = |parameter: &Parameter| match &parameter.role {
        Role::Reference { value, .. } if parameter.direction == Direction::Out => {
            matches!(&value.meaning, Meaning::Handle(handle) if handle.owned)
        }
        Role::Array(array) => matches!(&array.element.meaning, Meaning::Handle(handle) if handle.owned),
        _ => false,
    };
    let owners: Vec<&String> =
        FUNCTIONS.iter().filter(|(_, it)| it.parameters.iter().any(is_owned)).map(|it| it.0).collect();
    assert!(owners.len() > 150, "{}", owners.len());
    assert_eq!(owners.iter().find(|name| !makes.is_match(name) || name.starts_with("cuCtxAttach")), None);
}

#[test]
fn queued_work_keeps_its_buffers_until_it_is_seen_to_be_done() {
    for (function, name, waits) in [
        ("cuMemcpyHtoDAsync", "srcHost", &["cuStreamSynchronize", "cuEventSynchronize", "cuCtxSynchronize_v2"][..]),
        ("cuMemcpyBatchAsync", "srcs", &["cuStreamQuery", "cuEventQuery", "cuCtxSynchronize"]),
        ("cudaMemcpy3DAsync", "p", &["cudaStreamSynchronize", "cudaEventSynchronize", "cudaDeviceSynchronize"]),
        ("cuMemHostRegister", "p", &["cuMemHostUnregister"]),
        ("hsa_amd_memory_async_copy", "src", &["hsa_signal_wait_scacquire", "hsa_signal_destroy"]),
    ] {
        let kept = parameter(function, name).keep.unwrap().place.pool;
        let lets_go = |effect: &Effect| matches!(effect, Effect::LetsGo { pool, .. } | Effect::Reaches { pool, .. } if *pool == kept);
        assert!(waits.iter().all(|wait| FUNCTIONS[*wait].effects.iter().any(lets_go)), "{function}");
    }
    for (function, name) in [
        ("cublasGetMatrixAsync", "B"),
        ("cuGraphAddKernelNode", "nodeParams"),
        ("cudaGraphExecMemcpyNodeSetParams1D", "src"),
        ("cublasLtMatmulDescSetAttribute", "buf"),
        ("hsa_executable_load_agent_code_object", "code_object_reader"),
    ] {
        assert!(parameter(function, name).keep.is_some(), "{function}");
    }
}
