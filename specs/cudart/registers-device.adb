function Grid_Dim return Vector_Types.Dim3 is
   function X return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.nctaid.x";
   function Y return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.nctaid.y";
   function Z return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.nctaid.z";
begin
   return (X, Y, Z);
end Grid_Dim;

function Block_Idx return Vector_Types.Uint3 is
   function X return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.ctaid.x";
   function Y return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.ctaid.y";
   function Z return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.ctaid.z";
begin
   return (X, Y, Z);
end Block_Idx;

function Block_Dim return Vector_Types.Dim3 is
   function X return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.ntid.x";
   function Y return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.ntid.y";
   function Z return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.ntid.z";
begin
   return (X, Y, Z);
end Block_Dim;

function Thread_Idx return Vector_Types.Uint3 is
   function X return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.tid.x";
   function Y return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.tid.y";
   function Z return Interfaces.C.unsigned
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.tid.z";
begin
   return (X, Y, Z);
end Thread_Idx;

function Warp_Size return Interfaces.C.int is
   function Size return Interfaces.C.int
     with Import, Convention => C,
          Link_Name => "llvm.nvvm.read.ptx.sreg.warpsize";
begin
   return Size;
end Warp_Size;

procedure Sync_Threads is
   procedure Barrier
     with Import, Convention => C, Link_Name => "llvm.nvvm.barrier0";
begin
   Barrier;
end Sync_Threads;
