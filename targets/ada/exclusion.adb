with GNAT.Task_Lock;

with Binding_Root.Lifetimes;

package body Binding_Root.Exclusion is

   protected type Mutex is
      entry Seize;
      procedure Release;
   private
      Is_Free : Boolean := True;
   end Mutex;

   protected body Mutex is
      entry Seize when Is_Free is
      begin
         Is_Free := False;
      end Seize;

      procedure Release is
      begin
         Is_Free := True;
      end Release;
   end Mutex;

   --  What is freed at exit needs it after this package has been finalized

   type Lasting is limited record
      Item : Mutex;
   end record;

   type Mutex_Access is access Lasting;
   pragma No_Heap_Finalization (Mutex_Access);

   Lock : Mutex_Access with Atomic;
   --  Made when it is first needed

   Depth : Natural := 0 with Thread_Local_Storage;

   --  What is dropped under the lock is freed after it, since that may take
   --  another library's lock, which another thread may take first

   overriding procedure Initialize (Self : in out Guard) is
   begin
      if Depth = 0 then
         if Lock = null then
            GNAT.Task_Lock.Lock;
            Lock := (if Lock = null then new Lasting else Lock);
            GNAT.Task_Lock.Unlock;
         end if;
         Lock.Item.Seize;
         Lifetimes.Hold_Back;
      end if;
      Depth := Depth + 1;
   end Initialize;

   overriding procedure Finalize (Self : in out Guard) is
   begin
      Depth := Depth - 1;
      if Depth = 0 then
         Lock.Item.Release;
         Lifetimes.Stop_Holding_Back;
         if Lifetimes.Has_Waiting then
            Lifetimes.Collect;
         end if;
      end if;
   end Finalize;

   procedure Under_Lock (Run : not null access procedure) is
      Held : Guard;
   begin
      Run.all;
   end Under_Lock;

end Binding_Root.Exclusion;
