--  See checking.R.

with Ada.Containers.Generic_Constrained_Array_Sort;
with Ada.Float_Text_IO;
with Ada.Real_Time;
with Ada.Text_IO;
with Interfaces.C;

with CUBLAS.Api;
with CUDA.Runtime_Api;
with Trusting.Cublas_Api;

procedure Checking is
   use Ada.Real_Time, CUDA.Runtime_Api;
   use type Interfaces.C.size_t;

   Calls : constant := 500;

   type Batch is range 1 .. 200;
   type Timings is array (Batch) of Float;
   procedure Sort is new Ada.Containers.Generic_Constrained_Array_Sort (Batch, Float, Timings);

   X, Y      : constant Device_Memory_Owner := Malloc (4 * 32 * 32);
   Checked   : constant CUBLAS.Api.Handle_Owner := CUBLAS.Api.Create;
   Unchecked : constant Trusting.Cublas_Api.Handle_Owner := Trusting.Cublas_Api.Create;

   procedure With_Checks is
      use CUBLAS.Api;
   begin
      Sgemm (Checked.Handle, Op_N, Op_N, 32, 32, 32, 1.0, X.Handle, 32, X.Handle, 32, 0.0, Y.Handle, 32);
   end With_Checks;

   procedure Without is
      use Trusting.Cublas_Api;
   begin
      Sgemm (Unchecked.Handle, Op_N, Op_N, 32, 32, 32, 1.0, X.Handle, 32, X.Handle, 32, 0.0, Y.Handle, 32);
   end Without;

   function Cost (Call : not null access procedure) return Float is
      Start : Time;
   begin
      Device_Synchronize;
      Start := Clock;
      for Count in 1 .. Calls loop
         Call.all;
      end loop;
      return 1.0E6 * Float (To_Duration (Clock - Start)) / Float (Calls);
   end Cost;

   procedure Put_Median (Times : in out Timings) is
   begin
      Sort (Times);
      Ada.Float_Text_IO.Put (Times (Batch'Last / 2 + 1), Fore => 3, Aft => 3, Exp => 0);
   end Put_Median;

   First, Second : Timings;
begin
   for Index in Batch loop
      First (Index) := Cost (With_Checks'Access);
      Second (Index) := Cost (Without'Access);
   end loop;
   Put_Median (First);
   Put_Median (Second);
   Ada.Text_IO.New_Line;
end Checking;
