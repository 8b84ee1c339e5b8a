--  Must not compile: host memory is no device memory.

with Tank.Api;

procedure Host_For_Device is
   Numbers : Tank.Api.Float_Array (1 .. 3) := (others => 0.0);
begin
   Tank.Api.Scale (2.0, Numbers'Address, 3);
end Host_For_Device;
