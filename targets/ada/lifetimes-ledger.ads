--  The objects by their handles, and what needs what.
--
--  Everything here needs GNAT's task lock, which is never held while C runs.

private package Binding_Root.Lifetimes.Ledger is

   function Now return Word;
   --  Later than any moment so far

   function Me return Thread_Access is (Shared.This_Thread.all);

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

   procedure Bury (Object : Ticket);
   --  It is gone, and so are its children. What it needed is suspected.

   procedure Close_Capture (Item : Capture_Access);

end Binding_Root.Lifetimes.Ledger;
