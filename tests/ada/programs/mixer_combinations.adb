--  Functions that combine several features.

with Ada.Numerics.Long_Complex_Types;
with Ada.Streams;  use Ada.Streams;
with Interfaces.C.Strings;
with Interfaces.C; use Interfaces.C;
with System;

with Doubling;
with Expect; use Expect;
with Mixer.Api; use Mixer.Api;
with Mixer.Exceptions;
with Mixer.Support; use Mixer.Support;

procedure Mixer_Combinations is
   package Errors renames Mixer.Exceptions;

   use all type Status, Colour, Part, Bowl_Access, Tap;
   use all type Int_Array, Float_Array, Double_Array, C_bool_Array;
   use all type Colour_Array, Part_Array, Integer_64_Array, Unsigned_64_Array;
   use type Interfaces.Integer_64, Interfaces.Unsigned_64, System.Address;

   Spilt : exception;

   function Double_It (X : int) return int is (2 * X);

   procedure Outputs is
      Kept   : Int_Array (1 .. 3);
      Last   : Integer;
      Number : Interfaces.Integer_64 := 1;
      Flag   : Boolean := True;
      Shade  : Colour := Green;
      Piece  : Part := (1, 0.0);
      Made   : constant Owning_Make_If_Result := Make_If (2);
      Unmade : constant Owning_Make_If_Result := Make_If (0);

      procedure No_Room is
      begin
         That (Extremes (1)'Length = 0);
      end No_Room;

      procedure Uneven is
      begin
         That (Add ((1.0, 2.0), (1 => 1.0)).Halves'Length = 0);
      end Uneven;

      procedure Copy_Nothing is
      begin
         Equal (Copy (""), "");
      end Copy_Nothing;

      procedure No_Index is
      begin
         That (Index (0) = 0);
      end No_Index;

      procedure No_Text is
      begin
         Equal (Nothing (0), "");
      end No_Text;

      procedure No_Map is
      begin
         That (Map = System.Null_Address);
      end No_Map;
   begin
      Raises (No_Text'Access, Errors.Null_Result'Identity, "NULL_RESULT");
      That (Repeat ((1, 2, 3)) = (1, 1, 2, 3, 3));
      That (Extremes (4) = (-2**63, 2**63 - 1));
      Raises (No_Room'Access, Errors.Small'Identity, "(-2): no room");
      That (Add ((1.0, 2.0), (3.0, 4.0)).C_Out = (4.0, 6.0));
      That (Add ((1.0, 2.0)).Halves = (0.5, 1.0));
      Raises (Uneven'Access, Constraint_Error'Identity, "More");
      C_Positive ((1, -1, 2), Kept, Last);
      That (Kept (1 .. Last) = (1, 2));
      That (Pairs.Keys = (1, 2) and Pairs.Values = (0.5, 1.5));
      Advance (Number, Flag, Shade, Piece);
      That (Number = 2 and not Flag and Shade = Blue and Piece.Id = 2);
      That (Bowl_Value (Made.C_Out.Handle) = 2 and Made.Label = "made");
      That (Unmade.Status = None and not Unmade.C_Out.Is_Open);
      Equal (Copy ("text"), "text");
      Raises (Copy_Nothing'Access, Errors.Einval'Identity);
      That (Index (1) = 0);
      Raises (No_Index'Access, Errors.Other_All_Ones_Error'Identity);
      Raises (No_Map'Access, Errors.Other_All_Ones_Error'Identity);
   end Outputs;

   procedure Answers is
      Try_Again : constant := 11;

      procedure Read_Badly is
      begin
         Equal (Read (5, 8), "");
      end Read_Badly;

      procedure Attempt_Badly is
      begin
         That (Attempt (-2) = 0);
      end Attempt_Badly;
   begin
      Equal (Read (0, 8) & Read (Try_Again, 8) & Folder, "abc/mix");
      Raises (Read_Badly'Access, Errors.Eio'Identity);
      That (Attempt (5) = -1);
      Raises (Attempt_Badly'Access, Errors.Small'Identity, "no room");
   end Answers;

   procedure Elements is
      Name : Interfaces.C.Strings.chars_ptr :=
        Interfaces.C.Strings.New_String ("stir");
      Text : String := "abc";
   begin
      That (C_Not ((True, False)) = (False, True));
      That (Increment ((0, 2**64 - 2)) = (1, 2**64 - 1));
      That (Next_Colours ((Red, Green)) = (Green, Blue));
      That (Double_Parts (((1, 2.0), (3, 4.0))) = ((1, 4.0), (3, 8.0)));
      That (Letters ((1 => (Name, 2))) = 8);
      Interfaces.C.Strings.Free (Name);
      That (C_Digits (((1, 2), (3, 4))) = 1234);
      Upper (Text);
      Equal (Text, "ABC");
      That (Longest ((+"a", +"bcd")) = 3 and View_Sum ((1.0, 2.0)) = 3.0);
      That (Bake ((Oven => 5, Scale => 0.0)) = -30.0);
      That (Integer (Recipes (2) (2).Oven) = 3);
      That (Speed = 2.5 and Mode (8) = "slow");
   end Elements;

   procedure From_Malloc is
   begin
      That (Squares (3) = (0.0, 1.0, 4.0) and Squares (0)'Length = 0);
      That (Parts = ((1, 2.0), (3, 4.0)));
      That (Mixer.Api.Bytes = (97, 0, 98));
      That (List = (+"salt", +"sugar") and Names (2) = (+"a", +"b"));
   end From_Malloc;

   procedure Handles is
      First   : constant Bowl_Owner := Bowl_New (1);
      Second  : constant Bowl_Owner := Bowl_Share (First.Handle);
      Plain   : Bowl_Access := Second.Handle;
      Zero    : constant Tap_Owner := Tap_Open;
      Spoons  : constant array (1 .. 3) of Spoon_Owner :=
        (others => Spoon_Take);
      Rebuilt : Spoon;
      Block   : constant Address_Owner := Allocate (8);

      procedure Turn is
      begin
         Tap_Turn (Zero.Handle);
      end Turn;
   begin
      declare
         Outer : constant Bowl_Owner := Bowl_New (2);
         Inner : constant Bowl_Owner := Bowl_New (3);
      begin
         Bowl_Nest (Outer.Handle, Inner.Handle);
         That (Bowl_Value (Inner.Handle) = 3);
         Outer.Close;
         That (not Inner.Is_Open);
      end;
      Raises (Turn'Access, Errors.Bad'Identity, "it is stuck");
      First.Close;
      Bowl_Grow (Plain);
      That (Bowl_Value (Plain) = 2 and not Second.Is_Open);
      Bowl_Smash (Plain);
      That (Zero.Handle = 0 and Block.Size = 8);
      Rebuilt.Drawer := Spoons (1).Handle.Drawer;
      Rebuilt.Slot := Spoons (1).Handle.Slot;
      Spoon_Return (Rebuilt);
      That (not Spoons (1).Is_Open);
      That (Spoon_Slots ((Spoons (2).Handle, Spoons (3).Handle)) = 5);
      Release (Block.Handle);
   end Handles;

   procedure Retention is
      Bowl : constant Bowl_Access := Doubling.Bowl_Around ((1 .. 4 => 'x'));
   begin
      That (Set_Motto ((1 .. 3 => 'y')) = Later);
      That (Bowl_Stir (Bowl) = 8 and Motto = "yyy");
      Bowl_Free (Bowl);
   end Retention;

   procedure Callbacks is
      use Ada.Numerics.Long_Complex_Types;

      function Turn (Given : Wave) return Wave is (Given * i);
      function Next (X : int) return int is (X + 1);
      function Spill (X : int) return int is (raise Spilt with X'Img);

      function Look
        (Shade : Colour; Serial : Interfaces.Unsigned_64; Piece : Part;
         Words : String_Array) return Boolean
      is (Shade = Blue and Serial = 2**64 - 1 and Piece = (3, 4.0)
          and Words = (+"a", +"bc"));

      procedure Fill (Number : Int_Access; Count : size_t) is
      begin
         Number.all := 7 * int (Count);
      end Fill;

      procedure Build_Badly is
         Built : constant Build_Result := Build (Spill'Access);
      begin
         Bowl_Free (Built.C_Out);
      end Build_Badly;

      Built : constant Owning_Build_Result := Build (Next'Access);
   begin
      Equal (Built.Label, "4");
      Raises (Build_Badly'Access, Spilt'Identity, "3");
      That (Compose (Next'Access, Double_It'Access) = 4);
      That (Modulate ((1.0, 2.0), Turn'Access) = (-2.0, 1.0));
      That (Row (Look'Access) and Pull (Fill'Access) = 7);
   end Callbacks;

   procedure Check (Scenario : not null access procedure) is
   begin
      Scenario.all;
      That (Live = 0);
   end Check;
begin
   Check (Outputs'Access);
   Check (Answers'Access);
   Check (Elements'Access);
   Check (From_Malloc'Access);
   Check (Handles'Access);
   Check (Retention'Access);
   Check (Callbacks'Access);
   Finish;
end Mixer_Combinations;
