with Ada.Streams; use Ada.Streams;
with Interfaces.C; use Interfaces.C;

with Expect; use Expect;
with Zlib.Api; use Zlib.Api;
with Zlib.Exceptions;

procedure Zlib_Round_Trip is
   Plain  : constant Stream_Element_Array (1 .. 10_000) := (others => 7);
   Packed : constant Stream_Element_Array :=
     Compress (Plain);
   Sum    : constant unsigned_long := Crc32 (0, Plain);

   procedure No_Room is
   begin
      That (Uncompress (10, Packed)'Length = 0);
   end No_Room;
begin
   Equal (Zlib_Version, Zlib_Version_Value);
   That (Packed'Length < 100);
   That (Uncompress (20_000, Packed) = Plain);
   Raises
     (No_Room'Access, Zlib.Exceptions.Z_Buf_Error'Identity,
      "uncompress: Z_BUF_ERROR (-5): buffer error");

   --  zlib takes NULL as a request for the first sum

   That (Sum /= 0 and Crc32 (Sum, Plain (1 .. 0)) = Sum);
   That (Crc32 (Sum) = 0);
   Finish;
end Zlib_Round_Trip;
