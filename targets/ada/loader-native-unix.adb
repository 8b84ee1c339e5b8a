separate (Binding_Root.Loader)
package body Native is

   Lazily : constant := 1;

   function Load (File : System.Address; Mode : Integer) return Slot
     with Import, Convention => C, External_Name => "dlopen";

   function Find (Handle : Slot; Name : String) return Slot
     with Import, Convention => C, External_Name => "dlsym";

   function Error return Support.Chars
     with Import, Convention => C, External_Name => "dlerror";

   function Open (File : String) return Slot is
      Name : aliased constant String := File & ASCII.NUL;
   begin
      return Load (Name'Address, Lazily);
   end Open;

   procedure Close (Handle : Slot) is
      procedure Unload (Handle : Slot)
        with Import, Convention => C, External_Name => "dlclose";
   begin
      Unload (Handle);
   end Close;

   --  macOS has no dlinfo, so a program cannot be linked with it

   function File_Of (Handle : Slot) return String is
      type Link_Map is record
         Base : System.Address;
         Name : Support.Chars;
      end record with Convention => C;
      type Map_Access is access all Link_Map with Convention => C;

      Get_Link_Map : constant := 2;
      Routine      : constant Slot := Symbol (Process, "dlinfo");
      Place        : constant System.Address := System'To_Address (Routine);

      function Ask
        (Handle : Slot; Request : Integer; Map : access Map_Access)
         return Integer
        with Import, Convention => C, Address => Place;

      Map : aliased Map_Access;
   begin
      if Routine = 0 or else Ask (Handle, Get_Link_Map, Map'Access) /= 0 then
         return "";
      end if;
      return Support.Value (Map.Name);
   end File_Of;

   function Process return Slot is (Load (System.Null_Address, Lazily));

   function Last_Error return String is (Support.Value (Error));

   --  Name@Version is that version of a symbol. Only glibc can be asked.

   function Symbol (Handle : Slot; Name : String) return Slot is
      Mark    : constant Natural := Index (Name, "@");
      Routine : constant Slot :=
        (if Mark = 0 then 0 else Symbol (Process, "dlvsym"));
      Place   : constant System.Address := System'To_Address (Routine);

      function Find_Version (Handle : Slot; Name, Version : String) return Slot
        with Import, Convention => C, Address => Place;
   begin
      if Routine = 0 then
         return Find (Handle, Name & ASCII.NUL);
      end if;
      return Find_Version
        (Handle, Name (Name'First .. Mark - 1) & ASCII.NUL,
         Name (Mark + 1 .. Name'Last) & ASCII.NUL);
   end Symbol;

   function Folders return String is
     (Environment.Value ("LD_LIBRARY_PATH", Default => "") & ":"
      & Environment.Value ("DYLD_LIBRARY_PATH", Default => "")
      & ":/usr/local/lib:/opt/homebrew/lib:/usr/lib/*-linux-*:/usr/lib64"
      & ":/usr/lib");

   function Quietly return String is (" 2>/dev/null");

end Native;
