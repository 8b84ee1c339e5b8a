separate (Binding_Root.Lifetimes)
package body Contexts is

   type Count;
   type Count_Access is access Count;

   type Count is record
      Within     : Context_Access;
      Number     : Word;
      References : Word;
      Next       : Count_Access;
   end record;

   Counts : Count_Access;
   --  Only a context's own binding retains it, so these need not be shared

   function Counted
     (Within : Context_Access; Number, Change : Word) return Word;
   --  How many references there are after this change

   procedure Bury_All (Within : Context_Access; Which : Word);

   function Counted
     (Within : Context_Access; Number, Change : Word) return Word
   is
      Item : Count_Access;
   begin
      Lock;
      Item := Counts;
      while Item /= null
        and then (Item.Within /= Within or else Item.Number /= Number)
      loop
         Item := Item.Next;
      end loop;
      if Item = null then
         Item := new Count'(Within, Number, 0, Counts);
         Counts := Item;
      end if;
      Item.References := Word'Max (0, Item.References + Change);
      return Left : constant Word := Item.References do
         Unlock;
      end return;
   end Counted;

   procedure Bury_All (Within : Context_Access; Which : Word) is
      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
      begin
         if Object.Within = Within and then Object.Which = Which then
            Bury (Object);
         end if;
      end Visit;
   begin
      Lock;
      Each (Visit'Access);
      Unlock;
   end Bury_All;

   procedure Retained (Within : Context_Access; Number : Word) is
      Ignored : constant Word := Counted (Within, Number, 1);
   begin
      null;
   end Retained;

   procedure Released (Within : Context_Access; Number : Word) is
      function Lives_On return Boolean;

      function Lives_On return Boolean is
      begin
         return Within.Is_Active /= null and then Within.Is_Active (Number);
      exception
         when others =>
            return False;  --  An older library cannot be asked
      end Lives_On;
   begin
      if Counted (Within, Number, -1) = 0 and then not Lives_On then
         Number_Ended (Within, Number);
      end if;
   end Released;

   procedure Ended (Within : Context_Access; Which : Word) is
   begin
      if Within.Locate = null then
         Number_Ended (Within, Which);
      else
         Bury_All (Within, Which);
         Collect;
      end if;
   end Ended;

   procedure Number_Ended (Within : Context_Access; Number : Word) is
      function Order (Item : Context_Access) return Word is
        (if Item = null then 0 else Support.To_Word (Item.all'Address));

      Done, Next : Context_Access;

      procedure Consider (Object : Ticket);
      --  Finds the next of the bindings' contexts that has handles at stake

      procedure Consider (Object : Ticket) is
         Other : constant Context_Access := Object.Within;
      begin
         if Order (Other) > Order (Done)
           and then (Next = null or else Order (Other) < Order (Next))
           and then (Other = Within
                     or else (Within.Shared_As /= 0
                              and then Other.Shared_As = Within.Shared_As))
         then
            Next := Other;
         end if;
      end Consider;
   begin
      Hold_Back;
      loop
         Next := null;
         Lock;
         Each (Consider'Access);
         Unlock;
         exit when Next = null;
         begin
            Bury_All
              (Next,
               (if Next.Locate = null then Number else Next.Locate (Number)));
         exception
            when others =>
               One_Ended (Next);
         end;
         Done := Next;
      end loop;
      Stop_Holding_Back;
      Collect;
   end Number_Ended;

   procedure One_Ended (Within : Context_Access) is
      procedure Visit (Object : Ticket);

      procedure Visit (Object : Ticket) is
      begin
         if Object.Within = Within and then Object.State = Owned then
            Object.State := Manual;
         end if;
      end Visit;
   begin
      Lock;
      Each (Visit'Access);
      Unlock;
   end One_Ended;

end Contexts;
