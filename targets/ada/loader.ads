--  Finding a shared library while the program runs.

with Ada.Unchecked_Conversion;
with System;

package Binding_Root.Loader with Preelaborate is

   type Slot is mod System.Memory_Size with Atomic, Default_Value => 0;
   --  The address of a symbol, or zero until it is first needed

   function To_Address is new Ada.Unchecked_Conversion (Slot, System.Address);

   type Library is limited private with Preelaborable_Initialization;

   function Is_Open (Self : Library) return Boolean;

   procedure Set_Path (Self : in out Library; Path : String);
   --  Raises Library_Error if the library is already open

   function For_This_System (Linux, Mac_OS, Windows : String) return String;
   --  The one for the system that the program was compiled for

   type Version_Form is (Number_Form, Text_Form, Output_Form, Property_Form);
   --  A function gives a version as its result, as a string, through its
   --  first parameter, or through the one after an argument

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
      Is_Guess   : Boolean := False);
   --  Tries the path that was set, the environment variable, Paths, and then
   --  Files in Folders, where pkg-config says, and where the system looks.
   --  Each item of a list ends in a line feed. Relative ones start at Project.
   --  A file is passed over if the version in its real name is not in ABI, or
   --  if what its function Major_From gives, over Divisor, is not in Majors.
   --  If Is_Guess, that answer counts only if the file's name has it too.
   --  The search ends there if the user chose that file.

   procedure Open_Process (Self : in out Library);
   --  Takes symbols from the running program

   function Report (Self : Library) return String;
   --  What the last Open tried, a line for each, and why it failed

   procedure Raise_Missing (Self : Library; Symbol, Name, Variable : String)
     with No_Return;

   function Symbol (Self : Library; Name : String) return Slot;
   --  Zero if it is not there

   Wrap : access function (Name : String; Found : Slot) return Slot;
   --  Lets a hand-written unit put a function of its own in front of one that
   --  is found. It must be set before that is first called.

private

   type Text is access String;

   type Library is limited record
      Handle        : Slot;
      Path, Tried   : aliased Text;
      Found, Needed : aliased Text;
      --  The first wrong version that was met, and those that would do
   end record;

end Binding_Root.Loader;
