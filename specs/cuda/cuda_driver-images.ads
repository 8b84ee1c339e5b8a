--  The driver forgets a module's PTX, so this stands in front of each function
--  that loads one, and notes its kernels until it is unloaded.

with CUDA_Driver.C_Types;

private package CUDA_Driver.Images with Elaborate_Body is

   pragma Warnings (Off, Images);
   --  The API's body names it only so that it is elaborated

   function Declared_Kinds
     (Item : C_Types.C_Function; Name : String) return String;
   --  As Signatures has them; none if the PTX is not known

end CUDA_Driver.Images;
