--  Write a compressed matrix with an attribute to moons.h5, and read it back.
--    bindgen-multi --target ada --spec hdf5

with Ada.Exceptions;
with Ada.Text_IO;
with Interfaces.C; use Interfaces.C;

with HDF5.Exceptions;
with HDF5.H5A; use HDF5.H5A;
with HDF5.H5D; use HDF5.H5D;
with HDF5.H5F; use HDF5.H5F;
with HDF5.H5P; use HDF5.H5P;
with HDF5.H5S; use HDF5.H5S;
with HDF5.H5T; use HDF5.H5T;
with HDF5.Owners;

procedure Matrix is
   package Owners renames HDF5.Owners;

   type Grid is array (1 .. 2, 1 .. 3) of double with Convention => C;

   Orbits : aliased constant Grid := ((1.5, 2.0, 3.0), (4.0, 5.0, 6.0));
   Seen   : aliased constant int := 1610;
begin
   declare
      File    : constant Owners.File_Owner :=
        H5F_Create ("moons.h5", H5F_Acc_Trunc);
      Layout  : constant Owners.Property_List_Owner :=
        H5P_Create (H5P_Dataset_Create);
      Space   : constant Owners.Dataspace_Owner :=
        H5S_Create_Simple ((2, 3));
      Scalar  : constant Owners.Dataspace_Owner := H5S_Create (H5S_Scalar);
      Dataset : Owners.Dataset_Owner;
      Year    : Owners.Attribute_Owner;
   begin
      H5P_Set_Chunk (Layout.Handle, (1, 3));
      H5P_Set_Deflate (Layout.Handle, 6);
      Dataset :=
        H5D_Create2
          (File.Handle, "orbits", H5T_Ieee_F64le, Space.Handle,
           Dcpl_Id => Layout.Handle);
      H5D_Write (Dataset.Handle, H5T_Native_Double, Buf => Orbits'Address);
      Year :=
        H5A_Create2 (Dataset.Handle, "year", H5T_Std_I32le, Scalar.Handle);
      H5A_Write (Year.Handle, H5T_Native_Int, Seen'Address);
   end;

   declare
      File    : constant Owners.File_Owner :=
        H5F_Open ("moons.h5", H5F_Acc_Rdonly);
      Dataset : constant Owners.Dataset_Owner :=
        H5D_Open2 (File.Handle, "orbits");
      Year    : constant Owners.Attribute_Owner :=
        H5A_Open (Dataset.Handle, "year");
      Cells   : aliased Grid := (others => (others => 0.0));
      Number  : aliased int := 0;
   begin
      H5D_Read (Dataset.Handle, H5T_Native_Double, Buf => Cells'Address);
      H5A_Read (Year.Handle, H5T_Native_Int, Number'Address);
      if Cells /= Orbits or else Number /= Seen then
         raise Program_Error with "the file holds something else";
      end if;
   end;

   declare
      File : Owners.File_Owner with Unreferenced;
   begin
      File := H5F_Open ("absent.h5", H5F_Acc_Rdonly);
   exception
      when Error : HDF5.Exceptions.Other_Status_Error =>
         Ada.Text_IO.Put_Line (Ada.Exceptions.Exception_Message (Error));
   end;
end Matrix;
