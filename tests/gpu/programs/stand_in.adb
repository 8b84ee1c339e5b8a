--  Prints stand_in.txt.

with Ada.Exceptions;
with Ada.Strings.Fixed;
with Ada.Text_IO;
with Interfaces.C;

with CUDA_Driver.Api;
with CUDA_Driver.C_Types;
with CUDA_Driver.Kernels;
with NVRTC.Api;

procedure Stand_In is
   use CUDA_Driver.Api, CUDA_Driver.Kernels, Interfaces.C, NVRTC.Api;
   use type CUDA_Driver.C_Types.Context;

   procedure Refused (What : String; Call : not null access procedure; Text : String) is
   begin
      Call.all;
   exception
      when Error : others =>
         pragma Assert (Ada.Strings.Fixed.Index (Ada.Exceptions.Exception_Message (Error), Text) > 0);
         Ada.Text_IO.Put_Line ("refused: " & What);
   end Refused;
begin
   Ctx_Set_Current (Device_Primary_Ctx_Retain (0));
   declare
      Memory : constant Context_Memory_Owner := Mem_Alloc (64);
      Loaded : constant Module_Owner := Module_Load ("any");
      Any    : constant CUDA_Driver.Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Handle, "any"));

      procedure Add (Node : Kernel_Node_Params) is
         Plan : constant Graph_Owner := Graph_Create (0);
      begin
         pragma Assert (CUDA_Driver.C_Types."/=" (Graph_Add_Kernel_Node (Plan.Handle, Node_Params => Node), null));
      end Add;

      procedure Too_Few is
      begin
         Launch (Any, Dims (1), Dims (1), (1 => +int'(1)));
      end Too_Few;

      procedure Too_Wide is
      begin
         Launch (Any, Dims (1), Dims (1), (1 .. 4 => +Memory.Handle));
      end Too_Wide;

      procedure Too_New is
      begin
         Ada.Text_IO.Put_Line (Image (Module_Get_Loading_Mode));
      end Too_New;
   begin
      Launch (Any, Dims (2, 3), Dims (32), (+int'(-7), +Float'(1.5), +double'(0.1), +Memory.Handle), Shared => 16);
      Launch (Any, Dims (5), Dims (8, 2), (+int'(3), +Float'(0.5), +double'(0.25), +Memory.Handle), Shared => 4);
      With_Node (Any, Dims (4), (8, 8, 1), (+int'(9), +Float'(2.5), +double'(0.2), +Memory.Handle), Add'Access);
      Refused ("too few arguments", Too_Few'Access, "takes 4 argument");
      Refused ("an argument of the wrong size", Too_Wide'Access, "argument 1 takes 4 byte");
      Refused ("a function that the driver lacks", Too_New'Access, "cuModuleGetLoadingMode");
      Ctx_Set_Current (Device_Primary_Ctx_Retain (1));
   end;
   pragma Assert (Ctx_Get_Current = Device_Primary_Ctx_Retain (1));

   declare
      First  : constant Program_Owner := Create_Program ("1", "");
      Second : constant Program_Owner := Create_Program ("2", "") with Unreferenced;
   begin
      Destroy_Program (First.Handle);
   end;
end Stand_In;
