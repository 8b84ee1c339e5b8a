with Interfaces.C.Extensions;

procedure Main is
   use Interfaces, Interfaces.C, Interfaces.C.Extensions;

   Checks : Natural := 0;

   procedure Expect (Label : String; Holds : Boolean) is
   begin
      Checks := Checks + 1;
      if not Holds then
         Ada.Text_IO.Put_Line (Label & " is wrong");
      end if;
   end Expect;
begin
   CASES
   Ada.Text_IO.Put_Line (Checks'Image & " checks");
end Main;
