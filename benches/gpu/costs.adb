--  See costs.c.

with Ada.Containers.Generic_Constrained_Array_Sort;
with Ada.Float_Text_IO;
with Ada.Real_Time;
with Ada.Text_IO;
with Interfaces.C;

with CUDA_Driver.Api;
with CUDA_Driver.Kernels;

procedure Costs is
   use Ada.Real_Time, CUDA_Driver.Api, CUDA_Driver.Kernels, Interfaces.C;

   Calls : constant := 500;

   type Batch is range 1 .. 200;
   type Timings is array (Batch) of Float;
   procedure Sort is new Ada.Containers.Generic_Constrained_Array_Sort (Batch, Float, Timings);

   procedure Put_Cost (Call : not null access procedure) is
      Times : Timings;
      Start : Time;
   begin
      for Each of Times loop
         Ctx_Synchronize;
         Start := Clock;
         for Count in 1 .. Calls loop
            Call.all;
         end loop;
         Each := 1.0E6 * Float (To_Duration (Clock - Start)) / Float (Calls);
      end loop;
      Sort (Times);
      Ada.Float_Text_IO.Put (Times (Batch'Last / 2 + 1), Fore => 3, Aft => 3, Exp => 0);
   end Put_Cost;
begin
   Init (0);
   Ctx_Set_Current (Device_Primary_Ctx_Retain (0));
   declare
      Loaded  : constant Module_Owner := Module_Load ("nothing.ptx");
      Nothing : constant CUDA_Driver.Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Handle, "nothing"));
      Memory  : constant Context_Memory_Owner := Mem_Alloc (8);
      Value   : aliased constant double := 1.0;

      procedure Copy is
      begin
         Memcpy_HtoD (Memory.Handle, Value'Address, 8);
      end Copy;

      procedure Start is
      begin
         Launch (Nothing, Dims (1), Dims (32), (+int'(1), +Float'(2.0), +Memory.Handle, +Memory.Handle));
      end Start;
   begin
      Put_Cost (Copy'Access);
      Put_Cost (Start'Access);
      Ada.Text_IO.New_Line;
   end;
end Costs;
