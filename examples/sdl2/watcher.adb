with Ada.Text_IO;

function Watcher (Event : Sdl_Event_Access) return Interfaces.C.int is
begin
   Ada.Text_IO.Put_Line ("the watch saw" & Event.User.Code'Image);
   return 0;
end Watcher;
