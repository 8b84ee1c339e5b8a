--  Prints stand_in.txt.

with Ada.Exceptions;
with Ada.Streams.Stream_IO;
with Ada.Strings.Fixed;
with Ada.Text_IO;
with Interfaces.C;

with CUDA_Driver.Api;
with CUDA_Driver.Base;
with CUDA_Driver.C_Types;
with CUDA_Driver.Kernels;
with NVRTC.Api;

procedure Stand_In is
   use CUDA_Driver.Api, CUDA_Driver.Kernels, Interfaces.C, NVRTC.Api;
   use type CUDA_Driver.C_Types.Context;

   procedure Refused (What : String; Call : not null access procedure; Text : String) is
   begin
      Call.all;
   exception
      when Error : others =>
         pragma Assert (Ada.Strings.Fixed.Index (Ada.Exceptions.Exception_Message (Error), Text) > 0);
         Ada.Text_IO.Put_Line ("refused: " & What);
   end Refused;

   procedure Check_Signatures (Memory : CUDA_Driver.Base.Device_Address) is
      subtype Kernel is CUDA_Driver.Kernels.Kernel;
      use type CUDA_Driver.C_Types.C_Function;

      Source : constant Program_Owner := Create_Program ("3", "");
      PTX    : constant String := Get_PTX (Source.Handle) & ASCII.NUL;
      Cubin  : NVRTC.Api.Char_Array := Get_CUBIN (Source.Handle);
      Loaded : constant Module_Owner := Module_Load_Data (PTX'Address);

      function Typed (From : Module) return C_Function is (Module_Get_Function (From, "typed"));
      function Typed (From : Library) return C_Function is (Kernel_Get_Function (Library_Get_Kernel (From, "typed")));

      F      : constant Kernel := To_Kernel (Typed (Loaded.Handle));
      Narrow : constant Kernel := To_Kernel (Module_Get_Function (Loaded.Handle, "_Z6narrowatbm"));
      Bits   : constant C_Function := Module_Get_Function (Loaded.Handle, "bits");

      --  Each number is written as the other kind. The grid's size tells the launches apart.
      Mixed : constant Argument_List := (+Float'(2.0), +int'(3), +size_t'(4), +Memory);
      Zeros : constant Argument_List := (1 .. 4 => +int'(0));

      procedure Start (Item : C_Function; Grid : Extent) is
      begin
         Launch (To_Kernel (Item), Dims (Grid), Dims (1), Mixed);
      end Start;

      procedure Start_And_Close (From : Module_Owner; Grid : Extent) is
      begin
         Start (Typed (From.Handle), Grid);
         From.Close;
      end Start_And_Close;

      procedure Add (Node : Kernel_Node_Params) is
         Plan : constant Graph_Owner := Graph_Create (0);
      begin
         pragma Assert (CUDA_Driver.C_Types."/=" (Graph_Add_Kernel_Node (Plan.Handle, Node_Params => Node), null));
      end Add;

      procedure Refused (What : String; Item : Kernel; Others_As : Argument_List; Position : Positive; Given : Argument) is
         procedure Call is
            Arguments : Argument_List := Others_As;
         begin
            Arguments (Position) := Given;
            Launch (Item, Dims (1), Dims (1), Arguments);
         end Call;
      begin
         Refused (What, Call'Access, "argument" & Position'Image & " takes");
      end Refused;

      procedure Refused (What : String; Signature : Parameter_Kinds; Text : String) is
         procedure Call is
         begin
            Launch (To_Kernel (Bits, Signature), Dims (1), Dims (1), Mixed);
         end Call;
      begin
         Refused (What, Call'Access, Text);
      end Refused;

      File : Ada.Streams.Stream_IO.File_Type;
      Old  : C_Function;
   begin
      Source.Close;
      Ada.Streams.Stream_IO.Create (File, Name => "stand_in.ptx");
      String'Write (Ada.Streams.Stream_IO.Stream (File), PTX (PTX'First .. PTX'Last - 1));
      Ada.Streams.Stream_IO.Close (File);

      Start (Typed (Loaded.Handle), 1);
      Start_And_Close (Module_Load ("stand_in.ptx"), 2);
      Start_And_Close (Module_Load_Data_Ex (PTX'Address, 0, null, null), 3);
      Start_And_Close (Module_Load_Data (Cubin'Address), 4);
      declare
         From_Data : constant Library_Owner := Library_Load_Data (PTX'Address, null, null, 0, null, null, 0);
         From_File : constant Library := Library_Load_From_File ("stand_in.ptx", null, null, 0, null, null, 0);
      begin
         Start (Typed (From_Data.Handle), 5);
         Start (Typed (Module'(Library_Get_Module (From_Data.Handle))), 6);
         Start (Typed (From_File), 7);
         Library_Unload (From_File);
      end;
      With_Node (F, Dims (8), Dims (1), Mixed, Add'Access);
      for Each of C_Function_Array'(Module_Enumerate_Functions (Loaded.Handle)) loop
         Start (Each, 9);
      end loop;
      Launch (Narrow, Dims (1), Dims (1), (+int'(-128), +Float'(65535.0), +int'(1), +double'(2.0**40)));

      Refused ("a fraction for an int", F, Mixed, 1, +Float'(2.5));
      Refused ("too much for an int", F, Mixed, 1, +size_t'(2**40));
      Refused ("too much for a float", F, Mixed, 2, +double'(1.0E300));
      Refused ("a number for a pointer", F, Mixed, 4, +size_t'(64));
      Refused ("memory for a double", F, Mixed, 3, +Memory);
      Refused ("too much for a signed char", Narrow, Zeros, 1, +int'(128));
      Refused ("a negative number for an unsigned short", Narrow, Zeros, 2, +int'(-1));
      Refused ("2 for a bool", Narrow, Zeros, 3, +int'(2));
      Refused ("a signature of the wrong length", (1 => Signed_Parameter), "has 4 parameter");
      Refused ("a signature with the wrong size", (Signed_Parameter, Pointer_Parameter, Float_Parameter, Other_Parameter),
               "parameter 2 has 4");

      Launch (To_Kernel (Bits), Dims (10), Dims (1), (+int'(2), +Float'(3.0), +double'(4.0), +Memory));
      Launch (To_Kernel (Bits, (Signed_Parameter, Float_Parameter, Float_Parameter, Pointer_Parameter)), Dims (11), Dims (1),
              Mixed);

      --  Another cubin takes the module's address, and none of its types
      declare
         Before : constant Module_Owner := Module_Load_Data (PTX'Address);
      begin
         Old := Typed (Before.Handle);
      end;
      Cubin (Cubin'First + 69) := char'Val (1);
      declare
         After : constant Module_Owner := Module_Load_Data (Cubin'Address);
      begin
         pragma Assert (Typed (After.Handle) = Old);
         Launch (To_Kernel (Typed (After.Handle)), Dims (12), Dims (1), (+Float'(2.0), +int'(3), +double'(4.0), +Memory));
      end;
   end Check_Signatures;
begin
   Ctx_Set_Current (Device_Primary_Ctx_Retain (0));
   declare
      Memory : constant Context_Memory_Owner := Mem_Alloc (64);
      Loaded : constant Module_Owner := Module_Load ("any");
      Any    : constant CUDA_Driver.Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Handle, "any"));

      procedure Add (Node : Kernel_Node_Params) is
         Plan : constant Graph_Owner := Graph_Create (0);
      begin
         pragma Assert (CUDA_Driver.C_Types."/=" (Graph_Add_Kernel_Node (Plan.Handle, Node_Params => Node), null));
      end Add;

      procedure Too_Few is
      begin
         Launch (Any, Dims (1), Dims (1), (1 => +int'(1)));
      end Too_Few;

      procedure Too_Wide is
      begin
         Launch (Any, Dims (1), Dims (1), (1 .. 4 => +Memory.Handle));
      end Too_Wide;

      procedure Too_New is
      begin
         Ada.Text_IO.Put_Line (Image (Module_Get_Loading_Mode));
      end Too_New;
   begin
      Launch (Any, Dims (2, 3), Dims (32), (+int'(-7), +Float'(1.5), +double'(0.1), +Memory.Handle), Shared => 16);
      Launch (Any, Dims (5), Dims (8, 2), (+int'(3), +Float'(0.5), +double'(0.25), +Memory.Handle), Shared => 4);
      With_Node (Any, Dims (4), (8, 8, 1), (+int'(9), +Float'(2.5), +double'(0.2), +Memory.Handle), Add'Access);
      Refused ("too few arguments", Too_Few'Access, "takes 4 argument");
      Refused ("an argument of the wrong size", Too_Wide'Access, "argument 1 takes 4 byte");
      Refused ("a function that the driver lacks", Too_New'Access, "cuModuleGetLoadingMode");
      Check_Signatures (Memory.Handle);
      Ctx_Set_Current (Device_Primary_Ctx_Retain (1));
   end;
   pragma Assert (Ctx_Get_Current = Device_Primary_Ctx_Retain (1));

   declare
      First  : constant Program_Owner := Create_Program ("1", "");
      Second : constant Program_Owner := Create_Program ("2", "") with Unreferenced;
   begin
      Destroy_Program (First.Handle);
   end;
end Stand_In;
