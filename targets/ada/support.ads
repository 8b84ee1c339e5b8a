--  Strings, buffers and errors on their way between Ada and C.

with Ada.Exceptions;
with Ada.Finalization;
with Ada.Streams;
with Ada.Strings.Unbounded;
with Ada.Unchecked_Conversion;
with Interfaces.C.Strings;
with System.Storage_Elements;
with System.Storage_Pools;

package Binding_Root.Support with Preelaborate is

   Library_Error : exception;
   --  The library cannot be loaded, or lacks the function that was called

   Ownership_Error : exception;
   --  An owner was used after its handle was freed

   function Full_Message
     (Error : Ada.Exceptions.Exception_Occurrence) return String;
   --  GNAT keeps 200 characters of a message, so a longer one is cut, and ends
   --  in "... [#1]" or the like. This gives all of it, on any task, until 64
   --  more have been cut.

   No_String : constant String (0 .. -1) := "";
   --  C's NULL, as an argument or a result. It equals "", and Is_Null tells
   --  the two apart.

   function Is_Null (Text : String) return Boolean is
     (Text'First = 0 and then Text'Last = -1);

   No_Wide_String : constant Wide_Wide_String (0 .. -1) := "";
   --  Likewise, where C has wide characters

   function Is_Null_Wide (Text : Wide_Wide_String) return Boolean is
     (Text'First = 0 and then Text'Last = -1);

   pragma Warnings (Off, "null range");
   subtype No_Index is Natural range Natural'Last .. 0;
   pragma Warnings (On, "null range");
   --  The bounds of an array that stands for NULL. With any others an empty
   --  array has an address, as in C.

   type String_Array is
     array (Natural range <>) of Ada.Strings.Unbounded.Unbounded_String;

   function "+" (Text : String) return Ada.Strings.Unbounded.Unbounded_String
     renames Ada.Strings.Unbounded.To_Unbounded_String;

   function No_Item return Ada.Strings.Unbounded.Unbounded_String is
     (+(1 => ASCII.NUL));
   --  NULL as an element of a String_Array. No string of C's can equal it.

   function Is_Null
     (Item : Ada.Strings.Unbounded.Unbounded_String) return Boolean
   is (Ada.Strings.Unbounded."=" (Item, No_Item));

   function "+" (Text : Ada.Strings.Unbounded.Unbounded_String) return String;

   function No_Strings return String_Array;

   function Is_Null (Items : String_Array) return Boolean is
     (Items'First = No_Index'First and then Items'Last = No_Index'Last);

   subtype Byte_Array is Ada.Streams.Stream_Element_Array;

   No_Bytes : Byte_Array
     (Ada.Streams.Stream_Element_Offset (No_Index'First) ..
      Ada.Streams.Stream_Element_Offset (No_Index'Last))
     with Alignment => Standard'Maximum_Alignment;
   --  A variable, so that it can be passed for an in out parameter

   function Is_Null (Items : Byte_Array) return Boolean with Inline;

   generic
      type Data (<>) is limited private;
   function To_Bytes (Item : Data) return Byte_Array;
   --  A copy of the storage of any value

   generic
      type Data (<>) is limited private;
   procedure From_Bytes (Source : Byte_Array; Item : in out Data);
   --  Overwrites Item. Raises Constraint_Error if the sizes differ.

   generic
      type Output is private;
   function Carried (Position : Positive := 1) return Output;
   --  What C filled in although it failed, from this task's last failure that
   --  carried anything. Raises Constraint_Error if there is no such Output.

   package Library
     with SPARK_Mode,
          Abstract_State => (State with External => Async_Writers),
          Initializes => State
   is
   end Library;
   --  For SPARK, State is all that C remembers. It may change between any two
   --  calls.

   --  The rest serves the generated bodies.

   -----------
   -- Words --
   -----------

   subtype Word is Long_Long_Integer;
   --  Any length, status, handle or address

   type Address_Array is array (Positive range <>) of System.Address;

   function Signed is
     new Ada.Unchecked_Conversion (Interfaces.Unsigned_64, Word);

   function Word_At (Object : System.Address; Bits : Word) return Word
     with Inline;
   --  The bits of an object, or a hash of them if they do not fit

   function Without_Padding
     (Object : System.Address; Picture : String)
      return System.Storage_Elements.Storage_Array;
   --  The bytes of an object, with a zero for each '.' in Picture

   function Address_At (Pointer : System.Address) return System.Address
     with Inline;
   --  The value of a pointer of any type

   function To_Address (Item : Word) return System.Address with Inline;

   function To_Word (Item : System.Address) return Word with Inline;

   procedure Clear (Object : System.Address; Bits : Word) with Inline;

   procedure Require (Pointer : System.Address; Parameter : String)
     with Inline_Always;
   --  Refuses a pointer of any type that is null

   procedure Require (Is_Given : Boolean; Parameter : String)
     with Inline_Always;

   -----------
   -- Sizes --
   -----------

   Absent : constant Word := -1;
   --  The length of an array that stands for NULL

   function Size (Item : Word) return Word with Inline_Always;
   --  Refuses one below zero

   function Or_Zero (Item : Word) return Word is (Word'Max (0, Item));

   function Filled (Used, Capacity : Word) return Word is
     (Word'Min (Used, Capacity));

   function Whole (Bytes, Each : Word) return Word is
     ((Bytes + (Each - 1)) / Each);
   --  How many elements it takes to hold Bytes

   function Agreed (Known, Length : Word; Parameter : String) return Word;
   --  The one length of two arrays, of which either may be Absent

   procedure Require_Unmoved
     (Pointer, Start : System.Address; Parameter : String);
   --  Pointer is the address of a pointer, which must still point at Start

   procedure Require_Length
     (Actual, Expected : Word; Parameter : String; Formula : String := "");
   --  Unless Actual is Absent

   procedure Require_Room
     (Actual, Needed : Word; Parameter : String; Formula : String := "");

   procedure Require_Bytes
     (Actual, Needed : Word; Parameter : String; Formula : String := "");

   subtype Exact is Long_Long_Long_Integer;
   --  What the spec's expressions are worked out in

   function Index_To_C (Index, First : Exact; Parameter : String) return Exact;
   --  C's number for an index that counts from First

   procedure Refuse_Index (First : Word; Parameter : String) with No_Return;
   --  C's index is too large to count from First

   package Formulas is
      function Clamped (Item : Exact) return Word is
        (Word (Exact'Max (0, Exact'Min (Item, Exact (Word'Last)))));

      function Length (Item : Exact; Parameter, Formula : String) return Word;
      --  Refuses one that no array can have

      function Bit_And (Left, Right : Exact) return Exact;
      function Bit_Or (Left, Right : Exact) return Exact;
      function Bit_Xor (Left, Right : Exact) return Exact;
      function Shift_Left (Left, Right : Exact) return Exact;
      function Shift_Right (Left, Right : Exact) return Exact;

      type Element_Kind is (Signed, Unsigned, Real, Complex, Opaque);

      type Element is record
         Kind : Element_Kind;
         Size : Word;
      end record;

      No_Element : constant Element := (Opaque, 0);

      function Stored
        (Start     : System.Address;
         Room      : Word;
         Offset    : Exact;
         Each      : Element;
         Parameter : String) return Exact;
      --  The integer at Offset bytes from Start. Room may be Absent.

      type Scalar is array (1 .. 16) of Interfaces.Unsigned_8
        with Alignment => Standard'Maximum_Alignment;

      function Typed
        (Item : Interfaces.C.double; Each : Element; Parameter : String)
         return Scalar;

      procedure Refuse_Side
        (Parameter : String; On_Device : Boolean; Formula : String)
        with No_Return;
   end Formulas;

   procedure Carry (Position : Positive; Item : System.Address; Bits : Word);
   --  For Carried. The first position drops what an earlier failure left.

   -------------
   -- Strings --
   -------------

   subtype Chars is Interfaces.C.Strings.chars_ptr;

   function To_Chars is new Ada.Unchecked_Conversion (System.Address, Chars);

   function To_Address is new Ada.Unchecked_Conversion (Chars, System.Address);

   function Terminated (Text : String; Parameter : String) return String;
   --  Text and a NUL, unless it is No_String. Raises Constraint_Error if C
   --  would stop reading early.

   function Start (Text : String) return System.Address is
     (if Is_Null (Text) then System.Null_Address else Text'Address);

   function Value (Item : Chars) return String;

   function Wide_Value
     (Source : System.Address; Unit : Word; Most : Word := Word'Last)
      return Wide_Wide_String;
   --  From UTF-16 or UTF-32, whose units have this many bytes, up to a NUL

   function Length_Before_Padding
     (Source : System.Address; Most : Word) return Word;
   --  All of a text but for the NULs at its end

   function Length_Before_Nul
     (Source : System.Address; Most : Word) return Word;

   ------------
   -- Arrays --
   ------------

   function Is_Null (First, Last : Integer) return Boolean is
     (First = No_Index'First and then Last = No_Index'Last);

   function Is_Null (Start : System.Address) return Boolean is
     (System."=" (Start, System.Null_Address));

   function First (Length : Word) return Natural is
     (if Length = Absent then No_Index'First else 1);

   function Last (Length : Word) return Natural is
     (if Length = Absent then No_Index'Last else Natural (Length));

   function Not_Null (Start : System.Address) return System.Address is
     (if Is_Null (Start) then No_Bytes'Address else Start);
   --  Where to put an array that is empty if Start is null

   --  These three copy an array of C's, whose length may be Absent

   function Text (Source : System.Address; Length : Word) return String;

   function Bytes (Source : System.Address; Length : Word) return Byte_Array;

   function Strings
     (Source : System.Address; Length : Word) return String_Array;

   function Length_Before_Null (Source : System.Address) return Word;

   function Element
     (Start : System.Address; Index, Each : Word) return System.Address;
   --  The first has the index 1

   -------------
   -- Buffers --
   -------------

   type Buffer is limited private;
   --  Zeroed memory on the heap, since a stack may be too small. Zeros follow
   --  its end too, so that a copy of a text or of pointers is terminated.

   procedure Allocate (Self : in out Buffer; Length, Each, Alignment : Word);

   function Allocated
     (Self : in out Buffer; Each, Alignment : Word) return System.Address;
   --  Of one object

   procedure Copy
     (Self                    : in out Buffer;
      Source                  : System.Address;
      Length, Each, Alignment : Word);

   function Copied
     (Self                    : in out Buffer;
      Source                  : System.Address;
      Length, Each, Alignment : Word) return System.Address;
   --  Likewise, but Length may be Absent

   procedure Copy (Self : in out Buffer; Text : String; Parameter : String);
   --  As Terminated does. It leaves Self null for No_String.

   procedure Copy_Wide
     (Self      : in out Buffer;
      Text      : Wide_Wide_String;
      Unit      : Word;
      Parameter : String);
   --  Likewise, as Wide_Value reads it

   procedure Pack
     (Self : in out Buffer; Items : String_Array; Parameter : String);
   --  Makes an array of C strings

   function Start (Self : Buffer) return System.Address with Inline;
   --  Null until it is allocated

   function Length (Self : Buffer) return Word with Inline;

   procedure Surrender (Self : in out Buffer; Block : out System.Address);
   --  Leaves its memory to Free_Block. Start and Length stay as they are.

   procedure Free_Block (Block : System.Address);

   function Has_Memory (Self : Buffer) return Boolean;
   --  Whether it is allocated, and has not surrendered that

   procedure Release (Self : in out Buffer);

   type Pool_For_One is
     new System.Storage_Pools.Root_Storage_Pool with private;
   --  It has the memory of one object, until it ends

   ------------
   -- Errors --
   ------------

   function Name_Of (Code : Word; Names : String) return String;
   --  Looks in a table such as "0=Success,2=No_Memory,"; "" if it is not there

   function Image (Code : Word; Names : String) return String;
   --  The name, or else the number

   function Flags_Image (Set : Word; Names : String) return String;

   function Has (Set, Flags : Word) return Boolean with Inline;

   function Errno return Word;

   procedure Set_Errno (Code : Word);

   function Errno_Text (Code : Word) return String;

   procedure Hear (Text : System.Address; Code : Word);
   --  The library describes a failure on this thread. Raise_Failure prefers
   --  such texts to its own, and then forgets them.

   function Has_Heard return Boolean;

   function Heard_Code return Word;
   --  The first

   procedure Forget_Heard;

   procedure Raise_Whole (Id : Ada.Exceptions.Exception_Id; Message : String)
     with No_Return;
   --  Keeps Message for Full_Message, if it is too long

   procedure Raise_Failure
     (Id   : Ada.Exceptions.Exception_Id;
      Call : String;
      Code : Word;
      Name : String;
      Text : String)
     with No_Return;

   function Code_Of (Error : Ada.Exceptions.Exception_Occurrence) return Word;
   --  The code that Raise_Failure was given

private

   type Buffer is new Ada.Finalization.Limited_Controlled with record
      Block, First : System.Address := System.Null_Address;
      Elements     : Word := 0;
   end record;

   overriding procedure Finalize (Self : in out Buffer) renames Release;

   subtype Count is System.Storage_Elements.Storage_Count;

   type Pool_For_One is new System.Storage_Pools.Root_Storage_Pool with record
      Memory : Buffer;
   end record;

   overriding procedure Allocate
     (Self            : in out Pool_For_One;
      Start           : out System.Address;
      Size, Alignment : Count);

   overriding procedure Deallocate
     (Self            : in out Pool_For_One;
      Start           : System.Address;
      Size, Alignment : Count) is null;

   overriding function Storage_Size (Self : Pool_For_One) return Count is
     (Count'Last);

end Binding_Root.Support;
