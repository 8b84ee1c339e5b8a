--  The few assertions that the test programs share. Each prints what failed,
--  and Finish sets the exit status.

with Ada.Exceptions;
with GNAT.Source_Info;

package Expect is

   procedure That
     (Condition : Boolean;
      Where     : String := GNAT.Source_Info.Source_Location);

   procedure Equal
     (Actual, Expected : String;
      Where            : String := GNAT.Source_Info.Source_Location);

   procedure Raises
     (Action  : not null access procedure;
      Id      : Ada.Exceptions.Exception_Id;
      Message : String := "";
      Where   : String := GNAT.Source_Info.Source_Location);
   --  The exception's message must contain Message

   procedure Finish;

end Expect;
