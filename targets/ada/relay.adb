with Ada.Unchecked_Deallocation;

package body Binding_Root.Relay is

   use Ada.Exceptions;
   use type System.Address;

   type Saved;
   type Saved_Access is access Saved;

   type Saved is limited record
      Error    : Exception_Occurrence;
      Callback : System.Address;
      Thread   : System.Address;
      Foreign  : Boolean;
      Next     : Saved_Access;
   end record;

   procedure Free is new Ada.Unchecked_Deallocation (Saved, Saved_Access);

   First : Saved_Access with Atomic;
   --  The newest

   Expecting : Boolean := False with Thread_Local_Storage;
   --  Its address identifies the thread

   Any_Callback : constant System.Address := System.Null_Address;

   --  A protected object also brings in the tasking run time, which is what
   --  gives a thread of C's its own secondary stack and exception state.

   protected Lock is
      procedure Add (Error : Exception_Occurrence; Callback : System.Address);
      function Has (Callback : System.Address; From : Threads) return Boolean;
      procedure Take (From : Threads; Error : out Exception_Occurrence);
      procedure Enter
        (Self : in out Table; Callback : System.Address; Held : in out Lease);
      procedure Leave (Place : System.Address; Last_Calls : Long_Long_Integer);
      procedure Last_Call
        (Item : in out Table_Entry; Callback : out System.Address);
   end Lock;

   Regardless : constant := -1;
   --  Of the last calls that an entry has had

   procedure Raise_Any (From : Threads) with No_Inline;
   pragma Machine_Attribute (Raise_Any, "cold");

   function Has_Any (Callback : System.Address; From : Threads) return Boolean
     with No_Inline;

   function Counts (Item : Saved; From : Threads) return Boolean is
     (case From is
         when No_Thread   => False,
         when This_Thread => Item.Thread = Expecting'Address,
         when Any_Thread  =>
            Item.Thread = Expecting'Address or else Item.Foreign);

   protected body Lock is

      procedure Add (Error : Exception_Occurrence; Callback : System.Address)
      is
         Item : Saved_Access := First;
      begin
         while Item /= null loop
            if Item.Thread = Expecting'Address
              and then Item.Callback = Callback
            then
               return;
            end if;
            Item := Item.Next;
         end loop;
         Item := new Saved'(Error    => <>,
                            Callback => Callback,
                            Thread   => Expecting'Address,
                            Foreign  => not Expecting,
                            Next     => First);
         Save_Occurrence (Item.Error, Error);
         First := Item;
      end Add;

      function Has (Callback : System.Address; From : Threads) return Boolean
      is
         Item : Saved_Access := First;
      begin
         while Item /= null loop
            if Callback = Any_Callback then
               exit when Counts (Item.all, From);
            elsif Item.Callback = Callback then

               --  Nothing may ever collect the exception of a thread of C's

               exit when Counts (Item.all, From)
                 and then (From = Any_Thread or else not Item.Foreign);
            end if;
            Item := Item.Next;
         end loop;
         return Item /= null;
      end Has;

      procedure Take (From : Threads; Error : out Exception_Occurrence) is
         Item           : Saved_Access := First;
         Previous, Next : Saved_Access;
      begin
         Save_Occurrence (Error, Null_Occurrence);
         while Item /= null loop
            Next := Item.Next;
            if Counts (Item.all, From) then
               Save_Occurrence (Error, Item.Error);
               if Previous = null then
                  First := Next;
               else
                  Previous.Next := Next;
               end if;
               Free (Item);
            else
               Previous := Item;
            end if;
            Item := Next;
         end loop;
      end Take;

      procedure Enter
        (Self : in out Table; Callback : System.Address; Held : in out Lease)
      is
      begin
         for Number in Self.Items'Range loop
            if Self.Items (Number).Callback = Callback
              or else (Held.Place = System.Null_Address
                       and then Self.Items (Number).Users = 0)
            then
               Held.Place := Self.Items (Number)'Address;
               Held.Number := Number;
            end if;
         end loop;
         if Held.Place /= System.Null_Address then
            declare
               Item : Table_Entry renames Self.Items (Held.Number);
            begin
               Item.Callback := Callback;
               Item.Users := Item.Users + 1;
               Held.Last_Calls := Item.Last_Calls;
            end;
         end if;
      end Enter;

      procedure Leave (Place : System.Address; Last_Calls : Long_Long_Integer)
      is
         Item : Table_Entry with Import, Address => Place;
      begin
         if Place /= System.Null_Address
           and then Last_Calls in Regardless | Item.Last_Calls
         then
            Item.Users := Item.Users - 1;
         end if;
      end Leave;

      procedure Last_Call
        (Item : in out Table_Entry; Callback : out System.Address) is
      begin
         Callback := Item.Callback;
         Item.Users := Long_Long_Integer'Max (0, Item.Users - 1);
         Item.Last_Calls := Item.Last_Calls + 1;
      end Last_Call;

   end Lock;

   ----------------
   -- Exceptions --
   ----------------

   procedure Expect is
   begin
      Expecting := True;
   end Expect;

   procedure Save (Error : Exception_Occurrence; Callback : System.Address) is
   begin
      Lock.Add (Error, Callback);
   end Save;

   procedure Raise_Any (From : Threads) is
      Error : Exception_Occurrence;
   begin
      Lock.Take (From, Error);
      Reraise_Occurrence (Error);
   end Raise_Any;

   procedure Raise_Saved (From : Threads := This_Thread) is
   begin
      if First /= null then
         Raise_Any (From);
      end if;
   end Raise_Saved;

   function Has_Any (Callback : System.Address; From : Threads) return Boolean
   is (Lock.Has (Callback, From));

   function Is_Saved (From : Threads := This_Thread) return Boolean is
     (First /= null and then Has_Any (Any_Callback, From));

   function Has_Failed
     (Callback : System.Address; From : Threads := This_Thread) return Boolean
   is (First /= null and then Has_Any (Callback, From));

   ------------------
   -- Entry points --
   ------------------

   procedure Enter
     (Self : in out Table; Callback : System.Address; Held : out Lease) is
   begin
      Held := (others => <>);
      if Callback = System.Null_Address then
         return;
      end if;
      Lock.Enter (Self, Callback, Held);
      if Held.Place = System.Null_Address then
         raise Storage_Error
           with "C has no user data here, so at most" & Entry_Number'Last'Img
                & " different callbacks can be in use";
      end if;
   end Enter;

   function Number (Held : Lease) return Entry_Number is (Held.Number);

   procedure Leave (Held : in out Lease) is
   begin
      Lock.Leave (Held.Place, Held.Last_Calls);
      Held.Place := System.Null_Address;
   end Leave;

   function Place (Held : Lease) return System.Address is (Held.Place);

   procedure Leave_At (Place : System.Address) is
   begin
      Lock.Leave (Place, Regardless);
   end Leave_At;

   function Callback
     (Self : Table; Number : Entry_Number) return System.Address
   is (Self.Items (Number).Callback);

   function Last_Call
     (Self : in out Table; Number : Entry_Number) return System.Address is
   begin
      return Result : System.Address do
         Lock.Last_Call (Self.Items (Number), Result);
      end return;
   end Last_Call;

end Binding_Root.Relay;
