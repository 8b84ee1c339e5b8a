--  What GNAT calls when it expands pragma CUDA_Execute. It finds each of these
--  by its name.

with Interfaces.C.Strings;
with System;

with CUDA.Driver_Types;

package CUDA.Internal is

   package C renames Interfaces.C;

   subtype Address is System.Address;

   type Dim3 is record
      X, Y, Z : C.unsigned;
   end record with Convention => C_Pass_By_Copy;

   procedure Push_Call_Configuration
     (Grid, Block : Dim3;
      Shared      : C.unsigned_long;
      Stream      : Driver_Types.Stream_T)
     with Import, Convention => C,
          External_Name => "__cudaPushCallConfiguration";

   procedure Pop_Call_Configuration (Grid, Block, Shared, Stream : Address)
     with Import, Convention => C,
          External_Name => "__cudaPopCallConfiguration";

   procedure Launch_Kernel
     (Kernel      : Address;
      Grid, Block : Dim3;
      Arguments   : Address;
      Shared      : C.unsigned_long;
      Stream      : Driver_Types.Stream_T);
   --  Raises the exception for the runtime's code if it cannot be launched

   --  GNAT 12 registers each package's kernels with the rest. Later ones leave
   --  that to the binder.

   type Fatbin_Wrapper is record
      Magic, Version : C.int;
      Data, Linked   : Address;
   end record with Convention => C;

   function Register_Fat_Binary (Wrapper : Address) return Address
     with Import, Convention => C, External_Name => "__cudaRegisterFatBinary";

   procedure Register_Function
     (Binary, Kernel                  : Address;
      Device_Name, Name               : C.Strings.chars_ptr;
      Thread_Limit                    : Integer;
      Thread, Block, Dims, Grid, Warp : Address)
     with Import, Convention => C, External_Name => "__cudaRegisterFunction";

   procedure Register_Fat_Binary_End (Binary : Address)
     with Import, Convention => C,
          External_Name => "__cudaRegisterFatBinaryEnd";

end CUDA.Internal;
