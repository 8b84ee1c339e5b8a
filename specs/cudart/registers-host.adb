function Grid_Dim return Vector_Types.Dim3 is
  (raise Program_Error with "Grid_Dim is only for device code");

function Block_Idx return Vector_Types.Uint3 is
  (raise Program_Error with "Block_Idx is only for device code");

function Block_Dim return Vector_Types.Dim3 is
  (raise Program_Error with "Block_Dim is only for device code");

function Thread_Idx return Vector_Types.Uint3 is
  (raise Program_Error with "Thread_Idx is only for device code");

function Warp_Size return Interfaces.C.int is
  (raise Program_Error with "Warp_Size is only for device code");

procedure Sync_Threads is
begin
   raise Program_Error with "Sync_Threads is only for device code";
end Sync_Threads;
