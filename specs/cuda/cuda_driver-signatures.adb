with Ada.Containers.Indefinite_Vectors;
with Ada.Strings.Fixed;
with Ada.Strings.Unbounded;

package body CUDA_Driver.Signatures is

   use Ada.Strings.Fixed;
   use Ada.Strings.Unbounded;

   package Lists is new Ada.Containers.Indefinite_Vectors (Natural, String);

   --  The grammar is the Itanium C++ ABI's. A type is a string of kinds, since
   --  a pack stands for several.

   function Mangled_Kinds (Name : String) return String is
      Unreadable : exception;

      Next            : Positive := Name'First;
      Seen, Arguments : Lists.Vector;
      Is_Template     : Boolean := False;

      function Peek return Character is
        (if Next <= Name'Last then Name (Next) else ASCII.NUL);

      function Take (Text : String) return Boolean;
      function Take_Any (Letters : String) return Boolean;
      procedure Skip (Text : String);
      procedure Need (Holds : Boolean);
      function Number (Base : Positive) return Natural;
      function Earlier (Among : Lists.Vector; Base : Positive) return String;
      --  What the rest of an S2_ or a T2_ stands for
      function Noted (Kinds : String) return String;
      function Identifier return String;
      function Argument return String;
      function Whole_Name (Is_Type : Boolean) return String;
      function One_Type return String;
      procedure Ignore (Text : String) is null;

      function Take (Text : String) return Boolean is
         Last : constant Natural := Next + Text'Length - 1;
      begin
         if Last > Name'Last or else Name (Next .. Last) /= Text then
            return False;
         end if;
         Next := Last + 1;
         return True;
      end Take;

      function Take_Any (Letters : String) return Boolean is
        (for some Letter of Letters => Take ((1 => Letter)));

      procedure Skip (Text : String) is
         Was_There : constant Boolean := Take (Text) with Unreferenced;
      begin
         null;
      end Skip;

      procedure Need (Holds : Boolean) is
      begin
         if not Holds then
            raise Unreadable;
         end if;
      end Need;

      function Number (Base : Positive) return Natural is
         Figures : constant String := "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
         Result  : Natural := 0;
      begin
         Need (Index (Figures (1 .. Base), (1 => Peek)) > 0);
         while Index (Figures (1 .. Base), (1 => Peek)) > 0 loop
            Result := Base * Result + Index (Figures, (1 => Peek)) - 1;
            Need (Result < 1_000_000);
            Next := Next + 1;
         end loop;
         return Result;
      end Number;

      function Earlier (Among : Lists.Vector; Base : Positive) return String is
         Which : constant Natural :=
           (if Peek = '_' then 0 else Number (Base) + 1);
      begin
         Need (Take ("_") and then Which <= Among.Last_Index);
         return Among.Element (Which);
      end Earlier;

      function Noted (Kinds : String) return String is
      begin
         Seen.Append (Kinds);
         return Kinds;
      end Noted;

      function Identifier return String is
         Length : constant Natural := Number (10);
      begin
         Next := Next + Length;
         Need (Next - 1 <= Name'Last);
         return Name (Next - Length .. Next - 1);
      end Identifier;

      function Argument return String is
         Pack : Unbounded_String;
      begin
         if Take ("J") then
            while not Take ("E") loop
               Append (Pack, Argument);
            end loop;
            return To_String (Pack);
         elsif Take ("L") then
            Ignore (One_Type);
         elsif not Take ("XT") and then not Take ("XspT") then
            return One_Type;
         end if;
         while not Take ("E") loop
            Need (Next <= Name'Last);
            Next := Next + 1;
         end loop;
         return "?";
      end Argument;

      --  Each prefix of a name can be referred to later, and so can the whole
      --  of a type's.

      function Whole_Name (Is_Type : Boolean) return String is
         Is_Nested : constant Boolean := Take ("N");
         Kinds     : Unbounded_String;
         Given     : Lists.Vector;

         Is_New, Is_Last, Has_Arguments : Boolean;
      begin
         Skip ("St");
         loop
            Kinds := To_Unbounded_String ("?");
            Is_New := True;
            Has_Arguments := Take ("I");
            if Has_Arguments then
               Given.Clear;
               while not Take ("E") loop
                  Given.Append (Argument);
               end loop;
               if not Is_Type then
                  Arguments := Given;
               end if;
            elsif Take ("S") then
               Is_New := False;
               if not Take_Any ("absiod") then
                  Kinds := To_Unbounded_String (Earlier (Seen, 36));
               end if;
            elsif Take ("T") then
               Kinds := To_Unbounded_String (Earlier (Arguments, 10));
            else
               Skip ("L");
               if Identifier = "__half" then
                  Kinds := To_Unbounded_String ("f");
               end if;
               while Take ("B") loop
                  Ignore (Identifier);
               end loop;
            end if;
            Is_Last := (if Is_Nested then Take ("E") else Peek /= 'I');
            if Is_New and then (Is_Type or else not Is_Last) then
               Seen.Append (To_String (Kinds));
            end if;
            exit when Is_Last;
         end loop;
         if not Is_Type then
            Is_Template := Has_Arguments;
         end if;
         return To_String (Kinds);
      end Whole_Name;

      function One_Type return String is
         function Each (Kind : Character; Like : String) return String is
           (Like'Length * Kind);
      begin
         if Take_Any ("asilxn") then
            return "i";
         elsif Take_Any ("htjmyo")
           or else Take ("Ds") or else Take ("Di") or else Take ("Du")
         then
            return "u";
         elsif Take_Any ("cw") then
            return "n";
         elsif Take ("b") then
            return "b";
         elsif Take_Any ("fd") or else Take ("Dh") or else Take ("DF16_") then
            return "f";
         elsif Take_Any ("vegz") or else Take ("Dn") or else Take ("DF16b")
         then
            return "?";
         elsif Take_Any ("rVK") then
            Skip ("V");
            Skip ("K");
            return Noted (One_Type);
         elsif Take ("Dp") then
            return Noted (One_Type);
         elsif Take_Any ("PRO") then
            return Noted (Each ('p', One_Type));
         elsif Take ("C") then
            return Noted (Each ('?', One_Type));
         elsif Take ("A") then
            if Take ("T") then
               Ignore (Earlier (Arguments, 10));
            end if;
            while Take_Any ("0123456789") loop
               null;
            end loop;
            Need (Take ("_"));
            return Noted (Each ('?', One_Type));
         elsif Take ("F") then
            Skip ("Y");
            while not Take ("E") loop
               Ignore (One_Type);
            end loop;
            return Noted ("?");
         end if;
         return Whole_Name (Is_Type => True);
      end One_Type;

      Result : Unbounded_String;
   begin
      Need (Take ("_Z"));
      Ignore (Whole_Name (Is_Type => False));
      if Is_Template then
         Ignore (One_Type);
      end if;
      Skip ("v");
      while Next <= Name'Last loop
         Append (Result, One_Type);
      end loop;
      return To_String (Result);
   exception
      when Unreadable =>
         return "";
   end Mangled_Kinds;

   procedure Each_Entry
     (PTX : String; Visit : not null access procedure (Name, Kinds : String))
   is
      Next : Positive := PTX'First;

      function Is_At (Text : String) return Boolean is
        (Next + Text'Length - 1 <= PTX'Last
         and then PTX (Next .. Next + Text'Length - 1) = Text);

      procedure Pass (Opening, Closing : String);

      function Token return String;
      --  A word, which may start with a dot, or one sign; "" at the end

      procedure Read_Parameters (Name : String);

      procedure Pass (Opening, Closing : String) is
      begin
         Next := Next + Opening'Length;
         while Next <= PTX'Last and then not Is_At (Closing) loop
            Next := Next + 1;
         end loop;
         Next := Next + Closing'Length;
      end Pass;

      function Token return String is
         subtype Letter is Character with Static_Predicate =>
           Letter in 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' | '$' | '%';
         First : Positive;
      begin
         while Next <= PTX'Last loop
            if PTX (Next) <= ' ' then
               Next := Next + 1;
            elsif Is_At ("//") then
               Pass ("//", (1 => ASCII.LF));
            elsif Is_At ("/*") then
               Pass ("/*", "*/");
            elsif Is_At ("""") then
               Pass ("""", """");
            else
               First := Next;
               Next := Next + 1;
               while PTX (First) in Letter | '.'
                 and then Next <= PTX'Last
                 and then PTX (Next) in Letter
               loop
                  Next := Next + 1;
               end loop;
               return PTX (First .. Next - 1);
            end if;
         end loop;
         return "";
      end Token;

      --  Compilers write .u32 for either sign, .u64 for pointers too, an array
      --  for a struct, and .b32 for anything.

      procedure Read_Parameters (Name : String) is
         Kinds : Unbounded_String;
         Kind  : Character := '?';
      begin
         if Token /= "(" then
            return;
         end if;
         loop
            declare
               Word : constant String := Token;
            begin
               if Word in "," | ")" | "" then
                  Append (Kinds, Kind);
                  Kind := '?';
                  exit when Word /= ",";
               end if;
               Kind :=
                 (if Word = "[" then '?'
                  elsif Word = ".ptr" then 'p'
                  elsif Word in ".f16" | ".f32" | ".f64" then 'f'
                  elsif Word in ".s8" | ".s16" | ".s32" | ".s64" then 'i'
                  elsif Word = ".u64" then 'w'
                  elsif Word in ".u8" | ".u16" | ".u32" then 'n'
                  else Kind);
            end;
         end loop;
         Visit (Name, To_String (Kinds));
      end Read_Parameters;
   begin
      while Next <= PTX'Last loop
         if Token = ".entry" then
            Read_Parameters (Name => Token);
         end if;
      end loop;
   end Each_Entry;

end CUDA_Driver.Signatures;
