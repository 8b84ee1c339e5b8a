with System.Storage_Elements;

with Binding_Root.Support;

package body Binding_Root.Owning is

   use System.Storage_Elements;

   subtype Bytes is
     Storage_Array (1 .. Plain'Object_Size / System.Storage_Unit);

   function Plain_At (Item : System.Address) return Plain;

   function Plain_At (Item : System.Address) return Plain is
      Source : constant Bytes with Import, Address => Item;
      Value  : aliased Plain;
      Target : Bytes with Import, Address => Value'Address;
   begin
      Target := Source;
      return Value;
   end Plain_At;

   procedure Free_At (Handle : System.Address) is
   begin
      Free (Plain_At (Handle));
   end Free_At;

   function Own
     (Handle       : Plain;
      Parent       : Lifetimes.Key := Lifetimes.No_Key;
      Size         : Lifetimes.Word := Lifetimes.Unknown;
      Zero_Is_Null : Boolean := False) return Owner
   is
      Value : aliased constant Plain := Handle;
      Data  : constant Bytes with Import, Address => Value'Address;
   begin
      return Self : Owner do
         Self.Value := Handle;
         Lifetimes.Adopt
           (Self, Rules,
            (if Picture = "" then Data
             else Support.Without_Padding (Data'Address, Picture)),
            Parent, Size, Zero_Is_Null);
      end return;
   end Own;

   function Handle (Self : Owner) return Plain is
   begin
      Lifetimes.Require_Open (Self, Name);
      return Self.Value;
   end Handle;

   procedure Discard (Item : System.Address; Zero_Is_Null : Boolean := False)
   is
   begin
      Lifetimes.Close (Own (Plain_At (Item), Zero_Is_Null => Zero_Is_Null));
   exception
      when others =>
         null;  --  The caller has a failure of its own to report
   end Discard;

end Binding_Root.Owning;
