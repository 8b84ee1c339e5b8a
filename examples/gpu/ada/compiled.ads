--  kernels.cu, compiled and loaded into the runtime's context.

with CUDA_Driver.Api;

package Compiled is

   type Kernel_Module (Length, PTX_Length : Natural) is record
      Module : CUDA_Driver.Api.Module_Owner;
      Fill   : CUDA_Driver.Api.Mangled_Name (1 .. Length);
      PTX    : String (1 .. PTX_Length);
      --  It ends in a NUL
   end record;

   function Load return Kernel_Module;

end Compiled;
