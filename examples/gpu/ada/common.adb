with Ada.Numerics.Float_Random;
with Ada.Text_IO;

with CUDA.Driver_Types;

package body Common is

   use CUDA.Driver_Types, CUDA.Runtime_Api;

   Generator : Ada.Numerics.Float_Random.Generator;

   procedure Check (What : String; Holds : Boolean) is
   begin
      if not Holds then
         raise Program_Error with "wrong: " & What;
      end if;
      Ada.Text_IO.Put_Line ("ok: " & What);
   end Check;

   package body Vectors is
      Each : constant Natural := Vector'Component_Size / 8;

      function Upload (Values : Vector) return Memory is
         Size : constant Interfaces.C.size_t := Bytes (Values'Length, Each);
      begin
         return Copy : constant Memory := Malloc (Size) do
            Memcpy (Copy.Handle, Values'Address, Size, Memcpy_Host_To_Device);
         end return;
      end Upload;

      function Download (Source : Memory; Count : Positive) return Vector is
      begin
         return Values : Vector (1 .. Count) do
            Memcpy (Values'Address, Source.Handle, Bytes (Count, Each), Memcpy_Device_To_Host);
         end return;
      end Download;
   end Vectors;

   package body Real_Vectors is
      function Random (Count : Positive) return Vector is
        (1 .. Count => Real (Ada.Numerics.Float_Random.Random (Generator)));

      procedure Check_Close
        (What     : String;
         Found    : Vector;
         Expected : not null access function (Index : Positive) return Real) is
      begin
         Check (What, (for all I in Found'Range =>
                         abs (Found (I) - Expected (I)) <= Tolerance * (1.0 + abs Expected (I))));
      end Check_Close;
   end Real_Vectors;

end Common;
