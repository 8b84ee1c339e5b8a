--  What the device still needs stays alive, what is dropped comes back, and a reset ends everything.

with Interfaces.C;

with CUBLAS.Api;
with CUDA.Driver_Types;
with CUDA.Runtime_Api;
with CUDA_Driver.Api;
with CUDA_Driver.Base;
with CUDA_Driver.Kernels;
with CUDNN.Graph;
with CUFFT.Api;
with CUSOLVER.Dense;

with Common.Floats;
with Compiled;

procedure Ownership is
   use Common, Common.Floats, Interfaces.C;
   use type Vector;
   package Driver renames CUDA_Driver.Api;
   package Kernels renames CUDA_Driver.Kernels;
   package Runtime renames CUDA.Runtime_Api;

   Numbers : constant Vector := (1.0, 2.0, 3.0, 4.0);
   Zeros   : constant Vector (1 .. 4) := (others => 0.0);

   --  It alone keeps its module loaded.
   function Saxpy return Kernels.Kernel is
      Loaded : constant Compiled.Kernel_Module := Compiled.Load;
   begin
      return Kernels.To_Kernel (Driver.Module_Get_Function (Loaded.Module.Handle, "saxpy"));
   end Saxpy;

   function Adding (Source, Target : Memory) return Kernels.Argument_List is
      use CUDA_Driver.Base, Kernels;
   begin
      return (+int'(4), +Float'(1.0), +Device_Address (Source.Handle), +Device_Address (Target.Handle));
   end Adding;

   --  Each of these three returns only the instance.

   function From_Nodes (Result : Memory) return Driver.Graph_Exec_Owner is
      Source : constant Memory := Copies.Upload (Numbers);
      Plan   : constant Driver.Graph_Owner := Driver.Graph_Create (0);

      procedure Add (Node : Driver.Kernel_Node_Params) is
         Added : constant Driver.Graph_Node := Driver.Graph_Add_Kernel_Node (Plan.Handle, Node_Params => Node)
           with Unreferenced;
      begin
         null;
      end Add;
   begin
      Kernels.With_Node (Saxpy, Kernels.Dims (1), Kernels.Dims (4), Adding (Source, Result), Add'Access);
      return Driver.Graph_Instantiate (Plan.Handle, 0);
   end From_Nodes;

   function From_Capture (Result : Memory) return Driver.Graph_Exec_Owner is
      Source : constant Memory := Copies.Upload (Numbers);
      Code   : constant Kernels.Kernel := Saxpy;
      Queue  : constant Driver.Stream_Owner := Driver.Stream_Create (Driver.Stream_Default);
   begin
      Driver.Stream_Begin_Capture (Queue.Handle, Driver.Stream_Capture_Mode_Global);
      Kernels.Launch (Code, Kernels.Dims (1), Kernels.Dims (4), Adding (Source, Result), Stream => Queue.Handle);
      return Driver.Graph_Instantiate (Driver.Graph_Owner'(Driver.Stream_End_Capture (Queue.Handle)).Handle, 0);
   end From_Capture;

   function From_Blas (Result : Memory) return Runtime.Graph_Exec_Owner is
      Queue : constant Runtime.Stream_Owner := Runtime.Stream_Create;
   begin
      --  These two are dropped while the capture is open.
      declare
         Source : constant Memory := Copies.Upload (Numbers);
         Blas   : constant CUBLAS.Api.Handle_Owner := CUBLAS.Api.Create;
      begin
         CUBLAS.Api.Set_Stream (Blas.Handle, Queue.Handle);
         Runtime.Stream_Begin_Capture (Queue.Handle, CUDA.Driver_Types.Stream_Capture_Mode_Global);
         CUBLAS.Api.Scopy (Blas.Handle, 4, Source.Handle, 1, Result.Handle, 1);
      end;
      return Runtime.Graph_Instantiate (Runtime.Graph_Owner'(Runtime.Stream_End_Capture (Queue.Handle)).Handle, 0);
   end From_Blas;

   generic
      type Instance is private;
      with function Make (Result : Memory) return Instance;
      with procedure Launch (Item : Instance);
   procedure Check_Instance (What : String);

   procedure Check_Instance (What : String) is
      Result : constant Memory := Copies.Upload (Zeros);
      Made   : constant Instance := Make (Result);
      Litter : constant array (1 .. 64) of Memory := (others => Copies.Upload ((1 .. 4 => -9.0))) with Unreferenced;
   begin
      Launch (Made);
      Runtime.Device_Synchronize;
      Check (What, Copies.Download (Result, 4) = Numbers);
   end Check_Instance;

   procedure Launch (Item : Driver.Graph_Exec_Owner) is
   begin
      Driver.Graph_Launch (Item.Handle, null);
   end Launch;

   procedure Launch (Item : Runtime.Graph_Exec_Owner) is
   begin
      Runtime.Graph_Launch (Item.Handle, null);
   end Launch;

   procedure Check_Nodes is new Check_Instance (Driver.Graph_Exec_Owner, From_Nodes, Launch);
   procedure Check_Capture is new Check_Instance (Driver.Graph_Exec_Owner, From_Capture, Launch);
   procedure Check_Blas is new Check_Instance (Runtime.Graph_Exec_Owner, From_Blas, Launch);

   function Pooled return size_t is
      Used : aliased size_t := 0 with Volatile;
   begin
      Runtime.Device_Synchronize;
      Runtime.Mem_Pool_Get_Attribute
        (Runtime.Device_Get_Default_Mem_Pool (0), CUDA.Driver_Types.Mem_Pool_Attr_Reserved_Mem_Current, Used'Address);
      return Used;
   end Pooled;

   procedure Drop_Ordered_Memory is
      Queue  : constant Runtime.Stream_Owner := Runtime.Stream_Create;
      Before : constant size_t := Pooled;
      During : size_t;
   begin
      declare
         Blocks : constant array (1 .. 8) of Runtime.Stream_Memory_Owner :=
           (others => Runtime.Malloc_Async (2**24, Queue.Handle)) with Unreferenced;
      begin
         During := Pooled;
      end;
      Check ("dropped stream-ordered memory comes back", During >= Before + 2**27 and Pooled = Before);
   end Drop_Ordered_Memory;

   procedure Wait_For_An_Event is
      Size   : constant := 2**26;
      Queue  : constant Runtime.Stream_Owner := Runtime.Stream_Create;
      Event  : constant Runtime.Event_Owner := Runtime.Event_Create;
      Target : constant Memory := Copies.Upload (Zeros);
      During : size_t;
   begin
      declare
         Source : constant Memory := Runtime.Malloc (Size);
      begin
         Runtime.Memcpy (Source.Handle, Numbers'Address, 16, CUDA.Driver_Types.Memcpy_Host_To_Device);
         Runtime.Memcpy_Async
           (Target.Handle, Source.Handle, 16, CUDA.Driver_Types.Memcpy_Device_To_Device, Queue.Handle);
         Runtime.Event_Record (Event.Handle, Queue.Handle);
         During := Runtime.Mem_Get_Info.Free;
      end;
      Check ("a stream keeps a copy's buffer", Runtime.Mem_Get_Info.Free < During + Size);
      Runtime.Event_Synchronize (Event.Handle);
      Check ("until an event after it is waited for",
             Runtime.Mem_Get_Info.Free >= During + Size and Copies.Download (Target, 4) = Numbers);
   end Wait_For_An_Event;

   procedure Reset is
      Fresh : Memory;
   begin
      declare
         Blas    : constant CUBLAS.Api.Handle_Owner := CUBLAS.Api.Create;
         Solver  : constant CUSOLVER.Dense.Dn_Handle_Owner := CUSOLVER.Dense.Dn_Create;
         Network : constant CUDNN.Graph.Handle_Owner := CUDNN.Graph.Create;
         Plan    : constant CUFFT.Api.Handle_Owner := CUFFT.Api.Plan_1d (64, CUFFT.Api.C2C, 1);
         Block   : constant Driver.Context_Memory_Owner := Driver.Mem_Alloc (64);
      begin
         Runtime.Device_Reset;
         Check ("a reset ends every library's handles, and the driver's memory",
                not (Blas.Is_Open or Solver.Is_Open or Network.Is_Open or Plan.Is_Open or Block.Is_Open));
         Fresh := Copies.Upload (Numbers);
      end;
      Check ("and dropping them is harmless", Copies.Download (Fresh, 4) = Numbers);
   end Reset;
begin
   Runtime.Set_Device (0);
   Check_Nodes ("a graph of nodes keeps its kernel and its memory");
   Check_Capture ("so does a captured one");
   Check_Blas ("and a call of cuBLAS that the runtime captured");
   Drop_Ordered_Memory;
   Wait_For_An_Event;
   Reset;
end Ownership;
