with Ada.Command_Line; use Ada.Command_Line;
with Interfaces.C;     use Interfaces.C;

with Heap.Api; use Heap.Api;

procedure Dropping is
   Count : constant Positive := Positive'Value (Argument (1));
   Bytes : constant size_t := size_t'Value (Argument (2));
   Part  : Slab_View with Unreferenced;
begin
   for Round in 1 .. Count loop
      Part := Checked_Slab_Part (Slab_Owner'(Slab_New (Bytes)).Handle);
      if Round = Count / 4 then
         Print_Peak;
      end if;
   end loop;
   Print_Peak;
end Dropping;
