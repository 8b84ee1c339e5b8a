with Ada.Exceptions; use Ada.Exceptions;
with Ada.Text_IO;    use Ada.Text_IO;
with Own;
with @PACKAGE@; use @PACKAGE@;

procedure Main is
begin
   Put_Line (Own.From_File & From_Region);
   Put_Line (Patched);
   begin
      @REMOVED@;
   exception
      when Error : others => Put_Line (Exception_Message (Error));
   end;
   begin
      @ADDED@;
   exception
      when Error : others => Put_Line (Exception_Message (Error));
   end;
end Main;
