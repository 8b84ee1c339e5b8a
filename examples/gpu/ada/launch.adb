--  Compile kernels, list them, launch them on a stream, and time them.

with Ada.Text_IO;
with Interfaces.C;

with CUDA_Driver.Api;
with CUDA_Driver.Base;
with CUDA_Driver.C_Types;
with CUDA_Driver.Exceptions;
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

   --  Each argument is converted to its parameter's type
   procedure Check_Types (What : String; Item : C_Function) is
      use type Vector;

      function Scaled (Count, Factor : Argument) return Vector is
         Four : constant Memory := Copies.Upload ((1.0, 2.0, 3.0, 4.0));
      begin
         Kernels.Launch (To_Kernel (Item), Dims (1), Dims (4), (Count, Factor, +Device_Address (Four.Handle)));
         Ctx_Synchronize;
         return Copies.Download (Four, 4);
      end Scaled;
   begin
      Check (What & ": 2.0 for an int", Scaled (+Float'(2.0), +Float'(2.0)) = (2.0, 4.0, 3.0, 4.0));
      Check (What & ": 2 for a float", Scaled (+int'(4), +int'(2)) = (2.0, 4.0, 6.0, 8.0));
      begin
         Check (What & ": 2.5 for an int is refused", Scaled (+Float'(2.5), +int'(2))'Length = 0);
      exception
         when Constraint_Error =>
            Check (What & ": 2.5 for an int is refused", True);
      end;
   end Check_Types;
begin
   Put_Line ("loading: " & Image (Module_Get_Loading_Mode));
   for Each of Functions loop
      Put_Line ("function: " & String (Func_Get_Name (Each)));
   end loop;
   Check ("the module's functions",
          Functions'Length = 4 and (for some Each of Functions => Func_Get_Name (Each) = Loaded.Fill));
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

   Check_Types ("a cubin, C++", Module_Get_Function (Loaded.Module.Handle, "_Z7rescaleifPf"));
   Check_Types ("a cubin, extern ""C""", Module_Get_Function (Loaded.Module.Handle, "scale"));
   declare
      From_PTX : Module_Owner;
      Whole    : Library_Owner;
   begin
      From_PTX := Module_Load_Data (Loaded.PTX'Address);
      Check_Types ("PTX, extern ""C""", Module_Get_Function (From_PTX.Handle, "scale"));
      Whole := Library_Load_Data (Loaded.PTX'Address, null, null, 0, null, null, 0);
      Check_Types ("a library, extern ""C""", Kernel_Get_Function (Library_Get_Kernel (Whole.Handle, "scale")));
   exception
      when CUDA_Driver.Exceptions.Error_Unsupported_Ptx_Version =>
         Put_Line ("not run: the driver is too old for NVRTC's PTX");
   end;
end Launch;
