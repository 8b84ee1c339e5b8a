--  For device code: where the calling thread is in its kernel's launch.

function Grid_Dim return Vector_Types.Dim3 with Inline;

function Block_Idx return Vector_Types.Uint3 with Inline;

function Block_Dim return Vector_Types.Dim3 with Inline;

function Thread_Idx return Vector_Types.Uint3 with Inline;

function Warp_Size return Interfaces.C.int with Inline;

procedure Sync_Threads with Inline;
--  Waits until every thread of the block has come here
