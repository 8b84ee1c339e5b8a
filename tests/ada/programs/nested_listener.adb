--  Must not compile: C could call Done when its frame is gone.

with Tank.Api;

procedure Nested_Listener is
   procedure Done is null;
   package Finisher is new Tank.Api.Generic_When_Done (Done);
begin
   null;
end Nested_Listener;
