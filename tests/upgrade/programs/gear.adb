with Ada.Exceptions; use Ada.Exceptions;
with Ada.Text_IO;    use Ada.Text_IO;
with Gear.Api;       use Gear.Api;
with Interfaces.C;   use Interfaces.C;

procedure Main is
   pragma Assertion_Policy (Check);
   Box : constant Gear_T := Gear_Open_V2 (10);
   Oil : constant Gear_Oil := (Litres => 0.5, Grade => Gear_Fine);
begin
   pragma Assert (Gear_Lubricate (Box, Oil) = 8.0);
   pragma Assert (Gear_Measure_V2 (Box).Width = 7);
   pragma Assert (Gear_Measure_V2 (Gear_T'(Gear_Open (1, 2))).Width = 2);
   pragma Assert (Gear_Turn_V1 (1) = 2);
   pragma Assert (Integer (Gear_Lead) = 2);
   Put_Line (Gear_Turn (1)'Image);
exception
   when Error : others => Put_Line (Exception_Message (Error));
end Main;
