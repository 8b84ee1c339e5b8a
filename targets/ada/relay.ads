--  Carries the exception of a callback across the C frames that called it, and
--  leads C's calls to callbacks that have no user data.

with Ada.Exceptions;
with System;

package Binding_Root.Relay is

   procedure Expect;
   --  Notes that this thread gives callbacks to C, and so collects its own
   --  exceptions

   procedure Save
     (Error : Ada.Exceptions.Exception_Occurrence; Callback : System.Address);
   --  Only the first on each thread will be raised

   type Threads is (No_Thread, This_Thread, Any_Thread);
   --  Whose exceptions count. Any_Thread adds the library's own threads.

   procedure Raise_Saved (From : Threads := This_Thread) with Inline_Always;

   function Is_Saved (From : Threads := This_Thread) return Boolean
     with Inline_Always;
   --  Whether Raise_Saved would raise

   function Has_Failed
     (Callback : System.Address; From : Threads := This_Thread) return Boolean
     with Inline_Always;
   --  Whether an exception of this callback is waiting

   subtype Entry_Number is Positive range 1 .. 8;

   type Table is limited private;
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

   function Callback
     (Self : Table; Number : Entry_Number) return System.Address;

   function Last_Call
     (Self : in out Table; Number : Entry_Number) return System.Address;
   --  The callback, of which C has now made its one use

private

   type Table_Entry is record
      Callback   : System.Address := System.Null_Address;
      Users      : Long_Long_Integer := 0;
      Last_Calls : Long_Long_Integer := 0;
   end record;

   type Entries is array (Entry_Number) of aliased Table_Entry;

   type Table is limited record
      Items : Entries;
   end record;

   type Lease is record
      Place      : System.Address := System.Null_Address;
      Number     : Entry_Number := Entry_Number'First;
      Last_Calls : Long_Long_Integer := 0;
      --  The entry's, when the lease began
   end record;

end Binding_Root.Relay;
