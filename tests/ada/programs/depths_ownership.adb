--  Cycles, views, keys, callbacks, captures, locks, fork and exit. With an
--  argument, only the loops that must stay flat in memory.

with Ada.Command_Line;
with Ada.Streams.Stream_IO;
with Interfaces.C; use Interfaces.C;
with System.Storage_Elements; use System.Storage_Elements;

with Depths.Api; use Depths.Api;
with Depths.Base; use Depths.Base;
with Depths.Support; use Depths.Support;
with Expect; use Expect;
with Untyped.Api;
with Yard.Voices; use Yard, Yard.Voices;

procedure Depths_Ownership is
   use type Well;

   function New_Well return Well_Owner is (Well_Dig);
   function New_Block return Block_Owner is (Block_Make (16));

   procedure Cycles is
      Held : Bucket_Owner;
   begin
      declare
         Holder, Other : constant Well_Owner := Well_Dig;
      begin
         Held := Bucket_Lower (Holder.Handle);
         Well_Hang (Holder.Handle, Held.Handle);
         Well_Link (Holder.Handle, Other.Handle);
         Well_Link (Other.Handle, Holder.Handle);
      end;
      That (Live = 3);
   end Cycles;

   procedure Views is
      Cord : Rope_View := Checked_Well_Rope (New_Well.Handle);
      Base : constant Well_Owner := Well_Dig;
      Look : constant Gaze_View := Checked_Well_Gaze (Base.Handle);
      Pail : constant Bucket_Owner := Bucket_Lower (Base.Handle);

      procedure Peer is
      begin
         That (Look.Handle.Cell.all = 0);
      end Peer;
   begin
      Rope_Tie (Cord.Handle, New_Block.Handle);
      That (Live = 4 and Look.Handle.Cell.all = 1);
      Cord := Checked_Well_Rope (Base.Handle);
      That (Live = 2);
      Base.Close;
      That (not (Cord.Is_Open or Look.Is_Open or Pail.Is_Open));
      Raises (Peer'Access, Ownership_Error'Identity, "view was freed");
   end Views;

   procedure Handed_Out is
      Row  : Well_Owner_Array := Checked_Wells_Dig (3);
      Old  : constant Well_Owner := Row (1);
      Lazy : Well_Owner;
   begin
      Well_Deepen (Row (1));
      That (Live = 3 and Row (1).Is_Open and not Old.Is_Open);
      Well_Deepen (Lazy);
      Well_Deepen (Lazy);
      That (Live = 4 and Lazy.Handle /= null);

      --  This would be ambiguous if the owners' form were an overload

      for Plain of Wells_Dig (2) loop
         Well_Fill (Plain);
      end loop;
   end Handed_Out;

   --  To the run time, what is spat out is a new well at an old address

   procedure Address_Used_Again is
      Outer : constant Well_Owner := Well_Dig;
      Again : Well;
   begin
      Well_Swallow (Outer.Handle, New_Well.Handle);
      Again := Well_Spit (Outer.Handle);
      Well_Link (Again, New_Well.Handle);
      Outer.Close;
      That (Live = 2);
      Well_Fill (Again);
   end Address_Used_Again;

   procedure Streaming is
      use Ada.Streams.Stream_IO;
      File : File_Type;
      Copy : Well_Owner := Well_Dig;
   begin
      Create (File);
      Well_Owner'Write (Stream (File), New_Well);
      Reset (File, In_File);
      Well_Owner'Read (Stream (File), Copy);
      Close (File);
      That (Live = 0 and not Copy.Is_Open);
   end Streaming;

   procedure Keys is
      Holder : constant Well_Owner := Well_Dig;
      Padded : Spot;
      Raw    : Storage_Array (1 .. 8) with Import, Address => Padded'Address;
      Inside : Device_Address;
   begin
      Well_Stow (Holder.Handle, ('a', 1), New_Block.Handle + 15);
      Well_Stow (Holder.Handle, ('a', 2), New_Block.Handle);
      That (Live = 3);
      Raw := (others => 255);
      Padded.Tag := 'a';
      Padded.Depth := 1;
      Well_Stow (Holder.Handle, Padded, New_Block.Handle);
      That (Live = 3);
      declare
         Block : constant Block_Owner := New_Block;
      begin
         Inside := Block.Handle + 4;
         Block_Pin (Inside);
         Block_Pin (Inside + 4);
      end;
      Block_Unpin (Inside);
      That (Live = 4);
      Block_Unpin (Inside + 4);
      That (Live = 3);
   end Keys;

   procedure Callbacks is
      procedure Sound_Apart is
      begin
         Echo_Sound (1);
      end Sound_Apart;

      procedure Spill_Twice is
         procedure Count_And_Spill is
         begin
            Heard := Heard + 1;
            Spill;
         end Count_And_Spill;
      begin
         Heard := 0;
         Echo_Twice (Count_And_Spill'Access);
      end Spill_Twice;
   begin
      Echo_Add (Say_1'Access);
      Chime_Add (Say_1'Access);
      That (Echo_Remove (Say_1'Access) = 1 and Echo_Remove (Say_2'Access) = 0);
      That (Chime_Remove (Say_2'Access) = 0);
      That (Chime_Remove (Say_1'Access) = 1);
      Echo_Add (Drop_Doomed'Access);
      for Is_Apart in int range 0 .. 1 loop
         Doomed := Well_Dig;
         Echo_Sound (Is_Apart);
         That (Live = 0);
      end loop;
      Echo_Add (Spill'Access);
      Raises (Sound_Apart'Access, Spilt'Identity, "on C's thread");
      Raises (Spill_Twice'Access, Spilt'Identity);
      That (Heard = 1);
   end Callbacks;

   procedure Captures is
      Stage : constant Well_Owner := Well_Dig;
      Reel  : Film_Owner;
   begin
      Film_Start (Stage.Handle);
      Film_Cue (Stage.Handle, Say_3'Access);
      declare
         Shot, Unused : constant Untyped.Api.Block_Owner :=
           Untyped.Api.Block_Make (16);
      begin
         Untyped.Api.Film_Shoot
           (Untyped.Api.Well_Owner'(Untyped.Api.Well_Dig).Handle,
            Shot.Handle + 8);
      end;
      That (Live = 4);
      Reel := Film_Stop (Stage.Handle);
      That (Live = 4);
      for Round in 1 .. 2 loop
         Film_Play (Reel.Handle);
         That (Heard = 3);
         Film_Cue (Stage.Handle, Say_2'Access);
         That (Heard = 2);
      end loop;
   end Captures;

   procedure Contexts is
      Ours   : constant Lantern_Owner := Lantern_Light;
      Theirs : constant Untyped.Api.Lantern_Owner := Untyped.Api.Lantern_Light;
      Deeper : Untyped.Api.Lantern_Owner;
   begin
      Shaft_Enter (1);
      Deeper := Untyped.Api.Lantern_Light;
      Shaft_Enter (0);
      Shaft_Collapse;
      That (Deeper.Is_Open and not (Ours.Is_Open or Theirs.Is_Open));
   end Contexts;

   procedure Locking is
      task type Miner;

      task body Miner is
         Lit : Untyped.Api.Lantern_Owner;
      begin
         for Round in 1 .. 200 loop
            Lit := Untyped.Api.Lantern_Light;
            exit when not Lit.Is_Open;
         end loop;
      end Miner;

      Miners : array (1 .. 4) of Miner;
   begin
      null;
   end Locking;

   procedure Forking is
      function Fork return int with Import, Convention => C;
      procedure Wait (Status : out int) with Import, Convention => C;
      procedure Leave (Status : int)
        with Import, Convention => C, External_Name => "_exit";

      Child, Status : int;
   begin
      declare
         Inherited : constant Well_Owner := Well_Dig;
      begin
         Child := Fork;
         That (New_Well.Handle /= Inherited.Handle);
      end;
      if Child = 0 then
         Leave (Live);
      end if;
      Wait (Status);
      That (Status / 256 = 1);
   end Forking;

   procedure Many is
      Holder : constant Well_Owner := Well_Dig;
      Block  : constant Block_Owner := New_Block;
      Before : constant long := Peak_Kilobytes;
   begin
      for Round in 1 .. 100_000 loop
         Rope_Tie (Well_Rope (Holder.Handle), Block.Handle);
         declare
            Other : constant Well_Owner := Well_Dig;
            Pail  : constant Bucket_Owner := Bucket_Lower (Other.Handle);
         begin
            Well_Hang (Other.Handle, Pail.Handle);
            Rope_Tie (Well_Rope (Other.Handle), Block.Handle);
         end;
      end loop;
      That (Peak_Kilobytes < Before + 1024);
   end Many;

   procedure Check (Scenario : not null access procedure) is
   begin
      Scenario.all;
      That (Live = 0);
      That (Misuses = 0);
   end Check;
begin
   if Ada.Command_Line.Argument_Count > 0 then
      Check (Many'Access);
   else
      Check (Cycles'Access);
      Check (Views'Access);
      Check (Handed_Out'Access);
      Check (Address_Used_Again'Access);
      Check (Streaming'Access);
      Check (Keys'Access);
      Check (Forking'Access);
      Check (Callbacks'Access);
      Check (Captures'Access);
      Check (Contexts'Access);
   end if;
   Check (Locking'Access);

   Lasting := Bucket_Lower (New_Well.Handle);
   Block_Pin (New_Block.Handle);
   Insist_On_None_At_Exit;
   Finish;
end Depths_Ownership;
