--  Each line of types.h, macros.h and names.h.

with Interfaces.C; use Interfaces.C;
with System.Storage_Elements;
with Ada.Unchecked_Conversion;

with Expect; use Expect;
with Macros.Api;
with Names.Api;
with Types.Api;
with Types.Support;

procedure Cases is

   procedure Layouts_And_Calls is
      use Types.Api;
      use type Vec2, Level, Wide_Enum;

      Present : aliased constant int := 0;
      Made    : constant Bits := Bits_Make;
      Grid    : Counter;
   begin
      That (Number'Size = 8 * 8 and Number'Alignment = 8);
      That (C_Tagged'Size = 24 * 8 and C_Tagged'Alignment = 8);
      That (Vec2'Size = 8 * 8 and Vec2'Alignment = 8);
      That (Vec4'Size = 16 * 8 and Vec4'Alignment = 16);
      That (Tensor_Map'Size = 128 * 8 and Tensor_Map'Alignment = 128);
      That (Wire'Size = 5 * 8 and Wide_Bits'Size = 8 * 8);
      That (Anonymous'Size = 24 * 8 and Flexible'Size = 8 * 8);
      That (Extended'Size = 32 * 8 and Complex_Member'Size = 24 * 8);
      That (Counter'Size = 28 * 8 and Simd'Size = 32 * 8);
      Grid.Grid (1) (2) := 5;
      That (Grid.Grid (1)'Length = 3 and Grid.Hits = 0);
      That (Low = 16 and Mid = 32 and High = 33 and Top = 33 and None = -1);
      That (Huge_Bit = 2**32 and Wide_Enum'Size = 64);

      That (Number_Value ((Member => 1, D => 2.5)) = 2.5);
      That (Vec2_Swap ((1.0, 2.0)) = (2.0, 1.0));
      That (Vec4_Sum ((1.0, 2.0, 3.0, 4.0)) = 10.0);
      That (Made.Small = -1 and Made.Flag = 1 and To_Ada (Made.Name) = "abc");
      Equal (Image (Level_Unknown), "15");
      Equal (Image (Top) & Image (None), "HighNone");
      That (Lowest = int'First and Same_Size (2**32) = 2**32);
      That (Is_Absent (null) and not Is_Absent (Present'Access));
      That (No_Text = "" and Types.Support.Is_Null (No_Text));
      That (Sum_Two_Doubles (2, 1.0, 2.0) = 3.0);
      That (Renamed (1) = 2 and Twice (2) = 4);
      That (Couple (4).Second = 5);
      Raises
        (Declared_But_Missing'Access, Types.Support.Library_Error'Identity,
         "declared_but_missing");
      That (Shared_Counter = 7);
      Shared_Counter := 8;
      That (Shared_Counter = 8);
   end Layouts_And_Calls;

   procedure Constants is
      use Macros.Api;
      use System.Storage_Elements;
      use type Interfaces.Unsigned_64;

      function Bits is
        new Ada.Unchecked_Conversion (Stream_T, Integer_Address);

      Single : constant Float := Tenth;
   begin
      That (Shifted = 256 and Precedence = 8 and Negative_Hex = -16);
      That (Half = 3 and Mode = 493 and Wrapped = -1_946_157_056);
      That (Whole_Size = 2**64 - 1 and Largest = 2**31 - 1);
      That (Five = 5 and Five'Size = 64 and Word = 8);
      That (Single = Float'Machine (0.1) and Letter = 97);
      That (Stage_Bit = 2**32);
      Equal (Greeting, "cost: $5 ""net""\n");
      That (Bits (Legacy_Stream) = 1);
      That (Work (1) = 3);
   end Constants;

   procedure Awkward_Names is
      use Names.Api;
      use type Msg, Mode_T;

      Fields : aliased Info_T :=
        (C_End | C_Function | C_Type | C_Record | C_In => 1,
         Hidden | Trailing | Two_Bars                  => 2);
      Cap    : constant Queue_Cap := (Depth => Queue_Cap_Value);
      Letter : constant Msg_T := (Msg => Msg_None);
      Plain  : constant Mode := 3;
   begin
      That (Cap.Depth = 0 and Letter.Msg = 0 and Mode_A = 0 and Plain = 3);
      That (Info (Fields'Access) = 9);
      That (Wait_For (null, System => 1, Result => 2, Free => 3, Na => 4,
                      Arg6 => 5, Arg7 => 6) = 21);
      That (Make_Thing = 1 and Make_Thing_Function = 2);
      That (Length (3) = 3 and Error (Ptr => 4) = 4);
      That (Copy_2D_To_Array = 5 and Documented = 6);
   end Awkward_Names;
begin
   Layouts_And_Calls;
   Constants;
   Awkward_Names;
   Finish;
end Cases;
