--  Callbacks that outlive their calls, and so cannot be nested.

with Interfaces.C; use Interfaces.C;

with Tank.Api; use Tank.Api;

package Listeners is
   Trouble : exception;
   Seen    : double := 0.0;

   procedure Hear (Which : Tank_T; Level : double);
   procedure Done;

   package Listener is new Generic_Listen (Hear);
   package Finisher is new Generic_When_Done (Done);
end Listeners;
