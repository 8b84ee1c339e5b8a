--  Times thick calls against bare imports of the same functions. Each figure
--  is the least processor time of many short rounds, which take turns.
--  Given a row, a column and a count, it only makes that many of those calls.

with Ada.Command_Line;   use Ada.Command_Line;
with Ada.Execution_Time; use Ada.Execution_Time;
with Ada.Float_Text_IO;
with Ada.Real_Time;
with Ada.Text_IO;        use Ada.Text_IO;
with Interfaces.C;       use Interfaces.C;

with Tank.Api; use Tank.Api;

procedure Calls is
   Repeats : constant Natural :=
     (if Argument_Count = 0 then 50_000 else Natural'Value (Argument (3)));
   Rounds  : constant := 2_000;

   Owner : constant Tank_Owner := Open ("water", 10.0);
   Water : constant Tank_T := Owner.Handle;
   Sink  : double with Volatile;

   generic
      Label : String;
      with procedure Bare (Which : Tank_T);
      with procedure Thick (Which : Tank_T);
   procedure Compare;

   procedure Compare is
      generic
         with procedure Call (Which : Tank_T);
      function Time (Which : Tank_T) return Float with No_Inline;

      function Time (Which : Tank_T) return Float is
         Start : constant CPU_Time := Clock;
      begin
         for Count in 1 .. Repeats loop
            Call (Which);
         end loop;
         return Float (Ada.Real_Time.To_Duration (Clock - Start))
           * 1.0E9 / Float (Repeats);
      end Time;

      function Time_Bare is new Time (Bare);
      function Time_Thick is new Time (Thick);

      procedure Cell (Value : Float) is
      begin
         Ada.Float_Text_IO.Put (Value, Fore => 3, Aft => 2, Exp => 0);
         Put (" |");
      end Cell;

      Least_Bare, Least_Thick : Float := Float'Last;
   begin
      if Argument_Count > 0 then
         if Argument (1) = Label then
            Sink := double (if Argument (2) = "bare" then Time_Bare (Water)
                            else Time_Thick (Water));
         end if;
         return;
      end if;
      for Round in 1 .. Rounds loop
         Least_Bare := Float'Min (Least_Bare, Time_Bare (Water));
         Least_Thick := Float'Min (Least_Thick, Time_Thick (Water));
      end loop;
      Put ("| " & Label & " |");
      Cell (Least_Bare);
      Cell (Least_Thick);
      Cell (Least_Thick / Least_Bare);
      New_Line;
   end Compare;

   procedure Bare_Level (Which : Tank_T) with Inline is
      function Call (Which : Tank_T; Level : out double) return unsigned
        with Import, Convention => C, External_Name => "tank_level";
      Result : double;
   begin
      if Call (Which, Result) /= 0 then
         raise Program_Error;
      end if;
      Sink := Result;
   end Bare_Level;

   procedure Thick_Level (Which : Tank_T) with Inline is
   begin
      Sink := Level (Which);
   end Thick_Level;

   procedure Bare_Capacity (Which : Tank_T) with Inline is
      function Call (Which : Tank_T) return double
        with Import, Convention => C, External_Name => "tank_capacity_v2";
   begin
      Sink := Call (Which);
   end Bare_Capacity;

   procedure Thick_Capacity (Which : Tank_T) with Inline is
   begin
      Sink := Capacity (Which);
   end Thick_Capacity;

   procedure Dotted_Capacity (Unused : Tank_T) with Inline is
   begin
      Sink := Owner.Capacity;
   end Dotted_Capacity;

   procedure Checked is
     new Compare ("a status and an output", Bare_Level, Thick_Level);
   procedure Plain is
     new Compare ("a plain result", Bare_Capacity, Thick_Capacity);
   procedure Dotted is
     new Compare ("the same through an owner", Bare_Capacity, Dotted_Capacity);
begin
   Checked;
   Plain;
   Dotted;
end Calls;
