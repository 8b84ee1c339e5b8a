--  Sizes and types that C would take on trust are converted or refused.

with Ada.Exceptions;
with Ada.Numerics.Elementary_Functions;
with Ada.Strings.Fixed;
with Interfaces.C;

with CUBLAS.Api;
with CUDA.Base;
with CUDA.Library_Types;
with CUDA.Runtime_Api;
with CUDNN.Graph;
with CUDNN.Ops;

with Common.Floats;

procedure Checks is
   use Common, Common.Floats, CUDA.Runtime_Api;
   use type CUDA.Base.Device_Address, Interfaces.C.int, Interfaces.C.size_t;

   N        : constant := 32;
   X        : constant Vector := Random (N * N);
   Device_X : constant Memory := Copies.Upload (X);
   Device_Y : constant Memory := Malloc (Bytes (N * N, 4));

   function Activated (Index : Positive) return Float is (Ada.Numerics.Elementary_Functions.Tanh (X (Index)));
   function Doubled (Index : Positive) return Float is (2.0 * X (Index));

   function Squared (Index : Positive) return Float is
      Sum : Float := 0.0;
   begin
      for Inner in 0 .. N - 1 loop
         Sum := Sum + X (1 + (Index - 1) mod N + N * Inner) * X (1 + Inner + N * ((Index - 1) / N));
      end loop;
      return Sum;
   end Squared;

   procedure Refuses (What, Argument : String; Call : not null access procedure) is
      use Ada.Exceptions;
   begin
      Call.all;
      Check (What, False);
   exception
      when Error : Constraint_Error =>
         Check (What & ": " & Exception_Message (Error),
                Ada.Strings.Fixed.Index (Exception_Message (Error), Argument & " ") = 1);
   end Refuses;

   --  A bare 1.0 becomes a float, since the tensor's descriptor says so.
   procedure Activate is
      use CUDNN.Graph, CUDNN.Ops;
      Network    : constant Handle_Owner := Create;
      Tensor     : constant Tensor_Descriptor_Owner := Create_Tensor_Descriptor;
      Activation : constant Activation_Descriptor_Owner := Create_Activation_Descriptor;

      procedure Start_Late is
      begin
         Activation_Forward (Network.Handle, Activation.Handle, 1.0, Tensor.Handle, Device_X.Handle,
                             0.0, Tensor.Handle, Device_Y.Handle + 4);
      end Start_Late;
   begin
      Set_Tensor_4d_Descriptor (Tensor.Handle, Tensor_Nchw, Data_Float, 1, 1, N, N);
      Set_Activation_Descriptor (Activation.Handle, Activation_Tanh, Propagate_Nan, 0.0);
      Activation_Forward (Network.Handle, Activation.Handle, 1.0, Tensor.Handle, Device_X.Handle,
                          0.0, Tensor.Handle, Device_Y.Handle);
      Check_Close ("an activation of floats", Copies.Download (Device_Y, N * N), Activated'Access);
      Refuses ("a tensor that starts too late", "Y", Start_Late'Access);
   end Activate;

   --  Here the type of the computation says so.
   procedure Multiply is
      use CUBLAS.Api;
      Real  : constant CUDA.Library_Types.Data_Type := CUDA.Library_Types.R_32f;
      Blas  : constant Handle_Owner := Create;
      Small : constant Memory := Malloc (N * N);
      Two   : constant Memory := Copies.Upload ((1 => 2.0));

      procedure Into_Bytes is
      begin
         Sgemm (Blas.Handle, Op_N, Op_N, N, N, N, 1.0, Device_X.Handle, N, Device_X.Handle, N, 0.0, Small.Handle, N);
      end Into_Bytes;

      procedure By_A_Number is
      begin
         Sscal (Blas.Handle, N * N, 2.0, Device_X.Handle, 1);
      end By_A_Number;
   begin
      Gemm_Ex (Blas.Handle, Op_N, Op_N, N, N, N, 1.0, Device_X.Handle, Real, N, Device_X.Handle, Real, N,
               0.0, Device_Y.Handle, Real, N, Compute_32f, Gemm_Default);
      Check_Close ("a product of floats", Copies.Download (Device_Y, N * N), Squared'Access);
      Refuses ("bytes in place of floats", "C", Into_Bytes'Access);

      Set_Pointer_Mode (Blas.Handle, Pointer_Mode_Device);
      Refuses ("a number in device mode", "Alpha", By_A_Number'Access);
      Sscal (Blas.Handle, N * N, Two.Handle, Device_X.Handle, 1);
      Check_Close ("device memory in device mode", Copies.Download (Device_X, N * N), Doubled'Access);
   end Multiply;
begin
   Activate;
   Multiply;
end Checks;
