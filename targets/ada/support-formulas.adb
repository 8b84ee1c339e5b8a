separate (Binding_Root.Support)
package body Formulas is

   type Bits is mod 2**Exact'Size;

   function To_Exact is new Ada.Unchecked_Conversion (Bits, Exact);

   function Image (Item : Exact) return String is
     (Ada.Strings.Fixed.Trim (Exact'Image (Item), Ada.Strings.Left));

   function To_Half (Item : C.double) return Unsigned_16;
   --  The nearest, of a number that is not too large

   function Length (Item : Exact; Parameter, Formula : String) return Word is
   begin
      if Item not in 0 .. Exact (Word'Last) then
         Refuse
           (Parameter,
            "cannot have a length of " & Image (Item) & ": " & Formula);
      end if;
      return Word (Item);
   end Length;

   function Bit_And (Left, Right : Exact) return Exact is
     (To_Exact (Bits'Mod (Left) and Bits'Mod (Right)));

   function Bit_Or (Left, Right : Exact) return Exact is
     (To_Exact (Bits'Mod (Left) or Bits'Mod (Right)));

   function Bit_Xor (Left, Right : Exact) return Exact is
     (To_Exact (Bits'Mod (Left) xor Bits'Mod (Right)));

   function Shift_Left (Left, Right : Exact) return Exact is
     (Left * 2**Natural (Right));

   function Shift_Right (Left, Right : Exact) return Exact is
     ((Left - Left mod 2**Natural (Right)) / 2**Natural (Right));

   function Stored
     (Start     : System.Address;
      Room      : Word;
      Offset    : Exact;
      Each      : Element;
      Parameter : String) return Exact
   is
      Width : constant Natural := System.Storage_Unit * Natural (Each.Size);
      Value : Exact;
   begin
      Require (Start /= System.Null_Address, Parameter);
      if Offset < 0
        or else (Room /= Absent and then Offset > Exact (Room - Each.Size))
      then
         Refuse (Parameter, "is too short for what a size depends on");
      end if;
      Value := Exact (Word_At (Start + Storage_Offset (Offset), Word (Width)));
      if Width < Exact'Size then
         Value := Value mod 2**Width;
         if Each.Kind = Signed and then Value >= 2**(Width - 1) then
            Value := Value - 2**Width;
         end if;
      end if;
      return Value;
   end Stored;

   function To_Half (Item : C.double) return Unsigned_16 is
      use type C.double;

      Scale : constant Integer :=
        (if abs Item < 2.0**(-14) then -13 else C.double'Exponent (Item));
      Units : constant C.double :=
        C.double'Unbiased_Rounding (C.double'Scaling (abs Item, 11 - Scale));
   begin
      return Unsigned_16 ((Scale + 13) * 2**10 + Integer (Units))
        + (if C.double'Copy_Sign (1.0, Item) < 0.0 then 2**15 else 0);
   end To_Half;

   function Typed
     (Item : C.double; Each : Element; Parameter : String) return Scalar
   is
      use type C.double;

      Part  : constant Word :=
        (if Each.Kind = Complex then Each.Size / 2 else Each.Size);
      Width : constant Natural := System.Storage_Unit * Natural (Part);

      procedure Require_Fit (Fits : Boolean);

      generic
         type Number is private;
      function Holding (Value : Number) return Scalar;

      procedure Require_Fit (Fits : Boolean) is
      begin
         if not Fits then
            Refuse (Parameter, "does not fit the type that the call names");
         end if;
      end Require_Fit;

      function Holding (Value : Number) return Scalar is
         Copy : aliased constant Number := Value;
      begin
         return Result : Scalar := (others => 0) do
            Copy_Memory (Result'Address, Copy'Address, C.size_t (Part));
         end return;
      end Holding;

      function Of_8 is new Holding (Unsigned_8);
      function Of_16 is new Holding (Unsigned_16);
      function Of_32 is new Holding (Unsigned_32);
      function Of_64 is new Holding (Unsigned_64);
      function Of_Float is new Holding (Float);
      function Of_Double is new Holding (C.double);
   begin
      case Each.Kind is
         when Opaque =>
            Refuse
              (Parameter,
               "is a bare number, and there is no type to convert it to: "
               & "pass the address of an object of the right type");
         when Real | Complex =>
            if Part = 8 then
               return Of_Double (Item);
            elsif Part = 4 then
               Require_Fit
                 (not Item'Valid or else abs Item <= C.double (Float'Last));
               return Of_Float (Float (Item));
            end if;
            Require_Fit (abs Item < 65_520.0);
            return Of_16 (To_Half (Item));
         when Signed | Unsigned =>
            Require_Fit
              (Item = C.double'Truncation (Item)
               and then
                 (if Each.Kind = Signed
                  then Item >= -2.0**(Width - 1) and Item < 2.0**(Width - 1)
                  else Item >= 0.0 and Item < 2.0**Width));
            return
              (case Part is
                  when 1 => Of_8 (Unsigned_8'Mod (Exact (Item))),
                  when 2 => Of_16 (Unsigned_16'Mod (Exact (Item))),
                  when 4 => Of_32 (Unsigned_32'Mod (Exact (Item))),
                  when others => Of_64 (Unsigned_64'Mod (Exact (Item))));
      end case;
   end Typed;

   procedure Refuse_Side
     (Parameter : String; On_Device : Boolean; Formula : String)
   is
   begin
      Refuse
        (Parameter,
         "must be in " & (if On_Device then "device" else "host")
         & " memory, since " & Formula
         & (if On_Device then " is true" else " is false"));
   end Refuse_Side;

end Formulas;
