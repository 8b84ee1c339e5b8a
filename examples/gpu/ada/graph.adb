--  Launch a graph of two kernels, change one in the instantiated graph, and launch it again.

with Interfaces.C;

with CUDA_Driver.Api;
with CUDA_Driver.Base;
with CUDA_Driver.Kernels;

with Common.Floats;
with Compiled;

procedure Graph is
   use Common, Common.Floats, CUDA_Driver.Api, CUDA_Driver.Base, CUDA_Driver.Kernels, Interfaces.C;
   package Kernels renames CUDA_Driver.Kernels;

   Loaded : constant Compiled.Kernel_Module := Compiled.Load;
   Fill   : constant Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Module.Handle, Loaded.Fill));
   Saxpy  : constant Kernels.Kernel := To_Kernel (Module_Get_Function (Loaded.Module.Handle, "saxpy"));

   N        : constant := 1000;
   Values   : constant Vector := Random (N);
   Input    : constant Memory := Copies.Upload (Values);
   Output   : constant Memory := Copies.Upload (Values);
   From     : constant Device_Address := Device_Address (Input.Handle);
   To       : constant Device_Address := Device_Address (Output.Handle);
   Queue    : constant Stream_Owner := Stream_Create (Stream_Default);
   Plan     : constant Graph_Owner := Graph_Create (0);
   Instance : Graph_Exec_Owner;
   Last     : Graph_Node;
   Factor   : Float := 2.0;

   function Expected (Index : Positive) return Float is (Factor * Values (Index) + 1.0);

   procedure Add_First (Node : Kernel_Node_Params) is
   begin
      Last := Graph_Add_Kernel_Node (Plan.Handle, Node_Params => Node);
   end Add_First;

   procedure Add_Next (Node : Kernel_Node_Params) is
   begin
      Last := Graph_Add_Kernel_Node (Plan.Handle, (0 => Last), Node);
   end Add_Next;

   procedure Change_Last (Node : Kernel_Node_Params) is
   begin
      Graph_Exec_Kernel_Node_Set_Params (Instance.Handle, Last, Node);
   end Change_Last;

   procedure Run (What : String) is
   begin
      Graph_Launch (Instance.Handle, Queue.Handle);
      Stream_Synchronize (Queue.Handle);
      Check_Close (What, Copies.Download (Output, N), Expected'Access);
   end Run;
begin
   With_Node (Fill, Dims (4), Dims (256), (+int'(N), +Float'(1.0), +To), Add_First'Access);
   With_Node (Saxpy, Dims (4), Dims (256), (+int'(N), +Factor, +From, +To), Add_Next'Access);
   Check ("the graph's nodes", Graph_Get_Nodes (Plan.Handle)'Length = 2);
   Instance := Graph_Instantiate (Plan.Handle, 0);
   Run ("y = 2x + 1");

   Factor := 5.0;
   With_Node (Saxpy, Dims (4), Dims (256), (+int'(N), +Factor, +From, +To), Change_Last'Access);
   Run ("y = 5x + 1");
end Graph;
