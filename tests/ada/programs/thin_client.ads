--  Compiles only if the thin layer is preelaborated.

with Tank.Thin.Api;

package Thin_Client with Preelaborate is
   Version : constant := Tank.Thin.Api.Version;
end Thin_Client;
