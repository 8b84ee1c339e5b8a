--  What the examples share.

with Interfaces.C;

with CUDA.Runtime_Api;

package Common is

   subtype Memory is CUDA.Runtime_Api.Device_Memory_Owner;

   procedure Check (What : String; Holds : Boolean);

   generic
      type Element is private;
   package Vectors is
      type Vector is array (Positive range <>) of Element;

      function Upload (Values : Vector) return Memory;
      --  A copy on the device

      function Download (Source : Memory; Count : Positive) return Vector;
   end Vectors;

   generic
      type Real is digits <>;
      Tolerance : Real;
   package Real_Vectors is
      package Copies is new Vectors (Real);
      subtype Vector is Copies.Vector;

      function Random (Count : Positive) return Vector;
      --  From zero to one

      procedure Check_Close
        (What     : String;
         Found    : Vector;
         Expected : not null access function (Index : Positive) return Real);
   end Real_Vectors;

   function Bytes (Count, Each : Natural) return Interfaces.C.size_t is
     (Interfaces.C.size_t (Count * Each));

end Common;
