--  The lock of a library that only one thread may be in at a time.

with Ada.Finalization;

package Binding_Root.Exclusion with Preelaborate, Elaborate_Body is

   type Guard is limited private;
   pragma Unreferenced_Objects (Guard);
   --  Its thread has the lock while it exists. Guards nest, so a callback may
   --  make calls. Declare one around thin calls, or to join several calls.

   procedure Under_Lock (Run : not null access procedure);

private

   type Guard is new Ada.Finalization.Limited_Controlled with null record;

   overriding procedure Initialize (Self : in out Guard);
   overriding procedure Finalize (Self : in out Guard);

end Binding_Root.Exclusion;
