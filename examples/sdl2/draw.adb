--  Draws into a surface and reads the pixels back, and watches events. It
--  needs no screen.
--    bindgen-multi --target ada --spec sdl2

with Ada.Streams; use Ada.Streams;
with Ada.Text_IO;

with SDL2.C_Types;     use SDL2.C_Types;
with SDL2.Sdl;
with SDL2.Sdl_Events;  use SDL2.Sdl_Events;
with SDL2.Sdl_Hints;   use SDL2.Sdl_Hints;
with SDL2.Sdl_Pixels;  use SDL2.Sdl_Pixels;
with SDL2.Sdl_Render;  use SDL2.Sdl_Render;
with SDL2.Sdl_Surface; use SDL2.Sdl_Surface;
with Watcher;

procedure Draw is
   Format : constant Uint32 := Uint32 (Pixelformat_Rgba32);

   function Canvas return Sdl_Surface_Owner is
     (Create_RGB_Surface_With_Format (0, 4, 3, 32, Format));

   procedure Push (Code : Sint32);

   procedure Push (Code : Sint32) is
      Event : SDL2.C_Types.Sdl_Event;
   begin
      Event.User := (C_Type => Uint32 (Userevent), Code => Code, others => <>);
      if Push_Event (Event) not in 1 then
         raise Program_Error with "an event was dropped";
      end if;
   end Push;
begin
   if not Set_Hint (Hint_Videodriver, "dummy") then
      Ada.Text_IO.Put_Line ("the environment has chosen a driver");
   end if;
   SDL2.Sdl.Init (Uint32 (SDL2.Sdl.Init_Video));

   declare
      --  The renderer keeps its surface
      Renderer : constant Sdl_Renderer_Owner :=
        Create_Software_Renderer (Canvas.Handle);
      Bar      : aliased constant Sdl_Rect := (X => 1, Y => 1, W => 2, H => 1);
      Pixels   : Stream_Element_Array (0 .. 4 * 4 * 3 - 1) := (others => 0);
   begin
      Set_Render_Draw_Color (Renderer.Handle, 200, 100, 50, 255);
      Render_Fill_Rect (Renderer.Handle, Bar'Access);
      Render_Read_Pixels (Renderer.Handle, (0, 0, 4, 3), Format, Pixels, 16);
      for Pixel in Stream_Element_Offset range 0 .. 11 loop
         if Pixels (4 * Pixel) /= (if Pixel in 5 | 6 then 200 else 0) then
            raise Program_Error with "pixel" & Pixel'Image & " is wrong";
         end if;
      end loop;
   end;

   Add_Event_Watch (Watcher'Access);
   Push (7);
   Del_Event_Watch (Watcher'Access);
   Push (8);
   SDL2.Sdl.Quit;
end Draw;
