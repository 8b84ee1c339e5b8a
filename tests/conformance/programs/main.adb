with Ada.Exceptions; use Ada.Exceptions;
with Ada.Streams; use Ada.Streams;
with Ada.Strings.Fixed;
with Ada.Strings.Unbounded; use Ada.Strings.Unbounded;
with Interfaces.C; use Interfaces.C;
with System;

with Annex.Api;
with Closures; use Closures;
with Lab.Api; use Lab.Api;
with Lab.Base;
with Lab.Closures;
with Lab.Conversions;
with Lab.Exceptions;
with Lab.More;
with Lab.Science;
with Lab.Support; use Lab.Support;

procedure Main is
   use type Tap;

   type Detail is (Code, Text);

   --  "refused" stands for any error that is raised before or around C, and not by it.
   procedure Report (Label : String; Error : Exception_Occurrence; Show : Detail := Code) is
      Id      : constant Exception_Id := Exception_Identity (Error);
      Message : constant String := Exception_Message (Error);
   begin
      if Id = Oops'Identity then
         Say (Label & ": the closure's error");
      elsif Id = Constraint_Error'Identity or Id = Ownership_Error'Identity then
         Say (Label & ": refused");
      elsif Show = Text then
         Say (Label & Message (Ada.Strings.Fixed.Index (Message, ":") .. Message'Last));
      else
         Say (Label & ": failed with" & Code_Of (Error)'Image);
      end if;
   end Report;

   procedure Number (Label : String; Value : int) is
   begin
      Say_Number (Label, double (Value));
   end Number;

   procedure Numbers (Label : String; Values : Int_Array) is
      Line : Unbounded_String := +(Label & ":");
   begin
      for Value of Values loop
         Append (Line, " " & Ada.Strings.Fixed.Trim (Value'Image, Ada.Strings.Left));
      end loop;
      Say (+Line);
   end Numbers;

   procedure Bytes (Label : String; Values : Stream_Element_Array) is
      Line : Unbounded_String := +(Label & ":");
   begin
      for Value of Values loop
         Append (Line, Value'Image);
      end loop;
      Say (+Line);
   end Bytes;

   procedure Scenario (Name : String; Run : access procedure) is
   begin
      Say ("== " & Name);
      begin Run.all; Say ("end: no error");
      exception when E : others => Report ("end", E); end;
   end Scenario;

   No_Ints    : constant Int_Array (1 .. 0) := (others => 0);
   No_Bytes   : constant Stream_Element_Array (1 .. 0) := (others => 0);
   First_Code : Word := -1;
   Ignored    : int;
   Status     : Lab_Status;

   procedure Values is
      Found : constant Bounds := Bounds_Of (5);
      Value : int := 1;
      Three : aliased constant int := 3;
   begin
      Numbers ("bounds", (Found.Least, Found.Most));
      Bump (Value);
      Number ("bumped", Value);
      Show_Maybe (Three'Access);
      Show_Maybe;
      Deliver (Value);
      Number ("delivered", Value);
      Configure ((Size => 0, Level => 6));
      begin Poke (System.Null_Address); Say ("a NULL pointer: no error");
      exception when E : others => Report ("a NULL pointer", E); end;
      Show_Names ("", No_String);
      begin Show_Names (No_String, "x"); Say ("a NULL string: no error");
      exception when E : others => Report ("a NULL string", E); end;
      Number ("odd", Boolean'Pos (Is_Odd (3)));
      Open_Taps (Tap_Hot or Tap_Cold, Grade_High);
      Number ("next", int (Next_Shelf_Number (Next_Shelf_Number (1))));
      Number ("conjugate", int (Conjugate ((1.0, 2.0)).Im));
      Say_Number ("variadic", Add_Two (1.5, 2.0));
      Set_Double_Option (2.5);
      Number ("macro and inline", Twice (Thrice (2)));
   end Values;

   procedure Arrays is
      Changed : Int_Array := (1, 2);
   begin
      Show_Ints ((1, 2));
      Show_Ints (No_Ints);
      Show_Optional (No_Ints);
      Show_Optional;
      Show_Bytes (No_Bytes);
      Show_Bytes;
      Show_Text ("ab");
      Show_Text ("");
      Show_Text;
      Show_Pairs ((1 => 1), (1 => 2));
      begin Show_Pairs ((1, 2), (1 => 3)); Say ("unequal lengths: no error");
      exception when E : others => Report ("unequal lengths", E); end;
      Show_Triple ((1, 2, 3));
      begin Show_Triple ((1, 2, 3, 4)); Say ("not three: no error");
      exception when E : others => Report ("not three", E); end;
      begin Show_Short ((1 .. 128 => 0)); Say ("too long for its count: no error");
      exception when E : others => Report ("too long for its count", E); end;
      Show_Wide ((1, 2, 3));
      Show_Words ((+"a", +"b"));
      Show_Words ((1 .. 0 => <>));
      Negate_All (Changed);
      Numbers ("negated", Changed);
      Numbers ("counted", Count_To (2));
      Numbers ("counted", Count_To (0));
      begin Numbers ("counted", Count_To (-1)); Say ("a negative length: no error");
      exception when E : others => Report ("a negative length", E); end;
      for Claim of Int_Array'(2, 9, -1) loop
         Numbers ("filled", Fill_Some (3, Claim));
      end loop;
      declare
         Packed : constant String := Fill_Packed (5);
         Codes  : Int_Array (Packed'Range);
         Order  : aliased constant int := 2;
      begin
         for Index in Packed'Range loop
            Codes (Index) := Character'Pos (Packed (Index));
         end loop;
         Numbers ("packed", Codes);
         Numbers ("nibbled", (1 => Nibble ((1, 2, 3))));
         Numbers ("ordered", Fill_Ordered (Order'Access));
      end;
      Numbers ("through", Fill_Through (4));
      Say_Text ("spelled", Spell (3));
      Say_Text ("spelled", Spell (0));
      begin Say (Spell (-1)); Say ("a negative answer: no error");
      exception when E : others => Report ("a negative answer", E); end;
      Numbers ("row", Copy_Row (2));
      begin Numbers ("row", Copy_Row (-1)); Say ("a negative size: no error");
      exception when E : others => Report ("a negative size", E); end;
      Numbers ("lent", Lend_Ints (2));
      Numbers ("lent", Lend_Ints (-1));
      Numbers ("absent", (Boolean'Pos (Lend_Nothing (0, 0)'First = No_Index'First),
                          Boolean'Pos (Lend_Nothing (0, 1)'First = No_Index'First)));
      Numbers ("given", Give_Ints);
      Say_Text ("given", Give_Text);
      Give_Unwanted_Text;
      declare
         Poured : constant Pour_Result := Pour (2, (5, 6, 7));
      begin
         Bytes ("poured", Poured.Sink);
         Number ("consumed", int (Poured.Consumed));
      end;
      Bytes ("poured", Pour (0, No_Bytes).Sink);
      begin Bytes ("pointed", Point_Away (4));
      exception when E : others => Report ("a span that C points elsewhere", E); end;
   end Arrays;

   procedure Errors is
   begin
      Number ("errno of the very first call", int (First_Code));
      begin End_With (0); Say ("success: no error");
      exception when E : others => Report ("success", E); end;
      begin End_With (1); Say ("failure: no error");
      exception when E : others => Report ("failure", E, Text); end;
      begin End_With (77); Say ("an unknown code: no error");
      exception when E : others => Report ("an unknown code", E); end;
      Number ("an answer", int (Poll_With (2)));
      begin Status := Poll_With (1); Say ("no answer: no error");
      exception when E : others => Report ("no answer", E); end;
      Numbers ("plain statuses", (int (Last_Status), int (Unchecked_Status), int (Shown_Status)));
      Number ("halved", Halve (4));
      begin Ignored := Halve (3); Say ("through a parameter: no error");
      exception when E : others => Report ("through a parameter", E, Text); end;
      Numbers ("tolerated", List_Tight);
      Number ("a second success", Step_With (100));
      begin Ignored := Step_With (5); Say ("named by a macro: no error");
      exception when E : others => Report ("named by a macro", E, Text); end;
      begin Ignored := Other_Step (5); Say ("checked by a rule: no error");
      exception when E : others => Report ("checked by a rule", E); end;
      Number ("packed", int (Pack (3)));
      begin Ignored := int (Pack (-5)); Say ("by a predicate: no error");
      exception when E : others => Report ("by a predicate", E, Text); end;
      Ignored := Stain_Errno;
      begin Ignored := Fail_Quietly; Say ("no errno: no error");
      exception when E : others => Report ("no errno", E); end;
      begin Ignored := Fail_With_Errno (2); Say ("errno: no error");
      exception when E : others => Report ("errno", E); end;
      Number ("errno as an answer", Fail_With_Errno (11));
   end Errors;

   --  An owner that lasts only for the statement that it is in
   function New_Jar (Id : int) return Jar_Owner is (Jar_Make (Id));

   procedure Handles is
   begin
      Jar_Show (New_Jar (1).Handle);
      declare
         Jar : constant Jar_Owner := Jar_Make (2);
      begin
         Say_Text ("label", Jar_Label (Jar.Handle));
         Jar_Show (Jar_Newest);
         begin Jar_Break (Jar.Handle); Say ("detail: no error");
         exception when E : others => Report ("detail", E, Text); end;
         Jar_Drop (Jar.Handle);
         begin Jar_Show (Jar.Handle); Say ("after freeing: no error");
         exception when E : others => Report ("after freeing", E); end;
      end;
      declare
         Jar : constant Jar_Owner := Jar_Make (1);
      begin
         begin Jar_Break (Jar.Handle); Say ("no detail: no error");
         exception when E : others => Report ("no detail", E, Text); end;
         Jar_Smash (Jar.Handle);
      end;
      declare
         Lid : constant Lid_Owner := Lid_Make (New_Jar (2).Handle, 7);
      begin
         begin Lid_Break (Lid.Handle); Say ("the parent's detail: no error");
         exception when E : others => Report ("the parent's detail", E, Text); end;
      end;
      begin Jar_Show (null); Say ("a NULL handle: no error");
      exception when E : others => Report ("a NULL handle", E); end;
      declare
         First  : constant Jar_Owner := Jar_Make (3);
         Second : constant Jar_Owner := Jar_Make (4);
      begin
         begin Jar_Drop_All ((First.Handle, First.Handle)); Say ("twice in one array: no error");
         exception when E : others => Report ("twice in one array", E); end;
         Jar_Drop_All ((First.Handle, Second.Handle));
      end;
      declare
         Lid : constant Lid_Owner := Lid_Make (New_Jar (5).Handle, 1);
      begin
         Say ("the lid is still here");
      end;
      declare
         Jar : constant Jar_Owner := Jar_Make (6);
         Lid : constant Lid_Owner := Lid_Make (Jar.Handle, 2);
      begin
         Jar_Drop (Jar.Handle);
         begin Lid_Drop (Lid.Handle); Say ("a child after its parent: no error");
         exception when E : others => Report ("a child after its parent", E); end;
      end;
      declare
         Jar : constant Jar_Owner := Jar_Make (7);
         Lid : constant Lid_Owner := Lid_Make (Jar.Handle, 3);
      begin
         Jar_Drop_All ((1 => Jar.Handle));
      end;
      declare
         Other : constant Jar_Owner := Jar_Make (8);
         Lid   : constant Lid_Owner := Lid_Make_For (Other.Handle, New_Jar (9).Handle, 4);
      begin
         Jar_Drop (Other.Handle);
         Say ("the lid is still here");
      end;
      declare
         Jar : constant Jar_Owner := Jar_Make (10);
         Lid : constant Lid_Owner := Lid_Make_Over (null, Jar.Handle, 5);
         Top : constant Lid_Owner := Lid_Make_Over (Lid.Handle, Jar.Handle, 6);
      begin
         Jar_Drop (Jar.Handle);
      end;
      Jar_Show (Jar_Owner'(Jar_Try (20, 1)).Handle);
      begin Jar_Show (Jar_Owner'(Jar_Try (30, 2)).Handle); Say ("out of memory twice: no error");
      exception when E : others => Report ("out of memory twice", E); end;
      Jar_Show (Jar_Owner'(Jar_List).Handle);
      declare
         Dropped  : constant Ticket_Owner := Ticket_Take (1);
         Returned : constant Ticket_Owner := Ticket_Take (2);
      begin
         Ticket_Return (Returned.Handle);
      end;
      declare
         Plan : constant Plan_Owner := Plan_Make (5);
      begin
         Plan_Show (Plan.Handle);
         Plan_Show (Plan_Default);
         Plan_Show (0);
      end;
      Plan_Show (Plan_Owner'(Plan_Make (0)).Handle);
      declare
         Block : constant Block_Owner := Block_Make (8);
      begin
         Block_Clear (Block.Handle, 8);
         Block_Clear (Block.Handle, -1);
         begin Block_Clear (Block.Handle, 9); Say ("too little room: no error");
         exception when E : others => Report ("too little room", E); end;
      end;
   end Handles;

   procedure Contexts is
      Lamps : array (int range 1 .. 6) of Lamp_Owner;
      Lamp  : Lamp_Owner;
      None  : Lamp_Owner;
   begin
      for Id in Lamps'Range loop
         Lamps (Id) := Lamp_Make (Id);
      end loop;
      Room_Enter (2);
      Room_Enter (3);
      Lamp := Lamp_Make (7);
      Room_Enter (2);
      Lamp := None;
      Lamp_Drop (Lamps (1).Handle);
      Lamp_Drop_Slowly (1, Lamps (2).Handle);
      Lamp_Drop_All ((Lamps (3).Handle, Lamps (4).Handle));
      Lamp := Lamp_Make (8);
      begin Lamp_Drop_All ((Lamp.Handle, Lamps (5).Handle)); Say ("two rooms at once: no error");
      exception when E : others => Report ("two rooms at once", E); end;
      Room_Close (1);
      begin Lamp_Drop (Lamps (6).Handle); Say ("after its room: no error");
      exception when E : others => Report ("after its room", E); end;
      Lamp := None;
      Lamp := Lamp_Make (9);
      Room_Reset;
   end Contexts;

   procedure Keeping is
   begin
      declare
         Shelf : constant Shelf_Owner := Shelf_Make_With (1, New_Jar (1).Handle);
      begin
         Shelf_Show (Shelf.Handle);
      end;
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (2);
      begin
         Shelf_Put (Shelf.Handle, New_Jar (2).Handle);
         Shelf_Show (Shelf.Handle);
         Shelf_Put (Shelf.Handle, Jar_Newest);
         Shelf_Show (Shelf.Handle);
         Shelf_Put (Shelf.Handle, New_Jar (3).Handle);
         Shelf_Show (Shelf.Handle);
      end;
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (3);
         Other : Jar_Owner;
      begin
         Status := Shelf_Offer (Shelf.Handle, New_Jar (4).Handle, 0);
         declare
            Jar : constant Jar_Owner := Jar_Make (5);
         begin
            begin Status := Shelf_Offer (Shelf.Handle, Jar.Handle, 1); Say ("a failed offer: no error");
            exception when E : others => Report ("a failed offer", E); end;
         end;
         Status := Shelf_Offer (Shelf.Handle, New_Jar (6).Handle, 0);
         Other := Jar_Make (7);
         Status := Shelf_Offer (Shelf.Handle, Other.Handle, 2);
         Shelf_Show (Shelf.Handle);
         Status := Shelf_Offer (Shelf.Handle, Other.Handle, 0);
      end;
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (4);
      begin
         Shelf_Queue (Shelf.Handle, New_Jar (8).Handle);
         Status := Shelf_Wait (Shelf.Handle, 2);
         Say ("still waiting");
         Status := Shelf_Wait (Shelf.Handle, 0);
         Say ("waited");
         Shelf_Adopt (Shelf.Handle, New_Jar (9).Handle);
         Say ("adopted");
         Say_Text ("old title", Shelf_Rename (Shelf.Handle, "first"));
         Say_Text ("old title", Shelf_Rename (Shelf.Handle, "second"));
      end;
      Pin (New_Jar (10).Handle);
      Unpin;
   end Keeping;

   procedure Refusing is
   begin
      declare
         Jar  : constant Jar_Owner := Jar_Make (1);
         Door : constant Door_Owner := Door_Make (Jar.Handle, 1);
      begin
         Door_Jam (1);
         begin Door_Close (Door.Handle); Say ("a jammed door: no error");
         exception when E : others => Report ("a jammed door", E); end;
         begin Jar_Drop (Jar.Handle); Say ("its parent: no error");
         exception when E : others => Report ("its parent", E); end;
         Door_Show (Door.Handle);
         Door_Jam (0);
         Door_Close (Door.Handle);
      end;
      declare
         Door : constant Door_Owner := Door_Make (New_Jar (2).Handle, 2);
      begin
         Door_Jam (1);
      end;
      Say ("dropped while jammed");
      Door_Jam (0);
      declare
         Flag : constant Flag_Owner := Flag_Make;
      begin
         null;
      end;
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (1);
      begin
         declare
            Jar : constant Jar_Owner := Jar_Make (3);
         begin
            begin Shelf_Accept (Shelf.Handle, Jar.Handle, 1); Say ("not accepted: no error");
            exception when E : others => Report ("not accepted", E); end;
         end;
         Shelf_Accept (Shelf.Handle, New_Jar (4).Handle, 0);
         Say ("accepted");
      end;
   end Refusing;

   procedure Drop_A_Jar (Id : int) is
      Jar : constant Jar_Owner := Jar_Make (Id);
   begin
      null;
   end Drop_A_Jar;

   procedure Queues is
   begin
      declare
         Queue : constant Queue_Owner := Queue_Make (1);
         Flag  : constant Flag_Owner := Flag_Make;
      begin
         Queue_Add (Queue.Handle, New_Jar (1).Handle);
         Flag_Set (Flag.Handle, Queue.Handle);
         Queue_Add (Queue.Handle, New_Jar (2).Handle);
         Flag_Wait (Flag.Handle);
         Say ("waited");
      end;
      Queue_Drop (Queue_Owner'(Queue_Make (2)).Handle);
      declare
         Queue : constant Queue_T := Queue_Make (3);
      begin
         Queue_Add (Queue, New_Jar (3).Handle);
         Queue_Drop (Queue);
      end;
      declare
         Scratch : constant Scratch_Owner := Scratch_Make;
      begin
         null;
      end;
      Scratch_Drop (Scratch_Owner'(Scratch_Make).Handle);
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (1);
      begin
         Shelf_Set (Shelf.Handle, 0, New_Jar (4).Handle);
         Shelf_Set (Shelf.Handle, 1, New_Jar (5).Handle);
         declare
            Jar : constant Jar_Owner := Jar_Make (6);
         begin
            Shelf_Set_Through (Shelf.Handle, 0, Jar.Handle);
            Say ("replaced one");
            Shelf_Set (Shelf.Handle, 1, Jar.Handle);
            Say ("replaced both");
         end;
      end;
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (2);
         Copy  : Shelf_Owner;
      begin
         Shelf_Pack (Shelf.Handle, (Count => 1, Jar => New_Jar (7).Handle));
         Copy := Shelf_Copy (3, Shelf.Handle);
         Shelf_Drop (Shelf.Handle);
         Shelf_Show (Copy.Handle);
      end;
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (4);
         Copy  : Shelf_Owner;
      begin
         Hook_Hang (Shelf_Hook (Shelf.Handle), New_Jar (8).Handle);
         Copy := Shelf_Copy (5, Shelf.Handle);
         Shelf_Drop (Shelf.Handle);
         Shelf_Show (Copy.Handle);
      end;
      declare
         Jar : constant Jar_Owner := Jar_Make (9);
      begin
         Lend (Jar.Handle);
         Lend (New_Jar (10).Handle);
         Reclaim (Jar.Handle, 0);
      end;
      Reclaim (Jar_Newest, 1);
      Say ("still lent");
      Reclaim (Jar_Newest, 0);
      declare
         Inside : constant Address_View := Checked_Jar_Inside (New_Jar (12).Handle);
      begin
         Inside_Show (Inside.Handle);
      end;
      declare
         Jar    : constant Jar_Owner := Jar_Make (13);
         Inside : constant Address_View := Checked_Jar_Inside (Jar.Handle);
      begin
         Jar_Drop (Jar.Handle);
         begin Inside_Show (Inside.Handle); Say ("a view of what was freed: no error");
         exception when E : others => Report ("a view of what was freed", E); end;
      end;
   end Queues;

   procedure Capturing is
      Queue : constant Queue_Owner := Queue_Make (1);
   begin
      Tape_Begin (Queue.Handle, 0);
      Drop_A_Jar (1);
      Queue_Run (Queue.Handle, New_Jar (2).Handle);
      declare
         Tape : constant Tape_Owner := Tape_End (Queue.Handle, 0);
      begin
         Say ("the tape is still here");
      end;
      declare
         Tape : constant Tape_Owner := Tape_Make (1);
      begin
         Tape_Begin_Into (Queue.Handle, Tape.Handle);
         Queue_Run (Queue.Handle, New_Jar (3).Handle);
         declare
            Same : constant Tape_Owner := Tape_End (Queue.Handle, 0);
         begin
            null;
         end;
         Say ("the tape is still here");
      end;
      begin Tape_Begin (Queue.Handle, 1); Say ("a failed beginning: no error");
      exception when E : others => Report ("a failed beginning", E); end;
      Drop_A_Jar (4);
      Tape_Begin (Queue.Handle, 0);
      Queue_Run (Queue.Handle, New_Jar (5).Handle);
      begin Tape_Owner'(Tape_End (Queue.Handle, 1)).Close; Say ("a failed end: no error");
      exception when Lab.Exceptions.Lab_Broken => null; end;
      Tape_Begin (Queue.Handle, 0);
      Drop_A_Jar (6);
      Queue_Drop (Queue.Handle);
   end Capturing;

   procedure Counting is
   begin
      Hall_Retain (1);
      Hall_Retain (1);
      Hall_Visit (1, 0);
      declare
         First  : constant Chair_Owner := Chair_Make (1);
         Second : constant Chair_Owner := Chair_Make (2);
      begin
         Hall_Release (1);
         Chair_Drop (First.Handle);
         Hall_Release (1);
         begin Chair_Drop (Second.Handle); Say ("after the last release: no error");
         exception when E : others => Report ("after the last release", E); end;
      end;
      Hall_Visit (2, 1);
      declare
         Chair : constant Chair_Owner := Chair_Make (3);
      begin
         Hall_Retain (2);
         Hall_Release (2);
      end;
      declare
         Stays : constant Chair_Owner := Chair_Make (4);
         Goes  : Chair_Owner;
      begin
         Hall_Visit (3, 1);
         Goes := Chair_Make (5);
         Hall_Reset (3);
         begin Chair_Drop (Goes.Handle); Say ("after a reset: no error");
         exception when E : others => Report ("after a reset", E); end;
         Goes := Chair_Make (6);
         Wing_Close (13);
         begin Chair_Drop (Goes.Handle); Say ("after its wing: no error");
         exception when E : others => Report ("after its wing", E); end;
      end;
      Power_On;
      Power_On;
      declare
         First  : constant Fan_Owner := Fan_Make (1);
         Second : constant Fan_Owner := Fan_Make (2);
      begin
         Power_Off;
         Fan_Drop (First.Handle);
         Power_Off;
         begin Fan_Drop (Second.Handle); Say ("with the power off: no error");
         exception when E : others => Report ("with the power off", E); end;
      end;
   end Counting;

   procedure Callbacks is
      function Sum (Cells : Int_Array) return int is
         Result : int := 0;
      begin
         for Cell of Cells loop
            Result := Result + Cell;
         end loop;
         return Result;
      end Sum;

      function Stumble (Cells : Int_Array) return int is
      begin
         Say ("visited");
         return Fail;
      end Stumble;

      procedure Found (Other : System.Address) is
      begin
         Say ("found its closure");
      end Found;
   begin
      Each_Row (Sum'Access);
      begin Each_Row (Stumble'Access); Say ("an error inside: no error");
      exception when E : others => Report ("an error inside", E); end;
      With_Two_Pointers (Found'Access);
      for Adder of Adders loop
         Later (Adder.all'Access);
         Run_Later;
      end loop;
      Number ("twenty single uses", Total);
      for Adder of Adders loop
         begin
            Subscribe (Adder.all'Access, 1);
         exception
            when Lab.Exceptions.Lab_Broken => null;
         end;
      end loop;
      begin Subscribe (Zero'Access, 0); Say ("after twenty failures: no error");
      exception when E : others => Report ("after twenty failures", E); end;
      Set_Listener (Double_Unless_Negative'Access);
      Fire (4);
      begin Fire (-1); Say ("an error in a later call: no error");
      exception when E : others => Report ("an error in a later call", E); end;
      Fire (5);
      Set_Listener (null);
      Fire (6);
      begin Jar_Show (Jar_Owner'(Jar_Ask (Fail'Access, 0)).Handle); Say ("an error, and a handle: no error");
      exception when E : others => Report ("an error, and a handle", E); end;
      declare
         function Ask is new Generic_Owned_Jar_Ask (Zero);
      begin
         Jar_Show (Ask (0).Handle);
      end;
      begin Jar_Show (Jar_Owner'(Jar_Ask (Fail'Access, 1)).Handle); Say ("an error, and a failure: no error");
      exception when E : others => Report ("an error, and a failure", E); end;
      begin End_With (0); Say ("afterwards: no error");
      exception when E : others => Report ("afterwards", E); end;
   end Callbacks;

   procedure Moving is
      Jar : constant Jar_Owner := Jar_Make (1);

      function New_Twig (Id : int) return Twig_Owner is (Twig_Make (Jar.Handle, Id));
   begin
      declare
         Stock : constant Twig_Owner := New_Twig (1);
         Twig  : constant Twig_Owner := New_Twig (2);
      begin
         Twig_Graft (Stock.Handle, Twig.Handle);
         Twig.Close;
         Twig_Show (Twig.Handle);
         begin Twig_Drop (Twig.Handle); Say ("freeing what was taken: no error");
         exception when E : others => Report ("freeing what was taken", E); end;
         begin Twig_Graft (Stock.Handle, Twig.Handle); Say ("giving it away again: no error");
         exception when E : others => Report ("giving it away again", E); end;
         Twig_Grow (Twig.Handle, 0, 1);
         begin Twig_Drop (Checked_Twig_First (Twig.Handle).Handle); Say ("freeing what is borrowed: no error");
         exception when E : others => Report ("freeing what is borrowed", E); end;
         Stock.Close;
         begin Twig_Show (Twig.Handle); Say ("after its taker: no error");
         exception when E : others => Report ("after its taker", E); end;
      end;
      declare
         Twig : constant Twig_Owner := New_Twig (4);
      begin
         Twig_Graft (New_Twig (3).Handle, Twig.Handle);
         Twig_Show (Twig.Handle);
      end;
      declare
         Other : constant Jar_Owner := Jar_Make (2);
         Stock : constant Twig_Owner := New_Twig (5);
      begin
         Twig_Graft (Stock.Handle, Twig_Owner'(Twig_Make (Other.Handle, 6)).Handle);
         Jar_Drop (Other.Handle);
         Twig_Show (Twig_First (Stock.Handle));
         Stock.Close;
      end;
      declare
         Stock : constant Twig_Owner := New_Twig (7);
         Twig  : constant Twig_Owner := New_Twig (8);
         Cut   : Twig_Owner;
      begin
         Twig_Graft (Stock.Handle, Twig.Handle);
         Cut := Twig_Cut (Stock.Handle);
         Stock.Close;
         Twig_Show (Twig.Handle);
         Cut.Close;
         begin Twig_Show (Twig.Handle); Say ("a name that was taken: no error");
         exception when E : others => Report ("a name that was taken", E); end;
      end;
      declare
         Stock        : constant Twig_Owner := New_Twig (9);
         First, Inner : Twig_View;
         Cut, None    : Twig_Owner;
      begin
         Twig_Grow (Stock.Handle, 12, 1);
         Twig_Grow (Stock.Handle, 10, 1);
         First := Checked_Twig_First (Stock.Handle);
         Twig_Grow (First.Handle, 11, 1);
         Inner := Checked_Twig_First (First.Handle);
         Cut := Twig_Cut (Stock.Handle);
         Twig_Show (First.Handle);
         Cut.Close;
         begin Twig_Show (First.Handle); Say ("a name that was borrowed: no error");
         exception when E : others => Report ("a name that was borrowed", E); end;
         begin Twig_Show (Inner.Handle); Say ("one that was got from it: no error");
         exception when E : others => Report ("one that was got from it", E); end;
         declare
            Next : constant Twig_View := Checked_Twig_First (Stock.Handle);
         begin
            Cut := Twig_Cut (Stock.Handle);
            Cut := None;
            Twig_Show (Next.Handle);
         end;
      end;
      declare
         Stock : constant Twig_Owner := New_Twig (13);
         Twig  : constant Twig_Owner := New_Twig (14);
      begin
         Twig_Graft (Stock.Handle, Twig.Handle);
         for Round in 1 .. 5000 loop
            Twig_Graft (Stock.Handle, Twig_Owner'(Twig_Cut (Stock.Handle)).Handle);
         end loop;
         Twig_Show (Twig.Handle);
         Stock.Close;
      end;
      declare
         use type Twig_T;

         Stock : constant Twig_Owner := New_Twig (0);
         Last  : Twig_View;
         Count : int := 1;
      begin
         Twig_Grow (Stock.Handle, 0, 100_000);
         Last := Checked_Twig_First (Stock.Handle);
         while Twig_Next (Last.Handle) /= null loop
            Last := Checked_Twig_Next (Last.Handle);
            Count := Count + 1;
         end loop;
         Number ("siblings", Count);
         Twig_Drop (Twig_Cut (Stock.Handle));
         begin Twig_Show (Last.Handle); Say ("after a long walk: no error");
         exception when E : others => Report ("after a long walk", E); end;
      end;
   end Moving;

   procedure Closing is
      Jar               : Jar_Owner;
      Twig, Other, None : Twig_Owner;

      procedure Close_Both is
      begin
         Twig.Close;
         Other.Close;
         begin Twig_Show (Twig.Handle); Say ("inside: no error");
         exception when E : others => Report ("inside", E); end;
      end Close_Both;

      procedure Free_Parent is
      begin
         begin Jar_Smash (Jar.Handle); Say ("smashing its parent: no error");
         exception when E : others => Report ("smashing its parent", E); end;
         Jar_Drop (Jar.Handle);
      end Free_Parent;

      procedure Close_Itself is
      begin
         Twig.Close;
      end Close_Itself;

      procedure Throw is
      begin
         raise Oops;
      end Throw;

      procedure Hear_And_Throw is
      begin
         Say ("heard");
         Throw;
      end Hear_And_Throw;
   begin
      declare
         Shelf : constant Shelf_Owner := Shelf_Make (1);
         Kept  : constant Jar_Owner := Jar_Make (1);
         Next  : constant Jar_Owner := Jar_Make (2);
      begin
         Shelf_Put (Shelf.Handle, Kept.Handle);
         begin Jar_Smash (Kept.Handle); Say ("smashing what is kept: no error");
         exception when E : others => Report ("smashing what is kept", E); end;
         Kept.Close;
         begin Jar_Show (Kept.Handle); Say ("once it is closed: no error");
         exception when E : others => Report ("once it is closed", E); end;
         Shelf_Show (Shelf.Handle);
         Shelf_Put (Shelf.Handle, Next.Handle);
         Say ("replaced");
         Jar_Drop (Next.Handle);
         Shelf.Close;
      end;
      declare
         Queue  : constant Queue_Owner := Queue_Make (1);
         Shelf  : constant Shelf_Owner := Shelf_Make (2);
         Queued : constant Jar_Owner := Jar_Make (3);
         Kept   : constant Jar_Owner := Jar_Make (4);
      begin
         Queue_Add (Queue.Handle, Queued.Handle);
         Queued.Close;
         Queue_Finish (Queue.Handle);
         Shelf_Put (Shelf.Handle, Kept.Handle);
         Jar_Drop_All ((1 => Kept.Handle));
         Queue.Close;
         Shelf.Close;
      end;
      Jar := Jar_Make (5);
      Twig := Twig_Make (Jar.Handle, 1);
      Other := Twig_Make (Jar.Handle, 2);
      Twig_Climb (Twig.Handle, Close_Both'Access);
      Twig := Twig_Make (Jar.Handle, 3);
      Twig_Climb (Twig.Handle, Free_Parent'Access);
      Jar := Jar_Make (6);
      Twig := Twig_Make (Jar.Handle, 4);
      Twig_Watch (Twig.Handle, Close_Itself'Unrestricted_Access);
      Twig_Shake (2, Twig.Handle);
      Twig := Twig_Make (Jar.Handle, 5);
      Twig_Watch (Twig.Handle, Throw'Unrestricted_Access);
      begin Twig.Close; Say ("an error while closing: no error");
      exception when E : others => Report ("an error while closing", E); end;
      Twig := Twig_Make (Jar.Handle, 6);
      Twig_Watch (Twig.Handle, Hear_And_Throw'Unrestricted_Access);
      Twig := None;
      begin End_With (0); Say ("afterwards: no error");
      exception when E : others => Report ("afterwards", E); end;
   end Closing;

   procedure Sizes is
      use type Lab.Base.Device_Address;

      procedure Show_Squares (Squares : Int_Array; Side : int) is
      begin
         Numbers ("squares", Squares);
      end Show_Squares;

      function Reason is new Carried (int);
   begin
      declare
         Owner : constant Block_Owner := Sheet_Make (2, 3);
         Sheet : constant Lab.Base.Device_Address := Owner.Handle;
         Frame : Frame_Owner := Frame_Make;
      begin
         Grid_Clear (Sheet, By_Rows, 2, 3, 3);
         Grid_Clear (Sheet, By_Columns, 2, 2, 4);
         Grid_Clear (Sheet, By_Rows, 0, 1, 9);
         begin Grid_Clear (Sheet, By_Rows, 2, 3, 4); Say ("one element too many: no error");
         exception when E : others => Report ("one element too many", E); end;
         begin Grid_Clear (Sheet, By_Columns, 1, 3, 3); Say ("too many by columns: no error");
         exception when E : others => Report ("too many by columns", E); end;
         Cube_Clear (Sheet, 1);
         begin Cube_Clear (Sheet, 2**52); Say ("a size that would wrap: no error");
         exception when E : others => Report ("a size that would wrap", E); end;
         Volume_Clear (Sheet, (2, 3));
         begin Volume_Clear (Sheet, (1 => 7)); Say ("too small for its extents: no error");
         exception when E : others => Report ("too small for its extents", E); end;
         begin Grid_Clear (Sheet + 4, By_Rows, 1, 6, 6); Say ("too small from an offset: no error");
         exception when E : others => Report ("too small from an offset", E); end;
         Grid_Clear (Sheet + 4, By_Rows, 1, 5, 5);
         Border_Clear (Sheet, (Which => 1, Widths => (9, 6), After => 1));
         begin Border_Clear (Sheet, (Which => 2, Widths => (1, 1), After => 1)); Say ("an index beyond its array: no error");
         exception when E : others => Report ("an index beyond its array", E); end;
         declare
            Plain : constant Lab.Base.Device_Address := Sheet_Make (1, 1);
         begin
            begin Cube_Clear (Plain, 2); Say ("a new block: no error");
            exception when E : others => Report ("a new block", E); end;
            Block_Drop (Plain);
         end;
         Frame_Paint (Frame.Handle, Sheet);
         Frame_Set (Frame.Handle, 6, Kind_Float);
         Frame_Paint (Frame.Handle, Sheet);
         Frame_Set (Frame.Handle, 6, Kind_Double);
         begin Frame_Paint (Frame.Handle, Sheet); Say ("too small for what the frame was given: no error");
         exception when E : others => Report ("too small for what the frame was given", E); end;
         Frame_Reset (Frame.Handle);
         Frame_Paint (Frame.Handle, Sheet);
         Frame_Set (Frame.Handle, 6, Kind_Double);
         Frame.Close;
         Frame := Frame_Make;
         Frame_Paint (Frame.Handle, Sheet);
      end;
      Grid_Read ((1, 2, 3, 4, 5), 3, -2);
      begin Grid_Read ((1, 2, 3, 4), 3, -2); Say ("too short on the host: no error");
      exception when E : others => Report ("too short on the host", E); end;
      Numbers ("between", Count_Between (3, 5));
      Numbers ("between", Count_Between (3, 2));
      begin Numbers ("between", Count_Between (3, 1)); Say ("a length below zero: no error");
      exception when E : others => Report ("a length below zero", E); end;
      Show_Window ((1, 2), (8, 9));
      begin Show_Window ((2, 2), (8, 9)); Say ("not the window's size: no error");
      exception when E : others => Report ("not the window's size", E); end;
      Numbers ("pairs", Fill_Pairs (5));
      Numbers ("square", Lend_Square (2));
      Each_Square (Show_Squares'Access);
      Numbers ("grown", List_Growing);
      Number ("reason", Fail_Because (0));
      begin Ignored := Fail_Because (1);
      exception when others => Number ("reason of a failure", Reason); end;
   end Sizes;

   procedure Typing is
      Blind : aliased constant C_float := 1.5;
      Sheet : constant Block_Owner := Sheet_Make (1, 4);
      Frame : constant Frame_Owner := Frame_Make;
   begin
      Scale_As (Kind_Float, 2.0);
      Scale_As (Kind_Double, 2.5);
      Scale_As (Kind_Short, -3.0);
      begin Scale_As (Kind_Short, 1.5); Say ("no short: no error");
      exception when E : others => Report ("no short", E); end;
      begin Scale_As (Kind_Other, 1.0); Say ("a code with no type: no error");
      exception when E : others => Report ("a code with no type", E); end;
      Scale_Blindly (Blind'Address);
      Clear_As (Sheet.Handle, Kind_Double, 2);
      Clear_As (Sheet.Handle, Kind_Float, 4);
      begin Clear_As (Sheet.Handle, Kind_Double, 3); Say ("too few doubles: no error");
      exception when E : others => Report ("too few doubles", E); end;
      Frame_Amplify (Frame.Handle, 2.0);
      begin Frame_Amplify (Frame.Handle, Sheet.Handle); Say ("device memory in host mode: no error");
      exception when E : others => Report ("device memory in host mode", E); end;
      Frame_Set_Mode (Frame.Handle, 1);
      Frame_Amplify (Frame.Handle, Sheet.Handle);
      begin Frame_Amplify (Frame.Handle, 2.0); Say ("a number in device mode: no error");
      exception when E : others => Report ("a number in device mode", E); end;
   end Typing;

   procedure Matching is
   begin
      Ignored := int (Matched (11));
      Show_Fields ((First_Field => 1, Second_Field => 0));
      Lab.More.From_More;
   end Matching;

   procedure Naming is
   begin
      Numbers ("renamed", (Get_PCIe_Link, New_Name, Chosen_Name, Dial_Value));
   end Naming;

   procedure Indexing is
      Row : unsigned := 3;
   begin
      Row_Show (1);
      begin Row_Show (0); Say ("below the first: no error");
      exception when E : others => Report ("below the first", E); end;
      begin Row_Show (int'First); Say ("far below: no error");
      exception when E : others => Report ("far below", E); end;
      Numbers ("found", (Row_Find (0), Row_Find (-1), Row_Find (int'Last - 1)));
      begin Number ("past the last", Row_Find (int'Last));
      exception when E : others => Report ("past the last", E); end;
      Row_Next (Row);
      Number ("next", int (Row));
      Say_Text ("label", Row_Label (2));
      declare
         Seated : constant Seat_Take_Result := Seat_Take (65_534);
      begin
         Number ("seated", int (Seated.Row));
         Seat_Leave (Seated.Value);
      end;
      begin Number ("no such row", int (Seat_Take_Result'(Seat_Take (65_535)).Row));
      exception when E : others => Report ("no such row", E); end;
   end Indexing;

   procedure Science is
      use Lab.Science;

      function Square (X : double) return double is (X * X);
      function Four (X : double) return double is (4.0);
      function Next (X : double) return double is (X + 1.0);
      function Broken (X : double) return double is (raise Oops);

      package Both is new Lab.Closures.Generic_Curve (Square'Access, Four'Access);
      package One is new Lab.Closures.Generic_Curve (Height => Next'Access);
      package Failing is new Lab.Closures.Generic_Curve (Broken'Access);
      package Parabola is new Lab.Closures.Generic_Curve (Square'Access);
   begin
      Say_Number ("two closures", Curve_At (Both.Item, 3.0));
      Say_Number ("one closure", Curve_At (One.Item, 3.0));
      begin Say_Number ("an error in a field", Curve_At (Failing.Item, 1.0));
      exception when E : others => Report ("an error in a field", E); end;
      declare
         Solver : constant Solver_Owner := Solver_Make (Parabola.Item'Access);
      begin
         Say_Number ("kept with its record", Solver_Step (Solver.Handle, 5.0));
      end;
      Job_Plan (Opens'Access, Shuts'Access);
      Job_Run;
      Job_Plan (Opens'Access, Jams'Access);
      begin Job_Run;
      exception when E : others => Report ("an error that C is told of", E); end;
      Number ("from a table", Toolbox_Fill.Add (2, 3));
      declare
         Halves : constant Halver_Call_Result := Halver_Call (Find_Halver (1), 7);
         Epoch  : constant int := Lab_Epoch;
         Awake  : constant int := Lab_Awake;
         Primes : constant Int_Array (1 .. 3) with Import, Address => Lab_Primes_Value.all'Address;
         Box    : constant Box_Owner := Box_Open;
         Bag    : constant Bag_Owner := Bag_Open;
      begin
         Numbers ("from a result", (Halves.Value, Halves.Half));
         Numbers ("computed", (Epoch, Awake, Lab_Next_Epoch));
         Numbers ("variables", (Lab_Per_Thread_Value, Primes (3)));
         Ticket_Show (Box.Handle, Copies => 4);
         Ticket_Show (Box.Handle, 2.0, Box.Handle, 1);
         begin Box_Close (Bag.Handle);
         exception when E : others => Report ("another kind", E); end;
         Box.Close;
      end;
      declare
         Greeting : constant int := Wide_Length (Lab_Greeting);
         Name     : constant int := Wide_Length (Wide_Name);
         Corner   : constant Grid_Elements := Lab.Conversions.To_Array (Grid_Corner.all);
         Tent     : constant Tent_Owner := Tent_Make;
      begin
         Numbers ("wide", (Greeting, Name, Wide_Length (Wide_Fill (8))));
         Grid_Show (Grid_Elements'((1.0, 2.0, 3.0), (4.0, 5.0, 6.0)));
         Numbers ("corner", (int (Corner (1, 1)), int (Corner (1, 2)), int (Corner (2, 1)), int (Corner (2, 2))));
         Numbers ("squares", (int (Squared (1.0)), int (Squared (2.0)), int (Squared (3.0))));
         Camp_Enter (2);
      end;
   end Science;

   procedure Heard (Label : String; Error : Exception_Occurrence) is
      Message : constant String := Exception_Message (Error);
      Open    : constant Natural := Ada.Strings.Fixed.Index (Message, "(");
      Close   : constant Natural := Ada.Strings.Fixed.Index (Message, ")");
   begin
      Say (Label & ": " & Message (Open + 1 .. Close - 1) & "," & Message (Close + 2 .. Message'Last));
   end Heard;

   procedure Sharing is
      use Annex.Api;
   begin
      Number ("started once", Annex.Api.Annex_Level_Function);
      begin Say_Number ("from a handler", Annex_Root (-1.0));
      exception when E : others => Heard ("from a handler", E); end;
      begin Number ("from a stack", int (Annex_Find (-2)));
      exception when E : others => Heard ("from a stack", E); end;
      Say_Number ("afterwards", Annex_Root (4.0));
      declare
         Jar : constant Jar_Owner := Jar_Make (1);
      begin
         Number ("weighed", Annex_Weigh (Jar.Handle));
         Number ("retired", Annex_Retired);
      end;
      declare
         Bulb : constant Bulb_Owner := Annex_Bulb (1);
      begin
         Room_Enter (4);
      end;
      declare
         Bulb : constant Bulb_Owner := Annex_Bulb (2);
      begin
         Room_Reset;
         begin Annex_Bulb_Drop (Bulb.Handle); Say ("after the other package's reset: no error");
         exception when E : others => Report ("after the other package's reset", E); end;
      end;
      declare
         Queue : constant Queue_Owner := Queue_Make (1);
      begin
         Annex_Add (Queue.Handle, New_Jar (2).Handle);
         Queue_Finish (Queue.Handle);
         Tape_Begin (Queue.Handle, 0);
         Annex_Run (New_Jar (3).Handle);
         declare
            Tape : constant Tape_Owner := Tape_End (Queue.Handle, 0);
         begin
            Say ("the tape is still here");
         end;
      end;
   end Sharing;

   procedure Packaging is
   begin
      Number ("defined", Lab_Defined);
      Say_Text ("library", Library_Name);
      Say_Text ("by a number", Chosen_By_Number);
      Say_Text ("by a text", Chosen_By_Text);
      Say_Text ("by its parts", Chosen_By_Parts);
      Say_Text ("with nothing stated", Chosen_By_Guess);
      Say (Never_Chosen);
   exception
      when Error : Library_Error =>
         declare
            Message : constant String := Exception_Message (Error);
         begin
            Say (Message (Ada.Strings.Fixed.Index (Message, "needs") .. Ada.Strings.Fixed.Index (Message, ";") - 1));
         end;
   end Packaging;
begin
   begin
      Ignored := Fail_Quietly;
   exception
      when Error : others => First_Code := Code_Of (Error);
   end;
   Scenario ("values", Values'Access);
   Scenario ("arrays", Arrays'Access);
   Scenario ("errors", Errors'Access);
   Scenario ("handles", Handles'Access);
   Scenario ("contexts", Contexts'Access);
   Scenario ("keeping", Keeping'Access);
   Scenario ("refusing", Refusing'Access);
   Scenario ("queues", Queues'Access);
   Scenario ("capturing", Capturing'Access);
   Scenario ("counting", Counting'Access);
   Scenario ("callbacks", Callbacks'Access);
   Scenario ("moving", Moving'Access);
   Scenario ("closing", Closing'Access);
   Scenario ("sizes", Sizes'Access);
   Scenario ("typing", Typing'Access);
   Scenario ("matching", Matching'Access);
   Scenario ("naming", Naming'Access);
   Scenario ("science", Science'Access);
   Scenario ("indexing", Indexing'Access);
   Scenario ("sharing", Sharing'Access);
   Scenario ("packaging", Packaging'Access);
end Main;
