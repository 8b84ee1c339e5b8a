with Ada.Unchecked_Conversion;
with System;

package body CUDA.Device_Atomic_Functions is

   use Interfaces.C;

   function Fetch_And_Add
     (Place : System.Address; Value : unsigned; Ordering : int) return unsigned
     with Import, Convention => Intrinsic,
          External_Name => "__atomic_fetch_add_4";

   function Signed is new Ada.Unchecked_Conversion (unsigned, int);

   function Atomic_Add
     (Address  : access Interfaces.C.int;
      Value    : Interfaces.C.int;
      Ordering : Interfaces.C.int := Relaxed) return Interfaces.C.int
   is
     (Signed
        (Fetch_And_Add (Address.all'Address, unsigned'Mod (Value), Ordering)));

   function Atomic_Add
     (Address  : access Integer;
      Value    : Integer;
      Ordering : Integer := Relaxed) return Integer
   is
     (Integer
        (Signed
           (Fetch_And_Add
              (Address.all'Address, unsigned'Mod (Value), int (Ordering)))));

end CUDA.Device_Atomic_Functions;
