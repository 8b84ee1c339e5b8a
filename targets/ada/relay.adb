with Ada.Unchecked_Deallocation;
with GNAT.IO;
with GNAT.Task_Lock;

--  The tasking run time gives a thread of C's its own secondary stack and
--  exception state, and makes the task lock lock. Only it can tell such a
--  thread from a task. Ada.Task_Identification is what brings it in.

pragma Warnings (Off);
with Ada.Task_Identification;
with System.Tasking;
pragma Warnings (On);

package body Binding_Root.Relay is

   use Ada.Exceptions;
   use GNAT.Task_Lock;
   use type System.Address;

   type Audience is (Its_Thread, Its_Caller, Any_Task);
   --  Who is to raise an exception. The last two are for C's own threads.

   type Saved;
   type Saved_Access is access Saved;

   type Saved is limited record
      Error    : Exception_Occurrence;
      Callback : System.Address;
      Thread   : System.Address;
      Meant    : Audience;
      Level    : Natural;
      Next     : Saved_Access;
   end record;

   procedure Free is new Ada.Unchecked_Deallocation (Saved, Saved_Access);

   First : Saved_Access with Atomic;
   --  The newest

   Thread : Boolean := False with Thread_Local_Storage;
   --  Its address identifies the thread

   Level : Natural := 0 with Thread_Local_Storage;
   --  How many of Aside it has

   Any_Callback : constant System.Address := System'To_Address (0);

   Regardless : constant := -1;
   --  Of the last calls that an entry has had

   procedure Raise_Any (From : Threads; Collects : Boolean) with No_Inline;
   pragma Machine_Attribute (Raise_Any, "cold");

   function Has_Any (Callback : System.Address; From : Threads) return Boolean
     with No_Inline;

   procedure Leave (Place : System.Address; Last_Calls : Long_Long_Integer);

   function Is_Foreign return Boolean is
     (System.Tasking.Self.Master_Of_Task = System.Tasking.Foreign_Task_Level);

   function Is_Own (Item : Saved) return Boolean is
     (Item.Thread = Thread'Address and then Item.Level = Level);

   function Counts (Item : Saved; From : Threads) return Boolean is
     (From /= No_Thread
      and then
        (case Item.Meant is
            when Its_Thread => Is_Own (Item),
            when Its_Caller => Is_Own (Item) or else From = Any_Thread,
            when Any_Task   => Level = 0 and then not Is_Foreign));

   procedure Begin_Callback (Call : aliased in out Caller) is
   begin
      Lifetimes.Enter_Callback (Call);
      Lifetimes.Hold_Back;
   end Begin_Callback;

   procedure End_Callback (Call : Caller) is
   begin
      Lifetimes.Leave_Callback (Call);
      Lifetimes.Stop_Holding_Back;
      if Lifetimes.Has_Waiting and then Is_Foreign then
         Lifetimes.Hand_Over;
      end if;
   end End_Callback;

   ----------------
   -- Exceptions --
   ----------------

   procedure Save
     (Error    : Exception_Occurrence;
      Callback : System.Address;
      Lasts    : Boolean)
   is
      Meant : constant Audience :=
        (if Level > 0 or else not Is_Foreign then Its_Thread
         elsif Lasts then Any_Task
         else Its_Caller);
      Item  : Saved_Access;
   begin
      Lock;
      Item := First;
      while Item /= null
        and then not (Is_Own (Item.all) and Item.Callback = Callback)
      loop
         Item := Item.Next;
      end loop;
      if Item = null then
         Item := new Saved'(Error    => <>,
                            Callback => Callback,
                            Thread   => Thread'Address,
                            Meant    => Meant,
                            Level    => Level,
                            Next     => First);
         Save_Occurrence (Item.Error, Error);
         First := Item;
         Lifetimes.Add_Alerts (1);
      end if;
      Unlock;
   end Save;

   --  A call's own exception comes first. Those that any task may raise wait
   --  their turn, one to a call.

   procedure Raise_Any (From : Threads; Collects : Boolean) is
      Error                        : Exception_Occurrence;
      Oldest, Item, Previous, Next : Saved_Access;
   begin
      if Collects and then Lifetimes.Has_Waiting then
         Lifetimes.Collect;
      end if;
      if First = null then
         return;
      end if;
      Lock;
      Item := First;
      while Item /= null loop
         if Counts (Item.all, From)
           and then (Oldest = null
                     or else Oldest.Meant = Any_Task
                     or else Item.Meant /= Any_Task)
         then
            Oldest := Item;
         end if;
         Item := Item.Next;
      end loop;
      if Oldest = null then
         Unlock;
         return;
      end if;
      Save_Occurrence (Error, Oldest.Error);
      Oldest.Meant := Its_Thread;
      Oldest.Thread := Thread'Address;
      Oldest.Level := Level;
      Item := First;
      while Item /= null loop
         Next := Item.Next;
         if Item.Meant /= Any_Task and then Counts (Item.all, From) then
            if Previous = null then
               First := Next;
            else
               Previous.Next := Next;
            end if;
            Free (Item);
            Lifetimes.Add_Alerts (-1);
         else
            Previous := Item;
         end if;
         Item := Next;
      end loop;
      Unlock;
      Reraise_Occurrence (Error);
   end Raise_Any;

   procedure Raise_Saved (From : Threads := This_Thread) is
   begin
      if First /= null then
         Raise_Any (From, Collects => False);
      end if;
   end Raise_Saved;

   procedure Resume (From : Threads := This_Thread) is
   begin
      if Lifetimes.Is_Alert then
         Raise_Any (From, Collects => True);
      end if;
   end Resume;

   overriding procedure Initialize (Self : in out Aside) is
   begin
      Level := Level + 1;
   end Initialize;

   overriding procedure Finalize (Self : in out Aside) is
   begin
      begin
         Raise_Saved;
      exception
         when others =>
            null;
      end;
      Level := Level - 1;
   end Finalize;

   function Has_Any (Callback : System.Address; From : Threads) return Boolean
   is
      Item : Saved_Access;
   begin
      Lock;
      Item := First;
      while Item /= null
        and then not (Counts (Item.all, From)
                      and then (Callback = Any_Callback
                                or else (Item.Callback = Callback
                                         and then Item.Meant /= Any_Task)))
      loop
         Item := Item.Next;
      end loop;
      Unlock;
      return Item /= null;
   end Has_Any;

   function Is_Saved (From : Threads := This_Thread) return Boolean is
     (First /= null and then Has_Any (Any_Callback, From));

   function Has_Failed
     (Callback : System.Address; From : Threads := This_Thread) return Boolean
   is (First /= null and then Has_Any (Callback, From));

   --  An exception that no call has raised by the end is at least shown

   package Ending is
      type Watch is new Ada.Finalization.Limited_Controlled with null record;

      overriding procedure Finalize (Self : in out Watch);
   end Ending;

   package body Ending is
      overriding procedure Finalize (Self : in out Watch) is
         Item : Saved_Access;
      begin
         Lock;
         Item := First;
         while Item /= null loop
            GNAT.IO.Put
              (GNAT.IO.Standard_Error,
               "In a callback: " & Exception_Information (Item.Error));
            Item := Item.Next;
         end loop;
         Unlock;
      end Finalize;
   end Ending;

   At_Exit : Ending.Watch with Unreferenced;

   ------------------
   -- Entry points --
   ------------------

   type Bundled (Count : Natural);
   type Bundled_Access is access Bundled;

   type Bundled (Count : Natural) is record
      Next      : Bundled_Access;
      Callbacks : Support.Address_Array (1 .. Count);
   end record;

   Bundles : Bundled_Access;

   function Bundle (Callbacks : Support.Address_Array) return System.Address is
      use type Support.Address_Array;

      Item : Bundled_Access;
   begin
      Lock;
      Item := Bundles;
      while Item /= null and then Item.Callbacks /= Callbacks loop
         Item := Item.Next;
      end loop;
      if Item = null then
         Item := new Bundled'(Callbacks'Length, Bundles, Callbacks);
         Bundles := Item;
      end if;
      Unlock;
      return Item.Callbacks'Address;
   end Bundle;

   procedure Enter
     (Self : in out Table; Callback : System.Address; Held : out Lease) is
   begin
      Held := (others => <>);
      if Callback = System.Null_Address then
         return;
      end if;
      Lock;
      for Number in Self.Items'Range loop
         if Self.Items (Number).Callback = Callback
           or else (Held.Place = System.Null_Address
                    and then Self.Items (Number).Users = 0
                    and then Self.Items (Number).Retainers = 0)
         then
            Held.Place := Self.Items (Number)'Address;
            Held.Number := Number;
         end if;
      end loop;
      if Held.Place = System.Null_Address then
         Unlock;
         raise Storage_Error
           with "C has no user data here, so at most" & Self.Last'Img
                & " different callbacks can be in use";
      end if;
      declare
         Item : Table_Entry renames Self.Items (Held.Number);
      begin
         Item.Callback := Callback;
         Item.Users := Item.Users + 1;
         Held.Last_Calls := Item.Last_Calls;
      end;
      Unlock;
   end Enter;

   function Number (Held : Lease) return Entry_Number is (Held.Number);

   procedure Leave (Place : System.Address; Last_Calls : Long_Long_Integer) is
      Item : Table_Entry with Import, Address => Place;
   begin
      Lock;
      if Place /= System.Null_Address
        and then Last_Calls in Regardless | Item.Last_Calls
      then
         Item.Users := Item.Users - 1;
      end if;
      Unlock;
   end Leave;

   procedure Leave (Held : in out Lease) is
   begin
      Leave (Held.Place, Held.Last_Calls);
      Held.Place := System.Null_Address;
   end Leave;

   function Place (Held : Lease) return System.Address is (Held.Place);

   procedure Leave_At (Place : System.Address) is
   begin
      Leave (Place, Regardless);
   end Leave_At;

   function Retained (Held : Lease) return System.Address is
      Item : Table_Entry with Import, Address => Held.Place;
   begin
      if Held.Place /= System.Null_Address then
         Lock;
         Item.Retainers := Item.Retainers + 1;
         Unlock;
      end if;
      return Held.Place;
   end Retained;

   procedure Release_At (Place : System.Address) is
      Item : Table_Entry with Import, Address => Place;
   begin
      if Place /= System.Null_Address then
         Lock;
         Item.Retainers := Item.Retainers - 1;
         Unlock;
      end if;
   end Release_At;

   function Callback
     (Self : Table; Number : Entry_Number) return System.Address
   is (Self.Items (Number).Callback);

   function Last_Call
     (Self : in out Table; Number : Entry_Number) return System.Address
   is
      Item : Table_Entry renames Self.Items (Number);
   begin
      Lock;
      return Result : constant System.Address := Item.Callback do
         Item.Users := Long_Long_Integer'Max (0, Item.Users - 1);
         Item.Last_Calls := Item.Last_Calls + 1;
         Unlock;
      end return;
   end Last_Call;

end Binding_Root.Relay;
