procedure Main is
   use Corners.Api, Interfaces, Interfaces.C;

   procedure Expect (Label : String; Holds : Boolean) is
   begin
      if not Holds then
         raise Program_Error with Label;
      end if;
   end Expect;

   Shared : constant Signals_Access := Signals_Now;
   Lone   : constant access Volatile_Int := Lone_Signal;
   Grid   : Double_Array (1 .. 6) := (11.0, 12.0, 13.0, 21.0, 22.0, 23.0);
begin
   Expect ("macros", Shelf_Top = 42 and Reach = 6 and Stock.Element.all = 2);
   Expect ("symbols", Renamed = 2 and Labelled = 2 and Edition = 1);
   Expect ("inline", Tripled (5) = 15 and Integer (Heading) = 4);
   Expect ("GCC's branch", Long_Long_Integer (Large_Tally) = 2**40);

   Start (0);
   while Shared.Plain = 0 loop null; end loop;
   Finish;
   Start (1);
   while Shared.Atomic = 0 loop null; end loop;
   Finish;
   Start (2);
   while int (Raised.Element.all) = 0 loop null; end loop;
   Finish;
   Start (3);
   while int (Lone.all) = 0 loop null; end loop;
   Finish;

   Expect ("constant array", Primes (3) = 7);
   Expect ("matrix", Cell (2, 3, Grid, 1, 0) = 21.0);
   Expect ("a parameter called min", Sum_Between (Int_Array'(1, 2), 0, 1, 10) = 13);

   Expect ("flexible array", Open_Ended_X ((X => 1.5, others => <>), 7) = 1.5);
   Expect ("empty array", Closed_Off_X ((X => 2.5, others => <>), 7) = 2.5);
   Expect ("packed result", Askew_Of (9).Value = 9);
   Expect ("packed argument", Askew_Value ((Value => 9, others => <>), 7) = 9);
   Expect ("volatile field", Restless_Value ((Value => 8), 7) = 8);
   Expect ("another calling convention", Foreign_Difference (7, 2) = 5);
   Ada.Text_IO.Put_Line ("done");
end Main;
