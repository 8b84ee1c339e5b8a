with Ada.Exceptions; use Ada.Exceptions;
with Ada.Text_IO; use Ada.Text_IO;
with Interfaces.C; use Interfaces.C;
with Porches.Api; use Porches.Api;
with Porches.Support;

procedure Main is
   function Whole (X : long_double) return String is (Integer (X)'Image);
   function Next (X : long_double) return long_double is (X + 1.0);

   Front : aliased Porch := (Steps => -1, Last => 42, others => <>);
begin
   Put_Line ("constants:" & Integer'Image (Porch_Create) & (if Porch_All_Ones < 0 then " " else "")
             & Integer'Image (Porch_All_Ones) & Integer'Image (Porch_Sides));
   Put_Line ("size:" & Porch_Size'Image & Integer'Image (Porch'Size / 8));
   Put_Line ("last:" & Porch_Last (Front'Access)'Image);
   Put_Line ("number:" & Porch_Number'Image);
   Put_Line ("copy: " & Porch_Copy ("hello"));
   Put_Line ("long double:" & Whole (Porch_Twice (1.5)) & Whole (Porch_Halve (32.0 * Porch_Quarter))
             & Whole (Porch_Visit (Next'Access)) & Porch_Count ((Count => 9, others => <>))'Image);
   begin
      Put_Line ("descriptor:" & Porch_Descriptor'Image);
   exception
      when E : Porches.Support.Library_Error => Put_Line ("descriptor: " & Exception_Message (E));
   end;
   begin
      Put_Line ("area:" & Porch_Glaze ((2, 3), Porch_Frosted).Area'Image);
   exception
      when E : Porches.Support.Library_Error => Put_Line ("area: " & Exception_Message (E));
   end;
end Main;
