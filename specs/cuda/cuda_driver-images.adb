with Ada.Containers.Indefinite_Ordered_Maps;
with Ada.Containers.Ordered_Maps;
with Ada.Unchecked_Conversion;
with Ada.Unchecked_Deallocation;
with GNAT.OS_Lib;
with GNAT.Task_Lock;
with Interfaces.C;
with System;

with CUDA_Driver.Lifetimes;
with CUDA_Driver.Loader;
with CUDA_Driver.Owners;
with CUDA_Driver.Signatures;

package body CUDA_Driver.Images is

   use GNAT.Task_Lock;
   use type Interfaces.C.unsigned, Lifetimes.Key, Lifetimes.Kind;
   use type System.Address;

   subtype Address is System.Address;
   subtype Unsigned is Interfaces.C.unsigned;

   package Kernel_Maps is
     new Ada.Containers.Indefinite_Ordered_Maps (String, String);

   type Image is record
      Loaded  : Lifetimes.Key;
      Kernels : Kernel_Maps.Map;
   end record;

   type Image_Access is access Image;
   pragma No_Strict_Aliasing (Image_Access);

   function "<" (Left, Right : Lifetimes.Key) return Boolean is
     (if Left.Bits = Right.Bits then Left.Of_Kind < Right.Of_Kind
      else Left.Bits < Right.Bits);

   package Image_Maps is
     new Ada.Containers.Ordered_Maps (Lifetimes.Key, Image_Access);

   --  It is never finalized, since modules are still unloaded at exit

   type Table is access Image_Maps.Map;
   Known : constant Table := new Image_Maps.Map;

   procedure Source_Of_Cubin
     (Cubin : Address; Start : out Address; Length : out Natural)
     with Import, Convention => C, External_Name => "bindgen_ptx_of_cubin";
   pragma Weak_External (Source_Of_Cubin);
   --  NVRTC's package, if it is linked, knows what its cubins came from

   function Length_At (Text : Address) return Interfaces.C.size_t
     with Import, Convention => C, External_Name => "strlen";

   procedure Forget (Data : Address);

   procedure Note_Image (Loaded : Lifetimes.Key; Start : Address);

   procedure Note_File (Loaded : Lifetimes.Key; Name : Address);

   function Wrap (Name : String; Found : Loader.Slot) return Loader.Slot;

   function Declared_Kinds
     (Item : C_Types.C_Function; Name : String) return String
   is
      Loaded : constant Lifetimes.Key :=
        Lifetimes.Lender_Of
          (Lifetimes.Key_Of
             (Owners.Function_Handles, Item'Address, Item'Size));
   begin
      Lock;
      return Kinds : constant String :=
        (if Known.Contains (Loaded)
           and then Known.Element (Loaded).Kernels.Contains (Name)
         then Known.Element (Loaded).Kernels.Element (Name)
         else "")
      do
         Unlock;
      end return;
   end Declared_Kinds;

   procedure Forget (Data : Address) is
      function To_Image is
        new Ada.Unchecked_Conversion (Address, Image_Access);
      procedure Free is new Ada.Unchecked_Deallocation (Image, Image_Access);

      Item : Image_Access := To_Image (Data);
   begin
      Lock;
      if Known.Contains (Item.Loaded)
        and then Known.Element (Item.Loaded) = Item
      then
         Known.Delete (Item.Loaded);
      end if;
      Unlock;
      Free (Item);
   end Forget;

   --  An image with no kernels is noted too, in place of any that the thin
   --  layer unloaded from the same address.

   procedure Note_Image (Loaded : Lifetimes.Key; Start : Address) is
      Item   : constant Image_Access := new Image'(Loaded, others => <>);
      Source : Address := System.Null_Address;
      Length : Natural := 0;

      procedure Add (Name, Kinds : String);

      procedure Add (Name, Kinds : String) is
      begin
         Item.Kernels.Include (Name, Kinds);
      end Add;
   begin
      if Source_Of_Cubin'Address /= System.Null_Address then
         Source_Of_Cubin (Start, Source, Length);
      end if;
      if Source = System.Null_Address then
         --  A cubin has a NUL in its header
         Source := Start;
         Length := Natural (Length_At (Start));
      end if;
      declare
         PTX : constant String (1 .. Length) with Import, Address => Source;
      begin
         Signatures.Each_Entry (PTX, Add'Access);
      end;
      Lifetimes.Renewed (Loaded);
      Lock;
      Known.Include (Loaded, Item);
      Unlock;
      Lifetimes.Pools.Keep
        (Lifetimes.Pools.Place_Of (Loaded, From => Lifetimes.Pool'Last),
         Forget'Access, Item.all'Address);
   end Note_Image;

   --  The driver has read the file already, so not being able to read it again
   --  is no failure.

   procedure Note_File (Loaded : Lifetimes.Key; Name : Address) is
      use GNAT.OS_Lib;

      File  : constant File_Descriptor :=
        (if Is_Regular_File (Name) then Open_Read (Name, Binary)
         else Invalid_FD);
      Size  : constant Natural :=
        (if File = Invalid_FD then 0 else Natural (File_Length (File)));
      Bytes : String_Access := new String (1 .. Size + 1);
      Count : Natural := 0;
   begin
      if File /= Invalid_FD then
         Count := Integer'Max (0, Read (File, Bytes.all'Address, Size));
         Close (File);
      end if;
      Bytes (Count + 1) := ASCII.NUL;
      Note_Image (Loaded, Bytes.all'Address);
      Free (Bytes);
   end Note_File;

   --  Each of these has one of the driver's signatures

   generic
      with procedure Note (Loaded : Lifetimes.Key; Source : Address);
   package Loading is
      Real : Loader.Slot;

      function Module (Made, Source : Address) return Unsigned
        with Convention => C;

      function Module_Ex
        (Made, Source : Address; Count : Unsigned; Options, Values : Address)
         return Unsigned
        with Convention => C;

      function Library
        (Made, Source, Options, Values : Address;
         Count                         : Unsigned;
         Own_Options, Own_Values       : Address;
         Own_Count                     : Unsigned) return Unsigned
        with Convention => C;
   end Loading;

   package body Loading is
      function Noted
        (Status : Unsigned; Of_Kind : Lifetimes.Kind; Made, Source : Address)
         return Unsigned;

      function Noted
        (Status : Unsigned; Of_Kind : Lifetimes.Kind; Made, Source : Address)
         return Unsigned is
      begin
         if Status = 0 then
            Note (Lifetimes.Key_Of (Of_Kind, Made, Address'Size), Source);
         end if;
         return Status;
      end Noted;

      function Module (Made, Source : Address) return Unsigned is
         function Call (Made, Source : Address) return Unsigned
           with Import, Convention => C, Address => System'To_Address (Real);
      begin
         return
           Noted (Call (Made, Source), Owners.Module_Handles, Made, Source);
      end Module;

      function Module_Ex
        (Made, Source : Address; Count : Unsigned; Options, Values : Address)
         return Unsigned
      is
         function Call
           (Made, Source    : Address;
            Count           : Unsigned;
            Options, Values : Address) return Unsigned
           with Import, Convention => C, Address => System'To_Address (Real);
      begin
         return
           Noted
             (Call (Made, Source, Count, Options, Values),
              Owners.Module_Handles, Made, Source);
      end Module_Ex;

      function Library
        (Made, Source, Options, Values : Address;
         Count                         : Unsigned;
         Own_Options, Own_Values       : Address;
         Own_Count                     : Unsigned) return Unsigned
      is
         function Call
           (Made, Source, Options, Values : Address;
            Count                         : Unsigned;
            Own_Options, Own_Values       : Address;
            Own_Count                     : Unsigned) return Unsigned
           with Import, Convention => C, Address => System'To_Address (Real);
      begin
         return
           Noted
             (Call
                (Made, Source, Options, Values, Count, Own_Options, Own_Values,
                 Own_Count),
              Owners.Library_Handles, Made, Source);
      end Library;
   end Loading;

   package Load is new Loading (Note_File);
   package Load_Data is new Loading (Note_Image);
   package Load_Data_Ex is new Loading (Note_Image);
   package Library_Data is new Loading (Note_Image);
   package Library_File is new Loading (Note_File);

   function Wrap (Name : String; Found : Loader.Slot) return Loader.Slot is
      function To_Slot is new Ada.Unchecked_Conversion (Address, Loader.Slot);
   begin
      if Name = "cuModuleLoad" then
         Load.Real := Found;
         return To_Slot (Load.Module'Address);
      elsif Name = "cuModuleLoadData" then
         Load_Data.Real := Found;
         return To_Slot (Load_Data.Module'Address);
      elsif Name = "cuModuleLoadDataEx" then
         Load_Data_Ex.Real := Found;
         return To_Slot (Load_Data_Ex.Module_Ex'Address);
      elsif Name = "cuLibraryLoadData" then
         Library_Data.Real := Found;
         return To_Slot (Library_Data.Library'Address);
      elsif Name = "cuLibraryLoadFromFile" then
         Library_File.Real := Found;
         return To_Slot (Library_File.Library'Address);
      end if;
      return Found;
   end Wrap;

begin
   Loader.Wrap := Wrap'Access;
end CUDA_Driver.Images;
