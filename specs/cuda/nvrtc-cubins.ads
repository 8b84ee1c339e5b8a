--  Stands in front of nvrtcGetCUBIN, and notes the declarations of the kernels
--  in each cubin for the driver's package to find.

with System;

private package NVRTC.Cubins with Elaborate_Body is

   procedure Source_Of
     (Cubin : System.Address; Start : out System.Address; Length : out Natural)
     with Export, Convention => C, External_Name => "bindgen_ptx_of_cubin";
   --  Null for any other image

end NVRTC.Cubins;
