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

   function Process return Slot is (Load (System.Null_Address, Lazily));

   function Last_Error return String is (Support.Value (Error));

   function Symbol (Handle : Slot; Name : String) return Slot is
     (Find (Handle, Name & ASCII.NUL));

   function Folders return String is
     (Environment.Value ("LD_LIBRARY_PATH", Default => "") & ":"
      & Environment.Value ("DYLD_LIBRARY_PATH", Default => "")
      & ":/usr/local/lib:/opt/homebrew/lib:/usr/lib/*-linux-*:/usr/lib64"
      & ":/usr/lib");

   function Quietly return String is (" 2>/dev/null");

end Native;
