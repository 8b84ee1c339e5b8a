--  Failures are exceptions, dropped memory comes back, and memory in use stays.

with Interfaces.C;

with CUDA.Driver_Types;
with CUDA.Exceptions;
with CUDA.Runtime_Api;

with Common;

procedure Failure is
   use Common, CUDA.Driver_Types, CUDA.Runtime_Api, Interfaces.C;
   package Integers is new Vectors (Integer);
   use Integers;

   Few : constant Vector := (1, 2, 3, 4);

   function Available return size_t is (Mem_Get_Info.Free);

   procedure Allocate_Too_Much is
      Block : Memory with Unreferenced;
   begin
      Block := Malloc (2**50);
      Check ("an impossible allocation", False);
   exception
      when Error : CUDA.Exceptions.Error_Memory_Allocation =>
         Check ("an impossible allocation", CUDA.Exceptions.Code_Of (Error) = 2);
   end Allocate_Too_Much;

   procedure Drop_Buffers is
      Before : constant size_t := Available;
   begin
      for Count in 1 .. 10_000 loop
         declare
            Block : constant Memory := Malloc (2**20) with Unreferenced;
         begin
            null;
         end;
      end loop;
      Check ("ten thousand dropped buffers are freed", Available = Before);
   end Drop_Buffers;

   procedure Drop_During_A_Copy is
      N      : constant := 2**24;
      Size   : constant size_t := Bytes (N, 4);
      Stream : constant Stream_Owner := Stream_Create;
      Result : constant Pinned_Memory_Owner := Malloc_Host (Size);
      Copied : constant Vector (1 .. N) with Import, Address => Result.Handle;
      During : size_t;
   begin
      --  Only the stream refers to these two once the block has ended.
      declare
         Source : constant Pinned_Memory_Owner := Malloc_Host (Size);
         Middle : constant Memory := Malloc (Size);
         Values : Vector (1 .. N) with Import, Address => Source.Handle;
      begin
         for Index in Values'Range loop
            Values (Index) := Index;
         end loop;
         Memcpy_Async (Middle.Handle, Source.Handle, Size, Memcpy_Host_To_Device, Stream.Handle);
         Memcpy_Async (Result.Handle, Middle.Handle, Size, Memcpy_Device_To_Host, Stream.Handle);
         During := Available;
      end;
      Check ("leaving the block leaves a copy's buffers alone", Available = During);
      Stream_Synchronize (Stream.Handle);
      Check ("the copy", (for all Index in Copied'Range => Copied (Index) = Index));
      Check ("they are freed after it", Available >= During + Size);
   end Drop_During_A_Copy;

   procedure Reset is
      Fresh : Memory;
   begin
      declare
         Stale : constant Memory := Malloc (2**20);
      begin
         Device_Reset;
         Fresh := Upload (Few);
         Check ("memory from before a reset is refused", not Stale.Is_Open);
      end;
      Check ("and is not freed again", Download (Fresh, Few'Length) = Few);
   end Reset;
begin
   Allocate_Too_Much;
   Check ("the program goes on", Download (Upload (Few), Few'Length) = Few);
   Drop_Buffers;
   Drop_During_A_Copy;
   Reset;
end Failure;
