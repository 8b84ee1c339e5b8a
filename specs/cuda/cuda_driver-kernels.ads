--  Launching kernels with ordinary values:
--
--     Launch (Saxpy, Grid => Dims (4), Block => Dims (256),
--             Arguments => (+Count, +Factor, +X.Handle, +Y.Handle));

with Interfaces.C;

with CUDA_Driver.Base;
with CUDA_Driver.C_Types;

private with System;
private with CUDA_Driver.Owners;

package CUDA_Driver.Kernels is

   use Interfaces.C;

   type Axis is (X, Y, Z);

   subtype Extent is unsigned range 1 .. 2**31 - 1;

   type Dimensions is array (Axis) of Extent;
   --  The size of a grid or a block, such as (16, 16, 1)

   function Dims (X : Extent; Y, Z : Extent := 1) return Dimensions is
     (X, Y, Z);

   type Argument is private;
   --  A copy of one value. A number is converted to its parameter's type where
   --  that is known, and is otherwise passed as it is.

   type Argument_List is array (Positive range <>) of Argument;

   No_Arguments : constant Argument_List;

   function "+" (Item : int) return Argument with Inline;
   function "+" (Item : unsigned) return Argument with Inline;
   function "+" (Item : size_t) return Argument with Inline;
   function "+" (Item : Float) return Argument with Inline;
   function "+" (Item : double) return Argument with Inline;
   function "+" (Item : Base.Device_Address) return Argument with Inline;

   Largest_Argument : constant := 128;
   --  In bytes

   generic
      type Value is private;
   function To_Argument (Item : Value) return Argument with Inline;
   --  For any other type that is laid out as in C, and has its parameter's
   --  size. Raises Constraint_Error if it is larger than Largest_Argument.

   type Kernel (<>) is private;

   function To_Kernel (Item : C_Types.C_Function) return Kernel;
   --  Asks for the sizes of its parameters, which needs CUDA 12.4's driver.
   --  Their types come from its mangled name and its module's PTX, where those
   --  settle them. The result keeps the function's module loaded.

   type Parameter_Kind is
     (Signed_Parameter, Unsigned_Parameter, Boolean_Parameter, Float_Parameter,
      Pointer_Parameter, Other_Parameter);

   type Parameter_Kinds is array (Positive range <>) of Parameter_Kind;

   function To_Kernel
     (Item : C_Types.C_Function; Signature : Parameter_Kinds) return Kernel;
   --  States the types instead. Raises Constraint_Error if the kernel's sizes
   --  rule them out.

   procedure Launch
     (Item      : Kernel;
      Grid      : Dimensions;
      Block     : Dimensions;
      Arguments : Argument_List := No_Arguments;
      Shared    : unsigned := 0;
      Stream    : C_Types.Stream := null);
   --  Raises Constraint_Error if the number of arguments is not the kernel's
   --  or one does not fit, and Ownership_Error if its module is unloaded. An
   --  open capture keeps the kernel, and the handles and memory among the
   --  arguments.

   procedure With_Node
     (Item      : Kernel;
      Grid      : Dimensions;
      Block     : Dimensions;
      Arguments : Argument_List;
      Process   : not null access procedure
        (Node : C_Types.Kernel_Node_Params);
      Shared    : unsigned := 0);
   --  Describes the same launch for Graph_Add_Kernel_Node and its like. The
   --  graph keeps the kernel, and the handles and memory among the arguments.

private

   type Storage is array (Positive range <>) of unsigned_char;

   --  The kinds are those of Signatures

   type Argument is record
      Size  : size_t;
      Kind  : Character;
      Bytes : Storage (1 .. Largest_Argument);
   end record;

   No_Arguments : constant Argument_List (1 .. 0) := (others => <>);

   type Size_List is array (Positive range <>) of size_t;

   type Address_List is array (Positive range <>) of aliased System.Address;

   type Kernel (Count : Natural) is record
      Code  : Owners.Function_View;
      Sizes : Size_List (1 .. Count);
      Kinds : String (1 .. Count);
   end record;

end CUDA_Driver.Kernels;
