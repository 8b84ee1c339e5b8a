with Ada.Directories;
with Ada.Streams.Stream_IO;
with Interfaces.C;

with CUDA.Driver_Types;
with CUDA.Runtime_Api;
with NVRTC.Api;
with NVRTC.Exceptions;
with NVRTC.Support;

package body Compiled is

   use Interfaces.C, NVRTC.Api, NVRTC.Support;

   function Contents (Name : String) return String is
      use Ada.Streams.Stream_IO;
      File : File_Type;
   begin
      return Text : String (1 .. Natural (Ada.Directories.Size (Name))) do
         Open (File, In_File, Name);
         String'Read (Stream (File), Text);
         Close (File);
      end return;
   end Contents;

   function Load return Kernel_Module is
      Properties   : constant CUDA.Driver_Types.Device_Prop := CUDA.Runtime_Api.Get_Device_Properties (0);
      Architecture : constant String := int'Image (10 * Properties.Major + Properties.Minor);
      Source       : constant Program_Owner := Create_Program (Contents ("kernels.cu"), "kernels.cu");
   begin
      CUDA.Runtime_Api.Set_Device (0);
      Add_Name_Expression (Source.Handle, "fill<float>");
      Compile_Program (Source.Handle, (0 => +("-arch=sm_" & Architecture (2 .. Architecture'Last))));
      declare
         Image : constant NVRTC.Api.Char_Array := Get_CUBIN (Source.Handle);
         Fill  : constant Mangled_Name := Get_Lowered_Name (Source.Handle, "fill<float>");
         PTX   : constant String := Get_PTX (Source.Handle) & ASCII.NUL;
      begin
         return (Fill'Length, PTX'Length, CUDA_Driver.Api.Module_Load_Data (Image'Address),
                 CUDA_Driver.Api.Mangled_Name (Fill), PTX);
      end;
   exception
      when NVRTC.Exceptions.Error_Compilation =>
         raise Program_Error with Get_Program_Log (Source.Handle);
   end Load;

end Compiled;
