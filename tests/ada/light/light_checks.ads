--  Assertions that need nothing of a runtime but C's putchar.

with Interfaces.C;

package Light_Checks is

   function Line return Positive with Import, Convention => Intrinsic;

   procedure Check (Condition : Boolean; Where : Positive := Line);

   procedure Finish;

   function Squared (Number : Interfaces.C.double) return Interfaces.C.double
   is (Interfaces.C."*" (Number, Number)) with Convention => C;

end Light_Checks;
