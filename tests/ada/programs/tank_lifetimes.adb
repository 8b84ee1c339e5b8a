--  Owners, device memory, and what C keeps.

with Interfaces.C; use Interfaces.C;
with System;

with Expect; use Expect;
with Tank.Api; use Tank.Api;
with Tank.Base; use Tank.Base;
with Tank.Exceptions;
with Tank.Owners;
with Tank.Support; use Tank.Support;

procedure Tank_Lifetimes is
   package Errors renames Standard.Tank.Exceptions;
   package Owners renames Standard.Tank.Owners;

   use all type Tank_T, Site, Float_Array;

   function Bytes is new To_Bytes (Float_Array);
   procedure Copy is new From_Bytes (Float_Array);

   procedure Check (Scenario : not null access procedure) is
   begin
      Scenario.all;
      That (Live = 0);
      That (Misuses = 0);
   end Check;

   procedure Freed_Once is
      Original : constant Tank_Owner := Open ("a", 1.0);
      Shared   : constant Tank_Owner := Original;
      Other    : constant Tank_Owner := Open ("b", 1.0);
      Nothing  : Tank_Owner;

      procedure Use_Shared is
      begin
         Fill (Shared.Handle, 0.0);
      end Use_Shared;

      procedure Use_Nothing is
      begin
         Fill (Nothing.Handle, 0.0);
      end Use_Nothing;
   begin
      That (Live = 2 and Get_Newest = Other.Handle);
      Original.Close;
      Original.Close;
      That (Live = 1 and not Shared.Is_Open);
      Raises (Use_Shared'Access, Ownership_Error'Identity, "tank_t was freed");
      Raises (Use_Nothing'Access, Ownership_Error'Identity, "has no tank_t");
      Close (Other.Handle);
      That (not Other.Is_Open);
      Nothing := Owners.Tank_Owners.Own (Open ("c", 1.0));
      Nothing := Open ("d", 1.0);
      That (Live = 1);
   end Freed_Once;

   procedure Failures is
      procedure Overfill is
         Small : constant Tank_Owner := Open ("small", 1.0);
      begin
         Fill (Small.Handle, 2.0);
      end Overfill;

      procedure Wreck is
      begin
         Close (Salvage (-1.0));
      end Wreck;

      procedure Clone_Empty is
         Empty : constant Tank_Owner := Open ("empty", 1.0);
      begin
         Close (Clone (Empty.Handle));
      end Clone_Empty;

      procedure No_Scale is
         Holder : constant Tank_Owner := Salvage (1.0);
      begin
         Gauge_Free (Gauge_New (Holder.Handle, 0.0));
      end No_Scale;
   begin
      Raises (Overfill'Access, Errors.Error_Full'Identity);
      Raises (Wreck'Access, Errors.Error_Argument'Identity, "negative capac");
      Raises (Clone_Empty'Access, Errors.Error_Argument'Identity, "clone");
      Raises (No_Scale'Access, Errors.Einval'Identity, "tank_gauge_new");
   end Failures;

   procedure Children is
      Meter : Gauge_Owner;
      Plain : constant Tank_T := Open ("plain", 5.0);
   begin
      declare
         Parent : constant Tank_Owner := Open ("parent", 5.0);
      begin
         Fill (Parent.Handle, 2.0);
         Meter := Gauge_New (Parent.Handle, 10.0);
         That (Gauge_Read (Builtin_Gauge (Parent.Handle)) = 2.0);
         That (Level (Tank_Owner'(Clone (Parent.Handle)).Handle) = 2.0);
      end;
      That (Gauge_Read (Meter.Handle) = 20.0 and Live = 3);
      Meter := Gauge_New (Plain, 1.0);
      That (Live = 2);
      Close (Plain);
      That (not Meter.Is_Open);
   end Children;

   procedure Plain_Children is
      function Water return Tank_Owner is (Open ("water", 5.0));

      Plain : constant Gauge_Access := Gauge_New (Water.Handle, 1.0);
      Meter : Gauge_Owner := Gauge_New (Water.Handle, 1.0);
      Loose : constant Gauge_Access := Meter.Handle;
      None  : Gauge_Owner;
   begin
      Meter.Disown;
      Meter := None;
      That (Live = 4 and Gauge_Read (Plain) = Gauge_Read (Loose));
      Gauge_Free (Plain);
      Gauge_Free (Loose);
   end Plain_Children;

   procedure Handing_Over is
      Holder : constant Tank_Owner := Open ("holder", 1.0);
      Number : Ticket;
      Plain  : Tank_T;
   begin
      declare
         Meter : constant Gauge_Owner := Gauge_New (Holder.Handle, 1.0);
         Stub  : constant Ticket_Owner := Ticket_Take;
         Loose : constant Tank_Owner := Open ("loose", 1.0);
      begin
         Adopt (Holder.Handle, Meter.Handle);
         That (Gauge_Read (Meter.Handle) = 0.0);
         Number := Stub.Handle;
         Loose.Disown;
         Plain := Loose.Handle;
      end;
      That (Live = 4 and Ticket_Valid (Number));
      Ticket_Return (Number);
      Close (Plain);
      Ticket_Owner'(Ticket_Take).Close;
   end Handing_Over;

   procedure Device_Memory is
      Block   : constant Block_Owner := Device_Alloc (12);
      Total   : constant Device_Address := Device_Alloc (4);
      Numbers : Float_Array := (1.0, 2.0, 3.0);
      Raw     : Byte_Array (1 .. 12);

      procedure Overrun is
      begin
         Upload (Block.Handle + 4, Numbers'Address, 12);
      end Overrun;

      procedure Underrun is
      begin
         Download (Raw (1 .. 4), Block.Handle, 12);
      end Underrun;

      procedure Too_Much is
      begin
         Device_Free (Device_Alloc (2**30));
      end Too_Much;
   begin
      Upload (Block.Handle, Bytes (Numbers), 12);
      Scale (2.0, Block.Handle, 3);
      Scale (Block.Handle, Block.Handle + 4, 2);
      Download (Raw, Block.Handle, 12);
      Copy (Raw, Numbers);
      That (Numbers = (2.0, 8.0, 12.0) and Block.Size = 12);
      Add_Firsts ((Block.Handle, Block.Handle + 8), Total);
      That (Read_Address (Address_Of (Total)) = 14.0);
      That (Device_Address (System.Address (Total)) = Total);
      Raises (Overrun'Access, Constraint_Error'Identity, "has 8 bytes");
      Raises (Underrun'Access, Constraint_Error'Identity, "To has 4 bytes");
      Raises (Too_Much'Access, Errors.Error_Memory'Identity);
      Device_Free (Total);
   end Device_Memory;

   procedure Contexts is
      Here  : constant Block_Owner := Device_Alloc (4);
      There : Block_Owner;
   begin
      Enter_Site (1);
      There := Device_Alloc (4);
      Enter_Site (0);
      There.Close;
      That (Current_Site = 0);
      Enter_Site (1);
      There := Device_Alloc (4);
      Reset_Site;
      That (Here.Is_Open and not There.Is_Open);
   end Contexts;

   procedure Retention is
      Holder : constant Tank_Owner := Open ("holder", 1.0);
      Target : Device_Address;
   begin
      declare
         Spare : constant Tank_Owner := Open ("spare", 1.0);
         Block : constant Block_Owner := Device_Alloc (4);
      begin
         Set_Overflow (Holder.Handle, Spare.Handle);
         Set_Weights (Holder.Handle, (9.0, 9.0), 2);
         Set_Weights (Holder.Handle, (1.0, 2.0, 4.0), 3);
         Upload_Later (Holder.Handle, Block.Handle, Bytes ((0 => 5.0)), 4);
         Target := Block.Handle;
      end;
      Equal (Overflow_Name (Holder.Handle), "spare");
      That (Weight_Sum (Holder.Handle) = 7.0 and Live = 3);
      That (Read_Address (Target) = 0.0);
      Wait (Holder.Handle);
      That (Live = 2);
      Set_Overflow (Holder.Handle, null);
      That (Live = 1);
      Set_Overflow (Holder.Handle, Tank_Owner'(Open ("last", 1.0)).Handle);
      That (Live = 2);
   end Retention;
begin
   Check (Freed_Once'Access);
   Check (Failures'Access);
   Check (Children'Access);
   Check (Plain_Children'Access);
   Check (Handing_Over'Access);
   Check (Device_Memory'Access);
   Check (Contexts'Access);
   Check (Retention'Access);
   Finish;
end Tank_Lifetimes;
