--  Fills a table through a prepared statement, and reads it with a callback.
--    bindgen-multi --target ada --spec sqlite3

with Ada.Exceptions;
with Ada.Text_IO;  use Ada.Text_IO;
with Interfaces.C; use Interfaces.C;

with SQLite.Api;     use SQLite.Api;
with SQLite.Exceptions;
with SQLite.Support; use SQLite.Support;

procedure Query is
   Db : constant Database_Owner := Open (":memory:");

   procedure Insert (Name : String; Moons : int);
   function Print (Values, Columns : String_Array) return int;

   procedure Insert (Name : String; Moons : int) is
      Row : constant Statement_Owner :=
        Db.Prepare_V2 ("insert into planets values (?, ?)");
   begin
      Row.Bind_Text (1, Name);
      Row.Bind_Int (2, Moons);
      if Row.Step /= Done then
         raise Program_Error with "an insert gave a row";
      end if;
   end Insert;

   function Print (Values, Columns : String_Array) return int is
   begin
      for Index in Values'Range loop
         Put ((+Columns (Index)) & "=" & (+Values (Index)));
         Put (if Index < Values'Last then " " else "");
      end loop;
      New_Line;
      return 0;
   end Print;
begin
   Db.Exec ("create table planets (name unique, moons)", null);
   Insert ("Venus", 0);
   Insert ("Earth", 1);
   Insert ("Mars", 2);
   Db.Exec ("select * from planets where moons > 0", Print'Access);
   Insert ("Mars", 3);
exception
   when Error : SQLite.Exceptions.Constraint =>
      Put_Line (Ada.Exceptions.Exception_Message (Error));
end Query;
