--  A matrix product by cuBLAS, on the runtime's memory and stream.

with CUBLAS.Api;
with CUDA.Runtime_Api;

with Common.Floats;

procedure Gemm is
   use Common, Common.Floats, CUBLAS.Api, CUDA.Runtime_Api;

   M : constant := 60;
   N : constant := 50;
   K : constant := 40;
   A : constant Vector := Random (M * K);
   B : constant Vector := Random (K * N);

   Device_A : constant Memory := Copies.Upload (A);
   Device_B : constant Memory := Copies.Upload (B);
   Device_C : constant Memory := Malloc (Bytes (M * N, 4));
   Stream   : constant Stream_Owner := Stream_Create;
   Blas     : constant Handle_Owner := Create;

   function Expected (Index : Positive) return Float is
      Row    : constant Natural := (Index - 1) mod M;
      Column : constant Natural := (Index - 1) / M;
      Sum    : Float := 0.0;
   begin
      for Inner in 0 .. K - 1 loop
         Sum := Sum + A (1 + Row + M * Inner) * B (1 + Inner + K * Column);
      end loop;
      return 2.0 * Sum;
   end Expected;
begin
   Set_Stream (Blas.Handle, Stream.Handle);
   --  A'Address in place of Device_A.Handle would not compile.
   Sgemm (Blas.Handle, Op_N, Op_N, M, N, K, 2.0, Device_A.Handle, M, Device_B.Handle, K, 0.0, Device_C.Handle, M);
   Stream_Synchronize (Stream.Handle);
   Check_Close ("C = 2AB", Copies.Download (Device_C, M * N), Expected'Access);
end Gemm;
