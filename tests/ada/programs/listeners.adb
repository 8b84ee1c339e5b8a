package body Listeners is
   procedure Hear (Which : Tank_T; Level : double) is
   begin
      Seen := Level;
      if Level > 2.0 then
         raise Trouble with Name (Which) & " is too full";
      end if;
   end Hear;

   procedure Done is
   begin
      Seen := -1.0;
   end Done;
end Listeners;
