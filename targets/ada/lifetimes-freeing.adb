separate (Binding_Root.Lifetimes)
package body Freeing is

   procedure Go_Back (Self : in out Claims);

   procedure Settle (Self : in out Claims; Are_Freed : Boolean);

   procedure Require_Owned (Handle : Key) is
      Object    : Ticket;
      Is_Closed : Boolean;
      Is_Lent   : Boolean;
   begin
      Lock;
      Object := Find_Owned (Handle);
      if Object = null or else Object.Handle /= Handle then
         Unlock;
         return;
      end if;
      Is_Closed := Object.Is_Closed;

      --  Memory that nothing views any more may have been freed unseen, and
      --  its address used again

      Is_Lent :=
        (Object.Is_Taken or else Object.State = Borrowed)
        and then not (Handle.Of_Kind = Memory and then Object.Is_Idle);
      Unlock;
      if Is_Closed then
         raise Support.Ownership_Error with "this handle was freed";
      elsif Is_Lent then
         raise Support.Ownership_Error
           with "this handle is borrowed, so it is not yours to free or give"
                & " away";
      end if;
   end Require_Owned;

   function Has_Other_Rules (Handle : Key; Rules : Rules_Access) return Boolean
   is
      Object : Ticket;
   begin
      Lock;
      Object := Find_Owned (Handle);
      return Result : constant Boolean :=
        Object /= null
        and then Object.Handle = Handle
        and then Object.Rules not in null | Rules
      do
         Unlock;
      end return;
   end Has_Other_Rules;

   function Is_Put_Off
     (Handle : Key; Frees_Kept : Boolean := False) return Boolean
   is
      Object : Ticket;
   begin
      Lock;
      Object := Find_Owned (Handle);
      return Result : constant Boolean :=
        Object /= null
        and then Object.Handle = Handle
        and then Disposal.Is_Put_Off (Object, Frees_Kept)
      do
         Unlock;
      end return;
   end Is_Put_Off;

   procedure Claim
     (Self   : in out Claims;
      Handle : Key;
      Drain  : Notice := null;
      Value  : System.Address := System.Null_Address)
   is
      Object : Ticket;
   begin
      Lock;
      Object := Find_Owned (Handle);
      if Object = null or else Object.Handle /= Handle then
         Unlock;
         return;
      end if;
      while Object.Freer /= null and then Twin (Object) /= null loop
         Object := Twin (Object);
      end loop;
      if Object.Freer /= null then
         if Object.State in Owned | Manual and then Object.Freer = Me then
            Unlock;
            raise Support.Ownership_Error with "a handle would be freed twice";
         end if;
         Unlock;
         return;
      elsif Object.Within /= null then
         if Self.Within /= null
           and then (Self.Within /= Object.Within
                     or else Self.Which /= Object.Which)
         then
            Unlock;
            raise Support.Ownership_Error
              with "the handles belong to different contexts";
         end if;
         Self.Within := Object.Within;
         Self.Which := Object.Which;
      end if;
      Object.Freer := Me;
      Object.Drain :=
        (if Object.Rules = null then Drain else Object.Rules.Drain);
      Object.Drained :=
        (if Object.Rules = null then Value else Object.Value.all'Address);
      Pin (Object);
      if Self.Last = null then
         Self.First := Object;
      else
         Self.Last.Next_Claimed := Object;
      end if;
      Self.Last := Object;
      Unlock;
   end Claim;

   procedure Prepare (Self : Claims; Frees_Kept : Boolean := False) is
      Object           : Ticket := Self.First;
      Is_Used, Is_Held : Boolean := False;
   begin
      Lock;
      if Object /= null and then Object.State in Owned | Manual then
         Gather (Object, Are_Claimed => True);
         Is_Used := Is_In_Use (Object);
         Is_Held := not Frees_Kept and then Is_Kept (Object, Loosely => False);
      end if;
      Unlock;
      if Is_Used or else Is_Held then
         raise Support.Ownership_Error
           with (if Is_Used then "the call that has called back is using this"
                 else "another handle, or the package, still keeps this")
                & ", so this subprogram cannot free it yet: Close waits";
      end if;
      while Object /= null loop
         Disposal.Free_Children (Object);
         Object := Object.Next_Claimed;
      end loop;
      Object := Self.First;
      while Object /= null loop
         if Object.Keeps /= null and then Object.Drain /= null then
            Object.Drain (Object.Drained);
         end if;
         Object := Object.Next_Claimed;
      end loop;
   end Prepare;

   procedure Enter_Context (Self : in out Claims) is
   begin
      if Self.Within /= null and then Self.Within.Current /= null then
         Self.Before := Self.Within.Current.all;
         if Self.Before /= Self.Which then
            Self.Within.Enter (Self.Which);
            Self.Is_Away := True;
         end if;
      end if;
   end Enter_Context;

   procedure Go_Back (Self : in out Claims) is
   begin
      if Self.Is_Away then
         Self.Is_Away := False;
         Self.Within.Enter (Self.Before);
      end if;
   end Go_Back;

   procedure Leave_Context (Self : in out Claims) is
   begin
      Go_Back (Self);
   exception
      when others =>
         Freed (Self);
         raise;
   end Leave_Context;

   procedure Settle (Self : in out Claims; Are_Freed : Boolean) is
      Object : Ticket;
   begin
      Lock;
      while Self.First /= null loop
         Object := Self.First;
         Self.First := Object.Next_Claimed;
         Object.Next_Claimed := null;
         Object.Freer := null;
         if Are_Freed then
            Bury (Object);
         end if;
         Unpin (Object);
      end loop;
      Self.Last := null;
      Unlock;
   end Settle;

   procedure Freed (Self : in out Claims) is
   begin
      Settle (Self, Are_Freed => True);
   end Freed;

   --  What they needed is freed only now, when the call's failure has been
   --  described and its results have been read

   procedure Give_Up (Self : in out Claims) is
   begin
      Settle (Self, Are_Freed => False);
      begin
         Go_Back (Self);
      exception
         when others =>
            null;  --  Another exception is on its way
      end;
      Collect;
   end Give_Up;

end Freeing;
