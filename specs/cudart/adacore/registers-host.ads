--  On the host, the functions above give these, and Sync_Threads does
--  nothing. So a test can run a kernel one thread at a time.

Stubbed_Grid_Dim, Stubbed_Block_Dim   : Vector_Types.Dim3 := (0, 0, 0);
Stubbed_Block_Idx, Stubbed_Thread_Idx : Vector_Types.Uint3 := (0, 0, 0);
Stubbed_Wrap_Size                     : Interfaces.C.int := 0;
