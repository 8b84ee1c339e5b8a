package body Binding_Root.Lifetimes.Trees is

   --  Each copy of the run time defines what Shared names, and the linker
   --  makes them one, of zeros. GNAT refuses to see two, so this is in a body
   --  that no client reads for inlining.

   State : Process_State
     with Export, External_Name => Shared_Name, Suppress_Initialization;
   pragma Weak_External (State);  --  only-unix
   pragma Machine_Attribute (State, "selectany");  --  only-windows

   --  A treap: each node is above those of a lower rank, and ranks are as good
   --  as random

   type Rank is mod 2**64;

   function Mixed (Bits : Rank) return Rank is
     ((Bits xor Bits / 2**31) * 16#9E37_79B9_7F4A_7C15#);

   function Rank_Of (Object : Ticket) return Rank is
     (Mixed (Mixed (Rank (Object.Serial))));

   function Is_After
     (Object : Ticket; Handle : Key; Serial : Word) return Boolean
   is (if Object.Handle.Bits /= Handle.Bits
       then Object.Handle.Bits > Handle.Bits
       elsif Object.Handle.Of_Kind /= Handle.Of_Kind
       then Object.Handle.Of_Kind > Handle.Of_Kind
       else Object.Serial > Serial);

   procedure Split (Tree, Around : Ticket; Low, High : out Ticket);

   function Joined (Low, High : Ticket) return Ticket;

   procedure Split (Tree, Around : Ticket; Low, High : out Ticket) is
   begin
      Low := Tree;
      High := Tree;
      if Tree = null then
         return;
      elsif Is_After (Tree, Around.Handle, Around.Serial) then
         Split (Tree.Left, Around, Low, High.Left);
      else
         Split (Tree.Right, Around, Low.Right, High);
      end if;
   end Split;

   function Joined (Low, High : Ticket) return Ticket is
   begin
      if Low = null or else High = null then
         return (if Low = null then High else Low);
      elsif Rank_Of (Low) > Rank_Of (High) then
         Low.Right := Joined (Low.Right, High);
         return Low;
      end if;
      High.Left := Joined (Low, High.Left);
      return High;
   end Joined;

   procedure Insert (Tree : in out Ticket; Object : Ticket) is
   begin
      if Tree = null or else Rank_Of (Object) > Rank_Of (Tree) then
         Split (Tree, Object, Object.Left, Object.Right);
         Tree := Object;
      elsif Is_After (Tree, Object.Handle, Object.Serial) then
         Insert (Tree.Left, Object);
      else
         Insert (Tree.Right, Object);
      end if;
   end Insert;

   procedure Remove (Tree : in out Ticket; Object : Ticket) is
   begin
      if Tree = Object then
         Tree := Joined (Object.Left, Object.Right);
      elsif Is_After (Tree, Object.Handle, Object.Serial) then
         Remove (Tree.Left, Object);
      else
         Remove (Tree.Right, Object);
      end if;
   end Remove;

   function Floor (Tree : Ticket; Handle : Key; Serial : Word) return Ticket is
      Current : Ticket := Tree;
      Found   : Ticket;
   begin
      while Current /= null loop
         if Is_After (Current, Handle, Serial) then
            Current := Current.Left;
         else
            Found := Current;
            Current := Current.Right;
         end if;
      end loop;
      return Found;
   end Floor;

end Binding_Root.Lifetimes.Trees;
