--  SDL keeps an event watch, so it cannot be a nested subprogram.

with Interfaces.C;

with SDL2.Sdl_Events; use SDL2.Sdl_Events;

function Watcher (Event : Sdl_Event_Access) return Interfaces.C.int;
