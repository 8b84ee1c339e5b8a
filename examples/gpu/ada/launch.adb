--  Compile kernels, list them, launch them on a stream, and time them.

with Ada.Text_IO;
with Interfaces.C;

with CUDA_Driver.Api;
with CUDA_Driver.Base;
with CUDA_Driver.C_Types;
with CUDA_Driver.Kernels;

with Common.Floats;
with Compiled;

procedure Launch is
   use Ada.Text_IO, Common, Common.Floats, CUDA_Driver.Api, CUDA_Driver.Base, CUDA_Driver.Kernels, Interfaces.C;
   use type CUDA_Driver.C_Types.Mangled_Name, CUDA_Driver.C_Types.Module;
   package Kernels renames CUDA_Driver.Kernels;

   Loaded    : constant Compiled.Kernel_Module := Compiled.Load;
   Functions : constant C_Function_Array := Module_Enumerate_Functions (Loaded.Module.Handle);
   Fill      : constant Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Module.Handle, Loaded.Fill));
   Saxpy     : constant Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Module.Handle, "saxpy"));

   N           : constant := 100_000;
   Values      : constant Vector := Random (N);
   Input       : constant Memory := Copies.Upload (Values);
   Output      : constant Memory := Copies.Upload (Values);
   From        : constant Device_Address := Device_Address (Input.Handle);
   To          : constant Device_Address := Device_Address (Output.Handle);
   Grid        : constant Dimensions := Dims ((N + 255) / 256);
   Queue       : constant Stream_Owner := Stream_Create (Stream_Non_Blocking);
   Start, Stop : constant Event_Owner := Event_Create (Event_Default);

   function Expected (Index : Positive) return Float is (2.0 * Values (Index) + 1.5);
begin
   Put_Line ("loading: " & Image (Module_Get_Loading_Mode));
   for Each of Functions loop
      Put_Line ("function: " & String (Func_Get_Name (Each)));
   end loop;
   Check ("the module's functions",
          Functions'Length = 2 and (for some Each of Functions => Func_Get_Name (Each) = Loaded.Fill));
   Check ("a kernel's module", Func_Get_Module (Functions (Functions'First)) = Loaded.Module.Handle);
   Ctx_Synchronize;

   Event_Record (Start.Handle, Queue.Handle);
   Kernels.Launch (Fill, Grid, Dims (256), (+int'(N), +Float'(1.5), +To), Stream => Queue.Handle);
   Kernels.Launch (Saxpy, Grid, (256, 1, 1), (+int'(N), +Float'(2.0), +From, +To), Stream => Queue.Handle);
   Event_Record (Stop.Handle, Queue.Handle);
   Event_Synchronize (Stop.Handle);
   Put_Line (Grid (X)'Image & " blocks took" & Event_Elapsed_Time (Start.Handle, Stop.Handle)'Image & " ms");

   Check ("the time", Event_Elapsed_Time (Start.Handle, Stop.Handle) > 0.0);
   Check_Close ("y = 2x + 1.5", Copies.Download (Output, N), Expected'Access);
   begin
      Kernels.Launch (Saxpy, Grid, Grid);
      Check ("too few arguments are refused", False);
   exception
      when Constraint_Error =>
         Check ("too few arguments are refused", True);
   end;
end Launch;
