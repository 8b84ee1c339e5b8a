--  Strings and arrays on their way between Ada and C. Nothing here needs the
--  heap, finalization or the secondary stack.

with Ada.Unchecked_Conversion;
with Interfaces;
with System;

package Binding_Root.Support with Preelaborate is

   pragma Warnings (".X");
   --  A check that fails goes to the last chance handler, and needs no warning

   type chars_ptr is private;
   pragma Preelaborable_Initialization (chars_ptr);
   --  C's char *. Interfaces.C.Strings has one too, but needs a full runtime.

   Null_Ptr : constant chars_ptr;

   function Is_Null (Item : chars_ptr) return Boolean with Inline;

   function Length (Item : chars_ptr) return Natural;
   --  Without the NUL; zero for Null_Ptr

   procedure Copy (Item : chars_ptr; Target : out String; Last : out Integer);
   --  As much as fits in Target

   function Equals (Item : chars_ptr; Text : String) return Boolean;

   function To_Chars (Item : System.Address) return chars_ptr with Inline;

   function To_Address (Item : chars_ptr) return System.Address with Inline;

   No_String : constant String (0 .. -1) := "";
   --  C's NULL as an argument. It equals "", and Is_Null tells the two apart.

   function Is_Null (Text : String) return Boolean is
     (Text'First = 0 and then Text'Last = -1);

   function Is_C_String (Text : String) return Boolean is
     (for all Index in Text'Range =>
        Text (Index) /= ASCII.NUL or else Index = Text'Last);
   --  Whether C would read all of it

   function Ends_In_Nul (Text : String) return Boolean is
     (Is_Null (Text)
      or else (Text'Length > 0 and then Text (Text'Last) = ASCII.NUL));
   --  True for No_String too

   pragma Warnings (Off, "null range");
   subtype No_Index is Natural range Natural'Last .. 0;
   pragma Warnings (On, "null range");
   --  The bounds of an array that stands for NULL. With any others an empty
   --  array has an address, as in C.

   function Is_Null (First, Last : Integer) return Boolean is
     (First = No_Index'First and then Last = No_Index'Last);

   type Byte_Array is array (Natural range <>) of aliased Interfaces.Unsigned_8
     with Convention => C;

   --  The rest serves the generated bodies and preconditions.

   subtype Word is Long_Long_Integer;
   --  Any length, status, handle or address

   type Address_Array is array (Positive range <>) of System.Address;

   function Signed is
     new Ada.Unchecked_Conversion (Interfaces.Unsigned_64, Word);

   function Word_At (Object : System.Address; Bits : Word) return Word
     with Inline;
   --  The bits of an object that has at most 64

   function Address_At (Pointer : System.Address) return System.Address
     with Inline;
   --  The value of a pointer of any type

   function To_Address (Item : Word) return System.Address with Inline;

   function To_Word (Item : System.Address) return Word with Inline;

   function Is_Same (Left, Right : System.Address) return Boolean is
     (System."=" (Left, Right));

   function Is_Null (Start : System.Address) return Boolean is
     (Is_Same (Start, System.Null_Address));

   function Start
     (Text : String; Terminated : System.Address) return System.Address
   is (if Is_Null (Text) then System.Null_Address else Terminated);

   function Has (Set, Flags : Word) return Boolean with Inline;

   procedure Clear (Object : System.Address; Bits : Word) with Inline;

   procedure Require (Condition : Boolean) with Inline;
   --  Raises Constraint_Error unless it holds

   Absent : constant Word := -1;
   --  A length that is not known

   function Size (Item : Word) return Word with Inline;
   --  Refuses one below zero

   function Or_Zero (Item : Word) return Word is (Word'Max (0, Item));

   function Elements (Amount : Word; Each : Positive) return Natural is
     (Natural ((Amount + Word (Each - 1)) / Word (Each)));
   --  How many elements it takes to hold Amount

   function Whole_Elements (Amount : Word; Each : Positive) return Natural is
     (Natural (Amount / Word (Each)));

   function Length_Before_Padding
     (Source : System.Address; Most : Natural) return Natural;
   --  All of a text but for the NULs at its end

   function Length_Before_Nul
     (Source : System.Address; Most : Natural; Each : Positive) return Natural;
   --  Of a text whose characters have Each bytes

   subtype Exact is Long_Long_Long_Integer;
   --  What the spec's expressions are worked out in

   package Formulas is
      function Clamped (Item : Exact) return Word is
        (Word (Exact'Max (0, Exact'Min (Item, Exact (Word'Last)))));

      function Length (Item : Exact; Parameter, Formula : String) return Word
        with Inline;
      --  Refuses one that no array can have

      function Bit_And (Left, Right : Exact) return Exact;
      function Bit_Or (Left, Right : Exact) return Exact;
      function Bit_Xor (Left, Right : Exact) return Exact;
      function Shift_Left (Left, Right : Exact) return Exact;
      function Shift_Right (Left, Right : Exact) return Exact;

      type Element_Kind is (Signed, Unsigned);

      type Element is record
         Kind : Element_Kind;
         Size : Word;
      end record;

      function Stored
        (Start     : System.Address;
         Room      : Word;
         Offset    : Exact;
         Each      : Element;
         Parameter : String) return Exact;
      --  The integer at Offset bytes from Start. Room may be Absent.
   end Formulas;

private

   type chars_ptr is access all Character with Convention => C;
   pragma No_Strict_Aliasing (chars_ptr);

   Null_Ptr : constant chars_ptr := null;

end Binding_Root.Support;
