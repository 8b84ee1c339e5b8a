--  A runtime for a 32-bit ARM with nothing in it.

pragma Restrictions (No_Exception_Propagation);
pragma Restrictions (No_Exception_Registration);
pragma Restrictions (No_Finalization);
pragma Restrictions (No_Implicit_Dynamic_Code);
pragma Restrictions (No_Secondary_Stack);
pragma Restrictions (No_Tasking);
pragma Discard_Names;

package System with Pure, No_Elaboration_Code_All is

   Min_Int               : constant := -2**63;
   Max_Int               : constant := 2**63 - 1;
   Max_Binary_Modulus    : constant := 2**64;
   Max_Nonbinary_Modulus : constant := 2**32 - 1;
   Storage_Unit          : constant := 8;
   Word_Size             : constant := 32;
   Memory_Size           : constant := 2**32;

   type Address is private;
   pragma Preelaborable_Initialization (Address);
   Null_Address : constant Address;

   function "=" (Left, Right : Address) return Boolean
     with Import, Convention => Intrinsic;

   type Bit_Order is (High_Order_First, Low_Order_First);
   Default_Bit_Order : constant Bit_Order := Low_Order_First;

   subtype Any_Priority is Integer range 0 .. 1;
   subtype Priority is Any_Priority range 0 .. 0;
   subtype Interrupt_Priority is Any_Priority range 1 .. 1;

private

   type Address is mod Memory_Size;
   Null_Address : constant Address := 0;

   Backend_Overflow_Checks   : constant Boolean := True;
   Command_Line_Args         : constant Boolean := False;
   Configurable_Run_Time     : constant Boolean := True;
   Denorm                    : constant Boolean := True;
   Exit_Status_Supported     : constant Boolean := False;
   Frontend_Exceptions       : constant Boolean := False;
   Machine_Rounds            : constant Boolean := True;
   Preallocated_Stacks       : constant Boolean := True;
   Signed_Zeros              : constant Boolean := True;
   Support_Aggregates        : constant Boolean := True;
   Support_Composite_Assign  : constant Boolean := True;
   Support_Composite_Compare : constant Boolean := True;
   Support_Long_Shifts       : constant Boolean := True;
   Suppress_Standard_Library : constant Boolean := True;
   Use_Ada_Main_Program_Name : constant Boolean := False;
   ZCX_By_Default            : constant Boolean := True;

end System;
