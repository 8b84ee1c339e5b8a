--  What programs for AdaCore's binding write. It needs no GPU: without one
--  each call raises, and a kernel runs on the host.

with Interfaces.C; use Interfaces.C;
with System;

with CUDA.Device_Atomic_Functions;
with CUDA.Driver_Types;
with CUDA.Exceptions;
with CUDA.Runtime_Api; use CUDA.Runtime_Api;
with CUDA.Storage_Models;

with ucuda_runtime_api_h;
with udriver_types_h;

with Expect;

procedure In_Adacores_Style is
   use type udriver_types_h.cudaError_t;

   type Place is new System.Address;

   type Device_Access is access Integer
     with Designated_Storage_Model => CUDA.Storage_Models.Model, Unreferenced;

   Flags   : constant unsigned := udriver_types_h.cudaEventBlockingSync;
   Version : aliased int := 0;
   Total   : aliased Integer := 5;
begin
   Expect.That
     (ucuda_runtime_api_h.cudaRuntimeGetVersion
        (runtimeVersion => Version'Access)
      = udriver_types_h.cudaError_cudaSuccess);
   Expect.That (Version = ucuda_runtime_api_h.CUDART_VERSION);

   Stubbed_Thread_Idx := (3, 0, 0);
   Sync_Threads;
   Expect.That
     (CUDA.Device_Atomic_Functions.Atomic_Add
        (Total'Access, -Integer (Thread_Idx.X)) = 5);
   Expect.That (Total = 2);

   declare
      Event : CUDA.Driver_Types.Event_T;
   begin
      Free (Malloc_Managed (16, 1));
      Free (System.Address (Place (Malloc (16))));
      Event := Event_Create_With_Flags (Flags);
      Event_Query (Event);
      Event_Destroy (Event);
   exception
      when CUDA.Exceptions.Error_cudaErrorInsufficientDriver
         | CUDA.Exceptions.Error_cudaErrorNoDevice
         | CUDA.Exceptions.Error_cudaErrorStubLibrary =>
         Expect.That (CUDA.Driver_Types."/=" (Get_Last_Error, 0));
   end;
   Expect.Finish;
end In_Adacores_Style;
