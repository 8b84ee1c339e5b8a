--  Builds a kernel, runs it on the first OpenCL device, and checks its result.
--    bindgen-multi --target ada --spec opencl

with Ada.Text_IO;
with System;

with OpenCL.Cl;      use OpenCL.Cl;
with OpenCL.Support; use OpenCL.Support;

procedure Saxpy is
   Source : constant String :=
     "kernel void saxpy(float a, global const float *x, global float *y) {"
     & "  size_t i = get_global_id(0);"
     & "  y[i] += a * x[i];"
     & "}";

   type Vector is array (1 .. 1_024) of Float;

   function Bytes is new To_Bytes (Vector);
   procedure Copy is new From_Bytes (Vector);

   Size    : constant := 1_024 * 4;
   Devices : constant Device_Id_Array_T :=
     Get_Device_IDs (Get_Platform_IDs (1), Device_Type_All) (1 .. 1);
   Context : constant Context_Owner := Create_Context (null, Devices);
   Queue   : constant Command_Queue_Owner :=
     Create_Command_Queue_With_Properties (Context.Handle, Devices (1), null);
   Program : constant Program_Owner :=
     Create_Program_With_Source (Context.Handle, (1 => +Source));

   function Upload (Numbers : Vector) return Mem_Owner;

   function Upload (Numbers : Vector) return Mem_Owner is
   begin
      return Buffer : constant Mem_Owner :=
        Create_Buffer
          (Context.Handle, Mem_Read_Write, Size, System.Null_Address)
      do
         Enqueue_Write_Buffer
           (Queue.Handle, Buffer.Handle, 0, Size, Bytes (Numbers));
      end return;
   end Upload;

   X, Y : Vector := (others => 1.0);
begin
   for Index in X'Range loop
      X (Index) := Float (Index);
   end loop;
   Build_Program (Program.Handle, Devices, Options => "");
   declare
      Kernel   : constant Kernel_Owner :=
        Create_Kernel (Program.Handle, "saxpy");
      Device_X : constant Mem_Owner := Upload (X);
      Device_Y : constant Mem_Owner := Upload (Y);
      Done     : Event_Owner;
      Result   : Byte_Array (1 .. Size) := (others => 0);
   begin
      Set_Kernel_Arg_Float (Kernel.Handle, 0, 2.0);
      Set_Kernel_Arg_Mem (Kernel.Handle, 1, Device_X.Handle);
      Set_Kernel_Arg_Mem (Kernel.Handle, 2, Device_Y.Handle);
      Done :=
        Enqueue_ND_Range_Kernel
          (Queue.Handle, Kernel.Handle, Global_Work_Size => (1 => X'Length));
      Enqueue_Read_Buffer
        (Queue.Handle, Device_Y.Handle, 0, Size, Result, (1 => Done.Handle));
      Copy (Result, Y);
   end;
   if (for some Index in Y'Range => Y (Index) /= 2.0 * X (Index) + 1.0) then
      raise Program_Error with "the device disagrees with the host";
   end if;
   Ada.Text_IO.Put_Line ("saxpy is right for" & Y'Length'Img & " numbers");
end Saxpy;
