--  Carries the exception of a callback across the C frames that called it, and
--  leads C's calls to callbacks that have no user data.

with Ada.Exceptions;
with Ada.Finalization;
with System;

with Binding_Root.Lifetimes;
with Binding_Root.Support;

package Binding_Root.Relay with Preelaborate, Elaborate_Body is

   subtype Caller is Lifetimes.Caller;

   procedure Begin_Callback (Call : aliased in out Caller);
   --  What is dropped from now on waits

   procedure End_Callback (Call : Caller);

   procedure Save
     (Error    : Ada.Exceptions.Exception_Occurrence;
      Callback : System.Address;
      Lasts    : Boolean);
   --  Only the first on each thread will be raised. If the thread is C's own
   --  and the callback outlives its call, the next call on any task raises it.

   type Threads is (No_Thread, This_Thread, Any_Thread);
   --  Whose exceptions count. Any_Thread adds the library's own threads, where
   --  they run a callback for the length of a call.

   procedure Raise_Saved (From : Threads := This_Thread) with Inline_Always;

   procedure Resume (From : Threads := This_Thread) with Inline_Always;
   --  Likewise, but first frees what callbacks have dropped

   function Is_Saved (From : Threads := This_Thread) return Boolean
     with Inline_Always;
   --  Whether Raise_Saved would raise

   function Has_Failed
     (Callback : System.Address; From : Threads := This_Thread) return Boolean
     with Inline_Always;
   --  Whether an exception of this callback is waiting

   type Aside is limited private;
   pragma Unreferenced_Objects (Aside);
   --  While one exists, earlier exceptions do not count on this thread. Those
   --  that it saves meanwhile are forgotten at its end.

   function Bundle (Callbacks : Support.Address_Array) return System.Address;
   --  User data that leads to each of these. They are at library level, so
   --  there are few such lists, and each is kept for good.

   function Member
     (Bundle : System.Address; Position : Support.Word) return System.Address
   is
     (Support.Address_At
        (Support.Element (Bundle, Position, Standard'Address_Size / 8)));

   subtype Entry_Number is Positive;

   type Table (Last : Entry_Number) is limited private;
   pragma Preelaborable_Initialization (Table);
   --  The callbacks behind a set of C entry points, for a C function that has
   --  no user-data pointer to tell them apart

   type Lease is private;
   --  One use of an entry point

   procedure Enter
     (Self : in out Table; Callback : System.Address; Held : out Lease);
   --  Raises Storage_Error if all entry points serve other callbacks. A null
   --  callback needs none.

   function Number (Held : Lease) return Entry_Number;

   procedure Leave (Held : in out Lease);
   --  Does nothing the second time, nor if Last_Call may have done it

   function Place (Held : Lease) return System.Address;

   procedure Leave_At (Place : System.Address);
   --  For a use that outlives its Lease

   function Retained (Held : Lease) return System.Address;
   --  The place of one more use, which C's calls do not end

   procedure Release_At (Place : System.Address);

   function Callback
     (Self : Table; Number : Entry_Number) return System.Address;

   function Last_Call
     (Self : in out Table; Number : Entry_Number) return System.Address;
   --  The callback, of which C has now made its one use

private

   type Aside is new Ada.Finalization.Limited_Controlled with null record;

   overriding procedure Initialize (Self : in out Aside);
   overriding procedure Finalize (Self : in out Aside);

   type Table_Entry is record
      Callback   : System.Address := System'To_Address (0);
      Users      : Long_Long_Integer := 0;
      Retainers  : Long_Long_Integer := 0;
      Last_Calls : Long_Long_Integer := 0;
   end record;

   type Entries is array (Entry_Number range <>) of aliased Table_Entry;

   type Table (Last : Entry_Number) is limited record
      Items : Entries (1 .. Last);
   end record;

   type Lease is record
      Place      : System.Address := System.Null_Address;
      Number     : Entry_Number := Entry_Number'First;
      Last_Calls : Long_Long_Integer := 0;
      --  The entry's, when the lease began
   end record;

end Binding_Root.Relay;
