with Ada.Unchecked_Conversion;
with System.Aux_DEC;

with CUDA_Driver.Api;
with CUDA_Driver.Exceptions;
with CUDA_Driver.Images;
with CUDA_Driver.Lifetimes;
with CUDA_Driver.Signatures;
with CUDA_Driver.Support;

package body CUDA_Driver.Kernels is

   use Interfaces;

   type Cell_List is array (Positive range <>) of aliased Unsigned_64
     with Volatile_Components;
   --  CUDA's hosts are little-endian, so a narrow number starts its cell. The
   --  aspect makes it pass by reference, as the cells' addresses are kept.

   function Sizes_Of
     (Item : C_Types.C_Function; From : size_t := 0) return Size_List;

   function Agree (Kinds : String; Sizes : Size_List) return Boolean;

   procedure Refuse (Position : Positive; Why : String)
     with No_Return, No_Inline;

   function Converted
     (Given : Argument; Position : Positive; Kind : Character; Size : size_t)
      return Unsigned_64;
   --  Given is a number of a known sign, and Kind is not '?' or 'p'

   procedure Locate
     (Item      : Kernel;
      Arguments : Argument_List;
      Cells     : out Cell_List;
      Addresses : out Address_List);
   --  Checks the arguments, and converts some into Cells. Addresses has room
   --  for one more, so that it always has a first element.

   procedure Keep (Into : Lifetimes.Place; Arguments : Argument_List);

   function To_Argument (Item : Value) return Argument is
      use System.Aux_DEC;

      Size   : constant Natural := Value'Object_Size / System.Storage_Unit;
      Copy   : aliased constant Value := Item;
      Source : constant Storage (1 .. Size)
        with Import, Address => Copy'Address;
   begin
      return Result : Argument do
         Result.Size := size_t (Size);
         Result.Kind :=
           (case Type_Class'(Value'Type_Class) is
               when Type_Class_Integer | Type_Class_Enumeration => 'n',
               when Type_Class_Floating_Point =>
                 (if Size in 4 | 8 then 'f' else '?'),
               when Type_Class_Address => 'p',
               when others => '?');
         Result.Bytes (Source'Range) := Source;
      end return;
   end To_Argument;

   generic
      type Value is private;
      Kind : Character;
   function Of_Kind (Item : Value) return Argument with Inline;

   function Of_Kind (Item : Value) return Argument is
      function Copied is new To_Argument (Value);
   begin
      return Result : Argument := Copied (Item) do
         Result.Kind := Kind;
      end return;
   end Of_Kind;

   function From_Int is new Of_Kind (int, 'i');
   function From_Unsigned is new Of_Kind (unsigned, 'u');
   function From_Size is new Of_Kind (size_t, 'u');
   function From_Float is new Of_Kind (Float, 'f');
   function From_Double is new Of_Kind (double, 'f');
   function From_Address is new Of_Kind (Base.Device_Address, 'p');

   function "+" (Item : int) return Argument is (From_Int (Item));
   function "+" (Item : unsigned) return Argument is (From_Unsigned (Item));
   function "+" (Item : size_t) return Argument is (From_Size (Item));
   function "+" (Item : Float) return Argument is (From_Float (Item));
   function "+" (Item : double) return Argument is (From_Double (Item));
   function "+" (Item : Base.Device_Address) return Argument is
     (From_Address (Item));

   function Sizes_Of
     (Item : C_Types.C_Function; From : size_t := 0) return Size_List
   is
      Size : size_t;
   begin
      Size := Api.Func_Get_Param_Info (Item, From).Param_Size;
      return Size & Sizes_Of (Item, From + 1);
   exception
      when Exceptions.Error_Invalid_Value =>
         return (1 .. 0 => 0);
   end Sizes_Of;

   function Agree (Kinds : String; Sizes : Size_List) return Boolean is
     (Kinds'Length = Sizes'Length
      and then
        (for all Index in Sizes'Range =>
           (case Kinds (Kinds'First + Index - Sizes'First) is
               when 'b' => Sizes (Index) = 1,
               when 'f' => Sizes (Index) in 2 | 4 | 8,
               when 'p' | 'w' => Sizes (Index) = 8,
               when '?' => True,
               when others => Sizes (Index) in 1 | 2 | 4 | 8 | 16)));

   function To_Kernel (Item : C_Types.C_Function) return Kernel is
      Sizes : constant Size_List := Sizes_Of (Item);
      Name  : constant String := String (Api.Func_Get_Name (Item));
      Kinds : String (1 .. Sizes'Length) := (others => '?');

      procedure Learn (Found : String);

      --  Kinds that disagree with the driver say nothing

      procedure Learn (Found : String) is
      begin
         if Agree (Found, Sizes) then
            for Index in Kinds'Range loop
               if Kinds (Index) = '?' then
                  Kinds (Index) := Found (Found'First + Index - 1);
               end if;
            end loop;
         end if;
      end Learn;
   begin
      Learn (Signatures.Mangled_Kinds (Name));
      Learn (Images.Declared_Kinds (Item, Name));
      return (Sizes'Length, Owners.Function_Views.Borrow (Item), Sizes, Kinds);
   end To_Kernel;

   function To_Kernel
     (Item : C_Types.C_Function; Signature : Parameter_Kinds) return Kernel
   is
      Letters : constant array (Parameter_Kind) of Character := "iubfp?";
      Sizes   : constant Size_List := Sizes_Of (Item);
      Kinds   : String (1 .. Sizes'Length);
   begin
      if Signature'Length /= Sizes'Length then
         raise Constraint_Error with
           "the kernel has" & Sizes'Length'Image & " parameter(s), not"
           & Signature'Length'Image;
      end if;
      for Index in Kinds'Range loop
         Kinds (Index) := Letters (Signature (Signature'First + Index - 1));
         if not Agree (Kinds (Index .. Index), Sizes (Index .. Index)) then
            raise Constraint_Error with
              "the kernel's parameter" & Index'Image & " has"
              & Sizes (Index)'Image & " byte(s), so it is no "
              & Signature (Signature'First + Index - 1)'Image;
         end if;
      end loop;
      return (Sizes'Length, Owners.Function_Views.Borrow (Item), Sizes, Kinds);
   end To_Kernel;

   procedure Refuse (Position : Positive; Why : String) is
   begin
      raise Constraint_Error
        with "the kernel's argument" & Position'Image & " takes" & Why;
   end Refuse;

   function Converted
     (Given : Argument; Position : Positive; Kind : Character; Size : size_t)
      return Unsigned_64
   is
      pragma Validity_Checks (Off);
      --  An infinity or a NaN is a value like any other

      subtype Four is Storage (1 .. 4);
      subtype Eight is Storage (1 .. 8);

      function To_Int is new Ada.Unchecked_Conversion (Four, int);
      function To_Unsigned is new Ada.Unchecked_Conversion (Four, unsigned);
      function To_Wide is new Ada.Unchecked_Conversion (Eight, Unsigned_64);
      function To_Float is new Ada.Unchecked_Conversion (Four, Float);
      function To_Double is new Ada.Unchecked_Conversion (Eight, double);
      function Bits is new Ada.Unchecked_Conversion (Float, Unsigned_32);
      function Bits is new Ada.Unchecked_Conversion (double, Unsigned_64);

      Short : Four renames Given.Bytes (Four'Range);
      Long  : Eight renames Given.Bytes (Eight'Range);

      subtype Exact is Long_Long_Float;
      --  It holds every argument but a large size_t, on ARM

      Value : constant Exact :=
        (if Given.Kind = 'i' then Exact (To_Int (Short))
         elsif Given.Kind = 'u' then
           (if Given.Size = 4 then Exact (To_Unsigned (Short))
            else Exact (To_Wide (Long)))
         elsif Given.Size = 4 then Exact (To_Float (Short))
         else Exact (To_Double (Long)));

      Half  : constant Exact := 2.0**(8 * Natural (Size) - 1);
      Least : constant Exact := (if Kind in 'u' | 'b' then 0.0 else -Half);
      Limit : constant Exact :=
        (if Kind = 'b' then 2.0 elsif Kind = 'i' then Half else 2.0 * Half);
   begin
      if Size > 8 or else (Kind = 'f' and then Size = 2) then
         Refuse (Position, Size'Image & " byte(s), not" & Given.Size'Image);
      elsif Kind /= 'f' and then Given.Kind = 'u' and then Given.Size = Size
        and then Size = 8 and then To_Wide (Long) < 2**63
      then
         return To_Wide (Long);
      elsif Kind /= 'f' then
         if not (Value >= Least and then Value < Limit)
           or else Value /= Exact'Truncation (Value)
         then
            Refuse
              (Position,
               (case Kind is
                   when 'b' => " a bool", when 'i' => " a signed integer",
                   when 'u' => " an unsigned integer",
                   when others => " an integer")
               & " of" & Size'Image & " byte(s), not " & Value'Image);
         end if;
         return
           (if Value < 0.0 then -Unsigned_64 (-Value)
            else Unsigned_64 (Value));
      elsif Size = 8 then
         return Bits (double'Base (Value));
      elsif abs Value > Exact (Float'Last)
        and then abs Value <= Exact (double'Last)
      then
         Refuse (Position, " a float, not " & Value'Image);
      end if;
      return Unsigned_64 (Unsigned_32'(Bits (Float (Value))));
   end Converted;

   procedure Locate
     (Item      : Kernel;
      Arguments : Argument_List;
      Cells     : out Cell_List;
      Addresses : out Address_List) is
   begin
      if Arguments'Length /= Item.Count then
         raise Constraint_Error with
           "the kernel takes" & Item.Count'Image & " argument(s), not"
           & Arguments'Length'Image;
      end if;
      for Index in Item.Sizes'Range loop
         declare
            Given : Argument renames Arguments (Arguments'First + Index - 1);
            Kind  : constant Character := Item.Kinds (Index);
            Size  : constant size_t := Item.Sizes (Index);

            --  A CUdeviceptr is an integer to C++

            Is_Alike : constant Boolean :=
              (case Given.Kind is
                  when 'i' | 'u' => Kind in Given.Kind | 'n' | 'w' | '?',
                  when 'f' => Kind in 'f' | '?',
                  when 'n' =>
                    Kind /= 'p' and then (Kind /= 'f' or else Size = 2),
                  when 'p' => Kind /= 'f',
                  when others => True);
         begin
            if Is_Alike and then Given.Size = Size then
               Addresses (Index) := Given.Bytes'Address;
            elsif Given.Kind in 'i' | 'u' | 'f' and then Kind not in 'p' | '?'
            then
               Cells (Index) := Converted (Given, Index, Kind, Size);
               Addresses (Index) := Cells (Index)'Address;
            else
               Refuse
                 (Index,
                  (if Is_Alike then
                     Size'Image & " byte(s), not" & Given.Size'Image
                   elsif Kind = 'p' then " a pointer, not a number"
                   elsif Given.Kind = 'p' then " a number, not an address"
                   else " a floating-point number, not an integer"));
            end if;
         end;
      end loop;
      Addresses (Addresses'Last) := System.Null_Address;
   end Locate;

   procedure Keep (Into : Lifetimes.Place; Arguments : Argument_List) is
   begin
      for Given of Arguments loop
         Lifetimes.Pools.Keep_Contents
           (Into, Given.Bytes'Address, Support.Word (Given.Size));
      end loop;
   end Keep;

   procedure Launch
     (Item      : Kernel;
      Grid      : Dimensions;
      Block     : Dimensions;
      Arguments : Argument_List := No_Arguments;
      Shared    : unsigned := 0;
      Stream    : C_Types.Stream := null)
   is
      Cells     : Cell_List (1 .. Item.Count);
      Addresses : Address_List (1 .. Item.Count + 1);
   begin
      Locate (Item, Arguments, Cells, Addresses);
      if Lifetimes.Is_Capturing then
         Keep (Lifetimes.Pools.Open_Captures, Arguments);
      end if;
      Api.Launch_Kernel
        (Item.Code.Handle, Grid (X), Grid (Y), Grid (Z), Block (X), Block (Y),
         Block (Z), Shared, Stream, Addresses (1)'Access, null);
   end Launch;

   procedure With_Node
     (Item      : Kernel;
      Grid      : Dimensions;
      Block     : Dimensions;
      Arguments : Argument_List;
      Process   : not null access procedure
        (Node : C_Types.Kernel_Node_Params);
      Shared    : unsigned := 0)
   is
      Each : constant := Standard'Address_Size / System.Storage_Unit;

      --  A graph keeps the blocks that the node points at. The addresses are
      --  in one, which in turn keeps what the arguments lead to.

      None      : aliased constant Address_List (1 .. Item.Count + 1) :=
        (others => System.Null_Address);
      Table     : constant Lifetimes.Copy :=
        Lifetimes.Copied (None'Address, None'Length, Each, Each);
      Start     : aliased constant System.Address := Lifetimes.Start (Table);
      Addresses : Address_List (None'Range) with Import, Address => Start;
      Cells     : Cell_List (1 .. Item.Count);
   begin
      Locate (Item, Arguments, Cells, Addresses);
      Keep
        (Lifetimes.Pools.Place_Of (Lifetimes.Block (Start'Address), From => 1),
         Arguments);
      Process
        ((Func             => Item.Code.Handle,
          Grid_Dim_X       => Grid (X),
          Grid_Dim_Y       => Grid (Y),
          Grid_Dim_Z       => Grid (Z),
          Block_Dim_X      => Block (X),
          Block_Dim_Y      => Block (Y),
          Block_Dim_Z      => Block (Z),
          Shared_Mem_Bytes => Shared,
          Kernel_Params    => Addresses (1)'Unchecked_Access,
          others           => <>));
   end With_Node;

end CUDA_Driver.Kernels;
