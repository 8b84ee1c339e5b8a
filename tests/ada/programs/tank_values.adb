--  Errors, values, strings and arrays.

with Ada.Exceptions; use Ada.Exceptions;
with Ada.Streams;    use Ada.Streams;
with Ada.Strings.Unbounded;
with Interfaces.C.Strings;
with Interfaces.C;   use Interfaces.C;

with Expect; use Expect;
with Tank.Api; use Tank.Api;
with Tank.Exceptions;
with Tank.Libraries;
with Tank.Support; use Tank.Support;
with Tank.Thin.Api;

procedure Tank_Values is
   package Errors renames Standard.Tank.Exceptions;
   package Libraries renames Standard.Tank.Libraries;
   package Thin renames Standard.Tank.Thin.Api;

   use all type Status, Liquid, Valve, Shape, Point, Phasor, Mangled_Name;
   use all type Float_Array, Int_Array, Double_Array, Tank_Array_T;
   use type Interfaces.Unsigned_32, Interfaces.Unsigned_64;

   function Bytes is new To_Bytes (String);

   First : constant Tank_T := Open ("first", 10.0);

   procedure Failures is
      procedure Full is
      begin
         Fill (First, 11.0);
      end Full;

      procedure Negative is
      begin
         Fill (First, -1.0);
      end Negative;

      procedure Locked is
      begin
         That (Step (Rc_Locked) = 0);
      end Locked;

      procedure Odd is
      begin
         That (Halve (3) = 0);
      end Odd;

      procedure No_Room is
      begin
         That (Encode (1, Bytes ("ab"))'Length = 0);
      end No_Room;

      procedure No_Tank is
      begin
         Fill (null, 1.0);
      end No_Tank;
   begin
      Raises
        (Full'Access, Errors.Error_Full'Identity,
         "tank_fill: TANK_ERROR_FULL (3): the tank is full");
      Raises
        (Negative'Access, Errors.Error_Argument'Identity, "less than nothing");
      Raises
        (Locked'Access, Errors.Rc_Locked'Identity,
         "tank_step: TANK_RC_LOCKED (5): it is locked");
      Raises (Odd'Access, Errors.Edom'Identity, "tank_halve: EDOM (33): Num");
      Raises
        (No_Room'Access, Errors.Codec_Too_Small'Identity,
         "(70): no room for the result");
      Raises (No_Tank'Access, Constraint_Error'Identity, "Tank must not be");
      Raises (Unreleased'Access, Library_Error'Identity, "tank_unreleased");
      begin
         Fail (77);
         That (False);
      exception
         when Error : Errors.Other_Status_Error =>
            That (Errors.Code_Of (Error) = 77);
            Equal (Exception_Message (Error), "tank_fail: error (77)");
      end;
      That (Last_Error = 77);
      Equal (Image (Last_Error), "77");
      Fail (0);
      That (Errors.Exception_For (Ok) = Null_Id);
      That (Errors.Exception_For (Error_Full) = Errors.Error_Full'Identity);
      That (Poll (First) = Not_Ready);
      That (Step (Rc_Row) = Rc_Row and Halve (8) = 4);
      That (Encode (9, Bytes ("aabbc")) = Bytes ("abc"));
      Equal (Strerror (Error_Memory), "out of memory");
      Equal (Step_Text (1), "something else");
      Equal (Error_Name (0), "fine");
      That (Is_Error (size_t'Last) = 1);
      Equal (Image (Error_Code (size_t'Last - 69)), "Codec_Too_Small");
      That (Libraries.Is_Available and Libraries.Has ("tank_open"));
      That (not Libraries.Has ("tank_unreleased"));
   end Failures;

   procedure Values is
      Litres : double := 9.0;
      Wanted : aliased Info;
   begin
      That (Is_Empty (First));
      Fill (First, 4.0);
      That (Is_Null (Complaint (First)) and not Is_Empty (First));
      That (Poll (First) = Ok and Level (First) = 4.0);
      That (C_Range (First) = (Least => 4.0, Greatest => 10.0));
      Drain (First, Litres);
      That (Litres = 4.0 and Capacity (First) = 10.0);
      Set_Valves (First, Valve_Inlet or Valve_Vent);
      That (Has (Valves (First), Valve_Vent));
      That (not Has (Valves (First), Valve_Outlet));
      Equal (Image (Valves (First) or 16), "Valve_Inlet or Valve_Vent or 16");
      That (Other_Shape (Shape_Round) = Shape_Square);
      That (Next_Serial (2**64 - 2) = 2**64 - 1);
      Wanted.Position := (1.0, 2.0);
      Wanted.Tilt := -8;
      Wanted.Size := 0;
      Configure (First, Wanted'Access);
      Set_Liquid (First, Liquid_Milk);
      declare
         Found : constant Info := Describe (First);
      begin
         Equal (To_Ada (Found.Name), "first");
         That (Found.Liquid = Liquid_Milk and Found.Position = (1.0, 2.0));
         That (Found.Tilt = -8 and Found.Sealed = 1);
         That (Found.Limits (1) = 10.0 and Found.Reading.Fraction = 0.5);
      end;
      Configure (First);
      That (Describe (First).Tilt = 0);
      That (Midpoint ((0.0, 0.0), (2.0, 4.0)) = (1.0, 2.0));
      That (Conjugate ((1.0, 2.0)) = (1.0, -2.0));
      That (Major_Version = Version / 10_000);
      That (Density = double'Machine (0.998));
      Equal (Vendor, "Tanks & Co");
      That (Sum_Two (1.0, 2.5) = 3.5 and Twice (4) = 8 and Max (3, 5) = 5);
      That (Old_Count = Live);
   end Values;

   procedure Strings is
      Huge : String renames "+" (Ada.Strings.Unbounded."*" (10_000_000, 'x'));

      procedure Cut_Short is
      begin
         Equal (Greet ("a" & ASCII.NUL & "b"), "");
      end Cut_Short;
   begin
      Equal (Name (First), "first");
      Equal (Greet ("you"), "Hello, you");
      Equal (Greet (""), "Hello, ");
      Equal (Greet (No_String), "Hello");
      That (Greet (Huge)'Length = Huge'Length + 7);
      That (Shout (Huge'Length, Bytes (Huge)).Sink_Length = Huge'Length);
      Raises (Cut_Short'Access, Constraint_Error'Identity, "Name holds a NUL");
      Free_Text (Thin.Greet (Interfaces.C.Strings.Null_Ptr));
      Equal (Liquid_Name (Liquid_Oil), "oil");
      Equal (Copy_Name (First), "first");
      Equal (Format (First), "first: 0");
      Equal (Label (First), "[first]");
      That (Label_Size (First) = 8);
      That (Count_Spaces ("a b" & ASCII.NUL & " ") = 2);
      That (Total_Length ((+"ab", +"", +"cde")) = 5);
      That (Count_Words ((+"ab", +"c")) = 2);
      That (Count_Words ((1 .. 0 => <>)) = 0);
      That (Liquids = (+"water", +"oil", +"milk"));
      That (Mangle ("f") = "_Zf" and Is_Mangled (Mangle ("g")));
   end Strings;

   procedure Arrays is
      Second  : constant Tank_T := Open ("second", 5.0);
      Numbers : Double_Array := (1.0, 2.0);
      Cells   : Int_Array := (1, 2, 3);
      Shouted : constant Shout_Result := Shout (3, Bytes ("hello"));

      procedure Uneven is
      begin
         That (Dot ((1.0, 2.0), (0 => 1.0)) = 0.0);
      end Uneven;

      procedure Flat is
      begin
         That (Volume ((1.0, 2.0)) = 0.0);
      end Flat;

      procedure Backwards is
      begin
         That (Ramp (-1)'Length = 0);
      end Backwards;
   begin
      That (Samples (First)'Length = 0);
      C_Record (First, (1.0, 2.0, 3.0));
      That (Samples (First) = (1.0, 2.0, 3.0));
      That (Peek (First) = (1.0, 2.0, 3.0));
      That (First_Samples (First, 2) = (1.0, 2.0));
      That (First_Samples (First, 9)'Length = 3);
      Fill (Second, 2.0);
      That (List = (First, Second) and Total (List) = 2.0);
      That (Dot ((1.0, 2.0), (3.0, 4.0)) = 11.0);
      Raises (Uneven'Access, Constraint_Error'Identity, "Y has a length of 1");
      That (Negate ((1, -2)) = (-1, 2) and Ramp (3) = (0, 1, 2));
      That (Ramp (3_000_000) (3_000_000) = 2_999_999);
      Raises (Backwards'Access, Constraint_Error'Identity);
      Double_All (Numbers);
      Clear (Cells (1 .. 2));
      That (Numbers = (2.0, 4.0) and Cells = (1, 0, 0));
      That (Checksum ((1, 2, 300)) = 303 and Volume ((2.0, 3.0, 4.0)) = 24.0);
      Raises (Flat'Access, Constraint_Error'Identity, "Sides has 16 bytes");
      That (Corners'Length = 4 and Corners (4) = (1.0, 1.0));
      That (Shouted.Sink = Bytes ("HEL") and Shouted.Consumed = 3);
      Close (Second);
   end Arrays;
begin
   Failures;
   Values;
   Strings;
   Arrays;
   Close (First);
   That (Live = 0 and Misuses = 0);
   Misuses := 5;
   That (Thin.Misuses_Pointer.all = 5);
   Finish;
end Tank_Values;
