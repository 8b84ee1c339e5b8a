--  Storage models, for the aspect Designated_Storage_Model. With one, "new"
--  allocates CUDA's memory, and an assignment copies to it or from it.

with System.Storage_Elements; use System.Storage_Elements;

with CUDA.Driver_Types;

package CUDA.Storage_Models is

   type CUDA_Address is new System.Address;

   CUDA_Null_Address : constant CUDA_Address :=
     CUDA_Address (System.Null_Address);

   type CUDA_Storage_Model is limited null record
     with Storage_Model_Type =>
       (Address_Type => CUDA_Address,
        Allocate     => CUDA_Allocate,
        Deallocate   => CUDA_Deallocate,
        Copy_To      => CUDA_Copy_To,
        Copy_From    => CUDA_Copy_From,
        Storage_Size => CUDA_Storage_Size,
        Null_Address => CUDA_Null_Address);
   --  Device memory. A copy has ended when its statement has.

   type CUDA_Async_Storage_Model is limited record
      Stream : Driver_Types.Stream_T;
   end record
     with Storage_Model_Type =>
       (Address_Type => CUDA_Address,
        Allocate     => CUDA_Async_Allocate,
        Deallocate   => CUDA_Async_Deallocate,
        Copy_To      => CUDA_Async_Copy_To,
        Copy_From    => CUDA_Async_Copy_From,
        Storage_Size => CUDA_Async_Storage_Size,
        Null_Address => CUDA_Null_Address);
   --  Device memory. A copy is queued on Stream, so what it reads and writes
   --  must be left alone until the stream has done it.

   type CUDA_Unified_Storage_Model is limited null record
     with Storage_Model_Type =>
       (Allocate   => CUDA_Unified_Allocate,
        Deallocate => CUDA_Unified_Deallocate);
   --  Managed memory, which the host and the device both reach

   type CUDA_Pagelocked_Storage_Model is limited null record
     with Storage_Model_Type =>
       (Allocate   => CUDA_Pagelocked_Allocate,
        Deallocate => CUDA_Pagelocked_Deallocate);
   --  Host memory that the device can copy while the host goes on

   procedure CUDA_Allocate
     (Model           : in out CUDA_Storage_Model;
      Storage_Address : out CUDA_Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Deallocate
     (Model           : in out CUDA_Storage_Model;
      Storage_Address : CUDA_Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Copy_To
     (Model  : in out CUDA_Storage_Model;
      Target : CUDA_Address;
      Source : System.Address;
      Size   : Storage_Count);

   procedure CUDA_Copy_From
     (Model  : in out CUDA_Storage_Model;
      Target : System.Address;
      Source : CUDA_Address;
      Size   : Storage_Count);

   function CUDA_Storage_Size
     (Unused : CUDA_Storage_Model) return Storage_Count
   is (Storage_Count'Last);

   procedure CUDA_Async_Allocate
     (Model           : in out CUDA_Async_Storage_Model;
      Storage_Address : out CUDA_Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Async_Deallocate
     (Model           : in out CUDA_Async_Storage_Model;
      Storage_Address : CUDA_Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Async_Copy_To
     (Model  : in out CUDA_Async_Storage_Model;
      Target : CUDA_Address;
      Source : System.Address;
      Size   : Storage_Count);

   procedure CUDA_Async_Copy_From
     (Model  : in out CUDA_Async_Storage_Model;
      Target : System.Address;
      Source : CUDA_Address;
      Size   : Storage_Count);

   function CUDA_Async_Storage_Size
     (Unused : CUDA_Async_Storage_Model) return Storage_Count
   is (Storage_Count'Last);

   procedure CUDA_Unified_Allocate
     (Model           : in out CUDA_Unified_Storage_Model;
      Storage_Address : out System.Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Unified_Deallocate
     (Model           : in out CUDA_Unified_Storage_Model;
      Storage_Address : System.Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Pagelocked_Allocate
     (Model           : in out CUDA_Pagelocked_Storage_Model;
      Storage_Address : out System.Address;
      Size, Alignment : Storage_Count);

   procedure CUDA_Pagelocked_Deallocate
     (Model           : in out CUDA_Pagelocked_Storage_Model;
      Storage_Address : System.Address;
      Size, Alignment : Storage_Count);

   Model            : CUDA_Storage_Model;
   Unified_Model    : CUDA_Unified_Storage_Model;
   Pagelocked_Model : CUDA_Pagelocked_Storage_Model;

end CUDA.Storage_Models;
