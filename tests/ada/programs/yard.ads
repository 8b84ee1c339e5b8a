--  What outlives the main program: an owner, and callbacks.

with Depths.Api; use Depths.Api;

package Yard is
   Spilt : exception;

   Lasting : Bucket_Owner;
   Doomed  : Well_Owner;
   Heard   : Natural := 0 with Atomic;

   procedure Drop_Doomed;
   procedure Spill;

   generic
      Number : Natural;
   procedure Say;
end Yard;
