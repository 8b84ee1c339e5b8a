separate (Binding_Root.Lifetimes)
package body Notes is

   function Link_To (Object : Ticket; Name : Kind) return Note_Access;
   --  Needs the lock

   function Link_To (Object : Ticket; Name : Kind) return Note_Access is
      Item : Note_Access := (if Object = null then null else Object.Notes);
   begin
      while Item /= null and then Item.Name /= Name loop
         Item := Item.Next;
      end loop;
      return Item;
   end Link_To;

   procedure Remember (Handle : Key; Name : Kind; Value : Exact) is
      Object : Ticket;
   begin
      Lock;
      Object := Entered (Handle);
      Object.Is_Noted := True;
      if Link_To (Object, Name) = null then
         Object.Notes := new Note'(Name, Value, True, Object.Notes);
      end if;
      Link_To (Object, Name).Value := Value;
      Link_To (Object, Name).Is_Known := True;
      Unlock;
   end Remember;

   procedure Forget (Handle : Key; Name : Kind) is
      Item : Note_Access;
   begin
      Lock;
      Item := Link_To (Find (Handle), Name);
      if Item /= null then
         Item.Is_Known := False;
      end if;
      Unlock;
   end Forget;

   procedure Forget (Handle : Key) is
      Object : Ticket;
   begin
      Lock;
      Object := Find (Handle);
      if Object /= null then
         Delete_Notes (Object);
      end if;
      Unlock;
   end Forget;

   function Has (Handle : Key; Name : Kind) return Boolean is
      Item : Note_Access;
   begin
      Lock;
      Item := Link_To (Find (Handle), Name);
      return Is_Known : constant Boolean := Item /= null and then Item.Is_Known
      do
         Unlock;
      end return;
   end Has;

   function Value (Handle : Key; Name : Kind; Complaint : String) return Exact
   is
      Item : Note_Access;
   begin
      Lock;
      Item := Link_To (Find (Handle), Name);
      if Item = null or else not Item.Is_Known then
         Unlock;
         raise Constraint_Error with Complaint;
      end if;
      return Result : constant Exact := Item.Value do
         Unlock;
      end return;
   end Value;

end Notes;
