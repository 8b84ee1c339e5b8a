format: 1

names:
  - {for: ada, strip: [cuda, CUDA_, CUDART_]}

targets:
  ada: {root: CUDA}
