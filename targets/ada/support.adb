with Ada.Strings.Fixed;
with Ada.Strings.UTF_Encoding.Wide_Wide_Strings;
with Ada.Unchecked_Deallocation;
with GNAT.OS_Lib;
with GNAT.Task_Lock;

package body Binding_Root.Support is

   use Ada.Streams;
   use Interfaces;
   use System.Storage_Elements;
   use type System.Address;

   package body Library with SPARK_Mode => Off is
   end Library;

   package UTF renames Ada.Strings.UTF_Encoding.Wide_Wide_Strings;

   Pointer_Size : constant := Standard'Address_Size / System.Storage_Unit;

   procedure Copy_Memory (Target, Source : System.Address; Size : C.size_t)
     with Import, Convention => C, External_Name => "memcpy";

   function Length_Of (Text : System.Address; Most : C.size_t) return C.size_t
     with Import, Convention => C, External_Name => "strnlen";

   function Decimal (Number : Word) return String is
     (Ada.Strings.Fixed.Trim (Word'Image (Number), Ada.Strings.Left));

   function Because (Formula : String) return String is
     (if Formula = "" then "" else ": " & Formula);

   procedure Refuse (Parameter, Reason : String) with No_Return, No_Inline;

   procedure Refuse_Size (Item : Word) with No_Return, No_Inline;

   procedure Each_Name
     (Names : String;
      Visit : not null access procedure (Code : Word; First, Last : Natural));

   procedure Refuse (Parameter, Reason : String) is
   begin
      raise Constraint_Error with Parameter & " " & Reason;
   end Refuse;

   --  A conditional expression would copy the text to the stack

   function "+" (Text : Ada.Strings.Unbounded.Unbounded_String) return String
   is
   begin
      if Is_Null (Text) then
         return No_String;
      end if;
      return Ada.Strings.Unbounded.To_String (Text);
   end "+";

   function No_Strings return String_Array is (No_Index => <>);

   function Is_Null (Items : Byte_Array) return Boolean is
     (Items'First = No_Bytes'First and then Items'Last = No_Bytes'Last);

   function To_Bytes (Item : Data) return Byte_Array is
     (Bytes (Item'Address, Item'Size / System.Storage_Unit));

   procedure From_Bytes (Source : Byte_Array; Item : in out Data) is
      Target : Byte_Array (Source'Range) with Import, Address => Item'Address;
   begin
      Require_Length
        (Source'Length, Item'Size / System.Storage_Unit, "Source");
      Target := Source;
   end From_Bytes;

   -----------
   -- Words --
   -----------

   function Word_At (Object : System.Address; Bits : Word) return Word is
      Size   : constant Storage_Count :=
        Storage_Count (Bits / System.Storage_Unit);
      Data   : constant Storage_Array (1 .. Size)
        with Import, Address => Object;
      Result : aliased Unsigned_64 := 0;
      Skip   : constant Storage_Offset :=
        (case System.Default_Bit_Order is
            when System.Low_Order_First  => 0,
            when System.High_Order_First => 8 - Size);
   begin
      if Size > 8 then
         for Byte of Data loop
            Result := (Result xor Unsigned_64 (Byte)) * 16#100_0000_01B3#;
         end loop;
      else
         Copy_Memory (Result'Address + Skip, Object, C.size_t (Size));
      end if;
      return Signed (Result);
   end Word_At;

   function Without_Padding
     (Object : System.Address; Picture : String) return Storage_Array
   is
      Data : constant Storage_Array (1 .. Picture'Length)
        with Import, Address => Object;
   begin
      return Result : Storage_Array := Data do
         for Index in Picture'Range loop
            if Picture (Index) = '.' then
               Result (Storage_Offset (Index - Picture'First + 1)) := 0;
            end if;
         end loop;
      end return;
   end Without_Padding;

   function Address_At (Pointer : System.Address) return System.Address is
      subtype Its_Bytes is
        Storage_Array (1 .. Standard'Address_Size / System.Storage_Unit);
      function Convert is
        new Ada.Unchecked_Conversion (Its_Bytes, System.Address);

      Data : constant Its_Bytes with Import, Address => Pointer;
   begin
      return Convert (Data);
   end Address_At;

   function To_Address (Item : Word) return System.Address is
     (To_Address (Integer_Address'Mod (Item)));

   function To_Word (Item : System.Address) return Word is
     (Signed (Unsigned_64 (To_Integer (Item))));

   procedure Clear (Object : System.Address; Bits : Word) is
      procedure Fill (Target : System.Address; Byte : C.int; Size : C.size_t)
        with Import, Convention => C, External_Name => "memset";
   begin
      Fill (Object, 0, C.size_t (Bits / System.Storage_Unit));
   end Clear;

   procedure Require (Pointer : System.Address; Parameter : String) is
      type Any is access all Character;
      pragma Universal_Aliasing (Any);
      Value : constant Any with Import, Address => Pointer;
   begin
      if Value = null then
         Refuse (Parameter, "must not be null");
      end if;
   end Require;

   procedure Require (Is_Given : Boolean; Parameter : String) is
   begin
      if not Is_Given then
         Refuse (Parameter, "must not be null");
      end if;
   end Require;

   procedure Require_Unmoved
     (Pointer, Start : System.Address; Parameter : String)
   is
      Value : constant System.Address with Import, Address => Pointer;
   begin
      if System."/=" (Value, Start) then
         Refuse
           (Parameter,
            "is no output span: C pointed it at other memory");
      end if;
   end Require_Unmoved;

   -----------
   -- Sizes --
   -----------

   procedure Refuse_Size (Item : Word) is
   begin
      Refuse ("a size", "cannot be " & Decimal (Item));
   end Refuse_Size;

   function Size (Item : Word) return Word is
   begin
      if Item < 0 then
         Refuse_Size (Item);
      end if;
      return Item;
   end Size;

   function Agreed (Known, Length : Word; Parameter : String) return Word is
   begin
      if Known /= Absent then
         Require_Length (Length, Known, Parameter);
      end if;
      return Word'Max (Known, Length);
   end Agreed;

   function Index_To_C (Index, First : Exact; Parameter : String) return Exact
   is
   begin
      if Index < First then
         Refuse
           (Parameter,
            "counts from " & Decimal (Word (First)) & ", so it cannot be "
            & Decimal (Word (Index)));
      end if;
      return Index - First;
   end Index_To_C;

   procedure Refuse_Index (First : Word; Parameter : String) is
   begin
      Refuse (Parameter, "is too large to count from " & Decimal (First));
   end Refuse_Index;

   procedure Require_Length
     (Actual, Expected : Word; Parameter : String; Formula : String := "") is
   begin
      if Actual not in Expected | Absent then
         Refuse
           (Parameter,
            "has a length of " & Decimal (Actual) & ", but must have "
            & Decimal (Expected) & Because (Formula));
      end if;
   end Require_Length;

   procedure Require_Room
     (Actual, Needed : Word; Parameter : String; Formula : String := "") is
   begin
      if Needed not in 0 .. Actual then
         Refuse
           (Parameter,
            "has room for " & Decimal (Actual) & ", but the call needs "
            & Decimal (Needed) & Because (Formula));
      end if;
   end Require_Room;

   procedure Require_Bytes
     (Actual, Needed : Word; Parameter : String; Formula : String := "") is
   begin
      if Needed not in 0 .. Actual then
         Refuse
           (Parameter,
            "has " & Decimal (Actual) & " bytes, but the call needs "
            & Decimal (Needed) & Because (Formula));
      end if;
   end Require_Bytes;

   package body Formulas is separate;

   -------------------------
   -- What failures carry --
   -------------------------

   type Ends_Of_Outputs is array (0 .. 8) of Storage_Offset;

   Outputs : Storage_Array (1 .. 1024) := (others => 0)
     with Thread_Local_Storage;
   Ends    : Ends_Of_Outputs := (others => 0) with Thread_Local_Storage;

   procedure Carry (Position : Positive; Item : System.Address; Bits : Word) is
      Length : constant Storage_Offset :=
        Storage_Offset (Bits / System.Storage_Unit);
      Source : constant Storage_Array (1 .. Length)
        with Import, Address => Item;
      First  : Storage_Offset;
   begin
      if Position in Ends'Range then
         First := Ends (Position - 1);
         Ends (Position .. Ends'Last) := (others => First);
         if First + Length <= Outputs'Last then
            Outputs (First + 1 .. First + Length) := Source;
            Ends (Position .. Ends'Last) := (others => First + Length);
         end if;
      end if;
   end Carry;

   function Carried (Position : Positive := 1) return Output is
      Length : constant Storage_Offset :=
        Output'Object_Size / System.Storage_Unit;
   begin
      if Position not in Ends'Range
        or else Ends (Position) - Ends (Position - 1) /= Length
      then
         Refuse ("the last failure", "carried no such output");
      end if;
      return Item : Output do
         Copy_Memory
           (Item'Address, Outputs (Ends (Position - 1) + 1)'Address,
            C.size_t (Length));
      end return;
   end Carried;

   -------------
   -- Strings --
   -------------

   function Terminated (Text : String; Parameter : String) return String is
      use type C.size_t;
      Small : constant := 4096;
   begin
      if Is_Null (Text) then
         return No_String;
      elsif Length_Of (Text'Address, Text'Length) < Text'Length then
         Refuse (Parameter, "holds a NUL, where C would stop reading");
      elsif Text'Length < Small then
         return Text & ASCII.NUL;
      end if;

      --  A concatenation is built on the primary stack, which it may overflow

      declare
         Heap : Buffer;
      begin
         Copy (Heap, Text'Address, Text'Length, 1, 1);
         return Support.Text (Heap.First, Text'Length + 1);
      end;
   end Terminated;

   function Value (Item : Chars) return String is
      function Length (Text : Chars) return C.size_t
        with Import, Convention => C, External_Name => "strlen";
   begin
      if To_Address (Item) = System.Null_Address then
         return No_String;
      end if;
      return Text (To_Address (Item), Word (Length (Item)));
   end Value;

   function Wide_Value
     (Source : System.Address; Unit : Word; Most : Word := Word'Last)
      return Wide_Wide_String
   is
      Length : Natural := 0;
   begin
      if Is_Null (Source) then
         return (if Most = 0 then "" else No_Wide_String);
      end if;
      while Word (Length) < Most
        and then Word_At (Element (Source, Word (Length) + 1, Unit), 8 * Unit)
                 /= 0
      loop
         Length := Length + 1;
      end loop;
      declare
         Short : constant Wide_String (1 .. Length)
           with Import, Address => Source;
         Long  : constant Wide_Wide_String (1 .. Length)
           with Import, Address => Source;
      begin
         if Unit = 2 then
            return UTF.Decode (Short);
         end if;
         return Long;
      end;
   end Wide_Value;

   function Length_Before_Padding
     (Source : System.Address; Most : Word) return Word
   is
      Data : constant String (1 .. Natural (Most)) with Import, Address => Source;
   begin
      for Index in reverse Data'Range loop
         if Data (Index) /= ASCII.NUL then
            return Word (Index);
         end if;
      end loop;
      return 0;
   end Length_Before_Padding;

   function Length_Before_Nul
     (Source : System.Address; Most : Word) return Word
   is (if Most = 0 then 0 else Word (Length_Of (Source, C.size_t (Most))));

   ------------
   -- Arrays --
   ------------

   function Text (Source : System.Address; Length : Word) return String is
      Data : constant String (1 .. Last (Length))
        with Import, Address => Source;
   begin
      if Length = Absent then
         return No_String;
      end if;
      return Data;
   end Text;

   function Bytes (Source : System.Address; Length : Word) return Byte_Array is
      Data : constant Byte_Array (1 .. Stream_Element_Offset (Length))
        with Import, Address => Source;
   begin
      if Length = Absent then
         return No_Bytes;
      end if;
      return Data;
   end Bytes;

   function Strings
     (Source : System.Address; Length : Word) return String_Array
   is
      Items : constant Address_Array (1 .. Last (Length))
        with Import, Address => Source;
   begin
      return Result : String_Array (First (Length) .. Last (Length)) do
         for Index in Items'Range loop
            Result (Index) :=
              (if Is_Null (Items (Index)) then No_Item
               else +Value (To_Chars (Items (Index))));
         end loop;
      end return;
   end Strings;

   function Length_Before_Null (Source : System.Address) return Word is
      Length : Storage_Count := 0;
   begin
      while Source /= System.Null_Address
        and then Address_At (Source + Length * Pointer_Size)
                 /= System.Null_Address
      loop
         Length := Length + 1;
      end loop;
      return Word (Length);
   end Length_Before_Null;

   function Element
     (Start : System.Address; Index, Each : Word) return System.Address
   is (Start + Storage_Offset ((Index - 1) * Each));

   -------------
   -- Buffers --
   -------------

   procedure Allocate (Self : in out Buffer; Length, Each, Alignment : Word) is
      function Zeroed (Count, Size : C.size_t) return System.Address
        with Import, Convention => C, External_Name => "calloc";

      Needed : constant Word := Size (Length) * Each;
   begin
      Release (Self);
      Self.Block := Zeroed (1, C.size_t (Needed + Alignment + Pointer_Size));
      if Self.Block = System.Null_Address then
         raise Storage_Error with "cannot allocate" & Needed'Img & " bytes";
      end if;
      Self.First :=
        Self.Block + Storage_Offset ((-To_Word (Self.Block)) mod Alignment);
      Self.Elements := Length;
   end Allocate;

   function Allocated
     (Self : in out Buffer; Each, Alignment : Word) return System.Address is
   begin
      Allocate (Self, 1, Each, Alignment);
      return Self.First;
   end Allocated;

   procedure Copy
     (Self                    : in out Buffer;
      Source                  : System.Address;
      Length, Each, Alignment : Word) is
   begin
      Allocate (Self, Length, Each, Alignment);
      if Length > 0 then
         Copy_Memory (Self.First, Source, C.size_t (Length * Each));
      end if;
   end Copy;

   function Copied
     (Self                    : in out Buffer;
      Source                  : System.Address;
      Length, Each, Alignment : Word) return System.Address is
   begin
      Copy (Self, Source, Or_Zero (Length), Each, Alignment);
      return Self.First;
   end Copied;

   procedure Copy (Self : in out Buffer; Text : String; Parameter : String) is
      Data : String renames Terminated (Text, Parameter);
   begin
      if not Is_Null (Data) then
         Copy (Self, Data'Address, Data'Length, 1, 1);
      end if;
   end Copy;

   procedure Copy_Wide
     (Self      : in out Buffer;
      Text      : Wide_Wide_String;
      Unit      : Word;
      Parameter : String) is
   begin
      if Is_Null_Wide (Text) then
         return;
      elsif (for some Item of Text => Wide_Wide_Character'Pos (Item) = 0) then
         Refuse (Parameter, "holds a NUL, where C would stop reading");
      elsif Unit = 4 then
         Copy (Self, Text'Address, Text'Length, Unit, Unit);
         return;
      end if;
      declare
         Short : Wide_String renames UTF.Encode (Text);
      begin
         Copy (Self, Short'Address, Short'Length, Unit, Unit);
      end;
   end Copy_Wide;

   procedure Pack
     (Self : in out Buffer; Items : String_Array; Parameter : String)
   is
      Table_Size : constant Storage_Count := (Items'Length + 1) * Pointer_Size;
      Needed     : Word := Word (Table_Size);
   begin
      for Item of Items loop
         Needed := Needed + Word (Ada.Strings.Unbounded.Length (Item)) + 1;
      end loop;
      Allocate (Self, Needed, 1, Pointer_Size);
      declare
         Table : Address_Array (1 .. Items'Length)
           with Import, Address => Self.First;
         Next  : System.Address := Self.First + Table_Size;
      begin
         for Index in Items'Range loop
            declare
               Item : String renames Terminated (+Items (Index), Parameter);
            begin
               Copy_Memory (Next, Item'Address, Item'Length);
               Table (Index - Items'First + 1) :=
                 (if Is_Null (Item) then System.Null_Address else Next);
               Next := Next + Item'Length;
            end;
         end loop;
      end;
   end Pack;

   function Start (Self : Buffer) return System.Address is (Self.First);

   function Length (Self : Buffer) return Word is (Self.Elements);

   procedure Surrender (Self : in out Buffer; Block : out System.Address) is
   begin
      Block := Self.Block;
      Self.Block := System.Null_Address;
   end Surrender;

   procedure Free_Block (Block : System.Address) is
      procedure Free (Block : System.Address)
        with Import, Convention => C, External_Name => "free";
   begin
      Free (Block);
   end Free_Block;

   function Has_Memory (Self : Buffer) return Boolean is
     (Self.Block /= System.Null_Address);

   procedure Release (Self : in out Buffer) is
   begin
      Free_Block (Self.Block);
      Self.Block := System.Null_Address;
   end Release;

   overriding procedure Allocate
     (Self            : in out Pool_For_One;
      Start           : out System.Address;
      Size, Alignment : Count) is
   begin
      Start := Allocated (Self.Memory, Word (Size), Word (Alignment));
   end Allocate;

   ------------
   -- Errors --
   ------------

   procedure Each_Name
     (Names : String;
      Visit : not null access procedure (Code : Word; First, Last : Natural))
   is
      First, Sign : Positive := Names'First;
   begin
      for Index in Names'Range loop
         if Names (Index) = '=' then
            Sign := Index;
         elsif Names (Index) = ',' then
            Visit
              (Word'Value (Names (First .. Sign - 1)), Sign + 1, Index - 1);
            First := Index + 1;
         end if;
      end loop;
   end Each_Name;

   function Name_Of (Code : Word; Names : String) return String is
      Key   : constant String := "," & Decimal (Code) & "=";
      Table : constant String := "," & Names;
      Found : constant Natural := Ada.Strings.Fixed.Index (Table, Key);
      First : constant Positive := Found + Key'Length;
   begin
      if Found = 0 then
         return "";
      end if;
      return Table (First .. Ada.Strings.Fixed.Index (Table, ",", First) - 1);
   end Name_Of;

   function Image (Code : Word; Names : String) return String is
      Name : constant String := Name_Of (Code, Names);
   begin
      return Ada.Strings.Fixed.Trim
        ((if Name = "" then Word'Image (Code) else Name), Ada.Strings.Left);
   end Image;

   function Flags_Image (Set : Word; Names : String) return String is
      use Ada.Strings.Unbounded;

      Rest   : Unsigned_64 := Unsigned_64'Mod (Set);
      Result : Unbounded_String;

      procedure Add (Part : String);
      procedure Try (Code : Word; First, Last : Natural);

      procedure Add (Part : String) is
      begin
         Append (Result, (if Result = "" then Part else " or " & Part));
      end Add;

      procedure Try (Code : Word; First, Last : Natural) is
         Bits : constant Unsigned_64 := Unsigned_64'Mod (Code);
      begin
         if Bits /= 0 and then (Rest and Bits) = Bits then
            Rest := Rest xor Bits;
            Add (Names (First .. Last));
         end if;
      end Try;
   begin
      if Set = 0 or else Name_Of (Set, Names) /= "" then
         return Image (Set, Names);
      end if;
      Each_Name (Names, Try'Access);
      if Rest /= 0 then
         Add (Decimal (Signed (Rest)));
      end if;
      return +Result;
   end Flags_Image;

   function Has (Set, Flags : Word) return Boolean is
     ((Unsigned_64'Mod (Flags) and not Unsigned_64'Mod (Set)) = 0);

   function Errno return Word is (Word (GNAT.OS_Lib.Errno));

   procedure Set_Errno (Code : Word) is
   begin
      GNAT.OS_Lib.Set_Errno (Integer (Code));
   end Set_Errno;

   function Errno_Text (Code : Word) return String is
     (GNAT.OS_Lib.Errno_Message (Integer (Code)));

   type Text_Access is access String;

   procedure Free is new Ada.Unchecked_Deallocation (String, Text_Access);

   type Texts is record
      Joined : Text_Access;
      Code   : Word;
   end record;

   type Texts_Access is access Texts;

   procedure Free is new Ada.Unchecked_Deallocation (Texts, Texts_Access);

   Heard : Texts_Access := null with Thread_Local_Storage;

   --  It needs no secondary stack, which a thread of C's may lack

   procedure Hear (Text : System.Address; Code : Word) is
      Most : constant := 2**24;
      Part : constant String
        (1 .. (if Is_Null (Text) then 0
               else Natural (Length_Before_Nul (Text, Most))))
        with Import, Address => Not_Null (Text);
      Old  : Text_Access;
      Next : Positive;
   begin
      if Heard = null then
         Heard := new Texts'(new String'(Part), Code);
      elsif Part /= "" and then Heard.Joined'Length < Most then
         Old := Heard.Joined;
         Next := (if Old'Length = 0 then 1 else Old'Length + 3);
         Heard.Joined := new String (1 .. Next + Part'Length - 1);
         if Old'Length > 0 then
            Heard.Joined (Old'Range) := Old.all;
            Heard.Joined (Next - 2 .. Next - 1) := "; ";
         end if;
         Heard.Joined (Next .. Heard.Joined'Last) := Part;
         Free (Old);
      end if;
   end Hear;

   function Has_Heard return Boolean is (Heard /= null);

   function Heard_Code return Word is (Heard.Code);

   procedure Forget_Heard is
   begin
      if Has_Heard then
         Free (Heard.Joined);
         Free (Heard);
      end if;
   end Forget_Heard;

   Longest_Message : constant := 200;

   Cut_Messages : array (Word range 0 .. 63) of Text_Access;
   Cuts         : Word := 0;
   --  Both need the task lock

   function Cut (Message : String; Number : Word) return String;

   function Cut (Message : String; Number : Word) return String is
      Mark : constant String := "... [#" & Decimal (Number) & "]";
   begin
      return Ada.Strings.Fixed.Head (Message, Longest_Message - Mark'Length)
        & Mark;
   end Cut;

   procedure Raise_Whole (Id : Ada.Exceptions.Exception_Id; Message : String)
   is
      Copy, Old : Text_Access;
      Number    : Word;
   begin
      if Message'Length <= Longest_Message then
         Ada.Exceptions.Raise_Exception (Id, Message);
      end if;
      Copy := new String'(Message);
      GNAT.Task_Lock.Lock;
      Cuts := Cuts + 1;
      Number := Cuts;
      Old := Cut_Messages (Number mod Cut_Messages'Length);
      Cut_Messages (Number mod Cut_Messages'Length) := Copy;
      GNAT.Task_Lock.Unlock;
      Free (Old);
      Ada.Exceptions.Raise_Exception (Id, Cut (Message, Number));
   end Raise_Whole;

   function Full_Message
     (Error : Ada.Exceptions.Exception_Occurrence) return String
   is
      use Ada.Strings.Unbounded;

      Message : constant String := Ada.Exceptions.Exception_Message (Error);
      Result  : Unbounded_String := +Message;
   begin
      GNAT.Task_Lock.Lock;
      for Number in Word'Max (1, Cuts - Cut_Messages'Last) .. Cuts loop
         declare
            Whole : String renames
              Cut_Messages (Number mod Cut_Messages'Length).all;
         begin
            if Cut (Whole, Number) = Message then
               Result := +Whole;
            end if;
         end;
      end loop;
      GNAT.Task_Lock.Unlock;
      return To_String (Result);
   end Full_Message;

   procedure Raise_Failure
     (Id   : Ada.Exceptions.Exception_Id;
      Call : String;
      Code : Word;
      Name : String;
      Text : String)
   is
      use Ada.Strings.Unbounded;

      Message : Unbounded_String :=
        +(Call & ": " & (if Name = "" then "error" else Name)
          & " (" & Decimal (Code) & ")");
   begin
      if Has_Heard and then Heard.Joined.all /= "" then
         Append (Message, ": ");
         Append (Message, Heard.Joined.all);
      elsif Text /= "" then
         Append (Message, ": ");
         Append (Message, Text);
      end if;
      Forget_Heard;
      Raise_Whole (Id, To_String (Message));
   end Raise_Failure;

   function Code_Of (Error : Ada.Exceptions.Exception_Occurrence) return Word
   is
      Message : constant String := Ada.Exceptions.Exception_Message (Error);
      Open    : constant Natural := Ada.Strings.Fixed.Index (Message, " (");
      Close   : constant Natural := Ada.Strings.Fixed.Index (Message, ")");
   begin
      if Open = 0 or else Close < Open then
         Refuse ("the exception", "does not come from a failed call");
      end if;
      return Word'Value (Message (Open + 2 .. Close - 1));
   end Code_Of;

end Binding_Root.Support;
