with Interfaces.C;

with CUDA.Runtime_Api; use CUDA.Runtime_Api;

package body CUDA.Storage_Models is

   subtype Bytes is Interfaces.C.size_t;

   function Room (Size, Alignment : Storage_Count) return Bytes is
     (if Alignment <= 256 then Bytes (Storage_Count'Max (Size, 1))
      else raise Storage_Error with "CUDA aligns memory to 256 bytes");
   --  CUDA gives a null address for no bytes, which "new" must not

   procedure CUDA_Allocate
     (Model           : in out CUDA_Storage_Model;
      Storage_Address : out CUDA_Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model);
   begin
      Storage_Address := CUDA_Address (Malloc (Room (Size, Alignment)));
   end CUDA_Allocate;

   procedure CUDA_Deallocate
     (Model           : in out CUDA_Storage_Model;
      Storage_Address : CUDA_Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model, Size, Alignment);
   begin
      Free (System.Address (Storage_Address));
   end CUDA_Deallocate;

   procedure CUDA_Copy_To
     (Model  : in out CUDA_Storage_Model;
      Target : CUDA_Address;
      Source : System.Address;
      Size   : Storage_Count)
   is
      pragma Unreferenced (Model);
   begin
      Memcpy
        (System.Address (Target), Source, Bytes (Size),
         Driver_Types.Memcpy_Host_To_Device);
   end CUDA_Copy_To;

   procedure CUDA_Copy_From
     (Model  : in out CUDA_Storage_Model;
      Target : System.Address;
      Source : CUDA_Address;
      Size   : Storage_Count)
   is
      pragma Unreferenced (Model);
   begin
      Memcpy
        (Target, System.Address (Source), Bytes (Size),
         Driver_Types.Memcpy_Device_To_Host);
   end CUDA_Copy_From;

   procedure CUDA_Async_Allocate
     (Model           : in out CUDA_Async_Storage_Model;
      Storage_Address : out CUDA_Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model);
   begin
      Storage_Address := CUDA_Address (Malloc (Room (Size, Alignment)));
   end CUDA_Async_Allocate;

   procedure CUDA_Async_Deallocate
     (Model           : in out CUDA_Async_Storage_Model;
      Storage_Address : CUDA_Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model, Size, Alignment);
   begin
      Free (System.Address (Storage_Address));
   end CUDA_Async_Deallocate;

   procedure CUDA_Async_Copy_To
     (Model  : in out CUDA_Async_Storage_Model;
      Target : CUDA_Address;
      Source : System.Address;
      Size   : Storage_Count) is
   begin
      Memcpy_Async
        (System.Address (Target), Source, Bytes (Size),
         Driver_Types.Memcpy_Host_To_Device, Model.Stream);
   end CUDA_Async_Copy_To;

   procedure CUDA_Async_Copy_From
     (Model  : in out CUDA_Async_Storage_Model;
      Target : System.Address;
      Source : CUDA_Address;
      Size   : Storage_Count) is
   begin
      Memcpy_Async
        (Target, System.Address (Source), Bytes (Size),
         Driver_Types.Memcpy_Device_To_Host, Model.Stream);
   end CUDA_Async_Copy_From;

   procedure CUDA_Unified_Allocate
     (Model           : in out CUDA_Unified_Storage_Model;
      Storage_Address : out System.Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model);
   begin
      Storage_Address :=
        Malloc_Managed
          (Room (Size, Alignment), Driver_Types.Mem_Attach_Global);
   end CUDA_Unified_Allocate;

   procedure CUDA_Unified_Deallocate
     (Model           : in out CUDA_Unified_Storage_Model;
      Storage_Address : System.Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model, Size, Alignment);
   begin
      Free (Storage_Address);
   end CUDA_Unified_Deallocate;

   procedure CUDA_Pagelocked_Allocate
     (Model           : in out CUDA_Pagelocked_Storage_Model;
      Storage_Address : out System.Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model);
   begin
      Storage_Address := Malloc_Host (Room (Size, Alignment));
   end CUDA_Pagelocked_Allocate;

   procedure CUDA_Pagelocked_Deallocate
     (Model           : in out CUDA_Pagelocked_Storage_Model;
      Storage_Address : System.Address;
      Size, Alignment : Storage_Count)
   is
      pragma Unreferenced (Model, Size, Alignment);
   begin
      Free_Host (Storage_Address);
   end CUDA_Pagelocked_Deallocate;

end CUDA.Storage_Models;
