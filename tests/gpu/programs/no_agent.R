# Prints how the real HSA runtime fails. Loading cuBLASLt's package is all that can be done with it here.
library(cublaslt)
library(hsa)
cat(tryCatch(hsa_shut_down(), HSA_STATUS_ERROR_NOT_INITIALIZED = conditionMessage), "\n")
cat(tryCatch(hsa_init(), hsa_error = conditionMessage), "\n")
