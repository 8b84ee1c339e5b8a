--  The owner of one kind of handle. Is_Open, Close, Disown and Size come from
--  Lifetimes, and are written Object.Close.

with System;

with Binding_Root.Lifetimes;

generic
   type Plain is private;
   with procedure Free (Handle : Plain);
   Name      : String;
   Of_Kind   : Lifetimes.Kind;
   Nullable  : Boolean;
   Automatic : Boolean;
   Within    : Lifetimes.Context_Access := null;
   Picture   : String := "";
   --  Of a record, as Support.Without_Padding takes it
package Binding_Root.Owning is

   type Owner is new Lifetimes.Owner with private;

   function Own
     (Handle       : Plain;
      Parent       : Lifetimes.Key := Lifetimes.No_Key;
      Size         : Lifetimes.Word := Lifetimes.Unknown;
      Zero_Is_Null : Boolean := False) return Owner;
   --  Takes over a handle that the caller would otherwise have to free. A null
   --  one is not owned; Zero_Is_Null says that of an integer too.

   function Handle (Self : Owner) return Plain with Inline;
   --  Valid while Self is. Raises Ownership_Error once it has been freed.

   procedure Discard (Item : System.Address; Zero_Is_Null : Boolean := False);
   --  For the generated bodies: frees the handle that lies at Item, and never
   --  raises

private

   type Owner is new Lifetimes.Owner with record
      Value : Plain;
   end record;

   procedure Free_At (Handle : System.Address);

   Rules : constant Lifetimes.Handle_Rules :=
     (Of_Kind, Free_At'Access, Nullable, Automatic, Within);

end Binding_Root.Owning;
