--  Prints how the real HSA runtime fails.

with Ada.Exceptions;
with Ada.Text_IO;

with HSA.Api;
with HSA.Exceptions;

procedure No_Agent is
   use Ada.Exceptions, Ada.Text_IO, HSA.Exceptions;
begin
   begin
      HSA.Api.Shut_Down;
   exception
      when Error : Status_Error_Not_Initialized =>
         Put_Line (Exception_Message (Error));
   end;
   HSA.Api.Init;
exception
   when Error : Status_Error_Out_Of_Resources =>
      Put_Line (Exception_Message (Error));
end No_Agent;
