--  Overloads that call another, groups, and what is checked inside arrays.

with Interfaces.C; use Interfaces.C;
with System.Storage_Elements; use System.Storage_Elements;

with Depths.Api; use Depths.Api;
with Depths.Base; use Depths.Base;
with Depths.Groups.Digging;
with Depths.Support;
with Expect; use Expect;
with Untyped.Api;

procedure Depths_Overloads is
   use all type Int_Array;
   use type System.Address;

   function Place (Number : Integer_Address) return Device_Address is
     (Device_Address (To_Address (Number)));

   procedure Owners is
      Plain : Well;
      Both  : constant Owning_Well_Dig_Into_Result := Well_Dig_Into;
      Like  : constant Owning_Block_Make_Like_Result :=
        Block_Make_Like ((7, 8, 9));
      Block : constant Block_Owner := Block_Make (8);
      Other : constant Well_Owner := Depths.Groups.Digging.Well_Dig;
      Given : Int_Array := (1, 2, 3);

      procedure Hold_Too_Few is
      begin
         Well_Hold (Other.Handle, Given, 4);
      end Hold_Too_Few;

      procedure Count_A_Null is
      begin
         That (Well_Count ((Other.Handle, null)) = 2);
      end Count_A_Null;
   begin
      That (Well_Dig_Into (Plain) = 30 and Both.Depth = 30 and Live = 5);
      Well_Fill (Plain);
      That (Like.First = 7 and Like.Block.Size = 3 and Block.Size = 8);
      Well_Hold (Both.Dug.Handle, Given, 3);
      Given (Given'Last) := 0;
      That (Well_Held (Both.Dug.Handle, 2) = 3);
      Raises (Hold_Too_Few'Access, Constraint_Error'Identity, "has 12 bytes");
      Raises (Count_A_Null'Access, Constraint_Error'Identity, "of Wells");
   end Owners;

   procedure Addresses is
      Listed : constant Device_Address_Array := Block_List (2);
      Fifth  : aliased constant Device_Address := Place (5);
      Absent : constant access constant Device_Address := null;
      None   : Device_Address_Array (Depths.Support.No_Index);
      Moved  : Device_Address := Fifth;
   begin
      That (Listed'Length = 2 and Listed (2) = Place (17));
      That (Block_Count (Listed) = 17 and Block_Count (Listed (1 .. 0)) = 0);
      That (Block_Count (None) = -1);
      That (Block_Is_Given (Absent) = -1);
      declare
         Given : constant access constant Device_Address := Fifth'Access;
      begin
         That (Block_Is_Given (Given) = 5);
      end;
      Block_Step (Moved);
      That (Moved = Place (6));
   end Addresses;

   procedure Single_Values is
      Three : aliased constant int := 3;
      Sum   : int;
   begin
      That (Scaled (2, 4) = 8 and Untyped.Api.Scaled (2, 5) = 10);
      That (Scaled (Device_Address (Three'Address), 4) = 12);
      Total (4, Sum);
      That (Sum = 5 and Sum_Plain (1, 2) = 3);
      Untyped.Api.Total (6, Sum);
      That (Sum = 7);
   end Single_Values;

   procedure Arrays is
      Copies : Int_Array (1 .. 2);

      procedure Copy_Too_Many is
      begin
         Copy_Numbers ((1, 2, 3), Copies);
      end Copy_Too_Many;
   begin
      Copy_Numbers ((1, 2), Copies);
      That (Copies = (1, 2));
      Raises (Copy_Too_Many'Access, Constraint_Error'Identity, "Copies has");
      That (Mark_Sizes (((0, 1), (0, 2))) = 16);
      Equal (Name_Copy, "deep");
   end Arrays;

   procedure Replaced_Handle is
      Dug : constant Untyped.Api.Well_Owner := Untyped.Api.Well_Dig;

      procedure Fill_Nothing is
      begin
         Untyped.Api.Well_Fill (System.Null_Address);
      end Fill_Nothing;
   begin
      That (Dug.Handle /= System.Null_Address and Live = 1);
      Raises (Fill_Nothing'Access, Constraint_Error'Identity, "Which must");
   end Replaced_Handle;
begin
   Owners;
   Addresses;
   Single_Values;
   Arrays;
   Replaced_Handle;
   That (Live = 0);
   Finish;
end Depths_Overloads;
