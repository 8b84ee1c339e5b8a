--  The owner of one kind of handle. Is_Open, Close, Disown and Size come from
--  Lifetimes, and are written Object.Close.

with System;

with Binding_Root.Lifetimes;

generic
   type Plain is private;
   type Ancestor is abstract new Lifetimes.Owner with private;
   --  Its package may have more subprograms that are written Object.Name
   with procedure Free (Handle : Plain; Refused : not null access Boolean);
   with procedure Drain (Handle : Plain) is null;
   with procedure Wait is null;
   Name           : String;
   Of_Kind        : Lifetimes.Kind;
   Nullable       : Boolean;
   Automatic      : Boolean;
   Heeds_Captures : Boolean := False;
   Within         : System.Address := System'To_Address (0);
   --  Of a Lifetimes.Context
   Has_Lock       : Boolean := False;
   with procedure Under_Lock (Run : not null access procedure) is null;
   Picture        : String := "";
   --  Of a record, as Support.Without_Padding takes it
package Binding_Root.Owning with Preelaborate is

   type Owner is new Ancestor with private;

   function Own
     (Handle       : Plain;
      Parent       : Lifetimes.Key := Lifetimes.No_Key;
      Size         : Lifetimes.Word := Lifetimes.Unknown;
      Zero_Is_Null : Boolean := False;
      Unless_Lent  : Boolean := False) return Owner;
   --  Takes over a handle that the caller would otherwise have to free. A null
   --  one is not owned; Zero_Is_Null says that of an integer too.

   function Handle (Self : Owner) return Plain with Inline;
   --  Valid while Self is. Raises Ownership_Error once it has been freed.

   --  The rest serves the generated bodies.

   generic
   package Arrays is
      type Owner_Array is array (Natural range <>) of Owner;

      function Own
        (Start        : System.Address;
         Length       : Natural;
         Parent       : Lifetimes.Key := Lifetimes.No_Key;
         Size         : Lifetimes.Word := Lifetimes.Unknown;
         Zero_Is_Null : Boolean := False) return Owner_Array;
   end Arrays;

   function Handle_Or_Null (Self : Owner) return Plain;
   --  Zeros if it was never given one

   function Exchanged
     (Self         : Owner;
      Handle       : Plain;
      Parent       : Lifetimes.Key := Lifetimes.No_Key;
      Size         : Lifetimes.Word := Lifetimes.Unknown;
      Zero_Is_Null : Boolean := False) return Owner;
   --  As Own, unless C has left the handle of Self where it was

   procedure Discard (Item : System.Address; Zero_Is_Null : Boolean := False);
   --  Frees the handle that lies at Item, and never raises

   procedure Require_Kind (Handle : Lifetimes.Key; Parameter : String);
   --  Raises Constraint_Error if an owner of another kind has that handle

   procedure Drain_At (Handle : System.Address);
   --  Never raises

private

   type Owner is new Ancestor with record
      Value : Plain;
   end record;

   procedure Free_At
     (Handle : System.Address; Refused : not null access Boolean);

   procedure Wait_For_Work;

   procedure Run_Locked (Run : not null access procedure);

end Binding_Root.Owning;
