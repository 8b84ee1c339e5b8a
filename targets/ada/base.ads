--  Types that C and its devices have, and that Interfaces.C lacks.

with Interfaces.C;
with System.Storage_Elements;

package Binding_Root.Base with Pure is

   type Device_Address is new System.Address;
   --  An address in a device's memory. It converts explicitly to and from
   --  System.Address, and the Device_Address of any other binding.

   function Null_Device_Address return Device_Address is
     (Device_Address (System.Null_Address));

   function "+"
     (Left  : Device_Address;
      Right : System.Storage_Elements.Storage_Offset) return Device_Address
   is
     (Device_Address
        (System.Storage_Elements."+" (System.Address (Left), Right)));
   --  The address that is Right bytes further on

   type Void is limited null record with Convention => C;

   type Half is mod 2**16 with Size => 16;
   --  The bits of an IEEE binary16 number

   type Unaligned_Short is new Interfaces.Integer_16 with Alignment => 1;
   --  At an odd offset, it makes a record travel in memory, as a packed one
   --  does in C.

   type Complex_Float is record
      Re, Im : Float;
   end record with Convention => C_Pass_By_Copy;

   type Complex_Double is record
      Re, Im : Interfaces.C.double;
   end record with Convention => C_Pass_By_Copy;

   type Complex_Long_Double is record
      Re, Im : Interfaces.C.long_double;
   end record with Convention => C_Pass_By_Copy;

end Binding_Root.Base;
