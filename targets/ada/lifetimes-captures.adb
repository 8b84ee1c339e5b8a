separate (Binding_Root.Lifetimes)
package body Captures is

   procedure Start (On : Key; Lent : Key := No_Key) is
      Keeper : Ticket;
   begin
      Lock;
      Keeper := Made (null, System.Null_Address);
      Pin (Keeper);

      --  Freeing it must close the capture, even if it has no owner

      Entered (On).Is_Noted := True;
      if Lent.Bits /= 0 then
         Entered (Lent).Is_Noted := True;
         Link (Keeper, Base (Entered (Lent)), Pools.Open_Captures);
      end if;
      Shared.Open := new Capture'(On, Lent, Keeper, Shared.Open);
      while Shared.Under_Way > Me.Under_Way loop
         Unlock;
         delay 0.000_1;
         Lock;
      end loop;
      Unlock;
   end Start;

   --  Two bindings may have a kind each for one handle, so only its bits count

   procedure Finish (On : Key; Work : Key := No_Key) is
      Open   : Capture_Access;
      Heir   : Key := Work;
      Holder : Ticket;
   begin
      Lock;
      Open := Shared.Open;
      while Open /= null and then Open.On /= On loop
         Open := Open.Next;
      end loop;
      if Open = null then
         Open := Shared.Open;
         while Open /= null and then Open.On.Bits /= On.Bits loop
            Open := Open.Next;
         end loop;
      end if;
      if Open /= null then
         if Work.Bits in 0 | Open.Lent.Bits then
            Heir := Open.Lent;
         end if;
         if Heir.Bits /= 0 then
            Holder := Entered (Heir);
            Move_Keeps (Open.Keeper, Base (Holder));
            if Work.Bits = Open.Lent.Bits then
               Holder := Entered (Work);
               Holder.Is_Noted := True;
               Holder.Was_Lent := True;
            end if;
         end if;
         Close_Capture (Open);
      end if;
      Unlock;
      Collect;
   end Finish;

end Captures;
