with Interfaces.C;

with Kiln.Api;
with Kiln.Support;

package Kiln_Client with Preelaborate, SPARK_Mode is
   use type Kiln.Api.Oven_Access;

   procedure Fire (Oven : Kiln.Api.Oven_Access; Sum : out Interfaces.C.double)
     with Global => (In_Out => Kiln.Support.Library.State),
          Pre => Oven /= null;
end Kiln_Client;
