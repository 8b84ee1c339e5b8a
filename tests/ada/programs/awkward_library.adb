with Ada.Text_IO;
with Interfaces.C; use Interfaces.C;

with Awkward.Api;      use Awkward.Api;
with Awkward.Links;    use Awkward.Links;
with Awkward.Nodes;    use Awkward.Nodes;
with Awkward.Sub_System; use Awkward.Sub_System;
with Expect;           use Expect;
with Hooks;

procedure Awkward_Library is
   use type Ada.Text_IO.Count, Pair, Int_Array;

   procedure Names_And_Types is
      Last   : aliased Edge;
      First  : aliased Edge := (Next => Last'Unchecked_Access, To => <>);
      Hub    : aliased Node := (First => First'Unchecked_Access, others => <>);
      Packed : Squeezed;
   begin
      First.To.System := 10;
      That (Node_Degree (Hub'Access, First) = 12 and Column = 1);
      That (GrU00F6U00DFe (1, 2, 3, C_Types => 4) = 10);
      That (Support (5, 3) = 2 and Image (6) = 6);
      Equal (Enum_Image (Side_Right), "Side_Right");
      That (Mode_Number (Mode'Last) = 4 and Mode'Pos (Mode_Safe) = 1);
      Packed.Within.X := 5;
      Packed.More (1).Pair (1) := 7;
      That (Squeezed_Sum (Packed) = 12);
      That (Narrow_Sum ((Sign => -4, On => True, Which => Side_Right,
                         C_All => 100, others => <>)) = 98);
      That (Lane_Sum ((1.0, 2.0, 3.0, 4.0)) = 10.0);
      That (Combine (Hooks.Multiply'Access, 4) = 16);
      Equal (Motto, "onwards");
      That (Answer = 42 and Origin.Right = 4);
   end Names_And_Types;

   procedure Constants is
      pragma Suppress (Validity_Check);
   begin
      That (Infinite > double'Last and Tiny = double'Succ (0.0));
      That (Float'Copy_Sign (1.0, Negative_Zero) = -1.0);
      That (Largest_Float = Float'Last and Negative = -1.5);
      That (C_Standard = 2);
      Equal (Bytes (1 .. 29),
             "`Ada`.X ""$q"" [""03C0""] -- " & ASCII.LF & ASCII.NUL
             & Character'Val (255) & ";");
   end Constants;

   procedure Outputs is
      Tens, Ones : int;
      Text       : String (11 .. 20);
      Numbers    : Int_Array (5 .. 9);
      Last       : Integer;
      Both       : constant Describe_Result := Describe (20);
   begin
      That (Split (42, Tens, Ones) = 42 and then Tens = 4 and then Ones = 2);
      That (Spell (123, Text, Last) = 3 and then Text (11 .. Last) = "123");
      Count_Up (Numbers, Last);
      That (Numbers (5 .. Last) = (1, 2, 3));
      That (Add_All = 1100 and Add_All (C_Others => (1, 2)) = 103);
      That (Add_All ((1, 2), (3, 4)) = 10);
      That (Make_Squares (4) = (0, 1, 4, 9));
      That (Both.Name = "seven" and Both.Number = 7);
   end Outputs;

   procedure Callbacks is
      function Swap (Given : Pair) return Pair is (Given.Right, Given.Left);
      function Refuse (Given : Pair) return Pair is
        (raise Program_Error with Given.Left'Img);

      procedure Map_Badly is
      begin
         That (Map_Pair (Refuse'Access, (1, 2)) = (0, 0));
      end Map_Badly;
   begin
      Set_Hook (0, Hooks.Double'Access);
      Set_Hook (1, Hooks.Negate'Access);
      That (Run_Hook (0, 4) = 8 and Run_Hook (1, 4) = -4);
      That (Map_Pair (Swap'Access, (1, 2)) = (2, 1));
      Raises (Map_Badly'Access, Program_Error'Identity, "1");
   end Callbacks;

   procedure Doors is
      Place : aliased constant Pair := (1, 9);
      Both  : constant Owning_Open_Doors_Result := Open_Doors;
   begin
      Watch (Both.Front.Handle, Place'Access);
      That (Open_Count = 2 and Watched = 9);
   end Doors;
begin
   Names_And_Types;
   Constants;
   Outputs;
   Callbacks;
   Doors;
   That (Open_Count = 0);
   Finish;
end Awkward_Library;
