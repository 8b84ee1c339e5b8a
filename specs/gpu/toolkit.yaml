# Where the toolkit's libraries are, in the order in which its headers are searched. No folder of link
# stubs is listed, and each spec asks for a versioned file first, which a stub never has.
format: 1
extends: headers.yaml

library:
  folders:
    - '${CUDA_HOME}/lib64'
    - '${CUDA_HOME}/lib'
    - '${CUDA_HOME}/targets/*/lib'
    - '${CUDA_PATH}/lib64'
    - '${CUDA_PATH}/lib'
    - '${CUDA_PATH}/targets/*/lib'
    - '${CUDA_PATH}/bin/x64'
    - '${CUDA_PATH}/bin'
    - '${CONDA_PREFIX}/targets/*/lib'
    - '${CONDA_PREFIX}/lib'
    - '${CONDA_PREFIX}/Library/bin'
    - '${VIRTUAL_ENV}/lib/python*/site-packages/nvidia/*/lib'
    - '${CONDA_PREFIX}/lib/python*/site-packages/nvidia/*/lib'
    - '${LD_LIBRARY_PATH}'
    - /usr/local/cuda/lib64
    - /opt/cuda/lib64
    - '${HOME}/.local/lib/python*/site-packages/nvidia/*/lib'
    - '/usr/local/lib/python*/*-packages/nvidia/*/lib'
    - '${HOME}/.cache/bindgen-multi/cuda-wheels/nvidia/*/lib'
