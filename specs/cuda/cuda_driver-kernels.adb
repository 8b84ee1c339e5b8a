with CUDA_Driver.Api;
with CUDA_Driver.Exceptions;
with CUDA_Driver.Lifetimes;
with CUDA_Driver.Support;

package body CUDA_Driver.Kernels is

   procedure Locate
     (Item : Kernel; Arguments : Argument_List; Addresses : out Address_List);
   --  Checks the arguments. Addresses has room for one more, so that it always
   --  has a first element.

   procedure Keep (Into : Lifetimes.Place; Arguments : Argument_List);

   function To_Argument (Item : Value) return Argument is
      Size   : constant Natural := Value'Object_Size / System.Storage_Unit;
      Copy   : aliased constant Value := Item;
      Source : constant Storage (1 .. Size)
        with Import, Address => Copy'Address;
   begin
      return Result : Argument do
         Result.Size := size_t (Size);
         Result.Bytes (Source'Range) := Source;
      end return;
   end To_Argument;

   function From_Int is new To_Argument (int);
   function From_Unsigned is new To_Argument (unsigned);
   function From_Size is new To_Argument (size_t);
   function From_Float is new To_Argument (Float);
   function From_Double is new To_Argument (double);
   function From_Address is new To_Argument (Base.Device_Address);

   function "+" (Item : int) return Argument is (From_Int (Item));
   function "+" (Item : unsigned) return Argument is (From_Unsigned (Item));
   function "+" (Item : size_t) return Argument is (From_Size (Item));
   function "+" (Item : Float) return Argument is (From_Float (Item));
   function "+" (Item : double) return Argument is (From_Double (Item));
   function "+" (Item : Base.Device_Address) return Argument is
     (From_Address (Item));

   function To_Kernel (Item : C_Types.C_Function) return Kernel is

      function Size_From (Index : size_t) return Size_List;

      function Size_From (Index : size_t) return Size_List is
         Size : size_t;
      begin
         Size := Api.Func_Get_Param_Info (Item, Index).Param_Size;
         return Size & Size_From (Index + 1);
      exception
         when Exceptions.Error_Invalid_Value =>
            return (1 .. 0 => 0);
      end Size_From;

      Sizes : constant Size_List := Size_From (0);
   begin
      return (Sizes'Length, Owners.Function_Views.Borrow (Item), Sizes);
   end To_Kernel;

   procedure Locate
     (Item : Kernel; Arguments : Argument_List; Addresses : out Address_List)
   is
   begin
      if Arguments'Length /= Item.Count then
         raise Constraint_Error with
           "the kernel takes" & Item.Count'Image & " argument(s), not"
           & Arguments'Length'Image;
      end if;
      for Index in Item.Sizes'Range loop
         declare
            Given : Argument renames Arguments (Arguments'First + Index - 1);
         begin
            if Given.Size /= Item.Sizes (Index) then
               raise Constraint_Error with
                 "the kernel's argument" & Index'Image & " takes"
                 & Item.Sizes (Index)'Image & " byte(s), not"
                 & Given.Size'Image;
            end if;
            Addresses (Index) := Given.Bytes'Address;
         end;
      end loop;
      Addresses (Addresses'Last) := System.Null_Address;
   end Locate;

   procedure Keep (Into : Lifetimes.Place; Arguments : Argument_List) is
   begin
      for Given of Arguments loop
         Lifetimes.Pools.Keep_Contents
           (Into, Given.Bytes'Address, Support.Word (Given.Size));
      end loop;
   end Keep;

   procedure Launch
     (Item      : Kernel;
      Grid      : Dimensions;
      Block     : Dimensions;
      Arguments : Argument_List := No_Arguments;
      Shared    : unsigned := 0;
      Stream    : C_Types.Stream := null)
   is
      Addresses : Address_List (1 .. Item.Count + 1);
   begin
      Locate (Item, Arguments, Addresses);
      if Lifetimes.Is_Capturing then
         Keep (Lifetimes.Pools.Open_Captures, Arguments);
      end if;
      Api.Launch_Kernel
        (Item.Code.Handle, Grid (X), Grid (Y), Grid (Z), Block (X), Block (Y),
         Block (Z), Shared, Stream, Addresses (1)'Access, null);
   end Launch;

   procedure With_Node
     (Item      : Kernel;
      Grid      : Dimensions;
      Block     : Dimensions;
      Arguments : Argument_List;
      Process   : not null access procedure
        (Node : C_Types.Kernel_Node_Params);
      Shared    : unsigned := 0)
   is
      Each : constant := Standard'Address_Size / System.Storage_Unit;

      --  A graph keeps the blocks that the node points at. The addresses are
      --  in one, which in turn keeps what the arguments lead to.

      None      : aliased constant Address_List (1 .. Item.Count + 1) :=
        (others => System.Null_Address);
      Table     : constant Lifetimes.Copy :=
        Lifetimes.Copied (None'Address, None'Length, Each, Each);
      Start     : aliased constant System.Address := Lifetimes.Start (Table);
      Addresses : Address_List (None'Range) with Import, Address => Start;
   begin
      Locate (Item, Arguments, Addresses);
      Keep
        (Lifetimes.Pools.Place_Of (Lifetimes.Block (Start'Address), From => 1),
         Arguments);
      Process
        ((Func             => Item.Code.Handle,
          Grid_Dim_X       => Grid (X),
          Grid_Dim_Y       => Grid (Y),
          Grid_Dim_Z       => Grid (Z),
          Block_Dim_X      => Block (X),
          Block_Dim_Y      => Block (Y),
          Block_Dim_Z      => Block (Z),
          Shared_Mem_Bytes => Shared,
          Kernel_Params    => Addresses (1)'Unchecked_Access,
          others           => <>));
   end With_Node;

end CUDA_Driver.Kernels;
