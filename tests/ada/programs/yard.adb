package body Yard is
   procedure Drop_Doomed is
      None : Well_Owner;
   begin
      Doomed := None;
   end Drop_Doomed;

   procedure Spill is
   begin
      raise Spilt with "on C's thread";
   end Spill;

   procedure Say is
   begin
      Heard := Number;
   end Say;
end Yard;
