package body Light_Checks is

   Passes, Failures : Natural := 0;

   procedure Put_Character (Code : Interfaces.C.int)
     with Import, Convention => C, External_Name => "putchar";

   procedure Put (Number : Natural; Text : String);

   procedure Put (Number : Natural; Text : String) is
   begin
      if Number > 9 then
         Put (Number / 10, "");
      end if;
      Put_Character (Interfaces.C.int (48 + Number mod 10));
      for Each of Text loop
         Put_Character (Character'Pos (Each));
      end loop;
   end Put;

   procedure Check (Condition : Boolean; Where : Positive := Line) is
   begin
      if Condition then
         Passes := Passes + 1;
      else
         Failures := Failures + 1;
         Put (Where, " is the line of a failure" & ASCII.LF);
      end if;
   end Check;

   procedure Finish is
   begin
      Put (Passes, " passed, ");
      Put (Failures, " failed" & ASCII.LF);
   end Finish;

end Light_Checks;
