with System.Storage_Elements; use System.Storage_Elements;

package body Binding_Root.Support is

   pragma Warnings (".X");
   --  A check that fails goes to the last chance handler, and needs no warning

   use type Interfaces.Unsigned_64;

   function As_Chars is
     new Ada.Unchecked_Conversion (System.Address, chars_ptr);

   function As_Address is
     new Ada.Unchecked_Conversion (chars_ptr, System.Address);

   function To_Chars (Item : System.Address) return chars_ptr is
     (As_Chars (Item));

   function To_Address (Item : chars_ptr) return System.Address is
     (As_Address (Item));

   function Is_Null (Item : chars_ptr) return Boolean is (Item = null);

   function Length (Item : chars_ptr) return Natural is
     (if Item = null then 0
      else Length_Before_Nul (To_Address (Item), Natural'Last, 1));

   function At_Offset (Item : chars_ptr; Offset : Natural) return Character is
     (To_Chars (To_Address (Item) + Storage_Offset (Offset)).all);

   procedure Copy (Item : chars_ptr; Target : out String; Last : out Integer)
   is
   begin
      Last := Target'First - 1 + Natural'Min (Length (Item), Target'Length);
      for Index in Target'First .. Last loop
         Target (Index) := At_Offset (Item, Index - Target'First);
      end loop;
   end Copy;

   function Equals (Item : chars_ptr; Text : String) return Boolean is
     (Length (Item) = Text'Length
      and then (for all Index in Text'Range =>
                  At_Offset (Item, Index - Text'First) = Text (Index)));

   function Word_At (Object : System.Address; Bits : Word) return Word is
      Bytes  : constant Storage_Array (1 .. Storage_Offset (Bits) / 8)
        with Import, Address => Object;
      Result : Interfaces.Unsigned_64 := 0;
   begin
      for Index in Bytes'Range loop
         Result := Interfaces.Shift_Left (Result, 8)
           or Interfaces.Unsigned_64
                (Bytes (case System.Default_Bit_Order is
                          when System.High_Order_First => Index,
                          when System.Low_Order_First =>
                             Bytes'Last + 1 - Index));
      end loop;
      return Signed (Result);
   end Word_At;

   function Address_At (Pointer : System.Address) return System.Address is
      subtype Its_Bytes is Storage_Array (1 .. Standard'Address_Size / 8);
      function Value is
        new Ada.Unchecked_Conversion (Its_Bytes, System.Address);

      Bytes : constant Its_Bytes with Import, Address => Pointer;
   begin
      return Value (Bytes);
   end Address_At;

   function To_Address (Item : Word) return System.Address is
     (System.Storage_Elements.To_Address (Integer_Address'Mod (Item)));

   function To_Word (Item : System.Address) return Word is
     (Signed (Interfaces.Unsigned_64 (To_Integer (Item))));

   function Has (Set, Flags : Word) return Boolean is
     ((Interfaces.Unsigned_64'Mod (Flags)
       and not Interfaces.Unsigned_64'Mod (Set)) = 0);

   procedure Clear (Object : System.Address; Bits : Word) is
      Bytes : Storage_Array (1 .. Storage_Offset (Bits / 8))
        with Import, Address => Object;
   begin
      Bytes := (others => 0);
   end Clear;

   procedure Require (Condition : Boolean) is
   begin
      if not Condition then
         raise Constraint_Error;
      end if;
   end Require;

   function Size (Item : Word) return Word is
   begin
      Require (Item >= 0);
      return Item;
   end Size;

   function Length_Before_Padding
     (Source : System.Address; Most : Natural) return Natural
   is
      Data : constant String (1 .. Most) with Import, Address => Source;
   begin
      for Index in reverse Data'Range loop
         if Data (Index) /= ASCII.NUL then
            return Index;
         end if;
      end loop;
      return 0;
   end Length_Before_Padding;

   function Length_Before_Nul
     (Source : System.Address; Most : Natural; Each : Positive) return Natural
   is
      Next : System.Address := Source;
   begin
      for Count in 0 .. Most - 1 loop
         if Word_At (Next, 8 * Word (Each)) = 0 then
            return Count;
         end if;
         Next := Next + Storage_Offset (Each);
      end loop;
      return Most;
   end Length_Before_Nul;

   package body Formulas is

      type Pattern is mod 2**Exact'Size;

      function Value is new Ada.Unchecked_Conversion (Pattern, Exact);

      function Length (Item : Exact; Parameter, Formula : String) return Word
      is
         pragma Unreferenced (Parameter, Formula);
      begin
         return Size (Word (Item));
      end Length;

      function Bit_And (Left, Right : Exact) return Exact is
        (Value (Pattern'Mod (Left) and Pattern'Mod (Right)));

      function Bit_Or (Left, Right : Exact) return Exact is
        (Value (Pattern'Mod (Left) or Pattern'Mod (Right)));

      function Bit_Xor (Left, Right : Exact) return Exact is
        (Value (Pattern'Mod (Left) xor Pattern'Mod (Right)));

      function Shift_Left (Left, Right : Exact) return Exact is
         Result : Exact := Left;
      begin
         Require (Right in 0 .. Exact'Size - 2);
         for Step in 1 .. Natural (Right) loop
            Result := Result + Result;
         end loop;
         return Result;
      end Shift_Left;

      function Shift_Right (Left, Right : Exact) return Exact is
         Power : constant Exact := Shift_Left (1, Right);
      begin
         return (Left - Left mod Power) / Power;
      end Shift_Right;

      function Stored
        (Start     : System.Address;
         Room      : Word;
         Offset    : Exact;
         Each      : Element;
         Parameter : String) return Exact
      is
         pragma Unreferenced (Parameter);
         Bits : Word;
      begin
         Require (not Is_Null (Start) and then Offset >= 0);
         Require (Room = Absent or else Word (Offset) <= Room - Each.Size);
         Bits := Word_At (Start + Storage_Offset (Offset), 8 * Each.Size);
         if Each.Size = 8 then
            return (if Each.Kind = Signed then Exact (Bits)
                    else Exact (Interfaces.Unsigned_64'Mod (Bits)));
         end if;
         declare
            Half : constant Exact := Shift_Left (1, Exact (8 * Each.Size - 1));
         begin
            return (if Each.Kind = Signed and then Exact (Bits) >= Half
                    then Exact (Bits) - Half - Half else Exact (Bits));
         end;
      end Stored;

   end Formulas;

end Binding_Root.Support;
