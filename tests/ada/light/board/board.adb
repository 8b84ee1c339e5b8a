--  Runs on a Cortex-M with no operating system. It ends by breaking a
--  precondition, which must reach the last chance handler.

with Interfaces; use Interfaces;
with Interfaces.C; use Interfaces.C;
with Judges;
with Light_Checks; use Light_Checks;
with Sensor.Api; use Sensor.Api;
with Sensor.Statuses; use Sensor.Statuses;

procedure Board is
   use type Status, Trend, Rate, Reach, Pair, Vector, Trend_Array, Sensor_T;

   Probe, Second : Sensor_T;
   Settings      : Setup;
   Trends        : Trend_Array (1 .. 5) := (others => Rising);
   Text          : String (1 .. 8);
   Last          : Integer;
   Needed        : Natural;
   Channel       : Unsigned_8 := 3;
   Before        : int;
   Grid          : constant Integer_16_Array := (1, 2, 3, 4, 5, 6);
begin
   Check (Status'Object_Size = 8 and Trend'Object_Size = 8);
   Check (Rate'Object_Size = 16 and Reach'Object_Size = 32);
   Check (Settings'Size = 8 * Integer (Setup_Size));

   Check (not Failed (Open ("probe", Probe)));
   Check (Open ("second", Second) = Busy and then Second = null);
   Check (Unsigned_32 (Calls) = 2);
   Check (Failed (Configure (Probe, (Falling, Ok, Fast, Near, 4, 0.5))));
   Check (Configure (Probe, (Falling, Busy, Fast, Near, 3, 0.5)) = Ok);
   Describe (Probe, Settings);
   Check (Settings.Trend = Falling and Settings.Status = Busy);
   Check (Settings.Rate = Fast and Settings.Reach = Far);
   Check (Settings.Channel = 3 and Settings.Gain = 0.5);

   Check (Sum (Falling, Fast, Busy, Far, Falling, Fast, Falling, 2**34)
          = 180_002);
   Check (Opposite (Rising) = Falling);
   Last_Trend (Probe, Trends (2));
   Check (Trends (1 .. 3) = (Rising, Falling, Rising));
   Check (Swap ((Falling, Rising)) = (Rising, Falling));
   Check (Scale ((1.0, 2.0), 1.5) = (1.5, 3.0));
   Check (Read (Probe, Trends, Last) = Ok and then Last = 3);
   Check (Trends = (Falling, Steady, Rising, Rising, Rising));
   Check (Ask (Judges.Judge'Access) = -1);

   Name (Probe, Text (1 .. 5), Last, Needed);
   Check (Last = 0 and Needed = 6);
   Name (Probe, Text, Last, Needed);
   Check (Text (1 .. Last) = "probe");
   Check (Total (Grid, Rows => 2, Columns => 3) = 21);
   Check (Step (Channel, Before) = Ok and then Channel = 4 and then Before = 3);
   Check (Failed (Step (Channel, Before)) and then Channel = 4);
   Finish;

   Check (Total (Grid, Rows => 3, Columns => 3) = 0);
end Board;
