# Prints how the real HSA runtime fails. Loading cuBLASLt's package is all that can be done with it here.
using CUBLASLt, HSA

for call in (hsa_shut_down, hsa_init)
    try
        call()
    catch e
        e isa HSAError || rethrow()
        println(sprint(showerror, e))
    end
end
