with Ada.Containers.Ordered_Maps;
with Ada.Unchecked_Deallocation;
with GNAT.Task_Lock;

package body Binding_Root.Lifetimes is

   --  The lock guards the table and the nodes, and is never held while C runs

   use GNAT.Task_Lock;
   use System.Storage_Elements;

   type Kept;
   type Kept_Access is access Kept;

   type Kept is limited record
      From   : Pool;
      Object : Ticket;
      Copy   : Support.Buffer;
      Next   : Kept_Access;
   end record;
   pragma No_Heap_Finalization (Kept_Access);

   type Status is (Unowned, Owned, Manual, Gone);
   --  Manual is owned, but not freed by dropping it

   type Value_Access is access Storage_Array;

   type Node is limited record
      Handle     : Key;
      State      : Status := Unowned;
      References : Natural := 0;
      Value      : Value_Access;
      Free       : Free_Procedure;
      Size       : Word := Unknown;
      Within     : Context_Access;
      Which      : Word := 0;
      Keeps      : Kept_Access;
      Parent, First_Child, Previous, Next : Ticket;
   end record;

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

   --  These need the lock

   function Find (Handle : Key) return Ticket;
   --  For memory, the block that Handle lies in

   function Entered (Handle : Key) return Ticket;
   --  Makes an unowned node if there is none

   procedure Unlink (Object : Ticket);
   --  From its siblings

   function Condemn (Object : Ticket) return Status;
   --  Marks it as gone and takes a reference for Freed. Returns what it was.

   --  These take it

   procedure Drop (Object : Ticket);

   procedure Dispose (Object : Ticket; Was : Status; In_C : Boolean := True);
   --  Frees a condemned object, and never raises

   procedure Dispose_Children (Object : Ticket; In_C : Boolean := True);

   procedure Free_In_C (Object : Ticket);

   procedure For_All (Visit : not null access procedure (Object : Ticket));

   procedure Empty_Pool (Object : Ticket; From : Pool; Stale : out Ticket);

   procedure Add (Holder : Key; Item : Kept_Access);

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
      Freed (Object);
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

   ------------
   -- Owners --
   ------------

   overriding procedure Adjust (Self : in out Owner) is
   begin
      if Self.Object /= null then
         Lock;
         Self.Object.References := Self.Object.References + 1;
         Unlock;
      end if;
   end Adjust;

   overriding procedure Finalize (Self : in out Owner) is
      Object : constant Ticket := Self.Object;
   begin
      Self.Object := null;
      Drop (Object);
   end Finalize;

   function Is_Open (Self : Owner'Class) return Boolean is
     (Self.Object /= null and then Self.Object.State /= Gone);

   function Size (Self : Owner'Class) return Word is
     (if Self.Object = null then 0 else Self.Object.Size);

   procedure Close (Self : Owner'Class) is
      Was : Status := Gone;
   begin
      Lock;
      if Self.Is_Open then
         Was := Condemn (Self.Object);
      end if;
      Unlock;
      if Was in Owned | Manual then
         Dispose_Children (Self.Object);
         Free_In_C (Self.Object);
      end if;
      if Was /= Gone then
         Freed (Self.Object);
      end if;
   exception
      when others =>
         Freed (Self.Object);
         raise;
   end Close;

   procedure Disown (Self : Owner'Class) is
   begin
      Lock;
      if Self.Is_Open then
         Self.Object.State := Unowned;
      end if;
      Unlock;
   end Disown;

   procedure Adopt
     (Self   : in out Owner'Class;
      Rules  : Handle_Rules;
      Handle : Storage_Array;
      Parent : Key;
      Size   : Word)
   is
      Own    : constant Key :=
        (Rules.Of_Kind, Support.Word_At (Handle'Address, Handle'Size));
      Which  : Word := 0;
      Object : Ticket;
   begin
      Self.Empty := False;
      if Rules.Nullable and then Own.Bits = 0 then
         return;
      elsif Rules.Within /= null then
         Which := Rules.Within.Current.all;
      end if;
      Lock;
      Object := Find (Own);

      --  A library that counts references may hand out one handle twice

      if Object = null or else Object.Handle /= Own or else Object.Free /= null
      then
         Object := new Node'(Handle => Own, others => <>);
         Table.Include (Own, Object);
      end if;
      Object.State := (if Rules.Automatic then Owned else Manual);
      Object.References := Object.References + 1;
      Object.Value := new Storage_Array'(Handle);
      Object.Free := Rules.Free;
      Object.Size := Size;
      Object.Within := Rules.Within;
      Object.Which := Which;
      if Parent /= No_Key and then Parent /= Own then
         Object.Parent := Entered (Parent);
         Object.Parent.References := Object.Parent.References + 1;
         Object.Next := Object.Parent.First_Child;
         if Object.Next /= null then
            Object.Next.Previous := Object;
         end if;
         Object.Parent.First_Child := Object;
      end if;
      Unlock;
      Self.Object := Object;
   end Adopt;

   procedure Require_Open (Self : Owner'Class; Name : String) is
   begin
      if Self.Empty then
         raise Support.Ownership_Error with "this owner has no " & Name;
      elsif Self.Object /= null and then Self.Object.State = Gone then
         raise Support.Ownership_Error with "this " & Name & " was freed";
      end if;
   end Require_Open;

   -----------
   -- Calls --
   -----------

   function Freeing (Handle : Key) return Ticket is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Handle);
      if Object = null
        or else Object.Handle /= Handle
        or else Condemn (Object) = Gone
      then
         Unlock;
         return null;
      end if;
      Unlock;
      Dispose_Children (Object);
      return Object;
   end Freeing;

   procedure Freed (Item : Ticket) is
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
         Delete (First);
      end loop;
      Drop (Parent);
      Drop (Item);
   end Freed;

   procedure Taken (Handle : Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Handle);
      if Object /= null then
         Object.State := Unowned;
         Object.References := Object.References + 1;
      end if;
      Unlock;
      Drop (Object);
   end Taken;

   procedure Add (Holder : Key; Item : Kept_Access) is
      Object : constant Ticket := Entered (Holder);
   begin
      Item.Next := Object.Keeps;
      Object.Keeps := Item;
   end Add;

   procedure Keep (Holder : Key; Into : Pool; Item : Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Item);
      if Object /= null
        and then Object.Value /= null
        and then Object /= Find (Holder)
      then
         Object.References := Object.References + 1;
         Add (Holder, new Kept'(From => Into, Object => Object, others => <>));
      end if;
      Unlock;
   end Keep;

   procedure Keep (Holder : Key; Into : Pool; Item : in out Support.Buffer) is
      Added : constant Kept_Access := new Kept'(From => Into, others => <>);
   begin
      Support.Move (Added.Copy, Item);
      Lock;
      Add (Holder, Added);
      Unlock;
   end Keep;

   procedure Empty_Pool (Object : Ticket; From : Pool; Stale : out Ticket) is
      Rest, Item : Kept_Access;
   begin
      Stale := null;
      Lock;
      Rest := Object.Keeps;
      Object.Keeps := null;
      while Rest /= null loop
         Item := Rest;
         Rest := Item.Next;
         if Item.From = From and then Stale = null then
            Stale := new Node'(No_Key, Gone, References => 1, others => <>);
         end if;
         declare
            Target : constant Ticket :=
              (if Item.From = From then Stale else Object);
         begin
            Item.Next := Target.Keeps;
            Target.Keeps := Item;
         end;
      end loop;
      Unlock;
   end Empty_Pool;

   procedure Replace (Holder : Key; From : Pool; Stale : out Ticket) is
      Object : Ticket;
   begin
      Stale := null;
      Lock;
      Object := Find (Holder);
      if Object /= null then
         Object.References := Object.References + 1;
         Empty_Pool (Object, From, Stale);
      end if;
      Unlock;
      Drop (Object);
   end Replace;

   procedure Let_Go (From : Pool; Holder : Key) is
      Stale : Ticket;
   begin
      Replace (Holder, From, Stale);
      Freed (Stale);
   end Let_Go;

   procedure Let_Go (From : Pool) is
      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
         Stale : Ticket;
      begin
         Empty_Pool (Object, From, Stale);
         Freed (Stale);
      end Visit;
   begin
      For_All (Visit'Access);
   end Let_Go;

   procedure Ended (Within : Context_Access; Which : Word) is
      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
         Was : Status := Gone;
      begin
         Lock;
         if Object.Within = Within
           and then Object.Which = Which
           and then Object.State /= Gone
         then
            Was := Condemn (Object);
         end if;
         Unlock;
         if Was /= Gone then
            Dispose (Object, Was, In_C => False);
         end if;
      end Visit;
   begin
      For_All (Visit'Access);
   end Ended;

   procedure One_Ended (Within : Context_Access) is
      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
      begin
         Lock;
         if Object.Within = Within and then Object.State = Owned then
            Object.State := Manual;
         end if;
         Unlock;
      end Visit;
   begin
      For_All (Visit'Access);
   end One_Ended;

   procedure Require_Room (Start, Bytes : Word; Parameter : String) is
      Block : Ticket;
      Room  : Word := Unknown;
   begin
      Lock;
      Block := Find ((Memory, Start));
      if Block /= null and then Block.Size /= Unknown then
         Room := Block.Size - (Start - Block.Handle.Bits);
      end if;
      Unlock;
      if Room /= Unknown then
         Support.Require_Room (Room, Bytes, Parameter);
      end if;
   end Require_Room;

end Binding_Root.Lifetimes;
