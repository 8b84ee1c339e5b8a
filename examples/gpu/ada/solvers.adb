--  A dense solve, a sparse product and an activation, each with the workspace that it asks for.

with Ada.Numerics.Generic_Elementary_Functions;
with Interfaces.C;

with CUDA.Library_Types;
with CUDA.Runtime_Api;
with CUDNN.Graph;
with CUDNN.Ops;
with CUSOLVER.C_Types;
with CUSOLVER.Dense;
with CUSPARSE.Api;

with Common.Doubles;

procedure Solvers is
   use Common, Common.Doubles, CUDA.Runtime_Api, Interfaces.C;
   package Math is new Ada.Numerics.Generic_Elementary_Functions (double);
   package Integers is new Vectors (int);

   N         : constant := 32;
   X         : constant Vector := Random (N);
   Device_X  : constant Memory := Copies.Upload (X);
   Device_Y  : constant Memory := Copies.Upload (X);
   One       : aliased constant double := 1.0;
   Zero      : aliased constant double := 0.0;

   function Solution (Index : Positive) return double is (X (Index));
   function Mirrored (Index : Positive) return double is (double (Index) * X (N + 1 - Index));
   function Activated (Index : Positive) return double is (Math.Tanh (X (Index)));

   procedure Solve is
      use CUSOLVER.Dense;
      A : Vector := Random (N * N);
      B : Vector (1 .. N) := (others => 0.0);
   begin
      for Row in B'Range loop
         A (Row + N * (Row - 1)) := double (N);
         for Column in X'Range loop
            B (Row) := B (Row) + A (Row + N * (Column - 1)) * X (Column);
         end loop;
      end loop;
      declare
         Solver    : constant Dn_Handle_Owner := Dn_Create;
         Device_A  : constant Memory := Copies.Upload (A);
         Device_B  : constant Memory := Copies.Upload (B);
         Pivots    : constant Memory := Malloc (Bytes (N, 4));
         Info      : constant Memory := Malloc (4);
         Length    : constant int := Dn_Dgetrf_Buffer_Size (Solver.Handle, N, N, Device_A.Handle, N);
         Workspace : constant Memory := Malloc (Bytes (Natural (Length), 8));
      begin
         Dn_Dgetrf (Solver.Handle, N, N, Device_A.Handle, N, Workspace.Handle, Pivots.Handle, Info.Handle);
         Dn_Dgetrs (Solver.Handle, CUSOLVER.C_Types.Cublas_Op_N, N, 1, Device_A.Handle, N, Pivots.Handle,
                    Device_B.Handle, N, Info.Handle);
         Check ("cuSOLVER's info", Integers.Download (Info, 1) (1) = 0);
         Check_Close ("cuSOLVER's solution", Copies.Download (Device_B, N), Solution'Access);
      end;
   end Solve;

   procedure Multiply is
      use CUSPARSE.Api;
      Real : constant CUDA.Library_Types.Data_Type := CUDA.Library_Types.R_64f;

      --  Row I has the value I in column N + 1 - I. Only the descriptor refers to its arrays.
      function Mirror return Sp_Mat_Descr_Owner is
         Offsets : Integers.Vector (1 .. N + 1) := (others => 0);
         Columns : Integers.Vector (1 .. N);
         Values  : Vector (1 .. N);
      begin
         for Row in Values'Range loop
            Offsets (Row + 1) := int (Row);
            Columns (Row) := int (N - Row);
            Values (Row) := double (Row);
         end loop;
         return Create_Csr
           (N, N, N, Integers.Upload (Offsets).Handle, Integers.Upload (Columns).Handle, Copies.Upload (Values).Handle,
            Index_32i, Index_32i, Index_Base_Zero, Real);
      end Mirror;

      Sparse    : constant Handle_Owner := Create;
      Matrix    : constant Sp_Mat_Descr_Owner := Mirror;
      Vector_X  : constant Dn_Vec_Descr_Owner := Create_Dn_Vec (N, Device_X.Handle, Real);
      Vector_Y  : constant Dn_Vec_Descr_Owner := Create_Dn_Vec (N, Device_Y.Handle, Real);
      Workspace : constant Memory := Malloc
        (SpMV_Buffer_Size (Sparse.Handle, Operation_Non_Transpose, One'Address, Matrix.Handle, Vector_X.Handle,
                           Zero'Address, Vector_Y.Handle, Real, SpMV_Alg_Default));
   begin
      SpMV (Sparse.Handle, Operation_Non_Transpose, One'Address, Matrix.Handle, Vector_X.Handle, Zero'Address,
            Vector_Y.Handle, Real, SpMV_Alg_Default, Workspace.Handle);
      Check_Close ("cuSPARSE's product", Copies.Download (Device_Y, N), Mirrored'Access);
   end Multiply;

   procedure Activate is
      use CUDNN.Graph, CUDNN.Ops;
      Network    : constant Handle_Owner := Create;
      Tensor     : constant Tensor_Descriptor_Owner := Create_Tensor_Descriptor;
      Activation : constant Activation_Descriptor_Owner := Create_Activation_Descriptor;
   begin
      Set_Tensor_4d_Descriptor (Tensor.Handle, Tensor_Nchw, Data_Double, 1, 1, 1, N);
      Set_Activation_Descriptor (Activation.Handle, Activation_Tanh, Propagate_Nan, 0.0);
      Activation_Forward (Network.Handle, Activation.Handle, One'Address, Tensor.Handle, Device_X.Handle,
                          Zero'Address, Tensor.Handle, Device_Y.Handle);
      Check_Close ("cuDNN's activation", Copies.Download (Device_Y, N), Activated'Access);
   end Activate;
begin
   Solve;
   Multiply;
   Activate;
end Solvers;
