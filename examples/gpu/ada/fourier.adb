--  cuRAND's numbers go through cuFFT and back.

with Ada.Numerics.Generic_Elementary_Functions;
with Interfaces.C;

with CUDA.Runtime_Api;
with CUFFT.Api;
with CURAND.Api;

with Common.Doubles;

procedure Fourier is
   use Common, Common.Doubles, CUDA.Runtime_Api, CUFFT.Api, CURAND.Api, Interfaces.C;
   package Math is new Ada.Numerics.Generic_Elementary_Functions (double);

   N    : constant := 1024;
   Bins : constant := N / 2 + 1;

   Signal    : constant Memory := Malloc (Bytes (N, 8));
   Spectrum  : constant Memory := Malloc (Bytes (Bins, 16));
   Restored  : constant Memory := Malloc (Bytes (N, 8));
   Generator : constant Generator_Owner := Create_Generator (Rng_Pseudo_Default);
   Forward   : constant Handle_Owner := Plan_1d (N, D2Z, 1);
   Backward  : constant Handle_Owner := Plan_1d (N, Z2D, 1);
   X         : Vector (1 .. N);

   --  Real and imaginary parts alternate.
   function Transformed (Index : Positive) return double is
      Sum : double := 0.0;
   begin
      for J in X'Range loop
         declare
            Turns : constant double := double ((J - 1) * ((Index - 1) / 2)) / double (N);
         begin
            Sum := Sum + X (J) * (if Index mod 2 = 1 then Math.Cos (Turns, 1.0) else -Math.Sin (Turns, 1.0));
         end;
      end loop;
      return Sum;
   end Transformed;

   function Scaled (Index : Positive) return double is (double (N) * X (Index));
begin
   Set_Pseudo_Random_Generator_Seed (Generator.Handle, 42);
   Generate_Uniform_Double (Generator.Handle, Signal.Handle, N);
   X := Copies.Download (Signal, N);
   Check ("the numbers are uniform",
          (for all Each of X => Each in 0.0 .. 1.0) and abs (Transformed (1) / double (N) - 0.5) < 0.05);

   Exec_D2Z (Forward.Handle, Signal.Handle, Spectrum.Handle);
   Check_Close ("the spectrum", Copies.Download (Spectrum, 2 * Bins), Transformed'Access);
   Exec_Z2D (Backward.Handle, Spectrum.Handle, Restored.Handle);
   Check_Close ("the round trip", Copies.Download (Restored, N), Scaled'Access);
end Fourier;
