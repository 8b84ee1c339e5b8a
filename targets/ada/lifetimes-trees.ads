--  Nodes in the order of their bits, their kinds and their ages.
--
--  The links are in the nodes, since a standard container has tags and so
--  could not be shared with another binding's copy of this run time.

private package Binding_Root.Lifetimes.Trees with Preelaborate is

   procedure Insert (Tree : in out Ticket; Object : Ticket);

   procedure Remove (Tree : in out Ticket; Object : Ticket);

   function Floor (Tree : Ticket; Handle : Key; Serial : Word) return Ticket;
   --  The last node that does not come after these

end Binding_Root.Lifetimes.Trees;
