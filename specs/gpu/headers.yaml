# Where NVIDIA's headers are. The first place that has a spec's first header is used.
format: 1

search:
  - ['${CUDA_HOME}/include', '${CUDA_HOME}/targets/*/include']
  - ['${CUDA_PATH}/include', '${CUDA_PATH}/targets/*/include']
  - ['${CONDA_PREFIX}/targets/*/include', '${CONDA_PREFIX}/include', '${CONDA_PREFIX}/Library/include']
  - '${VIRTUAL_ENV}/lib/python*/site-packages/nvidia/*/include'
  - '${CONDA_PREFIX}/lib/python*/site-packages/nvidia/*/include'
  - /usr/local/cuda/include
  - /opt/cuda/include
  - '${HOME}/.local/lib/python*/site-packages/nvidia/*/include'
  - '/usr/local/lib/python*/*-packages/nvidia/*/include'
  - '${HOME}/.cache/bindgen-multi/cuda-wheels/nvidia/*/include'
