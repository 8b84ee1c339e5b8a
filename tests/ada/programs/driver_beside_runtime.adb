--  The driver's binding beside the runtime's, which it does not use. The
--  driver is the toolkit's stub.

with Ada.Unchecked_Conversion;

with CUDA.Base;
with CUDA.Driver_Types;
with CUDA_Driver.Api;
with CUDA_Driver.Base;
with CUDA_Driver.Exceptions;
with Expect; use Expect;

procedure Driver_Beside_Runtime is
   use type CUDA.Base.Device_Address, CUDA_Driver.Base.Device_Address;
   use type CUDA_Driver.Api.Stream;

   function To_Driver is new Ada.Unchecked_Conversion
     (CUDA.Driver_Types.Stream_T, CUDA_Driver.Api.Stream);

   procedure Start is
   begin
      CUDA_Driver.Api.Init (0);
   end Start;
begin
   Raises
     (Start'Access, CUDA_Driver.Exceptions.Error_Stub_Library'Identity,
      "cuInit: CUDA_ERROR_STUB_LIBRARY (34)");
   That (To_Driver (CUDA.Driver_Types.Stream_Legacy)
         = CUDA_Driver.Api.Stream_Legacy);
   That (CUDA_Driver.Base.Device_Address (CUDA.Base.Null_Device_Address + 8)
         = CUDA_Driver.Base.Null_Device_Address + 8);
   Finish;
end Driver_Beside_Runtime;
