with GNAT.Task_Lock;
with System.Storage_Elements;

with Binding_Root.Support;

package body Binding_Root.Owning is

   use System.Storage_Elements;

   subtype Bytes is
     Storage_Array (1 .. Plain'Object_Size / System.Storage_Unit);

   Rules     : aliased Lifetimes.Handle_Rules;
   Has_Rules : Boolean := False with Atomic;

   function Own_Rules return Lifetimes.Rules_Access;
   --  Fills them in the first time, since nothing runs during elaboration

   function Plain_At (Item : System.Address) return Plain;

   function Significant (Handle : Plain) return Storage_Array;
   --  Its bytes, with zeros for its padding

   function Own_Rules return Lifetimes.Rules_Access is
   begin
      if not Has_Rules then
         GNAT.Task_Lock.Lock;
         if not Has_Rules then
            Rules :=
              (Of_Kind, Free_At'Unrestricted_Access,
               Drain_At'Unrestricted_Access, Wait_For_Work'Unrestricted_Access,
               Nullable, Automatic, Heeds_Captures,
               Lifetimes.Context_At (Within),
               (if Has_Lock then Run_Locked'Unrestricted_Access else null));
            Has_Rules := True;
         end if;
         GNAT.Task_Lock.Unlock;
      end if;
      return Rules'Unchecked_Access;
   end Own_Rules;

   procedure Run_Locked (Run : not null access procedure) is
   begin
      Under_Lock (Run);
   end Run_Locked;

   function Plain_At (Item : System.Address) return Plain is
      Source : constant Bytes with Import, Address => Item;
      Value  : aliased Plain;
      Target : Bytes with Import, Address => Value'Address;
   begin
      Target := Source;
      return Value;
   end Plain_At;

   function Significant (Handle : Plain) return Storage_Array is
      Value : aliased constant Plain := Handle;
      Data  : constant Bytes with Import, Address => Value'Address;
   begin
      return
        (if Picture = "" then Data
         else Support.Without_Padding (Data'Address, Picture));
   end Significant;

   procedure Free_At
     (Handle : System.Address; Refused : not null access Boolean) is
   begin
      Free (Plain_At (Handle), Refused);
   end Free_At;

   procedure Drain_At (Handle : System.Address) is
   begin
      Drain (Plain_At (Handle));
   exception
      when Support.Library_Error =>
         null;
   end Drain_At;

   procedure Wait_For_Work is
   begin
      Wait;
   exception
      when Support.Library_Error =>
         null;
   end Wait_For_Work;

   function Own
     (Handle       : Plain;
      Parent       : Lifetimes.Key := Lifetimes.No_Key;
      Size         : Lifetimes.Word := Lifetimes.Unknown;
      Zero_Is_Null : Boolean := False;
      Unless_Lent  : Boolean := False) return Owner is
   begin
      return Self : Owner do
         Self.Value := Handle;
         Lifetimes.Start_Owning
           (Self, Own_Rules, Significant (Handle), Parent, Size, Zero_Is_Null,
            Unless_Lent);
      end return;
   end Own;

   function Handle (Self : Owner) return Plain is
   begin
      Lifetimes.Require_Open (Self, Name);
      return Self.Value;
   end Handle;

   package body Arrays is
      function Own
        (Start        : System.Address;
         Length       : Natural;
         Parent       : Lifetimes.Key := Lifetimes.No_Key;
         Size         : Lifetimes.Word := Lifetimes.Unknown;
         Zero_Is_Null : Boolean := False) return Owner_Array is
      begin
         return Result : Owner_Array (1 .. Length) do
            for Index in Result'Range loop
               Result (Index) :=
                 Own
                   (Plain_At (Start + Storage_Offset (Index - 1) * Bytes'Last),
                    Parent, Size, Zero_Is_Null);
            end loop;
         end return;
      end Own;
   end Arrays;

   function Handle_Or_Null (Self : Owner) return Plain is
      Zeros : aliased constant Bytes := (others => 0);
   begin
      return
        (if Lifetimes.Was_Never_Set (Self) then Plain_At (Zeros'Address)
         else Handle (Self));
   end Handle_Or_Null;

   function Exchanged
     (Self         : Owner;
      Handle       : Plain;
      Parent       : Lifetimes.Key := Lifetimes.No_Key;
      Size         : Lifetimes.Word := Lifetimes.Unknown;
      Zero_Is_Null : Boolean := False) return Owner is
   begin
      if Lifetimes.Is_Open (Self)
        and then Significant (Self.Value) = Significant (Handle)
      then
         return Self;
      end if;
      return Own (Handle, Parent, Size, Zero_Is_Null);
   end Exchanged;

   procedure Require_Kind (Handle : Lifetimes.Key; Parameter : String) is
   begin
      if Lifetimes.Freeing.Has_Other_Rules (Handle, Own_Rules) then
         raise Constraint_Error
           with Parameter & " must be a " & Name & ", but is another kind";
      end if;
   end Require_Kind;

   procedure Discard (Item : System.Address; Zero_Is_Null : Boolean := False)
   is
   begin
      Lifetimes.Close (Own (Plain_At (Item), Zero_Is_Null => Zero_Is_Null));
   exception
      when others =>
         null;  --  The caller has a failure of its own to report
   end Discard;

end Binding_Root.Owning;
