--  Who frees a handle, and what must stay alive until then.
--
--  A plain handle is C's own value. What is known about one is kept in a table
--  under that value, so that a call with the plain handle of an owner frees,
--  keeps or takes over that owner's object. All the bindings in a program
--  share that table, whether or not one uses another.

with Ada.Finalization;
with Ada.Streams;
with Ada.Unchecked_Conversion;
with System.Storage_Elements;

with Binding_Root.Support;

package Binding_Root.Lifetimes with Preelaborate is

   type Owner is tagged private;
   --  A counted reference: copies share the object, and the last frees it,
   --  without raising. A child keeps its parent alive.

   function Is_Open (Self : Owner'Class) return Boolean;
   --  Whether it has an object that has not been freed

   procedure Close (Self : Owner'Class);
   --  Frees the object now, its owned children first, and raises if the
   --  library reports a failure. It stays open if that failure is a refusal.
   --  Does nothing the second time, nor once C has taken the object over. If C
   --  still needs it, it only counts as freed until C does not.

   procedure Disown (Self : Owner'Class);
   --  Leaves freeing to whoever has the plain handle

   subtype Word is Support.Word;

   Unknown : constant Word := -1;

   function Size (Self : Owner'Class) return Word;
   --  Of a block of memory, in bytes; or Unknown

   procedure Collect;
   --  Frees what has been dropped but had to wait, if it can be freed now

   --  The rest serves the generated bodies.

   ----------
   -- Keys --
   ----------

   type Kind is mod 2**32;
   Memory : constant Kind := 0;

   type Key is record
      Of_Kind : Kind;
      Bits    : Word;
   end record;

   No_Key : constant Key := (Memory, 0);

   function Key_Of
     (Of_Kind : Kind; Handle : System.Address; Bits : Word) return Key
   is (Of_Kind, Support.Word_At (Handle, Bits));
   --  For the handle that lies at this address

   function Key_Of
     (Of_Kind : Kind; Handle : System.Address; Picture : String) return Key;
   --  Likewise for a record, as Support.Without_Padding takes it

   function Block (Pointer : System.Address) return Key is
     (Memory, Support.Word_At (Pointer, Standard'Address_Size));
   --  For the memory that the pointer at this address points into

   --------------
   -- Contexts --
   --------------

   type Context is record
      Current   : access function return Word;
      Enter     : access procedure (Which : Word);
      --  Both are null if there is only one, which is zero
      Locate    : access function (Number : Word) return Word;
      --  Null if a context is its own number
      Is_Active : access function (Number : Word) return Boolean;
      Shared_As : Kind := 0;
   end record;

   type Context_Access is access constant Context;
   pragma No_Strict_Aliasing (Context_Access);

   function Context_At is
     new Ada.Unchecked_Conversion (System.Address, Context_Access);

   package Contexts is
      procedure Retained (Within : Context_Access; Number : Word);

      procedure Released (Within : Context_Access; Number : Word);

      procedure Ended (Within : Context_Access; Which : Word);

      procedure Number_Ended (Within : Context_Access; Number : Word);

      procedure One_Ended (Within : Context_Access);
      --  It is not known which, so none of their handles is safe to free
   end Contexts;

   ---------------------------
   -- Owning, and borrowing --
   ---------------------------

   type Notice is access procedure (Data : System.Address);

   type Lock_Access is access procedure (Run : not null access procedure);

   type Handle_Rules is record
      Of_Kind        : Kind;
      Free           : access procedure
        (Handle : System.Address; Refused : not null access Boolean);
      Drain          : Notice;
      Wait           : access procedure;
      Nullable       : Boolean;
      Automatic      : Boolean;
      Heeds_Captures : Boolean;
      Within         : Context_Access;
      Under_Lock     : Lock_Access;
   end record;

   type Rules_Access is access constant Handle_Rules;

   procedure Start_Owning
     (Self        : in out Owner'Class;
      Rules       : not null Rules_Access;
      Handle      : System.Storage_Elements.Storage_Array;
      Parent      : Key;
      Size        : Word;
      Nullable    : Boolean;
      Unless_Lent : Boolean);

   function Was_Never_Set (Self : Owner'Class) return Boolean;
   --  Whether it was never given a handle

   procedure Require_Open (Self : Owner'Class; Name : String) with Inline;

   procedure Borrowed (Handle, Parent : Key);
   --  From now on Handle stands for Parent, as what keeps and as what is kept

   function Lender_Of (Handle : Key) return Key;
   --  What it is borrowed from in the end, or else itself

   procedure Renewed (Handle : Key; Parent : Key := No_Key);
   --  The caller must free Handle, which may have been borrowed until now. It
   --  needs its parent even if it gets no owner.

   procedure Allocated (Block : Key; Size : Word);
   --  Its size is checked even if it gets no owner

   procedure Taken (Handle : Key; Taker : Key := No_Key);
   --  Taker becomes its parent, and keeps the one that it had

   procedure Refer_To (Self : in out Owner'Class; Handle, Parent : Key);
   --  Makes Self a reference to Handle, if that is borrowed from Parent, and
   --  otherwise to Parent

   generic
      type Plain is private;
      Name    : String;
      Of_Kind : Kind;
   package Viewing is
      type View is tagged private;
      --  What belongs to something else, which it keeps alive

      function Is_Open (Self : View) return Boolean;

      function Handle (Self : View) return Plain with Inline;
      --  Raises Ownership_Error once what it belongs to has been freed

      function Borrow (Item : Plain; Parent : Key := No_Key) return View;
   private
      type View is tagged record
         Held  : Owner;
         Value : Plain;
      end record;
   end Viewing;

   type Copy is private;

   function Copied
     (Source : System.Address; Length, Each, Alignment : Word) return Copy;
   --  A block that lives as long as the result does, or anything keeps it

   function Start (Self : Copy) return System.Address;

   procedure Require_Room
     (Start     : System.Address;
      Bytes     : Word;
      Parameter : String;
      Formula   : String := "");
   --  Raises Constraint_Error if Start is in an owned block that is too short

   function Is_In_Block (Start : System.Address) return Boolean;

   subtype Exact is Support.Exact;

   package Notes is
      procedure Remember (Handle : Key; Name : Kind; Value : Exact);

      procedure Forget (Handle : Key; Name : Kind);

      procedure Forget (Handle : Key);

      function Has (Handle : Key; Name : Kind) return Boolean;

      function Value
        (Handle : Key; Name : Kind; Complaint : String) return Exact;
   end Notes;

   ---------------------
   -- Calls that free --
   ---------------------

   type Claims is limited private;
   --  The objects that a call is about to free. If that call is never made,
   --  or refuses, they are left as they were.

   package Freeing is
      procedure Require_Owned (Handle : Key);
      --  Raises Ownership_Error if it is known to be borrowed, or closed

      function Has_Other_Rules
        (Handle : Key; Rules : Rules_Access) return Boolean;

      function Is_Put_Off
        (Handle : Key; Frees_Kept : Boolean := False) return Boolean;
      --  Whether C needs it. It is then closed, and freed later.

      procedure Claim
        (Self   : in out Claims;
         Handle : Key;
         Drain  : Notice := null;
         Value  : System.Address := System.Null_Address);
      --  Raises Ownership_Error if it is owned and already claimed, or belongs
      --  to another context than the others. Drain, which takes Value, serves
      --  a handle that has no owner.

      procedure Prepare (Self : Claims; Frees_Kept : Boolean := False);
      --  Raises Ownership_Error if C needs one. Frees their children, and
      --  drains those that keep anything.

      procedure Enter_Context (Self : in out Claims);

      procedure Leave_Context (Self : in out Claims);

      procedure Freed (Self : in out Claims);
      --  Lets go of their parents and of what they kept

      procedure Give_Up (Self : in out Claims);
   end Freeing;

   ------------------
   -- What C keeps --
   ------------------

   type Pool is mod 2**32;

   type Place is private;
   --  A holder's pool, or one part of it, at some moment

   package Pools is
      function Place_Of (Holder : Key; From : Pool) return Place;

      function Place_Of (Holder : Key; From : Pool; Part : Key) return Place;

      function Open_Captures return Place;

      function Loose (Where : Place) return Place;
      --  What is kept there may be freed explicitly all the same

      procedure Keep (Into : Place; Item : Key);

      procedure Keep (Into : Place; Item : in out Support.Buffer);

      procedure Keep (Into : Place; Tell : Notice; Data : System.Address);
      --  Calls Tell when nothing keeps this any more

      procedure Keep_Kept (Into : Place; By : Key);

      procedure Keep_Contents
        (Into : Place; Start : System.Address; Bytes : Word);
      --  The handles and blocks whose addresses lie in these bytes

      procedure Let_Go (From : Place);
      --  Of what was last kept there before its moment

      procedure Let_Go_Everywhere (From : Place);
      --  Likewise, whatever the holder

      procedure Mark (Marker, Holder : Key);

      procedure Let_Go_Marked (From : Pool; Marker : Key);
   end Pools;

   package Captures is
      procedure Start (On : Key; Lent : Key := No_Key);

      procedure Finish (On : Key; Work : Key := No_Key);
   end Captures;

   function Is_Capturing return Boolean with Inline_Always;

   type Postponement is limited private;
   pragma Unreferenced_Objects (Postponement);
   --  While one exists, what is dropped waits as it does during a capture

   ------------------
   -- Safe moments --
   ------------------

   type Uses is array (0 .. 7) of Word;

   Anything : constant Word := Word'First;

   In_Use : Uses with Thread_Local_Storage;
   --  What this thread's latest call uses: its only handle, or Anything, or
   --  Anything plus the number that follow. Only its callbacks look.
   --  Such storage starts as zeros.

   function Bits_Of (Handle : Word; Size : Natural) return Word is
     (if Size < 63 then Handle mod 2**Size else Handle);

   type Caller is limited private;
   --  A call that has called back

   procedure Enter_Callback (Call : aliased in out Caller);

   procedure Leave_Callback (Call : Caller);

   procedure Hold_Back;
   --  What this thread drops from now on must wait. Calls nest.

   procedure Stop_Holding_Back;

   function Has_Waiting return Boolean;
   --  Whether this thread holds nothing back, and what it dropped still waits

   procedure Hand_Over;
   --  Leaves that to the next call on any thread

   function Is_Alert return Boolean with Inline_Always;
   --  Whether anything waits for a call to end. It is all that most calls ask.

   procedure Add_Alerts (Count : Integer);

private

   type Node;
   type Ticket is access Node;

   --  An edge says that a holder keeps an object. It is in three lists.

   type Edge;
   type Edge_Access is access Edge;

   type Edge_List is (Of_Holder, Of_Object, Of_Pool);
   type Neighbours is array (Edge_List) of Edge_Access;

   type Place is record
      Holder : Key := No_Key;
      From   : Pool := 0;
      Part   : Key := No_Key;
      Parted : Boolean := False;
      Moment : Word := 0;
      Loose  : Boolean := False;
   end record;

   type Edge is limited record
      Where          : Place;
      Holder, Object : Ticket;
      --  Holder is what Where.Holder is borrowed from, if it is borrowed
      Previous, Next : Neighbours;
   end record;

   type Status is (Unowned, Borrowed, Owned, Manual, Gone);
   --  Borrowed has a parent. Manual is owned, but not freed by dropping it.

   type Value_Access is access System.Storage_Elements.Storage_Array;

   type Caller_Access is access constant Caller;

   type Caller is limited record
      Using : Uses;
      Outer : Caller_Access;
   end record;

   type Thread is limited record
      Holding_Back, Under_Way : Natural;
      Innermost               : Caller_Access;
   end record;

   type Thread_Access is access all Thread;

   type Note;
   type Note_Access is access Note;

   type Note is record
      Name     : Kind;
      Value    : Exact;
      Is_Known : Boolean;
      Next     : Note_Access;
   end record;

   type Node is limited record
      Handle        : Key := No_Key;
      Serial        : Word := 0;
      Left, Right   : Ticket;
      State         : Status := Unowned;
      Is_Open       : Boolean := True;
      Users         : Natural := 0;
      --  Its owners, and the calls and queues that have it
      Rules         : Rules_Access;
      Value         : Value_Access;
      Size          : Word := Unknown;
      Process       : Integer := 0;
      Within        : Context_Access;
      Which         : Word := 0;
      Tell          : Notice;
      Data          : System.Address := System.Null_Address;
      --  For a copy or a callback, which has no rules

      Keeps, Keepers : Edge_Access;
      Parent         : Ticket;
      Children, Idle : Ticket;
      --  An idle child is borrowed and unused, so it does not need its parent
      Previous, Next : Ticket;
      Is_Idle        : Boolean := False;

      Source, Derived                : Ticket;
      Previous_Derived, Next_Derived : Ticket;
      --  The borrowed handle that it was got from, and dies with, and those
      --  that were got from it

      Is_Taken : Boolean := False;
      Is_Plain : Boolean := False;
      --  The user is to free it by its plain handle, and it needs its parent
      Is_Closed : Boolean := False;
      --  To the user it has been freed, though C still needs it
      Closes    : Ticket;
      --  Such a node cannot be queued while it has owners. This stands for it.

      Is_Noted : Boolean := False;
      --  It stays in the table until it is freed, though it has no owner
      Was_Lent : Boolean := False;
      Marked   : Place;
      Notes    : Note_Access;

      Freer, Dropper : Thread_Access;
      Drain          : Notice;
      Drained        : System.Address := System.Null_Address;
      Seen           : Word := 0;
      Next_Seen, Next_Queued, Next_Claimed : Ticket;
   end record;

   type Queue is record
      First, Last : Ticket;
   end record;

   type Capture;
   type Capture_Access is access Capture;

   type Capture is limited record
      On, Lent : Key;
      Keeper   : Ticket;
      Next     : Capture_Access;
   end record;

   type Pool_Lists is array (Pool range 0 .. 63) of Edge_Access;

   type Process_State is limited record
      Alerts          : Integer with Atomic;
      Open            : Capture_Access with Atomic;
      Postponements   : Natural;
      Under_Way       : Natural;
      --  The frees that must end before a capture may begin
      Bindings        : Natural;
      Clock           : Word;
      Blocks, Handles : Ticket;
      Edges           : Pool_Lists;
      Is_Overdue      : Boolean;
      Dropped, Postponed, Refused : Queue;
      This_Thread     : access function return Thread_Access;
   end record;

   Shared_Name : constant String := "bindgen_multi_lifetimes_2";
   --  Its number must change with the layout of any type above

   Shared : Process_State with Import, External_Name => Shared_Name;

   function Is_Capturing return Boolean is (Shared.Open /= null);

   function Is_Alert return Boolean is (Shared.Alerts /= 0);

   type Owner is new Ada.Finalization.Controlled with record
      Object : Ticket;
      Empty  : Boolean := True;
      --  Not Empty but no Object: it was given a null handle
   end record;

   --  An owner that is read from a stream is empty, or it would be a second

   procedure Write
     (Stream : not null access Ada.Streams.Root_Stream_Type'Class;
      Self   : Owner) is null;

   procedure Read
     (Stream : not null access Ada.Streams.Root_Stream_Type'Class;
      Self   : out Owner);

   for Owner'Write use Write;
   for Owner'Read use Read;

   overriding procedure Adjust (Self : in out Owner);
   overriding procedure Finalize (Self : in out Owner);

   type Claims is new Ada.Finalization.Limited_Controlled with record
      First, Last : Ticket;
      Within      : Context_Access;
      Which       : Word := 0;
      Before      : Word := 0;
      Is_Away     : Boolean := False;
      --  Whether Before must be entered again
   end record;

   overriding procedure Finalize (Self : in out Claims);

   type Postponement is
     new Ada.Finalization.Limited_Controlled with null record;

   overriding procedure Initialize (Self : in out Postponement);
   overriding procedure Finalize (Self : in out Postponement);

   type Copy is record
      Held : Owner;
   end record;

end Binding_Root.Lifetimes;
