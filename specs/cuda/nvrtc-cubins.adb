with Ada.Strings.Fixed;
with Ada.Strings.Unbounded;
with Ada.Unchecked_Conversion;
with GNAT.Strings;
with GNAT.Task_Lock;
with Interfaces.C;

with NVRTC.C_Types;
with NVRTC.Loader;
with NVRTC.Thin.Api;

package body NVRTC.Cubins is

   use Ada.Strings.Unbounded;
   use Interfaces;
   use type C_Types.Result;

   subtype Header is String (1 .. 64);
   --  ELF's, which says where the file ends

   type Cubin;
   type Cubin_Access is access constant Cubin;

   type Cubin (Length : Natural) is record
      Next    : Cubin_Access;
      Start   : Header;
      Size    : Natural;
      Digest  : Unsigned_64;
      Entries : String (1 .. Length);
   end record;

   Newest : Cubin_Access with Atomic;
   Real   : Loader.Slot;

   function Digest (Start : System.Address; Size : Natural) return Unsigned_64;

   function Entries_Of (Prog : C_Types.Program) return String;

   function Get_CUBIN
     (Prog : C_Types.Program; Into : System.Address) return C_Types.Result
     with Convention => C;

   function Wrap (Name : String; Found : Loader.Slot) return Loader.Slot;

   --  FNV-1a

   function Digest (Start : System.Address; Size : Natural) return Unsigned_64
   is
      Bytes  : constant String (1 .. Size) with Import, Address => Start;
      Result : Unsigned_64 := 16#CBF2_9CE4_8422_2325#;
   begin
      for Byte of Bytes loop
         Result := (Result xor Character'Pos (Byte)) * 16#100_0000_01B3#;
      end loop;
      return Result;
   end Digest;

   --  The image's size is not known, so it is read only as far as it agrees

   procedure Source_Of
     (Cubin : System.Address; Start : out System.Address; Length : out Natural)
   is
      Given : constant Header with Import, Address => Cubin;
      Item  : Cubin_Access := Newest;
   begin
      Start := System.Null_Address;
      Length := 0;
      while Item /= null loop
         if (for all At_Byte in Header'Range =>
               Given (At_Byte) = Item.Start (At_Byte))
           and then Digest (Cubin, Item.Size) = Item.Digest
         then
            Start := Item.Entries'Address;
            Length := Item.Length;
            return;
         end if;
         Item := Item.Next;
      end loop;
   end Source_Of;

   function Entries_Of (Prog : C_Types.Program) return String is
      use Ada.Strings.Fixed;

      Size   : aliased C.size_t := 0;
      PTX    : GNAT.Strings.String_Access;
      Result : Unbounded_String;

      Line, Found, Last : Natural := 0;
   begin
      if Thin.Api.Get_PTX_Size (Prog, Size'Access) /= 0 then
         return "";
      end if;
      PTX := new String (1 .. Natural (Size));
      if Thin.Api.Get_PTX (Prog, PTX.all'Address) = 0 then
         loop
            Found := Index (PTX (Last + 1 .. PTX'Last), ".entry ");
            exit when Found = 0;
            Last := Index (PTX (Found .. PTX'Last), ")");
            exit when Last = 0;
            Line :=
              Index (PTX (1 .. Found), (1 => ASCII.LF), Ada.Strings.Backward);
            if PTX (Line + 1) = '.' then
               Append (Result, PTX (Found .. Last) & ASCII.LF);
            else
               Last := Found;
            end if;
         end loop;
      end if;
      GNAT.Strings.Free (PTX);
      return To_String (Result);
   end Entries_Of;

   function Get_CUBIN
     (Prog : C_Types.Program; Into : System.Address) return C_Types.Result
   is
      function Call
        (Prog : C_Types.Program; Into : System.Address) return C_Types.Result
        with Import, Convention => C, Address => System'To_Address (Real);

      Status : constant C_Types.Result := Call (Prog, Into);
      Size   : aliased C.size_t := 0;
      Known  : System.Address;
      Length : Natural;
   begin
      if Status /= 0
        or else Thin.Api.Get_CUBIN_Size (Prog, Size'Access) /= 0
        or else Natural (Size) < Header'Length
      then
         return Status;
      end if;
      Source_Of (Into, Known, Length);
      if Length = 0 then
         declare
            Start   : constant Header with Import, Address => Into;
            Entries : constant String := Entries_Of (Prog);
            Sum     : constant Unsigned_64 := Digest (Into, Natural (Size));
         begin
            GNAT.Task_Lock.Lock;
            Newest :=
              new Cubin'
                (Entries'Length, Newest, Start, Natural (Size), Sum, Entries);
            GNAT.Task_Lock.Unlock;
         end;
      end if;
      return Status;
   end Get_CUBIN;

   function Wrap (Name : String; Found : Loader.Slot) return Loader.Slot is
      function To_Slot is
        new Ada.Unchecked_Conversion (System.Address, Loader.Slot);
   begin
      if Name /= "nvrtcGetCUBIN" then
         return Found;
      end if;
      Real := Found;
      return To_Slot (Get_CUBIN'Address);
   end Wrap;

begin
   Loader.Wrap := Wrap'Access;
end NVRTC.Cubins;
