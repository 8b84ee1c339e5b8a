--  Freeing that no wrapper does: of what is dropped, closed, or a child of
--  what is being freed. Each of these takes the task lock for itself.

private package Binding_Root.Lifetimes.Disposal with Preelaborate is

   function This_Process return Integer;

   procedure Free
     (Object        : Ticket;
      Refused       : not null access Boolean;
      Is_Dropped    : Boolean := False;
      Only_Children : Boolean := False);
   --  Of a pinned node. Raises what its function raises, or a child's refusal.
   --  One that is dropped stays as it is if a capture has begun meanwhile.

   procedure Free_Children (Object : Ticket);
   --  Raises only if one refuses

   function Is_Put_Off (Object : Ticket; Frees_Kept : Boolean) return Boolean;
   --  Whether it is owned, and C needs it. It is then closed, and freed later.

   procedure Collect;
   --  Never raises

end Binding_Root.Lifetimes.Disposal;
