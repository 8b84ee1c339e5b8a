--  C's long double where that has 128 bits, which no real type of GNAT's has.
--  Subprograms take and return Interfaces.C.long_double. Records, arrays and
--  the thin layer have this type.

with Interfaces.C;

package Binding_Root.Quadruples with Pure is

   type Lanes is array (1 .. 2) of Interfaces.Unsigned_64
     with Alignment => 16;
   pragma Machine_Attribute (Lanes, "vector_type");

   type Quadruple is record
      Bits : Lanes := (0, 0);
   end record with Convention => C_Pass_By_Copy;
   --  On Arm a vector travels in the register that a long double does

   function To_Quadruple (Item : Interfaces.C.long_double) return Quadruple;

   function To_Long_Double (Item : Quadruple) return Interfaces.C.long_double;
   --  The nearest value

end Binding_Root.Quadruples;
