--  kernels.cu, compiled and loaded into the runtime's context.

with CUDA_Driver.Api;

package Compiled is

   type Kernel_Module (Length : Natural) is record
      Module : CUDA_Driver.Api.Module_Owner;
      Fill   : CUDA_Driver.Api.Mangled_Name (1 .. Length);
   end record;

   function Load return Kernel_Module;

end Compiled;
