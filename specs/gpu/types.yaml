# The types that the toolkit's libraries name with a code. Those of fewer than 8 bits have no size, so they are not checked.
format: 1

type_codes:
  cudaDataType_t:
    CUDA_R_16F: _Float16
    CUDA_R_32F: float
    CUDA_R_64F: double
    CUDA_C_32F: float _Complex
    CUDA_C_64F: double _Complex
    CUDA_R_8I: signed char
    CUDA_R_8U: unsigned char
    CUDA_R_16I: short
    CUDA_R_16U: unsigned short
    CUDA_R_32I: int
    CUDA_R_32U: unsigned
    CUDA_R_64I: long long
    CUDA_R_64U: unsigned long long
    # Of these only the size is known, so no number is converted to one.
    CUDA_R_8F_E4M3?: char[1]
    CUDA_R_8F_E5M2?: char[1]
    CUDA_R_8F_UE8M0?: char[1]
    CUDA_R_16BF: char[2]
    CUDA_C_8I: char[2]
    CUDA_C_8U: char[2]
    CUDA_C_16F: char[4]
    CUDA_C_16BF: char[4]
    CUDA_C_16I: char[4]
    CUDA_C_16U: char[4]
    CUDA_C_32I: char[8]
    CUDA_C_32U: char[8]
    CUDA_C_64I: char[16]
    CUDA_C_64U: char[16]
