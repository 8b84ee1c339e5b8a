--  The runtime, the driver and NVML describe the same device.

with Ada.Text_IO;
with Interfaces.C;

with CUDA.Driver_Types;
with CUDA.Runtime_Api;
with CUDA_Driver.Api;
with NVML.Api;

with Common;

procedure Query is
   use Common, Interfaces.C;
   package Runtime renames CUDA.Runtime_Api;
   package Driver renames CUDA_Driver.Api;

   Properties : constant CUDA.Driver_Types.Device_Prop := Runtime.Get_Device_Properties (0);
   Name       : constant String := To_Ada (Properties.Name);
   Device     : Driver.Device;
   Managed    : NVML.Api.Device_T;
begin
   Driver.Init (0);
   Device := Driver.Device_Get (0);
   NVML.Api.Init;
   Managed := NVML.Api.Device_Get_Handle_By_Pci_Bus_Id (Runtime.Device_Get_PCI_Bus_Id (0));
   Ada.Text_IO.Put_Line
     (Name & ", driver " & NVML.Api.System_Get_Driver_Version & ", runtime" & Runtime.Runtime_Get_Version'Image);

   Check ("the number of devices", Runtime.Get_Device_Count = Driver.Device_Get_Count);
   Check ("the name", Driver.Device_Get_Name (Device) = Name and NVML.Api.Device_Get_Name (Managed) = Name);
   Check ("the memory", Driver.Device_Total_Mem (Device) = Properties.Total_Global_Mem);
   Check ("NVML's memory", size_t (NVML.Api.Device_Get_Memory_Info (Managed).Total) >= Properties.Total_Global_Mem);
   Check ("the driver's capability",
          Driver.Device_Get_Attribute (Driver.Device_Attribute_Compute_Capability_Major, Device) = Properties.Major);
   Check ("NVML's capability", NVML.Api.Device_Get_Cuda_Compute_Capability (Managed).Major = Properties.Major);
   NVML.Api.Shutdown;
end Query;
