--  The name that AdaCore's binding has for C's size_t.

with Interfaces.C;

package CUDA.Stddef with Pure is
   subtype Size_T is Interfaces.C.size_t;
end CUDA.Stddef;
