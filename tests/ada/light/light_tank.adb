--  Uses the tank library under the light profile's restrictions. With
--  arguments, their number picks a call whose precondition must fail.

with Interfaces.C; use Interfaces.C;
with Tank.Api; use Tank.Api;
with Tank.Base;
with Tank.Groups.Handles;
with Tank.Statuses; use Tank.Statuses;
with Tank.Support; use Tank.Support;
with Light_Checks; use Light_Checks;

procedure Light_Tank is
   use type Status, Tank_T, Valve, Double_Array, Int_Array, Float_Array;
   use type Plain_Name, Tank_Array_T, Interfaces.Unsigned_32;

   Arguments : constant Integer with Import, External_Name => "gnat_argc";

   Water, Other : Tank_T;
   Litres, Most : double;
   Text         : String (11 .. 74);
   Last         : Integer;
   Needed       : Natural;
   Floats       : Float_Array (5 .. 8);
   Numbers      : Int_Array (0 .. 2) := (1, 2, 3);
   Bytes        : Byte_Array (1 .. 4);
   Block        : Tank.Base.Device_Address;
begin
   Check (Open ("water", 10.0, Water) = Ok);
   Check (Device_Alloc (Block, 8) = Ok);
   case Arguments - 1 is
      when 1 => Check (Dot ((1.0, 2.0), (1 => 1.0)) = 0.0);
      when 2 => Check (Volume (Double_Array'(1.0, 2.0)) = 0.0);
      when 3 => Check (Download (Bytes, Block, 5) = Ok);
      when 4 => Check (Open (No_String, 1.0, Other) = Ok);
      when 5 => Check (Open ("a" & ASCII.NUL & "b", 1.0, Other) = Ok);
      when 6 => Check (Is_Null (Mangle ("open")));
      when 7 => Check (Copy_Name (Water, Text (11 .. 73), Last) = Ok);
      when 8 => Check (Label (Water, Text (11 .. 18), Last) = Ok);
      when 9 => Check (Total ((Water, null)) = 0.0);
      when 10 => Check (Count_Words ((1 => Name (Water))) = 0);
      when 11 => Check (Poll (Other) = Ok);
      when others => null;
   end case;

   --  Statuses
   Check (Failed (Open ("broken", 1.0, Other)) and then Other = null);
   Check (Poll (Water) = Not_Ready);
   Check (Clone (Water, Other) = Error_Argument and then Other = null);
   Check (not Failed (Fill (Water, 4.0)) and then Failed (Fill (Water, 7.0)));
   Check (Equals (Strerror (Error_Full), "the tank is full"));
   Check (Step_Failed (Step (Rc_Locked)) and not Step_Failed (Step (Rc_Row)));
   Check (Arithmetic_Failed (Halve (3)) and then Errno.all = 33);
   Check (Halve (8) = 4 and then Errno.all = 0);
   Check (Allocation_Failed (Gauge_New (Water, 0.0)));
   Check (Failed (Salvage (-1.0, Other)) and then Other = null);

   --  Outputs
   Check (C_Range (Water, Litres, Most) = Ok and then Litres + Most = 14.0);
   Litres := 5.0;
   Check (Clone (Water, Other) = Ok and then Drain (Other, Litres) = Ok);
   Check (Litres = 4.0 and then Is_Empty (Other));
   Check (not Is_Empty (Water));
   Check (Set_Valves (Water, Valve_Inlet or Valve_Vent) = Ok);
   Check (Has (Valves (Water), Valve_Vent));
   Check (Twice (4) = 8 and then Sum_Two (1.0, 2.0) = 3.0);
   declare
      About : Info;
   begin
      About.Size := 0;
      Check (Describe (Water, About) = Ok and then About.Limits (1) = 10.0);
      Check (Configure (Water) = Ok);
   end;

   --  Strings
   Copy (Name (Water), Text (11 .. 13), Last);
   Check (Text (11 .. Last) = "wat");
   Check (Copy_Name (Water, Text, Last) = Ok);
   Check (Text (11 .. Last) = "water");
   Format (Water, Text (11 .. 14), Last, Needed);
   Check (Last = 10 and then Needed = 9);
   Format (Water, Text (11 .. 19), Last, Needed);
   Check (Text (11 .. Last) = "water: 4");
   Check (Label (Water, Text (11 .. 19), Last) = Ok);
   Check (Text (11 .. Last) = "[water]");
   Check (Equals (Mangle ("open" & ASCII.NUL), "_Zopen"));
   Check (Count_Spaces ("a b c") = 2);
   Check (Count_Words ((Name (Water), Name (Other), Null_Ptr)) = 2);
   declare
      Greeting : constant Tank.Support.chars_ptr := Greet (No_String);
   begin
      Check (Equals (Greeting, "Hello"));
      Free_Text (Greeting);
   end;

   --  Arrays
   Check (C_Record (Water, (1.0, 2.0, 3.0)) = Ok);
   Check (Samples (Water, Floats (5 .. 6), Last, Needed) = Ok);
   Check (Last = 4 and then Needed = 3);
   Check (Samples (Water, Floats, Last, Needed) = Ok);
   Check (Floats (5 .. Last) = (1.0, 2.0, 3.0));
   Check (First_Samples (Water, Floats (7 .. 8), Last) = Ok and then Last = 8);
   Check (Peek (Water, Needed).all = 1.0 and then Needed = 3);
   Negate (Numbers, Numbers);
   Check (Numbers = (-1, -2, -3));
   Check (Dot ((1.0, 2.0), (3.0, 4.0)) = 11.0);
   Check (Volume (Double_Array'(1.0, 2.0, 3.0)) = 6.0);
   Check (Checksum ((1, 2, 3)) = 6);
   Check (Encode (Bytes, Last, (7, 7, 8)) = 2);
   Check (Bytes (1 .. Last) = (7, 8));
   Check (Codec_Failed (Encode (Bytes (1 .. 1), Last, (7, 8))));
   Check (Last = 0);
   Check (Shout (Bytes (2 .. 3), Last, (97, 98, 99), Needed) = Ok);
   Check (Bytes (2 .. Last) = (65, 66) and then Needed = 2);
   Check (Upload (Block, Byte_Array'(1, 2, 3, 4), 4) = Ok);
   Check (Download (Bytes, Block, 4) = Ok and then Bytes = (1, 2, 3, 4));
   declare
      Tanks : Tank_Array_T (1 .. 3);
   begin
      Check (List (Tanks, Last, Needed) = Ok);
      Check (Tanks (1 .. Last) = (Water, Other));
   end;

   --  A callback, and a variable
   Check (Apply (Squared'Access, 3.0) = 9.0);
   Check (Live = 3);
   Check (Device_Free (Block) = Ok and then Close (Other) = Ok);
   Check (Tank.Groups.Handles.Close (Water) = Ok);
   Check (Live = 0 and then Misuses = 0);
   Finish;
end Light_Tank;
