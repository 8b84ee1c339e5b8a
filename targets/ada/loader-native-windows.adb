separate (Binding_Root.Loader)
package body Native is

   function Load (File : String) return Slot
     with Import, Convention => Stdcall, External_Name => "LoadLibraryA";

   function Module (Name : System.Address) return Slot
     with Import, Convention => Stdcall, External_Name => "GetModuleHandleA";

   function Find (Handle : Slot; Name : String) return Slot
     with Import, Convention => Stdcall, External_Name => "GetProcAddress";

   function Error return Integer
     with Import, Convention => Stdcall, External_Name => "GetLastError";

   function Open (File : String) return Slot is (Load (File & ASCII.NUL));

   procedure Close (Handle : Slot) is
      procedure Unload (Handle : Slot)
        with Import, Convention => Stdcall, External_Name => "FreeLibrary";
   begin
      Unload (Handle);
   end Close;

   function File_Of (Handle : Slot) return String is
      pragma Unreferenced (Handle);
   begin
      return "";
   end File_Of;

   function Process return Slot is (Module (System.Null_Address));

   function Last_Error return String is
     ("LoadLibrary failed with error" & Integer'Image (Error));

   --  Like dlsym, this goes on to the DLLs that the library imports. So "free"
   --  is that of the library's own C run time, which need not be GNAT's.

   function Symbol (Handle : Slot; Name : String) return Slot is
      type Offset is mod 2**32;

      function Place (Within : Offset) return System.Address is
        (System'To_Address (Handle + Slot (Within)));

      function Read (Within : Offset) return Offset;

      function Read (Within : Offset) return Offset is
         Value : constant Offset with Import, Address => Place (Within);
      begin
         return Value;
      end Read;

      --  The table's place is in the second data directory, and each of its
      --  entries has 20 bytes

      Directory : constant := 128 + (Standard'Address_Size - 32) / 2;
      Import    : Offset := Read (Read (16#3C#) + Directory);
      Found     : Slot := Find (Handle, Name & ASCII.NUL);
      Imported  : Slot;
   begin
      while Found = 0 and then Import /= 0 and then Read (Import + 12) /= 0
      loop
         Imported := Module (Place (Read (Import + 12)));
         if Imported /= 0 then
            Found := Find (Imported, Name & ASCII.NUL);
         end if;
         Import := Import + 20;
      end loop;
      return Found;
   end Symbol;

   function Folders return String is
     (Environment.Value ("PATH", Default => ""));

   function Quietly return String is (" 2>NUL");

end Native;
