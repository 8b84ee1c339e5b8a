--  SDL keeps an event watch, so it cannot be a nested subprogram.

with Ada.Text_IO;
with Interfaces.C;

with SDL2.Sdl_Events; use SDL2.Sdl_Events;

function Watcher (Event : Sdl_Event_Access) return Interfaces.C.int is
begin
   Ada.Text_IO.Put_Line ("the watch saw" & Event.User.Code'Image);
   return 0;
end Watcher;
