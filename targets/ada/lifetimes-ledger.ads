--  The objects by their handles, and what needs what.
--
--  Everything here needs GNAT's task lock, which is never held while C runs.

private package Binding_Root.Lifetimes.Ledger with Preelaborate is

   function Now return Word;
   --  Later than any moment so far

   Has_Joined : Boolean := False with Atomic;
   --  Whether this binding counts among Shared.Bindings. Nothing runs when it
   --  is elaborated, so it joins when it is first used.

   procedure Join with Inline;

   function Me return Thread_Access with Inline;

   ---------------
   -- The table --
   ---------------

   function Made (Handle : Key) return Ticket;
   --  An unowned node. It hides any other with its handle.

   function Made (Tell : Notice; Data : System.Address) return Ticket;
   --  An owned node that is in no table

   function Made (From : in out Support.Buffer; Size : Word) return Ticket;
   --  An owned block, which takes the buffer's memory

   function Find (Handle : Key) return Ticket;
   --  For memory, the block that Handle lies in

   function Find_Owned (Handle : Key) return Ticket;
   --  Likewise, but of counted references one that is the user's, if any is

   function Entered (Handle : Key) return Ticket;
   --  Makes an unowned node if there is none

   function Twin (Object : Ticket) return Ticket;
   --  The next older node with its handle, as a library that counts
   --  references hands out

   procedure Each_With_Value
     (Bits : Word; Visit : not null access procedure (Object : Ticket));
   --  The handles of any kind that have this value, and the block there

   procedure Each (Visit : not null access procedure (Object : Ticket));

   procedure Forget (Object : Ticket);
   --  Takes it out of the table. Those that refer to it still do.

   procedure Delete_Notes (Object : Ticket);

   procedure Clear_Inside (Object : Ticket);
   --  Forgets what was noted of addresses in this new block

   ------------------
   -- Dependencies --
   ------------------

   function Base (Object : Ticket) return Ticket;
   --  What it is borrowed from, or else itself

   procedure Attach (Object, Parent : Ticket);
   --  Unless it has a parent, or would become its own ancestor

   procedure Move (Object, Parent : Ticket);
   --  Likewise, but in place of any parent that it has

   function Is_Under (Object, Above : Ticket) return Boolean;

   procedure Set_Source (Object, Source : Ticket);

   procedure Move_Derived (From, To : Ticket);
   --  To may be null

   procedure Rest (Object : Ticket);
   --  Makes it idle

   procedure Link (Holder, Object : Ticket; Where : Place);
   --  If that edge is there already, only its moment changes

   procedure Unlink (Item : Edge_Access);

   procedure Move_Keeps (From, To : Ticket);

   procedure Pin (Object : Ticket);

   procedure Unpin (Object : Ticket);

   procedure Suspect (Object : Ticket);
   --  Queues it for this thread to look at, unless it has a user

   procedure Append (To : in out Queue; Object : Ticket);

   procedure Note_Overdue;
   --  Raises the alert if anything is queued, and otherwise lowers it

   function Is_Needed (Object : Ticket) return Boolean;
   --  Whether anything that lives on leads to it. A cycle alone does not.
   --  If nothing does, Next_Seen leads from it to the rest of its cycle.

   procedure Gather (First : Ticket; Are_Claimed : Boolean := False);
   --  Makes Next_Seen lead from it to all that die with it, and if asked to
   --  those that are claimed with it too

   function Is_In_Use (Family : Ticket) return Boolean;
   --  Whether a call that has called back uses one of those just gathered

   function Is_Kept (Family : Ticket; Loosely : Boolean) return Boolean;
   --  Whether another holder keeps one of them

   procedure Remind (Object : Ticket);
   --  Queues a closed node for this thread to look at

   procedure Bury (Object : Ticket);
   --  It is gone, and so are its children. What it needed is suspected.

   procedure Close_Capture (Item : Capture_Access);

end Binding_Root.Lifetimes.Ledger;
