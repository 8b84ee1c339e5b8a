with Ada.Exceptions;

with CUDA.Exceptions;

package body CUDA.Internal is

   --  The binder launches a kernel before anything is elaborated, so this
   --  must do without the secondary stack.

   procedure Launch_Kernel
     (Kernel      : Address;
      Grid, Block : Dim3;
      Arguments   : Address;
      Shared      : C.unsigned_long;
      Stream      : Driver_Types.Stream_T)
   is
      use type Driver_Types.Error_T;

      function Launch
        (Kernel      : Address;
         Grid, Block : Dim3;
         Arguments   : Address;
         Shared      : C.unsigned_long;
         Stream      : Driver_Types.Stream_T) return Driver_Types.Error_T
        with Import, Convention => C, External_Name => "cudaLaunchKernel";

      function Text_Of (Status : Driver_Types.Error_T) return Address
        with Import, Convention => C, External_Name => "cudaGetErrorString";

      function Length (Text : Address) return C.size_t
        with Import, Convention => C, External_Name => "strlen";

      Status : constant Driver_Types.Error_T :=
        Launch (Kernel, Grid, Block, Arguments, Shared, Stream);
   begin
      if Status /= Driver_Types.Success then
         declare
            Code  : constant String := Status'Img;
            Start : constant Address := Text_Of (Status);
            Text  : constant String (1 .. Natural (Length (Start)))
              with Import, Address => Start;
         begin
            Ada.Exceptions.Raise_Exception
              (Exceptions.Exception_For (Status),
               "cudaLaunchKernel: error (" & Code (2 .. Code'Last) & "): "
               & Text);
         end;
      end if;
   end Launch_Kernel;

end CUDA.Internal;
