with Ada.Environment_Variables;
with Ada.Strings.Fixed;
with Ada.Strings.Unbounded;
with Ada.Unchecked_Deallocation;
with GNAT.OS_Lib;
with GNAT.Task_Lock;

with Binding_Root.Platform_Check;
pragma Unreferenced (Binding_Root.Platform_Check);
with Binding_Root.Support;

package body Binding_Root.Loader is

   use Ada.Strings.Fixed;
   use Ada.Strings.Unbounded;
   use type System.Address;

   package Environment renames Ada.Environment_Variables;

   package Native is
      function Open (File : String) return Slot;
      procedure Close (Handle : Slot);
      function File_Of (Handle : Slot) return String;
      --  Empty where the system does not say
      function Process return Slot;
      function Last_Error return String;
      function Symbol (Handle : Slot; Name : String) return Slot;
      function Folders return String;
      --  Where the system keeps libraries, between path separators
      function Quietly return String;
      --  The end of a command whose complaints are to be dropped
   end Native;

   package Versions is
      function In_Name (File : String) return String;
      --  What follows ".so." in its real name; "" if that is no version
      function Answer
        (Routine  : Slot;
         Form     : Version_Form;
         Argument : Integer;
         Divisor  : Positive) return String;
      --  The major version that a library gives; "" if it gives none
      function Fits (Version, Accepted : String) return Boolean;
      --  True if either is empty
      function Image (Accepted : String) return String;
   end Versions;

   package body Native is separate;
   package body Versions is separate;

   procedure Free is new Ada.Unchecked_Deallocation (String, Text);

   function Copy (Item : not null access constant Text) return String;
   --  While no other task replaces it

   procedure Split
     (List      : String;
      Separator : Character;
      Visit     : not null access procedure (Item : String));
   --  Visits each item that is not empty

   function Expanded (Folder : String) return String;
   --  With each ${NAME} replaced; "" if one of them is not set

   function First_Line (Command : String) return String;
   --  Of what it prints

   function Matches (Name, Pattern : String) return Boolean;

   function Is_Older (Left, Right : String) return Boolean;
   --  Compares runs of digits as numbers

   function Entries (Folder, Pattern : String) return Support.String_Array;
   --  The names that match, highest version first

   procedure Glob
     (Pattern : String; Visit : not null access procedure (Item : String));

   procedure Split
     (List      : String;
      Separator : Character;
      Visit     : not null access procedure (Item : String))
   is
      First : Integer := List'First;
   begin
      for Next in List'First .. List'Last + 1 loop
         if Next > List'Last or else List (Next) = Separator then
            if Next > First then
               Visit (List (First .. Next - 1));
            end if;
            First := Next + 1;
         end if;
      end loop;
   end Split;

   function Expanded (Folder : String) return String is
      Open  : constant Natural := Index (Folder, "${");
      Close : constant Natural :=
        (if Open = 0 then 0 else Index (Folder, "}", Open));
   begin
      if Close = 0 then
         return Folder;
      end if;
      declare
         Value : constant String :=
           Environment.Value (Folder (Open + 2 .. Close - 1), Default => "");
         Rest  : constant String :=
           Expanded (Folder (Close + 1 .. Folder'Last));
      begin
         if Value = "" or else (Rest = "" and then Close < Folder'Last) then
            return "";
         end if;
         return Folder (Folder'First .. Open - 1) & Value & Rest;
      end;
   end Expanded;

   function First_Line (Command : String) return String is
      function Start (Command, Mode : String) return System.Address
        with Import, Convention => C, External_Name => "popen";
      procedure Read
        (Line : in out String; Size : Integer; From : System.Address)
        with Import, Convention => C, External_Name => "fgets";
      procedure Finish (Pipe : System.Address)
        with Import, Convention => C, External_Name => "pclose";

      Pipe : constant System.Address :=
        Start (Command & ASCII.NUL, "r" & ASCII.NUL);
      Line : String (1 .. 4096) := (others => ASCII.LF);
   begin
      if Pipe /= System.Null_Address then
         Read (Line, Line'Length - 1, Pipe);
         Finish (Pipe);
      end if;
      return Line (1 .. Index (Line, (1 => ASCII.LF)) - 1);
   end First_Line;

   function Matches (Name, Pattern : String) return Boolean is
   begin
      if Pattern = "" then
         return Name = "";
      end if;
      declare
         Rest : String renames Pattern (Pattern'First + 1 .. Pattern'Last);
      begin
         if Pattern (Pattern'First) = '*' then
            return (for some Next in Name'First .. Name'Last + 1 =>
                      Matches (Name (Next .. Name'Last), Rest));
         end if;
         return Name /= ""
           and then Name (Name'First) = Pattern (Pattern'First)
           and then Matches (Name (Name'First + 1 .. Name'Last), Rest);
      end;
   end Matches;

   function Is_Older (Left, Right : String) return Boolean is
      function Digits_At (Item : String; From : Positive) return Natural is
        (if From <= Item'Last and then Item (From) in '0' .. '9'
         then 1 + Digits_At (Item, From + 1)
         else 0);
   begin
      for Offset in 0 .. Natural'Min (Left'Length, Right'Length) - 1 loop
         declare
            L : constant Positive := Left'First + Offset;
            R : constant Positive := Right'First + Offset;
         begin
            if Digits_At (Left, L) /= Digits_At (Right, R) then
               return Digits_At (Left, L) < Digits_At (Right, R);
            elsif Left (L) /= Right (R) then
               return Left (L) < Right (R);
            end if;
         end;
      end loop;
      return Left'Length < Right'Length;
   end Is_Older;

   --  Ada.Directories is not preelaborated, so this calls what it calls

   function Entries (Folder, Pattern : String) return Support.String_Array is
      use type Support.String_Array;

      function Open (Name : String) return System.Address
        with Import, Convention => C, External_Name => "__gnat_opendir";
      function Read
        (Search, Name : System.Address; Last : out Integer)
         return System.Address
        with Import, Convention => C, External_Name => "__gnat_readdir";
      procedure Close (Search : System.Address)
        with Import, Convention => C, External_Name => "__gnat_closedir";

      Search : constant System.Address := Open (Folder & ASCII.NUL);
      Name   : String (1 .. 1025) := (others => ' ');
      Last   : Integer;

      function Sorted (Found : Support.String_Array)
        return Support.String_Array;

      function Sorted (Found : Support.String_Array)
        return Support.String_Array
      is
         Place : Natural := Found'First;
      begin
         loop
            if Read (Search, Name'Address, Last) = System.Null_Address then
               Close (Search);
               return Found;
            end if;
            exit when Name (1) /= '.'
              and then Matches (Name (1 .. Last), Pattern);
         end loop;
         while Place in Found'Range
           and then Is_Older (Name (1 .. Last), To_String (Found (Place)))
         loop
            Place := Place + 1;
         end loop;
         return Sorted
           (Found (Found'First .. Place - 1)
            & To_Unbounded_String (Name (1 .. Last))
            & Found (Place .. Found'Last));
      end Sorted;

      None : constant Support.String_Array (1 .. 0) := (others => <>);
   begin
      return (if Search = System.Null_Address then None else Sorted (None));
   end Entries;

   procedure Glob
     (Pattern : String; Visit : not null access procedure (Item : String))
   is
      Star : constant Natural := Index (Pattern, "*");
   begin
      if Star = 0 then
         Visit (Pattern);
         return;
      end if;
      declare
         Before : constant Natural :=
           Natural'Max
             (Index (Pattern, "/", Star, Going => Ada.Strings.Backward),
              Pattern'First - 1);
         Slash  : constant Natural := Index (Pattern, "/", Star);
         After  : constant Positive :=
           (if Slash = 0 then Pattern'Last + 1 else Slash);
         Folder : String renames Pattern (Pattern'First .. Before);
      begin
         for Name of Entries (Folder & ".", Pattern (Before + 1 .. After - 1))
         loop
            if Index (Name, "*") = 0 then
               Glob
                 (Folder & To_String (Name) & Pattern (After .. Pattern'Last),
                  Visit);
            end if;
         end loop;
      end;
   end Glob;

   function Is_Open (Self : Library) return Boolean is (Self.Handle /= 0);

   procedure Set_Path (Self : in out Library; Path : String) is
   begin
      if Is_Open (Self) then
         raise Support.Library_Error
           with "the library is already loaded: set its path before any call";
      end if;
      Free (Self.Path);
      Self.Path := new String'(Path);
   end Set_Path;

   function For_This_System (Linux, Mac_OS, Windows : String) return String is
     (if Index (Standard'Target_Name, "darwin") > 0 then Mac_OS
      elsif Index (Standard'Target_Name, "mingw") > 0 then Windows
      else Linux);

   procedure Open
     (Self       : in out Library;
      Variable   : String;
      Paths      : String;
      Folders    : String;
      Pkg_Config : String;
      Files      : String;
      Project    : String;
      ABI        : String := "";
      Major_From : String := "";
      Form       : Version_Form := Number_Form;
      Argument   : Integer := 0;
      Divisor    : Positive := 1;
      Majors     : String := "";
      Is_Guess   : Boolean := False)
   is
      Tried, Found, Needed : Unbounded_String;

      function Anchored (Path : String) return String is
        (if GNAT.OS_Lib.Is_Absolute_Path (Path) then Path
         else Project & "/" & Path);

      function Refuses (File, Version, Accepted : String) return Boolean;
      procedure Try (File : String);
      procedure Try_Existing (File : String);
      procedure Try_Folder (Folder : String);
      procedure Try_Chosen (Path : String);
      procedure Try_Path (Path : String);
      procedure Try_Listed (Folder : String);
      procedure Try_Flag (Flag : String);
      procedure Try_Name (File : String);
      procedure Try_System (Folder : String);

      function Refuses (File, Version, Accepted : String) return Boolean is
      begin
         if Versions.Fits (Version, Accepted) then
            return False;
         end if;
         Append (Tried, File & ": it is version " & Version & ASCII.LF);
         if Found = "" then
            Found := To_Unbounded_String (Version);
            Needed := To_Unbounded_String (Versions.Image (Accepted));
         end if;
         return True;
      end Refuses;

      procedure Try (File : String) is
         Handle : Slot;

         function Major return String;

         function Major return String is
            Named : constant String :=
              Versions.In_Name (Native.File_Of (Handle));
            Given : constant String :=
              (if Is_Guess and then Named = "" then ""
               else Versions.Answer
                 (Native.Symbol (Handle, Major_From), Form, Argument,
                  Divisor));
         begin
            return
              (if Is_Guess and then not Versions.Fits (Named, Given & ASCII.LF)
               then "" else Given);
         end Major;
      begin
         if Is_Open (Self) or else Refuses (File, Versions.In_Name (File), ABI)
         then
            return;
         end if;
         Handle := Native.Open (File);
         --  Only now is it known what the system makes of a bare name
         if Handle = 0 then
            Append (Tried, Native.Last_Error & ASCII.LF);
         elsif Refuses (File, Versions.In_Name (Native.File_Of (Handle)), ABI)
           or else (Major_From /= "" and then Refuses (File, Major, Majors))
         then
            Native.Close (Handle);
         else
            Self.Handle := Handle;
         end if;
      end Try;

      procedure Try_Existing (File : String) is
      begin
         if GNAT.OS_Lib.Is_Regular_File (File) then
            Try (File);
         end if;
      end Try_Existing;

      procedure Try_Folder (Folder : String) is
         procedure Try_File (File : String);

         procedure Try_File (File : String) is
         begin
            if not Is_Open (Self) then
               Glob (Folder & "/" & File, Try_Existing'Access);
            end if;
         end Try_File;
      begin
         Split (Files, ASCII.LF, Try_File'Access);
         if not Is_Open (Self) then
            Append (Tried, Folder & ": not in this folder" & ASCII.LF);
         end if;
      end Try_Folder;

      procedure Try_Chosen (Path : String) is
      begin
         if GNAT.OS_Lib.Is_Directory (Path) then
            Try_Folder (Path);
         elsif Path /= "" then
            Try (Path);
         end if;
      end Try_Chosen;

      procedure Try_Path (Path : String) is
      begin
         Try (Anchored (Path));
      end Try_Path;

      procedure Try_Listed (Folder : String) is
         procedure Try_Each (Pattern : String);

         procedure Try_Each (Pattern : String) is
         begin
            Glob (Anchored (Pattern), Try_Folder'Access);
         end Try_Each;
      begin
         Split
           (Expanded (Folder), GNAT.OS_Lib.Path_Separator, Try_Each'Access);
      end Try_Listed;

      procedure Try_Flag (Flag : String) is
      begin
         if Head (Flag, 2) = "-L" then
            Try_Folder (Flag (Flag'First + 2 .. Flag'Last));
         end if;
      end Try_Flag;

      procedure Try_Name (File : String) is
      begin
         if Index (File, "*") = 0 then
            Try (File);
         end if;
      end Try_Name;

      procedure Try_System (Folder : String) is
      begin
         if not Is_Open (Self) then
            Glob (Folder, Try_Folder'Access);
         end if;
      end Try_System;
   begin
      if Self.Path /= null then
         Try_Chosen (Self.Path.all);
      end if;
      if Found = "" then
         Try_Chosen (Environment.Value (Variable, Default => ""));
      end if;
      if Found = "" then
         Split (Paths, ASCII.LF, Try_Path'Access);
         Split (Folders, ASCII.LF, Try_Listed'Access);
         if Pkg_Config /= "" and then not Is_Open (Self) then
            Split
              (First_Line
                 ("pkg-config --libs-only-L " & Pkg_Config & Native.Quietly),
               ' ',
               Try_Flag'Access);
         end if;
         Split (Files, ASCII.LF, Try_Name'Access);
         Split (Native.Folders, GNAT.OS_Lib.Path_Separator, Try_System'Access);
      end if;

      GNAT.Task_Lock.Lock;
      Free (Self.Tried);
      Free (Self.Found);
      Free (Self.Needed);
      Self.Tried := new String'(To_String (Tried));
      Self.Found := new String'(To_String (Found));
      Self.Needed := new String'(To_String (Needed));
      GNAT.Task_Lock.Unlock;
   end Open;

   procedure Open_Process (Self : in out Library) is
   begin
      Self.Handle := Native.Process;
   end Open_Process;

   function Copy (Item : not null access constant Text) return String is
   begin
      GNAT.Task_Lock.Lock;
      return Value : constant String :=
        (if Item.all = null then "" else Item.all.all)
      do
         GNAT.Task_Lock.Unlock;
      end return;
   end Copy;

   function Report (Self : Library) return String is
     (Copy (Self.Tried'Access));

   --  GNAT cuts a message at 200 characters, so the list comes last

   procedure Raise_Missing (Self : Library; Symbol, Name, Variable : String) is
      Found   : constant String := Copy (Self.Found'Access);
      Problem : constant String :=
        (if Found = "" then "cannot load the library " & Name
         else "needs version " & Copy (Self.Needed'Access) & " of the library "
              & Name & ", but found version " & Found);
   begin
      Support.Raise_Whole
        (Support.Library_Error'Identity,
         Symbol & ": " & Problem & "; set " & Variable
         & " to its path. Tried:" & ASCII.LF & Report (Self));
   end Raise_Missing;

   function Symbol (Self : Library; Name : String) return Slot is
      Found : constant Slot :=
        (if Is_Open (Self) then Native.Symbol (Self.Handle, Name) else 0);
   begin
      return (if Found = 0 or else Wrap = null then Found
              else Wrap (Name, Found));
   end Symbol;

end Binding_Root.Loader;
