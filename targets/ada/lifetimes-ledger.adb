with Ada.Unchecked_Deallocation;
with GNAT.Task_Lock;

with Binding_Root.Lifetimes.Trees;

package body Binding_Root.Lifetimes.Ledger is

   use Trees;

   procedure Delete is new Ada.Unchecked_Deallocation (Edge, Edge_Access);
   procedure Delete is
     new Ada.Unchecked_Deallocation (Capture, Capture_Access);

   procedure Remove (Object : Ticket);
   --  From the table

   procedure Join_Siblings (Object : Ticket; First : in out Ticket);

   procedure Leave_Siblings (Object : Ticket);

   procedure Wake (Object : Ticket);
   --  It needs its parent again

   procedure Push
     (First : in out Edge_Access; Item : Edge_Access; List : Edge_List);

   procedure Pull
     (First : in out Edge_Access; Item : Edge_Access; List : Edge_List);

   procedure Join_Now with No_Inline;

   Own_Thread : aliased Thread := (0, 0, null)
     with Thread_Local_Storage;

   function This_Thread return Thread_Access is (Own_Thread'Access);

   procedure Join_Now is
   begin
      GNAT.Task_Lock.Lock;
      if not Has_Joined then
         Shared.Bindings := Shared.Bindings + 1;
         if Shared.This_Thread = null then
            Shared.This_Thread := This_Thread'Access;
         end if;
         Has_Joined := True;
      end if;
      GNAT.Task_Lock.Unlock;
   end Join_Now;

   procedure Join is
   begin
      if not Has_Joined then
         Join_Now;
      end if;
   end Join;

   function Me return Thread_Access is
   begin
      Join;
      return Shared.This_Thread.all;
   end Me;

   function Now return Word is
   begin
      Join;
      Shared.Clock := Shared.Clock + 1;
      return Shared.Clock;
   end Now;

   ---------------
   -- The table --
   ---------------

   function Tree_Of (Handle : Key) return Ticket is
     (if Handle.Of_Kind = Memory then Shared.Blocks else Shared.Handles);

   function Made (Handle : Key) return Ticket is
      Object : constant Ticket :=
        new Node'(Handle => Handle, Serial => Now, others => <>);
   begin
      if Handle.Of_Kind = Memory then
         Insert (Shared.Blocks, Object);
      else
         Insert (Shared.Handles, Object);
      end if;
      return Object;
   end Made;

   function Made (Tell : Notice; Data : System.Address) return Ticket is
     (new Node'(State => Owned, Tell => Tell, Data => Data, others => <>));

   function Made (From : in out Support.Buffer; Size : Word) return Ticket is
      Object : constant Ticket :=
        Made ((Memory, Support.To_Word (Support.Start (From))));
   begin
      Object.State := Owned;
      Object.Size := Size;
      Object.Tell := Support.Free_Block'Access;
      Support.Surrender (From, Object.Data);
      Clear_Inside (Object);
      return Object;
   end Made;

   function Find (Handle : Key) return Ticket is
      Found : Ticket := Floor (Tree_Of (Handle), Handle, Word'Last);
   begin
      if Found = null or else Found.Handle = Handle then
         return Found;
      end if;

      --  A block may be a part of its parent

      while Handle.Of_Kind = Memory
        and then Found /= null
        and then Found.Handle.Of_Kind = Memory
      loop
         if Handle.Bits >= Found.Handle.Bits
           and then Found.Size > 0
           and then Handle.Bits < Found.Handle.Bits + Found.Size
         then
            return Found;
         end if;
         Found := Found.Parent;
      end loop;
      return null;
   end Find;

   function Entered (Handle : Key) return Ticket is
      Object : constant Ticket := Find (Handle);
   begin
      return (if Object = null then Made (Handle) else Object);
   end Entered;

   function Before (Object : Ticket) return Ticket is
     (Floor (Tree_Of (Object.Handle), Object.Handle, Object.Serial - 1));

   function Twin (Object : Ticket) return Ticket is
      Found : constant Ticket := Before (Object);
   begin
      return
        (if Found /= null and then Found.Handle = Object.Handle then Found
         else null);
   end Twin;

   function Find_Owned (Handle : Key) return Ticket is
      Newest : constant Ticket := Find (Handle);
      Found  : Ticket := Newest;
   begin
      while Found /= null and then (Found.Is_Taken or Found.Is_Closed) loop
         Found := Twin (Found);
      end loop;
      return (if Found = null then Newest else Found);
   end Find_Owned;

   procedure Each_With_Value
     (Bits : Word; Visit : not null access procedure (Object : Ticket))
   is
      Found : Ticket := Floor (Shared.Handles, (Kind'Last, Bits), Word'Last);
   begin
      while Found /= null and then Found.Handle.Bits = Bits loop
         Visit (Found);
         Found := Floor (Shared.Handles, Found.Handle, 0);
      end loop;
      Found := Find ((Memory, Bits));
      if Found /= null then
         Visit (Found);
      end if;
   end Each_With_Value;

   --  A node that is buried meanwhile still has its key, since only the queue
   --  of dropped nodes deletes one

   procedure Each (Visit : not null access procedure (Object : Ticket)) is
      Found : Ticket;
   begin
      for Of_Kind in Kind range Memory .. Memory + 1 loop
         Found :=
           Floor (Tree_Of ((Of_Kind, 0)), (Kind'Last, Word'Last), Word'Last);
         while Found /= null loop
            Visit (Found);
            Found := Before (Found);
         end loop;
      end loop;
   end Each;

   procedure Remove (Object : Ticket) is
   begin
      if Object.Handle.Of_Kind = Memory then
         Remove (Shared.Blocks, Object);
      else
         Remove (Shared.Handles, Object);
      end if;
   end Remove;

   procedure Forget (Object : Ticket) is
   begin
      Remove (Object);
      Object.Serial := 0;
      Wake (Object);
      Suspect (Object);
   end Forget;

   procedure Delete_Notes (Object : Ticket) is
      procedure Delete is new Ada.Unchecked_Deallocation (Note, Note_Access);

      First : Note_Access;
   begin
      while Object.Notes /= null loop
         First := Object.Notes;
         Object.Notes := First.Next;
         Delete (First);
      end loop;
   end Delete_Notes;

   procedure Clear_Inside (Object : Ticket) is
      First       : constant Word := Object.Handle.Bits;
      Found, Next : Ticket;
   begin
      if Object.Handle.Of_Kind /= Memory or else Object.Size <= 0 then
         return;
      end if;
      Found :=
        Floor (Shared.Blocks, (Memory, First + Object.Size - 1), Word'Last);
      while Found /= null and then Found.Handle.Bits > First loop
         Next := Before (Found);
         if Found.State in Unowned | Borrowed then
            Forget (Found);
         end if;
         Found := Next;
      end loop;
   end Clear_Inside;

   --------------------------
   -- Parents and children --
   --------------------------

   function Base (Object : Ticket) return Ticket is
     (if Object.State = Borrowed then Base (Object.Parent) else Object);

   procedure Join_Siblings (Object : Ticket; First : in out Ticket) is
   begin
      Object.Next := First;
      if First /= null then
         First.Previous := Object;
      end if;
      First := Object;
   end Join_Siblings;

   procedure Leave_Siblings (Object : Ticket) is
   begin
      if Object.Previous /= null then
         Object.Previous.Next := Object.Next;
      elsif Object.Is_Idle then
         Object.Parent.Idle := Object.Next;
      else
         Object.Parent.Children := Object.Next;
      end if;
      if Object.Next /= null then
         Object.Next.Previous := Object.Previous;
      end if;
      Object.Previous := null;
      Object.Next := null;
      Object.Is_Idle := False;
   end Leave_Siblings;

   procedure Wake (Object : Ticket) is
   begin
      if Object.Is_Idle then
         Leave_Siblings (Object);
         Join_Siblings (Object, Object.Parent.Children);
         Wake (Object.Parent);
      end if;
   end Wake;

   function Is_Under (Object, Above : Ticket) return Boolean is
      Current : Ticket := Object;
   begin
      if Above.Children = null and then Above.Idle = null then
         return Object = Above;
      end if;
      while Current not in null | Above loop
         Current := Current.Parent;
      end loop;
      return Current /= null;
   end Is_Under;

   procedure Attach (Object, Parent : Ticket) is
   begin
      if Object.Parent = null then
         Move (Object, Parent);
      end if;
   end Attach;

   procedure Move (Object, Parent : Ticket) is
   begin
      if Is_Under (Parent, Object) then
         return;
      elsif Object.Parent /= null then
         Leave_Siblings (Object);
         Suspect (Object.Parent);
      end if;
      Object.Parent := Parent;
      Join_Siblings (Object, Parent.Children);
      Wake (Parent);
   end Move;

   procedure Set_Source (Object, Source : Ticket) is
   begin
      if Object.Previous_Derived /= null then
         Object.Previous_Derived.Next_Derived := Object.Next_Derived;
      elsif Object.Source /= null then
         Object.Source.Derived := Object.Next_Derived;
      end if;
      if Object.Next_Derived /= null then
         Object.Next_Derived.Previous_Derived := Object.Previous_Derived;
      end if;
      Object.Source := Source;
      Object.Previous_Derived := null;
      Object.Next_Derived := (if Source = null then null else Source.Derived);
      if Object.Next_Derived /= null then
         Object.Next_Derived.Previous_Derived := Object;
      end if;
      if Source /= null then
         Source.Derived := Object;
      end if;
   end Set_Source;

   procedure Move_Derived (From, To : Ticket) is
   begin
      while From.Derived /= null loop
         Set_Source (From.Derived, To);
      end loop;
   end Move_Derived;

   procedure Rest (Object : Ticket) is
   begin
      Leave_Siblings (Object);
      Join_Siblings (Object, Object.Parent.Idle);
      Object.Is_Idle := True;

      --  C may free it unseen, and give its memory to a larger block

      Object.Size := Unknown;
   end Rest;

   -----------
   -- Edges --
   -----------

   procedure Push
     (First : in out Edge_Access; Item : Edge_Access; List : Edge_List) is
   begin
      Item.Previous (List) := null;
      Item.Next (List) := First;
      if First /= null then
         First.Previous (List) := Item;
      end if;
      First := Item;
   end Push;

   procedure Pull
     (First : in out Edge_Access; Item : Edge_Access; List : Edge_List) is
   begin
      if Item.Previous (List) = null then
         First := Item.Next (List);
      else
         Item.Previous (List).Next (List) := Item.Next (List);
      end if;
      if Item.Next (List) /= null then
         Item.Next (List).Previous (List) := Item.Previous (List);
      end if;
   end Pull;

   procedure Link (Holder, Object : Ticket; Where : Place) is
      function Is_It (Item : Edge_Access) return Boolean is
        (Item.Holder = Holder
         and then Item.Object = Object
         and then Item.Where.Holder = Where.Holder
         and then Item.Where.From = Where.From
         and then Item.Where.Part = Where.Part);

      Held    : Edge_Access := Holder.Keeps;
      Holding : Edge_Access := Object.Keepers;
      Item    : Edge_Access;
   begin
      if Holder = Object then
         return;
      end if;

      --  Both lists would have it, so the shorter decides

      while Held /= null and then Holding /= null and then Item = null loop
         Item :=
           (if Is_It (Held) then Held
            elsif Is_It (Holding) then Holding
            else null);
         Held := Held.Next (Of_Holder);
         Holding := Holding.Next (Of_Object);
      end loop;
      if Item = null then
         Item := new Edge'(Where, Holder, Object, others => <>);
         Push (Holder.Keeps, Item, Of_Holder);
         Push (Object.Keepers, Item, Of_Object);
         Push (Shared.Edges (Where.From mod Pool_Lists'Length), Item, Of_Pool);
      end if;
      Item.Where.Moment := Now;
   end Link;

   procedure Unlink (Item : Edge_Access) is
      Last : Edge_Access := Item;
      List : constant Pool := Item.Where.From mod Pool_Lists'Length;
   begin
      Pull (Item.Holder.Keeps, Item, Of_Holder);
      Pull (Item.Object.Keepers, Item, Of_Object);
      Pull (Shared.Edges (List), Item, Of_Pool);
      Suspect (Item.Object);
      if Item.Object.Is_Closed then
         Remind (Item.Object);
      end if;
      if Item.Holder.State = Unowned and then Item.Holder.Keeps = null then
         Suspect (Item.Holder);
      end if;
      Delete (Last);
   end Unlink;

   procedure Move_Keeps (From, To : Ticket) is
      Item : Edge_Access;
   begin
      while From.Keeps /= null loop
         Item := From.Keeps;
         if Item.Object = To then
            Unlink (Item);
         else
            Pull (From.Keeps, Item, Of_Holder);
            Push (To.Keeps, Item, Of_Holder);
            Item.Holder := To;
         end if;
      end loop;
   end Move_Keeps;

   -------------------
   -- What lives on --
   -------------------

   procedure Pin (Object : Ticket) is
   begin
      Object.Users := Object.Users + 1;
      Wake (Object);
   end Pin;

   procedure Unpin (Object : Ticket) is
   begin
      Object.Users := Object.Users - 1;
      Suspect (Object);
   end Unpin;

   procedure Suspect (Object : Ticket) is
   begin
      if Object.Users = 0 then
         Object.Users := 1;
         Object.Dropper := Me;
         Append (Shared.Dropped, Object);
      end if;
   end Suspect;

   procedure Append (To : in out Queue; Object : Ticket) is
   begin
      Object.Next_Queued := null;
      if To.First = null then
         To.First := Object;
      else
         To.Last.Next_Queued := Object;
      end if;
      To.Last := Object;
   end Append;

   procedure Note_Overdue is
   begin
      if Shared.Is_Overdue /= (Shared.Dropped.First /= null) then
         Shared.Is_Overdue := not Shared.Is_Overdue;
         Add_Alerts (if Shared.Is_Overdue then 1 else -1);
      end if;
   end Note_Overdue;

   --  A queued node has a user, so what it needs is looked at again after it

   function Is_Needed (Object : Ticket) return Boolean is
      Search  : constant Word := Now;
      Last    : Ticket := Object;
      Current : Ticket := Object;
      Child   : Ticket;
      Item    : Edge_Access;

      function Lives_On (Other : Ticket) return Boolean;

      function Lives_On (Other : Ticket) return Boolean is
      begin
         if Other.Seen /= Search then
            Other.Seen := Search;
            Last.Next_Seen := Other;
            Last := Other;
            Last.Next_Seen := null;
         end if;
         return Other.Users > 0
           or else Other.State = Manual
           or else (Other.State = Unowned
                    and then (Other.Keeps /= null or else Other.Is_Plain));
      end Lives_On;
   begin
      if Lives_On (Object) then
         return True;
      end if;
      while Current /= null loop
         Child := Current.Children;
         while Child /= null loop
            if Lives_On (Child) then
               return True;
            end if;
            Child := Child.Next;
         end loop;
         Item := Current.Keepers;
         while Item /= null loop
            if Lives_On (Item.Holder) then
               return True;
            end if;
            Item := Item.Next (Of_Object);
         end loop;
         Current := Current.Next_Seen;
      end loop;
      return False;
   end Is_Needed;

   procedure Gather (First : Ticket; Are_Claimed : Boolean := False) is
      Search  : constant Word := Now;
      Last    : Ticket := First;
      Current : Ticket := First;
      Other   : Ticket;

      procedure Add (Object : Ticket);

      procedure Add (Object : Ticket) is
      begin
         if Object.Seen /= Search then
            Object.Seen := Search;
            Last.Next_Seen := Object;
            Last := Object;
            Last.Next_Seen := null;
         end if;
      end Add;
   begin
      Other := First;
      while Other /= null loop
         Add (Other);
         Other := (if Are_Claimed then Other.Next_Claimed else null);
      end loop;
      while Current /= null loop
         for Is_Idle in Boolean loop
            Other := (if Is_Idle then Current.Idle else Current.Children);
            while Other /= null loop
               Add (Other);
               Other := Other.Next;
            end loop;
         end loop;
         Other := Current.Derived;
         while Other /= null loop
            Add (Other);
            Other := Other.Next_Derived;
         end loop;
         Current := Current.Next_Seen;
      end loop;
   end Gather;

   function Is_In_Use (Family : Ticket) return Boolean is
      Call   : Caller_Access := Me.Innermost;
      Member : Ticket;

      function Has (Bits : Word) return Boolean is
        (Bits /= 0
         and then
           (Bits = Member.Handle.Bits
            or else (Member.Handle.Of_Kind = Memory
                     and then Member.Size > 0
                     and then Bits >= Member.Handle.Bits
                     and then Bits < Member.Handle.Bits + Member.Size)));

      function Is_Among (Using : Uses) return Boolean is
        (if Using (0) > Anything + Word (Using'Last) then Has (Using (0))
         else Using (0) = Anything
           or else (for some Index in 1 .. Integer (Using (0) - Anything) =>
                      Has (Using (Index))));
   begin
      while Call /= null loop
         Member := Family;
         while Member /= null loop
            if Is_Among (Call.Using) then
               return True;
            end if;
            Member := Member.Next_Seen;
         end loop;
         Call := Call.Outer;
      end loop;
      return False;
   end Is_In_Use;

   function Is_Kept (Family : Ticket; Loosely : Boolean) return Boolean is
      Open   : Capture_Access := Shared.Open;
      Member : Ticket;
      Item   : Edge_Access;
   begin

      --  Only the free would end such a capture, and no free that waits can
      --  run until then

      while Open /= null loop
         Member := Find (Open.On);
         if Member /= null and then Member.Seen = Family.Seen then
            return False;
         end if;
         Open := Open.Next;
      end loop;
      Member := Family;
      while Member /= null loop
         Item := Member.Keepers;
         while Item /= null loop
            if Item.Holder.Seen /= Family.Seen
              and then (Loosely or else not Item.Where.Loose)
            then
               return True;
            end if;
            Item := Item.Next (Of_Object);
         end loop;
         Member := Member.Next_Seen;
      end loop;
      return False;
   end Is_Kept;

   procedure Remind (Object : Ticket) is
      Root : Ticket := Object;
   begin
      while Root.Parent /= null and then Root.Parent.Is_Closed loop
         Root := Root.Parent;
      end loop;
      if Root.State /= Gone then
         Pin (Root);
         Suspect (new Node'(Closes => Root, others => <>));
      end if;
   end Remind;

   procedure Bury (Object : Ticket) is
      Holder     : constant Ticket := Base (Object);
      Item, Next : Edge_Access := Holder.Keeps;
      Open       : Capture_Access := Shared.Open;
      Other      : Ticket;
   begin
      if Object.State = Gone then
         return;
      end if;
      Object.State := Gone;
      Object.Is_Open := False;
      Set_Source (Object, null);

      --  A chain of these may be too long for the stack, so it is flattened

      while Object.Derived /= null loop
         Other := Object.Derived;
         Move_Derived (Other, Object);
         Bury (Other);
      end loop;
      Other := null;
      if Object.Serial /= 0 then
         Remove (Object);
         Other := Find (Object.Handle);
      end if;

      --  C's object lives on while it has another counted reference

      if Other /= null
        and then Other.Handle = Object.Handle
        and then Other.Rules = Object.Rules
        and then Other.State in Owned | Manual
        and then Holder = Object
      then
         Move_Keeps (Object, Other);
         Item := null;
         Open := null;
      end if;
      while Item /= null loop
         Next := Item.Next (Of_Holder);
         if Holder = Object
           or else (Item.Where.Holder = Object.Handle and Object.Serial /= 0)
         then
            Unlink (Item);
         end if;
         Item := Next;
      end loop;
      while Object.Keepers /= null loop
         Unlink (Object.Keepers);
      end loop;
      while Object.Children /= null loop
         Bury (Object.Children);
      end loop;
      while Object.Idle /= null loop
         Bury (Object.Idle);
      end loop;
      if Object.Parent /= null then
         Leave_Siblings (Object);
         Suspect (Object.Parent);
         Object.Parent := null;
      end if;
      Open := (if Open = null then null else Shared.Open);
      while Open /= null loop
         if Open.On = Object.Handle and then Object.Serial /= 0 then
            Close_Capture (Open);
            Open := Shared.Open;
         else
            Open := Open.Next;
         end if;
      end loop;
      Suspect (Object);
   end Bury;

   procedure Close_Capture (Item : Capture_Access) is
      Last     : Capture_Access := Item;
      Previous : Capture_Access := Shared.Open;
   begin
      if Previous = Item then
         Shared.Open := Item.Next;
      else
         while Previous.Next /= Item loop
            Previous := Previous.Next;
         end loop;
         Previous.Next := Item.Next;
      end if;
      Bury (Item.Keeper);
      Unpin (Item.Keeper);
      Delete (Last);
   end Close_Capture;

end Binding_Root.Lifetimes.Ledger;
