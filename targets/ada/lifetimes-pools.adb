separate (Binding_Root.Lifetimes)
package body Pools is

   Captured : constant Pool := 0;
   --  No spec's pool has this number

   --  These need the lock

   procedure Add (Into : Place; Object : Ticket);

   procedure Let_Go (First : Edge_Access; List : Edge_List; From : Place);

   function Place_Of (Holder : Key; From : Pool) return Place is
   begin
      Lock;
      return Result : constant Place :=
        (Holder => Holder, From => From, Moment => Now, others => <>)
      do
         Unlock;
      end return;
   end Place_Of;

   function Place_Of (Holder : Key; From : Pool; Part : Key) return Place is
   begin
      return Result : Place := Place_Of (Holder, From) do
         Result.Part := Part;
         Result.Parted := True;
      end return;
   end Place_Of;

   function Open_Captures return Place is (From => Captured, others => <>);

   function Loose (Where : Place) return Place is
   begin
      return Result : Place := Where do
         Result.Loose := True;
      end return;
   end Loose;

   procedure Add (Into : Place; Object : Ticket) is
      Item   : constant Ticket := Base (Object);
      Open   : Capture_Access := Shared.Open;
      Where  : Place := Into;
      Holder : Ticket;
   begin
      if Item.State = Unowned and then Item.Parent = null then
         return;
      elsif Into.From = Captured then
         while Open /= null loop
            Link (Open.Keeper, Item, Into);
            Open := Open.Next;
         end loop;
      else
         Holder := Entered (Into.Holder);
         Where.Holder := Holder.Handle;
         Link (Base (Holder), Item, Where);
      end if;
   end Add;

   procedure Keep (Into : Place; Item : Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Item);
      if Object /= null then
         Add (Into, Object);
      end if;
      Unlock;
   end Keep;

   procedure Keep (Into : Place; Item : in out Support.Buffer) is
      Object : Ticket;
   begin
      if Support.Has_Memory (Item) then
         Lock;
         Object := Made (Item, Unknown);
         Add (Into, Object);
         if Object.Keepers = null then
            Suspect (Object);
         end if;
         Unlock;
      elsif not Support.Is_Null (Support.Start (Item)) then
         Keep (Into, (Memory, Support.To_Word (Support.Start (Item))));
      end if;
   end Keep;

   procedure Keep (Into : Place; Tell : Notice; Data : System.Address) is
      Object : Ticket;
   begin
      Lock;
      Object := Made (Tell, Data);
      Add (Into, Object);
      if Object.Keepers = null then
         Suspect (Object);
      end if;
      Unlock;
   end Keep;

   procedure Keep_Kept (Into : Place; By : Key) is
      Holder : Ticket;
      Item   : Edge_Access;
   begin
      Lock;
      Holder := (if By = No_Key then null else Find (By));
      if Holder /= null then
         Item := Base (Holder).Keeps;
      end if;
      while Item /= null loop
         Add (Into, Item.Object);
         Item := Item.Next (Of_Holder);
      end loop;
      Unlock;
   end Keep_Kept;

   procedure Keep_Contents
     (Into : Place; Start : System.Address; Bytes : Word)
   is
      Each  : constant := Standard'Address_Size / System.Storage_Unit;
      Least : constant := 4096;
      --  A smaller number is a count, even if a handle has that value

      Room : constant Word := Room_At (Start);
      Size : constant Word :=
        (if Support.Is_Null (Start) then 0
         elsif Room = Unknown then Bytes
         else Word'Min (Room, Bytes));
      Bits : Word;

      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
      begin
         Add (Into, Object);
      end Visit;
   begin
      for Index in 1 .. Size / Each loop
         Bits :=
           Support.Word_At
             (Support.Element (Start, Index, Each), Standard'Address_Size);
         if Bits not in 0 .. Least - 1 then
            Lock;
            Each_With_Value (Bits, Visit'Access);
            Unlock;
         end if;
      end loop;
   end Keep_Contents;

   procedure Let_Go (First : Edge_Access; List : Edge_List; From : Place) is
      Item : Edge_Access := First;
      Next : Edge_Access;
   begin
      while Item /= null loop
         Next := Item.Next (List);
         if Item.Where.From = From.From
           and then Item.Where.Moment < From.Moment
           and then (List = Of_Pool or else Item.Where.Holder = From.Holder)
           and then (not From.Parted
                     or else (Item.Where.Parted
                              and then Item.Where.Part.Bits = From.Part.Bits))
         then
            Unlink (Item);
         end if;
         Item := Next;
      end loop;
   end Let_Go;

   procedure Let_Go (From : Place) is
      Where  : Place := From;
      Holder : Ticket;
   begin
      Lock;
      Holder := Find (From.Holder);
      while Holder /= null loop
         Where.Holder := Holder.Handle;
         Let_Go (Base (Holder).Keeps, Of_Holder, Where);
         Holder := Twin (Holder);
      end loop;
      Unlock;
      Collect;
   end Let_Go;

   procedure Let_Go_Everywhere (From : Place) is
   begin
      Lock;
      Let_Go (Shared.Edges (From.From mod Pool_Lists'Length), Of_Pool, From);
      Unlock;
      Collect;
   end Let_Go_Everywhere;

   procedure Mark (Marker, Holder : Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Entered (Marker);
      Object.Is_Noted := True;
      Object.Marked := (Holder => Holder, Moment => Now, others => <>);
      Unlock;
   end Mark;

   procedure Let_Go_Marked (From : Pool; Marker : Key) is
      Object : Ticket;
      Where  : Place;
   begin
      Lock;
      Object := Find (Marker);
      if Object /= null then
         Where := Object.Marked;
      end if;
      Unlock;
      Where.From := From;
      if Where.Moment /= 0 then
         Let_Go (Where);
      end if;
   end Let_Go_Marked;

end Pools;
