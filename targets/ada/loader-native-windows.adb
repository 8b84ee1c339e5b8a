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

   function Symbol (Handle : Slot; Name : String) return Slot is
     (Find (Handle, Name & ASCII.NUL));

   function Folders return String is
     (Environment.Value ("PATH", Default => ""));

   function Quietly return String is (" 2>NUL");

end Native;
