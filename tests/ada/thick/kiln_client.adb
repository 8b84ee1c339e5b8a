with Kiln_Tiles;

package body Kiln_Client with SPARK_Mode is
   procedure Fire (Oven : Kiln.Api.Oven_Access; Sum : out Interfaces.C.double)
   is
      Side : constant Interfaces.C.double :=
        Interfaces.C.double (Kiln_Tiles.Square.Width);
   begin
      Kiln.Api.Oven_Set_Glaze (Oven, Kiln.Api.Matt);
      Sum := Kiln.Api.Trace ((1.0, 0.0, 0.0, Side), Rows => 2);
   end Fire;
end Kiln_Client;
