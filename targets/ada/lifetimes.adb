with Ada.Unchecked_Deallocation;
with GNAT.Task_Lock;

with Binding_Root.Lifetimes.Disposal;
with Binding_Root.Lifetimes.Ledger;

package body Binding_Root.Lifetimes is

   use GNAT.Task_Lock;
   use Ledger;
   use System.Storage_Elements;

   procedure Delete is
     new Ada.Unchecked_Deallocation (Storage_Array, Value_Access);

   procedure Drop (Object : Ticket);

   function Room_At (Start : System.Address) return Word;
   --  What is left of the block that it lies in, or Unknown

   procedure Take_Over (Object, Earlier : Ticket);
   --  Makes a new node the parent of one that was borrowed, and the holder of
   --  what that kept. It needs the lock.

   procedure Refuse (Self : Owner'Class; Name : String)
     with No_Return, No_Inline;

   procedure Collect is
   begin
      Disposal.Collect;
   end Collect;

   procedure Drop (Object : Ticket) is
      Is_Last : Boolean;
   begin
      Lock;
      Is_Last := Object.Users = 1;
      Unpin (Object);
      Unlock;
      if Is_Last then
         Collect;
      end if;
   end Drop;

   function Key_Of
     (Of_Kind : Kind; Handle : System.Address; Picture : String) return Key
   is
      Data : constant Storage_Array :=
        Support.Without_Padding (Handle, Picture);
   begin
      return Key_Of (Of_Kind, Data'Address, Data'Length * System.Storage_Unit);
   end Key_Of;

   function Room_At (Start : System.Address) return Word is
      Bits  : constant Word := Support.To_Word (Start);
      Found : Ticket;
   begin
      Lock;
      Found := Find ((Memory, Bits));
      return Room : constant Word :=
        (if Found = null or else Found.Size = Unknown then Unknown
         else Found.Size - (Bits - Found.Handle.Bits))
      do
         Unlock;
      end return;
   end Room_At;

   package body Contexts is separate;
   package body Freeing is separate;
   package body Pools is separate;
   package body Captures is separate;
   package body Notes is separate;

   ------------
   -- Owners --
   ------------

   overriding procedure Adjust (Self : in out Owner) is
   begin
      if Self.Object /= null then
         Lock;
         Pin (Self.Object);
         Unlock;
      end if;
   end Adjust;

   overriding procedure Finalize (Self : in out Owner) is
      Object : constant Ticket := Self.Object;
   begin
      Self.Object := null;
      if Object /= null then
         Drop (Object);
      end if;
   end Finalize;

   procedure Read
     (Stream : not null access Ada.Streams.Root_Stream_Type'Class;
      Self   : out Owner)
   is
      pragma Unreferenced (Stream);
   begin
      Finalize (Self);
      Self.Empty := True;
   end Read;

   function Is_Open (Self : Owner'Class) return Boolean is
     (Self.Object /= null and then Self.Object.Is_Open);

   function Was_Never_Set (Self : Owner'Class) return Boolean is (Self.Empty);

   function Size (Self : Owner'Class) return Word is
     (if Self.Object = null then 0 else Self.Object.Size);

   procedure Close (Self : Owner'Class) is
      Held    : constant Owner := Owner (Self);
      --  A callback may assign to Self meanwhile
      Refused : aliased Boolean;
   begin
      if Held.Is_Open
        and then not Held.Object.Is_Taken
        and then not Disposal.Is_Put_Off (Held.Object, Frees_Kept => False)
      then
         Disposal.Free (Held.Object, Refused'Access);
         Held.Object.Is_Open := False;
         Collect;
      end if;
   exception
      when others =>
         Collect;
         raise;
   end Close;

   procedure Disown (Self : Owner'Class) is
   begin
      Lock;
      if Self.Is_Open and then Self.Object.State in Owned | Manual then
         Self.Object.State := Unowned;
         Self.Object.Is_Plain := Self.Object.Parent /= null;
      end if;
      Unlock;
   end Disown;

   procedure Start_Owning
     (Self        : in out Owner'Class;
      Rules       : not null Rules_Access;
      Handle      : Storage_Array;
      Parent      : Key;
      Size        : Word;
      Nullable    : Boolean;
      Unless_Lent : Boolean)
   is
      Own    : constant Key :=
        (Rules.Of_Kind, Support.Word_At (Handle'Address, Handle'Size));
      Within : Context_Access := Rules.Within;
      Which  : Word := 0;
      Object : Ticket;
   begin
      Self.Empty := False;
      if (Nullable or else Rules.Nullable) and then Own.Bits = 0 then
         return;
      elsif Within /= null and then Within.Current /= null then
         begin
            Which := Within.Current.all;
         exception
            when others =>
               Within := null;  --  Its library may not even be installed
         end;
      end if;
      Lock;
      Object := Find (Own);
      if Unless_Lent and then Object /= null and then Object.Was_Lent then
         Object.Was_Lent := False;
      else

         --  A library that counts references may hand out one handle twice

         if Object = null
           or else Object.Handle /= Own
           or else Object.State /= Unowned
           or else Object.Freer /= null
           or else Object.Is_Taken
           or else not Object.Is_Open
         then
            Object := Made (Own);
         end if;
         Object.State := (if Rules.Automatic then Owned else Manual);
         Object.Is_Plain := False;
         Delete (Object.Value);
         Object.Value := new Storage_Array'(Handle);
         Object.Rules := Rules;
         Object.Size := Size;
         Object.Process := Disposal.This_Process;
         Object.Within := Within;
         Object.Which := Which;
         Clear_Inside (Object);
         if Parent /= No_Key then
            Attach (Object, Entered (Parent));
         end if;
      end if;
      Pin (Object);
      Unlock;
      Self.Object := Object;
   end Start_Owning;

   procedure Refuse (Self : Owner'Class; Name : String) is
   begin
      raise Support.Ownership_Error
        with (if Self.Empty then "this owner has no " & Name
              else "this " & Name & " was freed");
   end Refuse;

   procedure Require_Open (Self : Owner'Class; Name : String) is
   begin
      if (if Self.Object = null then Self.Empty else not Self.Object.Is_Open)
      then
         Refuse (Self, Name);
      end if;
   end Require_Open;

   ---------------
   -- Borrowing --
   ---------------

   procedure Borrowed (Handle, Parent : Key) is
      Object, Lender, Source : Ticket;
      Is_Moved               : Boolean := False;
   begin
      if Handle.Bits = 0 or else Parent = No_Key then
         return;
      end if;
      Lock;

      --  Nothing would ever say that memory without an owner has gone

      Lender :=
        (if Parent.Of_Kind = Memory then Find (Parent) else Entered (Parent));
      if Lender /= null then
         Source := (if Lender.State = Borrowed then Lender else null);
         Lender := Base (Lender);
         Lender.Is_Noted := True;
         Object := Find (Handle);

         --  Several parents may hand out one thing, and C may use an address
         --  again. The latest counts.

         if Object /= null
           and then Object.State = Borrowed
           and then (Object.Rules = null or else Object.Is_Idle)
           and then Base (Object) /= Lender
         then
            Forget (Object);
            Is_Moved := True;
            Object := null;
         end if;
         if Object = null then
            Object := Made (Handle);
            Attach (Object, Lender);
            Object.State := Borrowed;
            Object.Is_Open := not Lender.Is_Closed;
            Set_Source (Object, Source);
            Rest (Object);
         end if;
      end if;
      Unlock;
      if Is_Moved then
         Collect;
      end if;
   end Borrowed;

   function Lender_Of (Handle : Key) return Key is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Handle);
      return Lender : constant Key :=
        (if Object = null then Handle else Base (Object).Handle)
      do
         Unlock;
      end return;
   end Lender_Of;

   procedure Renewed (Handle : Key; Parent : Key := No_Key) is
      Earlier, Above, Object : Ticket;
   begin
      if Handle.Bits = 0 then
         return;
      end if;
      Lock;
      Earlier := Find (Handle);
      if Earlier /= null and then Earlier.Handle /= Handle then
         Earlier := null;
      end if;
      Above := (if Parent = No_Key then null else Find (Parent));
      if Earlier /= null
        and then not Earlier.Is_Closed
        and then (Earlier.State = Borrowed or else Earlier.Is_Taken)
      then
         if Above /= null and then Is_Under (Above, Earlier) then
            Above := Earlier.Parent;
         end if;
         Object := Made (Handle);
         Object.Is_Plain := True;
         Take_Over (Object, Earlier);
      elsif Above /= null then
         Object :=
           (if Earlier /= null
              and then Earlier.State = Unowned
              and then Earlier.Is_Open
              and then not Earlier.Is_Plain
            then Earlier
            else Made (Handle));
         Object.Is_Plain := True;
      end if;
      if Above /= null then
         Attach (Object, Above);
      end if;
      Note_Overdue;
      Unlock;
   end Renewed;

   procedure Allocated (Block : Key; Size : Word) is
      Object : Ticket;
   begin
      if Block.Bits = 0 then
         return;
      end if;
      Lock;
      Object := Find (Block);
      if Object = null
        or else Object.Handle /= Block
        or else Object.State /= Unowned
        or else Object.Is_Taken
        or else not Object.Is_Open
      then
         Object := Made (Block);
      end if;
      Object.Is_Noted := True;
      Object.Size := Size;
      Clear_Inside (Object);
      Unlock;
   end Allocated;

   procedure Take_Over (Object, Earlier : Ticket) is
      Item : Edge_Access := Base (Earlier).Keeps;
      Next : Edge_Access;

      Child, Sibling : Ticket := Earlier.Children;
   begin

      --  One that is handed over again and again must build no chain

      while Child /= null loop
         Sibling := Child.Next;
         if Child.Handle = Object.Handle and then Child.State = Borrowed then
            Move (Child, Object);
         end if;
         Child := Sibling;
      end loop;
      while Item /= null loop
         Next := Item.Next (Of_Holder);
         if Item.Where.Holder = Object.Handle then
            Link (Object, Item.Object, Item.Where);
            Unlink (Item);
         end if;
         Item := Next;
      end loop;
      Forget (Earlier);
      Move (Earlier, Object);
      Earlier.State := Borrowed;
      Set_Source (Earlier, null);
      Move_Derived (Earlier, Object);
   end Take_Over;

   procedure Taken (Handle : Key; Taker : Key := No_Key) is
      Former_Parents : constant Pool := 0;
      --  No spec's pool has this number

      Object, Above : Ticket;
   begin
      Lock;
      Object := Find_Owned (Handle);
      if Object /= null then
         if Taker /= No_Key then
            Above := Entered (Taker);

            --  C's object may still need what it was made from

            if Object.Parent /= null
              and then not Is_Under (Above, Base (Object.Parent))
            then
               Link
                 (Base (Above), Base (Object.Parent),
                  (Base (Above).Handle, Former_Parents, others => <>));
            end if;
            Move (Object, Above);
         end if;
         Object.Is_Taken := True;
         Object.Is_Plain := False;
         if Object.Parent = null then
            Object.State := Unowned;
         else
            Object.State := Borrowed;
            Base (Object).Is_Noted := True;
            Move_Keeps (Object, Base (Object));
         end if;
         Suspect (Object);
      end if;
      Unlock;
      Collect;
   end Taken;

   procedure Refer_To (Self : in out Owner'Class; Handle, Parent : Key) is
      Object, Lender : Ticket;
   begin
      Lock;
      Object := (if Handle.Bits = 0 then null else Find (Handle));
      if Parent /= No_Key then
         Lender := Entered (Parent);
         if Object = null or else Base (Object) /= Base (Lender) then
            Object := Lender;
         end if;
      end if;
      if Object /= null then
         Pin (Object);
      end if;
      Unlock;
      Self.Object := Object;
      Self.Empty := False;
   end Refer_To;

   package body Viewing is
      function Is_Open (Self : View) return Boolean is
        (not Self.Held.Empty
         and then (Self.Held.Object = null or else Self.Held.Is_Open));

      function Handle (Self : View) return Plain is
      begin
         Require_Open (Self.Held, Name);
         return Self.Value;
      end Handle;

      function Borrow (Item : Plain; Parent : Key := No_Key) return View is
         Value : aliased constant Plain := Item;
      begin
         return Self : View do
            Self.Value := Item;
            Refer_To
              (Self.Held, Key_Of (Of_Kind, Value'Address, Value'Size), Parent);
         end return;
      end Borrow;
   end Viewing;

   function Copied
     (Source : System.Address; Length, Each, Alignment : Word) return Copy
   is
      Data : Support.Buffer;
   begin
      Support.Copy (Data, Source, Support.Or_Zero (Length), Each, Alignment);
      return Self : Copy do
         Lock;
         Self.Held.Object := Made (Data, Length * Each);
         Pin (Self.Held.Object);
         Unlock;
      end return;
   end Copied;

   function Start (Self : Copy) return System.Address is
     (Support.To_Address (Self.Held.Object.Handle.Bits));

   procedure Require_Room
     (Start     : System.Address;
      Bytes     : Word;
      Parameter : String;
      Formula   : String := "")
   is
      Room : constant Word := Room_At (Start);
   begin
      if Room /= Unknown then
         Support.Require_Bytes (Room, Bytes, Parameter, Formula);
      end if;
   end Require_Room;

   function Is_In_Block (Start : System.Address) return Boolean is
     (Room_At (Start) /= Unknown);

   overriding procedure Finalize (Self : in out Claims) is
   begin
      Freeing.Give_Up (Self);
   end Finalize;

   ------------------
   -- Safe moments --
   ------------------

   overriding procedure Initialize (Self : in out Postponement) is
   begin
      Lock;
      Shared.Postponements := Shared.Postponements + 1;
      Unlock;
   end Initialize;

   overriding procedure Finalize (Self : in out Postponement) is
   begin
      Lock;
      Shared.Postponements := Shared.Postponements - 1;
      Unlock;
      Collect;
   end Finalize;

   procedure Enter_Callback (Call : aliased in out Caller) is
      Self : Thread renames Me.all;
   begin
      Call.Using := In_Use;
      Call.Outer := Self.Innermost;
      Self.Innermost := Call'Unchecked_Access;
   end Enter_Callback;

   procedure Leave_Callback (Call : Caller) is
   begin
      In_Use := Call.Using;
      Me.Innermost := Call.Outer;
   end Leave_Callback;

   procedure Hold_Back is
      Self : Thread renames Me.all;
   begin
      Self.Holding_Back := Self.Holding_Back + 1;
   end Hold_Back;

   procedure Stop_Holding_Back is
      Self : Thread renames Me.all;
   begin
      Self.Holding_Back := Self.Holding_Back - 1;
   end Stop_Holding_Back;

   function Has_Waiting return Boolean is
     (Is_Alert and then Shared.Is_Overdue and then Me.Holding_Back = 0);

   procedure Hand_Over is
      Object : Ticket;
   begin
      Lock;
      Object := Shared.Dropped.First;
      while Object /= null loop
         if Object.Dropper = Me then
            Object.Dropper := null;
         end if;
         Object := Object.Next_Queued;
      end loop;
      Unlock;
   end Hand_Over;

   procedure Add_Alerts (Count : Integer) is
   begin
      Lock;
      Shared.Alerts := Shared.Alerts + Count;
      Unlock;
   end Add_Alerts;

end Binding_Root.Lifetimes;
