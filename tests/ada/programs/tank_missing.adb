--  Runs with no library in sight, and is then told where it is.

with Ada.Command_Line;
with Ada.Strings.Fixed;
with Interfaces.C; use Interfaces.C;

with Expect; use Expect;
with Tank.Api;
with Tank.Libraries;
with Tank.Support;

procedure Tank_Missing is
   procedure Call is
   begin
      That (Tank.Api.Major_Version = 1);
   end Call;

   procedure Move is
   begin
      Tank.Libraries.Set_Path ("elsewhere");
   end Move;
begin
   That (not Tank.Libraries.Is_Available);
   That (Ada.Strings.Fixed.Index (Tank.Libraries.Attempts, "libtank.so") > 0);
   Raises
     (Call'Access, Tank.Support.Library_Error'Identity,
      "tank_major_version: cannot load the library tank; set TANK_LIBRARY");
   Tank.Libraries.Set_Path (Ada.Command_Line.Argument (1));
   Call;
   Raises (Move'Access, Tank.Support.Library_Error'Identity, "already loaded");
   Finish;
end Tank_Missing;
