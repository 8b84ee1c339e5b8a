--  Atomic operations, which a kernel can also do when it runs on the host.

with Interfaces.C;

package CUDA.Device_Atomic_Functions with Preelaborate is

   Relaxed : constant := 0;

   --  Each adds Value, and returns what was there before

   function Atomic_Add
     (Address  : access Interfaces.C.int;
      Value    : Interfaces.C.int;
      Ordering : Interfaces.C.int := Relaxed) return Interfaces.C.int
     with Inline;

   function Atomic_Add
     (Address  : access Integer;
      Value    : Integer;
      Ordering : Integer := Relaxed) return Integer
     with Inline;

end CUDA.Device_Atomic_Functions;
