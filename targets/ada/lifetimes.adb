with GNAT.Task_Lock;

with Binding_Root.Lifetimes.Ledger;

package body Binding_Root.Lifetimes is

   use GNAT.Task_Lock;
   use Ledger;
   use System.Storage_Elements;

   procedure Empty_Pool (Object : Ticket; From : Pool; Stale : out Ticket);

   procedure Add (Holder : Key; Item : Kept_Access);
   --  Needs the lock

   procedure Do_Nothing (Handle : System.Address) is null;

   procedure Go_Back (Self : in out Claims);

   procedure Settle (Self : in out Claims; Are_Freed : Boolean);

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
         Release (Self.Object);
      end if;
   exception
      when others =>
         Release (Self.Object);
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
     (Self     : in out Owner'Class;
      Rules    : Handle_Rules;
      Handle   : Storage_Array;
      Parent   : Key;
      Size     : Word;
      Nullable : Boolean)
   is
      Own    : constant Key :=
        (Rules.Of_Kind, Support.Word_At (Handle'Address, Handle'Size));
      Which  : Word := 0;
      Object : Ticket;
   begin
      Self.Empty := False;
      if (Nullable or else Rules.Nullable) and then Own.Bits = 0 then
         return;
      elsif Rules.Within /= null then
         Which := Rules.Within.Current.all;
      end if;
      Lock;
      Object := Find (Own);

      --  A library that counts references may hand out one handle twice

      if Object = null
        or else Object.Handle /= Own
        or else Object.Free /= null
        or else Object.Claimed
      then
         Object := new Node'(Handle => Own, others => <>);
         Enter (Object);
      end if;
      Object.State := (if Rules.Automatic then Owned else Manual);
      Object.References := Object.References + 1;
      Object.Value := new Storage_Array'(Handle);
      Object.Free := Rules.Free;
      Object.Size := Size;
      Object.Within := Rules.Within;
      Object.Which := Which;
      Attach (Object, Parent);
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

   function Key_Of
     (Of_Kind : Kind; Handle : System.Address; Picture : String) return Key
   is
      Data : constant Storage_Array :=
        Support.Without_Padding (Handle, Picture);
   begin
      return Key_Of (Of_Kind, Data'Address, Data'Length * System.Storage_Unit);
   end Key_Of;

   procedure Claim (Self : in out Claims; Handle : Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Handle);
      if Object = null or else Object.Handle /= Handle then
         Unlock;
         return;
      elsif Object.Claimed then
         if Object.Was /= Unowned then
            Unlock;
            raise Support.Ownership_Error with "a handle would be freed twice";
         end if;
         Unlock;
         return;
      elsif Object.Within /= null then
         if Self.Within /= null
           and then (Self.Within /= Object.Within
                     or else Self.Which /= Object.Which)
         then
            Unlock;
            raise Support.Ownership_Error
              with "the handles belong to different contexts";
         end if;
         Self.Within := Object.Within;
         Self.Which := Object.Which;
      end if;

      --  While it is unowned, neither its parent nor a callback can free it

      Object.Claimed := True;
      Object.Was := Object.State;
      Object.State := Unowned;
      Object.References := Object.References + 1;
      if Self.Last = null then
         Self.First := Object;
      else
         Self.Last.Next_Claimed := Object;
      end if;
      Self.Last := Object;
      Unlock;
   end Claim;

   procedure Free_Children (Self : Claims) is
      Object : Ticket := Self.First;
   begin
      while Object /= null loop
         Dispose_Children (Object);
         Object := Object.Next_Claimed;
      end loop;
   end Free_Children;

   procedure Enter_Context (Self : in out Claims) is
   begin
      if Self.Within /= null then
         Self.Before := Self.Within.Current.all;
         if Self.Before /= Self.Which then
            Self.Within.Enter (Self.Which);
            Self.Is_Away := True;
         end if;
      end if;
   end Enter_Context;

   procedure Go_Back (Self : in out Claims) is
   begin
      if Self.Is_Away then
         Self.Is_Away := False;
         Self.Within.Enter (Self.Before);
      end if;
   end Go_Back;

   procedure Leave_Context (Self : in out Claims) is
   begin
      Go_Back (Self);
   exception
      when others =>
         Freed (Self);
         raise;
   end Leave_Context;

   procedure Settle (Self : in out Claims; Are_Freed : Boolean) is
      Object   : Ticket;
      Is_There : Boolean;
      --  It may have gone with its parent or its context
   begin
      while Self.First /= null loop
         Object := Self.First;
         Lock;
         Self.First := Object.Next_Claimed;
         Object.Next_Claimed := null;
         Object.Claimed := False;
         Is_There := Object.State /= Gone;
         if Is_There and then Are_Freed then
            Object.Was := Condemn (Object);
         elsif Is_There then
            Object.State := Object.Was;
         end if;
         Unlock;
         if Is_There and then Are_Freed then
            Release (Object);
         end if;
         Drop (Object);
      end loop;
      Self.Last := null;
   end Settle;

   procedure Freed (Self : in out Claims) is
   begin
      Settle (Self, Are_Freed => True);
   end Freed;

   overriding procedure Finalize (Self : in out Claims) is
   begin
      Settle (Self, Are_Freed => False);
      Go_Back (Self);
   exception
      when others =>
         null;  --  Another exception is on its way
   end Finalize;

   procedure Taken (Handle : Key; Taker : Key := No_Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Handle);
      if Object /= null then
         Object.State := Unowned;
         Object.References := Object.References + 1;
         Attach (Object, Taker);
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

   procedure Keep
     (Holder : Key; Into : Pool; Tell : Notice; Data : System.Address) is
   begin
      Lock;
      Add (Holder, new Kept'(Into, Tell => Tell, Data => Data, others => <>));
      Unlock;
   end Keep;

   function Copied
     (Source : System.Address; Length, Each, Alignment : Word) return Copy
   is
      Data  : Support.Buffer;
      First : aliased constant System.Address :=
        Support.Copied (Data, Source, Length, Each, Alignment);
      Bytes : constant Storage_Array (1 .. First'Size / System.Storage_Unit)
        with Import, Address => First'Address;
   begin
      --  The block keeps its own memory, in a pool that no spec has

      return Self : Copy do
         Adopt
           (Self.Held, (Memory, Do_Nothing'Access, True, True, null), Bytes,
            No_Key, Length * Each, Nullable => False);
         Keep (Self.Held.Object.Handle, 0, Data);
      end return;
   end Copied;

   function Start (Self : Copy) return System.Address is
     (Support.To_Address (Self.Held.Object.Handle.Bits));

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

   procedure Let_Go (Stale : Ticket) renames Release;

   procedure Let_Go (From : Pool; Holder : Key) is
      Stale : Ticket;
   begin
      Replace (Holder, From, Stale);
      Release (Stale);
   end Let_Go;

   procedure Let_Go (From : Pool) is
      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
         Stale : Ticket;
      begin
         Empty_Pool (Object, From, Stale);
         Release (Stale);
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

   procedure Require_Room
     (Start : System.Address; Bytes : Word; Parameter : String)
   is
      Place : constant Word := Support.To_Word (Start);
      Found : Ticket;
      Room  : Word := Unknown;
   begin
      Lock;
      Found := Find ((Memory, Place));
      if Found /= null and then Found.Size /= Unknown then
         Room := Found.Size - (Place - Found.Handle.Bits);
      end if;
      Unlock;
      if Room /= Unknown then
         Support.Require_Room (Room, Bytes, Parameter);
      end if;
   end Require_Room;

end Binding_Root.Lifetimes;
