--  Who frees a handle, and what must stay alive until then.
--
--  A plain handle is C's own value. What is known about one is kept in a table
--  under that value, so that a call with the plain handle of an owner frees,
--  keeps or takes over that owner's object.

with Ada.Finalization;
with System.Storage_Elements;

with Binding_Root.Support;

package Binding_Root.Lifetimes is

   type Owner is tagged private;
   --  A counted reference: copies share the object, and the last frees it,
   --  without raising. A child keeps its parent alive.

   function Is_Open (Self : Owner'Class) return Boolean;
   --  Whether it has an object that has not been freed

   procedure Close (Self : Owner'Class);
   --  Frees the object now, its owned children first, and raises if the
   --  library reports a failure. Does nothing the second time.

   procedure Disown (Self : Owner'Class);
   --  Leaves freeing to whoever has the plain handle

   subtype Word is Support.Word;

   Unknown : constant Word := -1;

   function Size (Self : Owner'Class) return Word;
   --  Of a block of memory, in bytes; or Unknown

   --  The rest serves the generated bodies.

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

   type Context is record
      Current : not null access function return Word;
      Enter   : not null access procedure (Which : Word);
   end record;

   type Context_Access is access constant Context;

   type Free_Procedure is access procedure (Handle : System.Address);

   type Handle_Rules is record
      Of_Kind   : Kind;
      Free      : not null Free_Procedure;
      Nullable  : Boolean;
      Automatic : Boolean;
      Within    : Context_Access;
   end record;

   procedure Adopt
     (Self     : in out Owner'Class;
      Rules    : Handle_Rules;
      Handle   : System.Storage_Elements.Storage_Array;
      Parent   : Key;
      Size     : Word;
      Nullable : Boolean);

   procedure Require_Open (Self : Owner'Class; Name : String) with Inline;

   type Claims is limited private;
   --  The objects that a call is about to free. If that call is never made,
   --  they are left as they were.

   procedure Claim (Self : in out Claims; Handle : Key);
   --  Raises Ownership_Error if it is owned and already claimed, or belongs to
   --  another context than the others

   procedure Free_Children (Self : Claims);

   procedure Enter_Context (Self : in out Claims);

   procedure Leave_Context (Self : in out Claims);

   procedure Freed (Self : in out Claims);
   --  Lets go of their parents and of what they kept

   procedure Taken (Handle : Key; Taker : Key := No_Key);
   --  Taker becomes its parent, if it has none

   type Pool is mod 2**32;

   procedure Keep (Holder : Key; Into : Pool; Item : Key);
   --  Counts as a reference, if Item has an owner

   procedure Keep (Holder : Key; Into : Pool; Item : in out Support.Buffer);

   type Notice is access procedure (Data : System.Address);

   procedure Keep
     (Holder : Key; Into : Pool; Tell : Notice; Data : System.Address);
   --  Calls Tell when the pool is emptied

   type Copy is private;

   function Copied
     (Source : System.Address; Length, Each, Alignment : Word) return Copy;
   --  A block that lives as long as the result does, or anything keeps it

   function Start (Self : Copy) return System.Address;

   type Ticket is private;

   procedure Replace (Holder : Key; From : Pool; Stale : out Ticket);
   --  Empties a pool. What was in it lives until Let_Go (Stale).

   procedure Let_Go (Stale : Ticket);

   procedure Let_Go (From : Pool; Holder : Key);

   procedure Let_Go (From : Pool);

   procedure Ended (Within : Context_Access; Which : Word);

   procedure One_Ended (Within : Context_Access);
   --  It is not known which, so none of their handles is safe to free

   procedure Require_Room
     (Start : System.Address; Bytes : Word; Parameter : String);
   --  Raises Constraint_Error if Start is in an owned block that is too short

private

   type Node;
   type Ticket is access Node;

   type Kept;
   type Kept_Access is access Kept;

   type Kept is limited record
      From   : Pool;
      Object : Ticket;
      Copy   : Support.Buffer;
      Tell   : Notice;
      Data   : System.Address := System.Null_Address;
      Next   : Kept_Access;
   end record;
   pragma No_Heap_Finalization (Kept_Access);

   type Status is (Unowned, Owned, Manual, Gone);
   --  Manual is owned, but not freed by dropping it

   type Value_Access is access System.Storage_Elements.Storage_Array;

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
      Claimed    : Boolean := False;
      Was        : Status := Unowned;
      --  Its state before it was claimed
      Parent, First_Child, Previous, Next, Next_Claimed : Ticket;
   end record;

   type Owner is new Ada.Finalization.Controlled with record
      Object : Ticket;
      Empty  : Boolean := True;
      --  Not Empty but no Object: it was given a null handle
   end record;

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

   type Copy is record
      Held : Owner;
   end record;

end Binding_Root.Lifetimes;
