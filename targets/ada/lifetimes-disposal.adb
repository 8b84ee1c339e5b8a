with Ada.Unchecked_Deallocation;
with GNAT.OS_Lib;
with GNAT.Task_Lock;

with Binding_Root.Lifetimes.Ledger;

package body Binding_Root.Lifetimes.Disposal is

   use GNAT.Task_Lock;
   use Ledger;

   procedure Delete is new Ada.Unchecked_Deallocation (Node, Ticket);
   procedure Delete is new Ada.Unchecked_Deallocation
     (System.Storage_Elements.Storage_Array, Value_Access);

   procedure Free_In_C (Object : Ticket; Refused : not null access Boolean);

   --  These need the lock

   function Next_To_Free (Object : Ticket) return Ticket;
   --  The newest owned descendant with no owned node in between

   function Next_Derived (Object : Ticket) return Ticket;
   --  An owned node that dies with it, and has some other parent

   function Next_Holder (Object : Ticket) return Ticket;
   --  One that keeps it, and can go now since one of its ancestors is going

   function Next_Dropped return Ticket;
   --  Takes it from the queue

   procedure Look_At (Object : Ticket);
   --  Gives the lock up while C runs

   procedure Free_Dropped (Object, Queued : Ticket);
   --  Likewise. If it has to wait, the pinned node Queued does so for it.

   procedure Drain_Cycle (Object : Ticket);
   --  Likewise. One of a cycle must go while another still keeps it.

   procedure Queue_Again (From : in out Queue);

   procedure Shut_Down;
   --  Frees what only the end of the program lets go of

   function Heeds_Captures (Object : Ticket) return Boolean is
     (Object.Rules /= null and then Object.Rules.Heeds_Captures);

   function This_Process return Integer is
     (GNAT.OS_Lib.Pid_To_Integer (GNAT.OS_Lib.Current_Process_Id));

   procedure Free_In_C (Object : Ticket; Refused : not null access Boolean) is
      Handle : constant System.Address := Object.Value.all'Address;
      Before : constant Word :=
        (if Object.Within = null or else Object.Within.Current = null
         then Object.Which
         else Object.Within.Current.all);

      procedure Switch (Which : Word);

      procedure Switch (Which : Word) is
      begin
         if Before /= Object.Which then
            Object.Within.Enter (Which);
         end if;
      end Switch;
   begin
      Switch (Object.Which);
      begin
         Object.Rules.Wait.all;
         if Object.Keeps /= null then
            Object.Rules.Drain (Handle);
         end if;
         Object.Rules.Free (Handle, Refused);
      exception
         when others =>
            Switch (Before);
            raise;
      end;
      Switch (Before);
   end Free_In_C;

   procedure Free
     (Object        : Ticket;
      Refused       : not null access Boolean;
      Is_Dropped    : Boolean := False;
      Only_Children : Boolean := False)
   is
      Heeds : constant Boolean := Is_Dropped and then Heeds_Captures (Object);

      procedure Settle;
      procedure Run;

      procedure Settle is
      begin
         Lock;
         Object.Freer := null;
         Shared.Under_Way := Shared.Under_Way - Boolean'Pos (Heeds);
         Me.Under_Way := Me.Under_Way - Boolean'Pos (Heeds);
         if not (Refused.all or else Only_Children) then
            Bury (Object);
         end if;
         Unlock;
      end Settle;

      procedure Run is
         Is_Mine : Boolean;
      begin
         Lock;
         while Object.Freer not in null | Me loop
            Unlock;
            delay 0.000_1;
            Lock;
         end loop;
         Is_Mine :=
           Object.State in Owned | Manual
           and then Object.Freer = null
           and then not (Heeds and then Is_Capturing);
         if Is_Mine then
            Shared.Under_Way := Shared.Under_Way + Boolean'Pos (Heeds);
            Me.Under_Way := Me.Under_Way + Boolean'Pos (Heeds);
            Object.Freer := Me;
         end if;
         Unlock;
         if not Is_Mine then
            return;
         end if;
         begin
            Refused.all := True;
            Free_Children (Object);
            Refused.all := False;
            if Object.State /= Gone
              and then Object.Rules /= null
              and then not Only_Children
            then
               Free_In_C (Object, Refused);
            end if;
         exception
            when others =>
               Settle;
               raise;
         end;
         Settle;
      end Run;
   begin
      Refused.all := False;

      --  The package's lock comes first, or a thread that has it might wait
      --  above for one that needs it

      if Object.Rules = null or else Object.Rules.Under_Lock = null then
         Run;
      else
         Object.Rules.Under_Lock (Run'Access);
      end if;
   end Free;

   function Next_To_Free (Object : Ticket) return Ticket is
      Child : Ticket := Object.Children;
      Found : Ticket;
   begin
      while Child /= null and then Found = null loop
         Found :=
           (if Child.Freer = Me then null
            elsif Child.State in Owned | Manual then Child
            else Next_To_Free (Child));
         Child := Child.Next;
      end loop;
      return Found;
   end Next_To_Free;

   function Next_Derived (Object : Ticket) return Ticket is
      Member : Ticket;
   begin
      Gather (Object);
      Member := Object.Next_Seen;
      while Member /= null
        and then (Member.State not in Owned | Manual or else Member.Freer = Me)
      loop
         Member := Member.Next_Seen;
      end loop;
      return Member;
   end Next_Derived;

   function Next_Holder (Object : Ticket) return Ticket is
      function Is_Going (Holder : Ticket) return Boolean;

      function Is_Going (Holder : Ticket) return Boolean is
         Above  : Ticket := Holder.Parent;
         Member : Ticket := Holder;
      begin
         while Above /= null and then Above.Freer /= Me loop
            Above := Above.Parent;
         end loop;
         if Above = null or else Holder.State not in Owned | Manual then
            return False;
         end if;

         --  In a cycle, it or one of its descendants is already waiting

         Gather (Holder);
         while Member /= null and then Member.Freer = null loop
            Member := Member.Next_Seen;
         end loop;
         return Member = null;
      end Is_Going;

      Item : Edge_Access := Object.Keepers;
   begin
      while Item /= null and then not Is_Going (Item.Holder) loop
         Item := Item.Next (Of_Object);
      end loop;
      return (if Item = null then null else Item.Holder);
   end Next_Holder;

   function Is_Put_Off (Object : Ticket; Frees_Kept : Boolean) return Boolean
   is
      Member           : Ticket := Object;
      Is_Used, Is_Held : Boolean := False;
   begin
      Lock;
      if Object.State in Owned | Manual then
         Gather (Object);
         Is_Held := not Frees_Kept and then Is_Kept (Object, Loosely => False);
         Is_Used := Is_In_Use (Object);
         while Member /= null and then not Is_Used loop
            Is_Used := Member.Freer = Me;
            Member := Member.Next_Seen;
         end loop;
      end if;
      if Is_Used or else Is_Held then
         Member := Object;
         while Member /= null loop
            Member.Is_Open := False;
            Member.Is_Closed := True;
            if Member.State in Owned | Manual then
               Member.State := Owned;
               Member.Process := This_Process;
            end if;
            Member := Member.Next_Seen;
         end loop;
         if not Is_Held then
            Remind (Object);
            Note_Overdue;
         end if;
      end if;
      Unlock;
      return Is_Used or else Is_Held;
   end Is_Put_Off;

   procedure Free_Children (Object : Ticket) is
      Child   : Ticket;
      Refused : aliased Boolean;
   begin
      Lock;
      loop
         Child := Next_To_Free (Object);
         Child := (if Child = null then Next_Derived (Object) else Child);
         Child := (if Child = null then Next_Holder (Object) else Child);
         exit when Child = null;
         Pin (Child);
         Unlock;
         begin
            Free (Child, Refused'Access);
         exception
            when others =>
               if Refused then
                  Lock;
                  Unpin (Child);
                  Unlock;
                  raise;
               end if;
         end;
         Lock;
         Unpin (Child);
      end loop;
      Unlock;
   end Free_Children;

   --  Another thread's may still be in use by the call that it is inside

   function Next_Dropped return Ticket is
      Object   : Ticket := Shared.Dropped.First;
      Previous : Ticket;
   begin
      while Object /= null and then Object.Dropper not in null | Me loop
         Previous := Object;
         Object := Object.Next_Queued;
      end loop;
      if Object = null then
         return null;
      elsif Previous = null then
         Shared.Dropped.First := Object.Next_Queued;
      else
         Previous.Next_Queued := Object.Next_Queued;
      end if;
      if Shared.Dropped.Last = Object then
         Shared.Dropped.Last := Previous;
      end if;
      Object.Users := Object.Users - 1;
      return Object;
   end Next_Dropped;

   procedure Drain_Cycle (Object : Ticket) is
      Holders : Queue;
      Member  : Ticket := Object;
   begin
      while Member /= null loop
         if Member.State = Owned
           and then Member.Rules /= null
           and then Member.Keeps /= null
           and then Member.Process = This_Process
         then
            Pin (Member);
            Append (Holders, Member);
         end if;
         Member := Member.Next_Seen;
      end loop;
      while Holders.First /= null loop
         Member := Holders.First;
         Holders.First := Member.Next_Queued;
         if Member.State = Owned then
            Unlock;
            Member.Rules.Drain (Member.Value.all'Address);
            Lock;
         end if;
         Unpin (Member);
      end loop;
   end Drain_Cycle;

   procedure Free_Dropped (Object, Queued : Ticket) is
      Refused : aliased Boolean := False;

      --  Its cycle may end with its children, and its holders then go first

      Only_Children : constant Boolean :=
        Object = Queued
        and then Object.Keepers /= null
        and then Next_To_Free (Object) /= null;
   begin
      if Heeds_Captures (Object)
        and then (Is_Capturing or else Shared.Postponements > 0)
      then
         Append (Shared.Postponed, Queued);
         return;
      elsif Object = Queued and then Object.Next_Seen /= null then
         Drain_Cycle (Object);
      end if;
      Unlock;
      begin
         Free (Object, Refused'Access, True, Only_Children);
      exception
         when others =>
            null;  --  Nobody is there to be told
      end;
      Lock;
      if Refused then
         Append (Shared.Refused, Queued);
      else
         Unpin (Queued);
      end if;
   end Free_Dropped;

   procedure Look_At (Object : Ticket) is
      Last : Ticket := Object;
   begin
      if Object.Users > 0 or else Object.Is_Idle then
         null;
      elsif Object.Closes /= null then
         Gather (Object.Closes);
         if Object.Closes.State /= Owned
           or else Is_Kept (Object.Closes, Loosely => True)
         then
            Unpin (Object.Closes);
            Delete (Last);
         else
            Pin (Object);
            Free_Dropped (Object.Closes, Queued => Object);
         end if;
      elsif Object.State = Gone then
         if Object.Tell /= null then
            Object.Tell (Object.Data);
         end if;
         Delete_Notes (Last);
         Delete (Last.Value);
         Delete (Last);
      elsif Is_Needed (Object) then
         null;
      elsif Object.State /= Owned then
         if Object.Children /= null or else Object.Keepers /= null then

            --  It is in a cycle, which can only go through its parent

            if Object.Parent /= null then
               Suspect (Object.Parent);
            end if;
         elsif Object.State = Borrowed and then Object.Serial /= 0 then
            Rest (Object);
            Suspect (Object.Parent);
         elsif Object.Derived /= null and then Object.State = Unowned then
            null;  --  Those must hear when it is freed
         elsif Object.Parent /= null or else not Object.Is_Noted then
            Move_Derived (Object, Object.Source);
            Bury (Object);
         end if;
      elsif Object.Rules /= null and then Object.Process /= This_Process then
         Object.State := Manual;
      else
         Pin (Object);
         Free_Dropped (Object, Queued => Object);
      end if;
   end Look_At;

   procedure Queue_Again (From : in out Queue) is
      Object : Ticket;
   begin
      while From.First /= null loop
         Object := From.First;
         From.First := Object.Next_Queued;
         Object.Dropper := Me;
         Append (Shared.Dropped, Object);
      end loop;
   end Queue_Again;

   procedure Collect is
      Self    : constant Thread_Access := Me;
      Refused : Queue;
      Object  : Ticket;
   begin
      Lock;
      if Self.Holding_Back = 0 then
         Self.Holding_Back := 1;
         Refused := Shared.Refused;
         Shared.Refused := (null, null);
         loop
            if not Is_Capturing and then Shared.Postponements = 0 then
               Queue_Again (Shared.Postponed);
            end if;
            Object := Next_Dropped;
            if Object /= null then
               Look_At (Object);
            else

               --  These come last, since the others may be why they refused

               exit when Refused.First = null;
               Queue_Again (Refused);
            end if;
         end loop;
         Self.Holding_Back := 0;
      end if;
      Note_Overdue;
      Unlock;
   end Collect;

   --  C may read a copy until the process ends, so those stay

   procedure Shut_Down is
      procedure Let_Go (Holder : Ticket);

      procedure Let_Go (Holder : Ticket) is
         Item : Edge_Access := Holder.Keeps;
         Next : Edge_Access;
      begin
         while Holder.State = Unowned and then Item /= null loop
            Next := Item.Next (Of_Holder);
            if Item.Object.Tell = null then
               Unlink (Item);
            end if;
            Item := Next;
         end loop;
      end Let_Go;

      Object : Ticket;
      Before : Word;
      Tally  : Word := 0;
      --  It changes whenever the set of refused nodes does
   begin
      Lock;
      while Is_Capturing loop
         Close_Capture (Shared.Open);
      end loop;
      Each (Let_Go'Access);
      Object := Shared.Dropped.First;
      while Object /= null loop
         Object.Dropper := null;
         Object := Object.Next_Queued;
      end loop;
      Unlock;

      --  One that refuses may give way once another has gone

      loop
         Before := Tally;
         Collect;
         Tally := 0;
         Object := Shared.Refused.First;
         while Object /= null loop
            Tally :=
              Tally + (if Object.Closes = null then Object.Serial
                       else Object.Closes.Serial);
            Object := Object.Next_Queued;
         end loop;
         exit when Tally = Before;
      end loop;
   end Shut_Down;

   --  It is finalized after every unit that can name this binding's owners

   package Program is
      type Watch is new Ada.Finalization.Limited_Controlled with null record;

      overriding procedure Finalize (Self : in out Watch);
   end Program;

   package body Program is
      overriding procedure Finalize (Self : in out Watch) is
      begin
         if Has_Joined then
            Shared.Bindings := Shared.Bindings - 1;
            if Shared.Bindings = 0 then
               Shut_Down;
            end if;
         end if;
      end Finalize;
   end Program;

   Watcher : Program.Watch with Unreferenced;

end Binding_Root.Lifetimes.Disposal;
