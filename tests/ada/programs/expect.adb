with Ada.Command_Line;
with Ada.Strings.Fixed;
with Ada.Text_IO;

package body Expect is

   use Ada.Exceptions;

   Passed, Failed : Natural := 0;

   procedure Note (Holds : Boolean; Complaint : String) is
   begin
      if Holds then
         Passed := Passed + 1;
      else
         Failed := Failed + 1;
         Ada.Text_IO.Put_Line (Complaint);
      end if;
   end Note;

   procedure That
     (Condition : Boolean;
      Where     : String := GNAT.Source_Info.Source_Location) is
   begin
      Note (Condition, Where & ": does not hold");
   end That;

   procedure Equal
     (Actual, Expected : String;
      Where            : String := GNAT.Source_Info.Source_Location) is
   begin
      Note (Actual = Expected, Where & ": got """ & Actual & """");
   end Equal;

   procedure Raises
     (Action  : not null access procedure;
      Id      : Exception_Id;
      Message : String := "";
      Where   : String := GNAT.Source_Info.Source_Location) is
   begin
      Action.all;
      Note (False, Where & ": raised nothing");
   exception
      when Error : others =>
         Note
           (Exception_Identity (Error) = Id
            and then (Message = ""
                      or else Ada.Strings.Fixed.Index
                                (Exception_Message (Error), Message) > 0),
            Where & ": " & Exception_Information (Error));
   end Raises;

   procedure Finish is
   begin
      Ada.Text_IO.Put_Line (Passed'Img & " passed," & Failed'Img & " failed");
      if Failed > 0 or else Passed = 0 then
         Ada.Command_Line.Set_Exit_Status (Ada.Command_Line.Failure);
      end if;
   end Finish;

end Expect;
