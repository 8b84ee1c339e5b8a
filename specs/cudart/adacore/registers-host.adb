function Grid_Dim return Vector_Types.Dim3 is (Stubbed_Grid_Dim);

function Block_Idx return Vector_Types.Uint3 is (Stubbed_Block_Idx);

function Block_Dim return Vector_Types.Dim3 is (Stubbed_Block_Dim);

function Thread_Idx return Vector_Types.Uint3 is (Stubbed_Thread_Idx);

function Warp_Size return Interfaces.C.int is (Stubbed_Wrap_Size);

procedure Sync_Threads is null;
