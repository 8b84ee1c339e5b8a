with Ada.Containers.Ordered_Maps;
with Ada.Unchecked_Deallocation;
with GNAT.Task_Lock;

package body Binding_Root.Lifetimes.Ledger is

   use GNAT.Task_Lock;
   use System.Storage_Elements;

   function "<" (Left, Right : Key) return Boolean is
     (if Left.Of_Kind = Right.Of_Kind then Left.Bits < Right.Bits
      else Left.Of_Kind < Right.Of_Kind);

   package Maps is new Ada.Containers.Ordered_Maps (Key, Ticket);

   --  C may use what it keeps until the process ends, so the table stays too

   type Map_Access is access Maps.Map;
   pragma No_Heap_Finalization (Map_Access);

   Table : constant Map_Access := new Maps.Map;

   type Tickets is array (Positive range <>) of Ticket;
   type Tickets_Access is access Tickets;

   procedure Delete is new Ada.Unchecked_Deallocation (Node, Ticket);
   procedure Delete is new Ada.Unchecked_Deallocation (Kept, Kept_Access);
   procedure Delete is
     new Ada.Unchecked_Deallocation (Storage_Array, Value_Access);
   procedure Delete is
     new Ada.Unchecked_Deallocation (Tickets, Tickets_Access);

   procedure Unlink (Object : Ticket);
   --  From its siblings

   function Find (Handle : Key) return Ticket is
      Place : constant Maps.Cursor := Table.Floor (Handle);
      Found : Ticket;
   begin
      if not Maps.Has_Element (Place) then
         return null;
      end if;
      Found := Maps.Element (Place);
      if Found.Handle = Handle
        or else (Handle.Of_Kind = Memory
                 and then Found.Size > 0
                 and then Handle.Bits < Found.Handle.Bits + Found.Size)
      then
         return Found;
      end if;
      return null;
   end Find;

   function Entered (Handle : Key) return Ticket is
      Object : Ticket := Find (Handle);
   begin
      if Object = null then
         Object := new Node'(Handle => Handle, others => <>);
         Table.Insert (Handle, Object);
      end if;
      return Object;
   end Entered;

   procedure Enter (Object : Ticket) is
   begin
      Table.Include (Object.Handle, Object);
   end Enter;

   procedure Attach (Object : Ticket; Parent : Key) is
      Above : Ticket := Find (Parent);
   begin
      while Above /= null and then Above /= Object loop
         Above := Above.Parent;
      end loop;
      if Parent = No_Key or else Above /= null or else Object.Parent /= null
      then
         return;
      end if;
      Object.Parent := Entered (Parent);
      Object.Parent.References := Object.Parent.References + 1;
      Object.Next := Object.Parent.First_Child;
      if Object.Next /= null then
         Object.Next.Previous := Object;
      end if;
      Object.Parent.First_Child := Object;
   end Attach;

   procedure Unlink (Object : Ticket) is
   begin
      if Object.Previous /= null then
         Object.Previous.Next := Object.Next;
      elsif Object.Parent /= null and then Object.Parent.First_Child = Object
      then
         Object.Parent.First_Child := Object.Next;
      end if;
      if Object.Next /= null then
         Object.Next.Previous := Object.Previous;
      end if;
      Object.Previous := null;
      Object.Next := null;
   end Unlink;

   function Condemn (Object : Ticket) return Status is
      Was : constant Status := Object.State;
   begin
      if Find (Object.Handle) = Object then
         Table.Delete (Object.Handle);
      end if;
      Unlink (Object);
      Object.State := Gone;
      Object.References := Object.References + 1;
      return Was;
   end Condemn;

   procedure Drop (Object : Ticket) is
      Last : Ticket := Object;
      Was  : Status;
   begin
      if Object = null then
         return;
      end if;
      Lock;
      Object.References := Object.References - 1;
      if Object.References > 0
        or else Object.State = Manual
        or else (Object.State = Unowned and then Object.Keeps /= null)
      then
         Unlock;
      elsif Object.State = Gone then
         Unlock;
         Delete (Last.Value);
         Delete (Last);
      else
         Was := Condemn (Object);
         Unlock;
         Dispose (Object, Was);
      end if;
   end Drop;

   procedure Dispose (Object : Ticket; Was : Status; In_C : Boolean := True) is
   begin
      Dispose_Children (Object, In_C);
      begin
         if In_C and then Was in Owned | Manual then
            Free_In_C (Object);
         end if;
      exception
         when others =>
            null;  --  Nobody is there to be told
      end;
      Release (Object);
   end Dispose;

   procedure Dispose_Children (Object : Ticket; In_C : Boolean := True) is
      Child : Ticket;
      Was   : Status;
   begin
      loop
         Lock;
         Child := Object.First_Child;
         exit when Child = null;
         Was := Condemn (Child);
         Unlock;
         Dispose (Child, Was, In_C);
      end loop;
      Unlock;
   end Dispose_Children;

   procedure Free_In_C (Object : Ticket) is
      Before : constant Word :=
        (if Object.Within = null then Object.Which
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
         Object.Free (Object.Value.all'Address);
      exception
         when others =>
            Switch (Before);
            raise;
      end;
      Switch (Before);
   end Free_In_C;

   procedure For_All (Visit : not null access procedure (Object : Ticket)) is
      Objects : Tickets_Access;
      Place   : Maps.Cursor;
   begin
      Lock;
      Objects := new Tickets (1 .. Natural (Table.Length));
      Place := Table.First;
      for Object of Objects.all loop
         Object := Maps.Element (Place);
         Object.References := Object.References + 1;
         Maps.Next (Place);
      end loop;
      Unlock;
      for Object of Objects.all loop
         Visit (Object);
      end loop;
      for Object of Objects.all loop
         Drop (Object);
      end loop;
      Delete (Objects);
   end For_All;

   procedure Release (Item : Ticket) is
      Keeps, First : Kept_Access;
      Parent       : Ticket;
   begin
      if Item = null then
         return;
      end if;
      Lock;
      Keeps := Item.Keeps;
      Parent := Item.Parent;
      Item.Keeps := null;
      Item.Parent := null;
      Unlock;
      while Keeps /= null loop
         First := Keeps;
         Keeps := First.Next;
         Drop (First.Object);
         Support.Release (First.Copy);
         if First.Tell /= null then
            First.Tell (First.Data);
         end if;
         Delete (First);
      end loop;
      Drop (Parent);
      Drop (Item);
   end Release;

end Binding_Root.Lifetimes.Ledger;
