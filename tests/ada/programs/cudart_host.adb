--  Host code in the manner of AdaCore's binding. With no GPU, only the calls
--  that need none are made; the rest must still compile.

with Ada.Exceptions;
with Interfaces.C; use Interfaces.C;
with System;

with CUDA.Base;
with CUDA.Driver_Types; use CUDA.Driver_Types;
with CUDA.Exceptions;
with CUDA.Runtime_Api;  use CUDA.Runtime_Api;
with CUDA.Stddef;
with CUDA.Surface_Types;
with CUDA.Vector_Types; use CUDA.Vector_Types;
with Expect; use Expect;

procedure Cudart_Host is
   use type Ada.Exceptions.Exception_Id;
   use type Error_T;

   type Allocator is
     access function (Size : CUDA.Stddef.Size_T) return System.Address;
   type Timer is access function (Start, C_End : Event_T) return Float;

   Allocate : constant Allocator := Malloc'Access;
   Elapsed  : constant Timer := Event_Elapsed_Time'Access;

   procedure On_A_GPU is
      Size    : constant CUDA.Stddef.Size_T := 16;
      Device  : constant Device_T := 0;
      Props   : constant Device_Prop := Get_Device_Properties (Device => Device);
      Limits  : constant Stream_Priority_Range_T :=
        Device_Get_Stream_Priority_Range;
      Stream  : constant Stream_T := Stream_Create;
      E       : constant Event_T := Event_Create;
      Address : constant System.Address := Allocate (Size);
      Managed : constant System.Address := Malloc_Managed (Size, 1);
      Typed   : constant CUDA.Base.Device_Address := Malloc (Size);
      Host    : constant String (1 .. 16) := (others => 'x');
      Spread  : constant Integer := Limits.Least - Limits.Greatest;
   begin
      That (Props.Can_Map_Host_Memory >= 0 and To_Ada (Props.Name) /= "");
      That (Spread >= 0 and Stream /= null);
      That (Device_Get_PCI_Bus_Id (Device) /= "");
      Memcpy
        (Dst => Address, Src => Host'Address, Count => Size,
         Kind => Memcpy_Host_To_Device);
      Memcpy (Typed, Address, Size, Memcpy_Device_To_Device);
      Event_Record (E, null);
      Event_Synchronize (E);
      That (Elapsed (E, E) = 0.0);
      Free (Address);
      Free (Managed);
      Free (System.Address (Typed));
   end On_A_GPU;

   procedure Only_Compiled (Graph : Graph_T; Target : CUDA_Array_T) is
      Params : Kernel_Node_Params;
      Any    : Graph_Node_Params;
      Nodes  : constant Graph_Node_Array_T := Graph_Get_Nodes (Graph);
      Node   : Graph_Node_T;
      Box    : constant Extent_T := (1, 2, 3);
      Where  : constant Memory_Type_T := Memory_Type_Device;
   begin
      Params.Grid_Dim := Dim3'(1, 1, 1);
      Node :=
        Graph_Add_Kernel_Node
          (Graph => Graph, Dependencies => Nodes, Node_Params => Params);
      Node := Graph_Add_Node (Graph, (0 => Node), (1 .. 0 => <>), Any);
      Set_Valid_Devices ((0, 1));
      Memcpy_2D_To_Array
        (Target, 0, 0, Where'Address, 1, Box.Width, 1, Memcpy_Default);
   end Only_Compiled;
   pragma Unreferenced (Only_Compiled);

   procedure Ask_Thread is
   begin
      That (Thread_Idx.X + Block_Idx.X * Block_Dim.X < Grid_Dim.X);
      That (Warp_Size = 32);
   end Ask_Thread;

   Count : int;
begin
   That (Runtime_Get_Version / 1000 = Version / 1000);
   Equal (Get_Error_String (Error => Error_Memory_Allocation), "out of memory");
   That (CUDA.Exceptions.Exception_For (Success) = Ada.Exceptions.Null_Id);
   That (CUDA.Exceptions.Exception_For (12_345)
         = CUDA.Exceptions.Other_Error'Identity);
   Equal (CUDA.Surface_Types.Surface_Type'Last'Img,
          "SURFACE_TYPE_CUBEMAP_LAYERED");
   Raises (Ask_Thread'Access, Program_Error'Identity, "only for device code");
   begin
      Count := Get_Device_Count;
      That (Count > 0);
      On_A_GPU;
   exception
      when Error : CUDA.Exceptions.Error_Insufficient_Driver =>
         That (CUDA.Exceptions.Code_Of (Error) = 35);
         Equal (Ada.Exceptions.Exception_Message (Error),
                "cudaGetDeviceCount: cudaErrorInsufficientDriver (35): "
                & Get_Error_String (Error_Insufficient_Driver));
         That (Peek_At_Last_Error = Error_Insufficient_Driver);
         That (Get_Last_Error /= Success);
   end;
   Finish;
end Cudart_Host;
