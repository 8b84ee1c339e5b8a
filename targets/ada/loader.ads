--  Finding a shared library while the program runs.

with System;

package Binding_Root.Loader with Preelaborate is

   type Slot is mod System.Memory_Size with Atomic, Default_Value => 0;
   --  The address of a symbol, or zero until it is first needed

   type Library is limited private with Preelaborable_Initialization;

   function Is_Open (Self : Library) return Boolean;

   procedure Set_Path (Self : in out Library; Path : String);
   --  Raises Library_Error if the library is already open

   function For_This_System (Linux, Mac_OS, Windows : String) return String;
   --  The one for the system that the program was compiled for

   procedure Open
     (Self       : in out Library;
      Variable   : String;
      Paths      : String;
      Folders    : String;
      Pkg_Config : String;
      Files      : String;
      Project    : String);
   --  Tries the path that was set, the environment variable, Paths, and then
   --  Files in Folders, where pkg-config says, and where the system looks.
   --  Each item of a list ends in a line feed. Relative ones start at Project.

   procedure Open_Process (Self : in out Library);
   --  Takes symbols from the running program

   function Report (Self : Library) return String;
   --  What the last Open tried, a line for each, and why it failed

   procedure Raise_Missing (Self : Library; Symbol, Name, Variable : String)
     with No_Return;

   function Symbol (Self : Library; Name : String) return Slot;
   --  Zero if it is not there

private

   type Text is access String;

   type Library is limited record
      Handle      : Slot;
      Path, Tried : Text;
   end record;

end Binding_Root.Loader;
