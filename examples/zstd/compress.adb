--  Compresses a file of any size, a piece at a time: compress FROM TO
--    bindgen-multi --target ada --spec zstd

with Ada.Command_Line;      use Ada.Command_Line;
with Ada.Streams.Stream_IO; use Ada.Streams, Ada.Streams.Stream_IO;
with Interfaces.C;          use Interfaces.C;

with Zstd.Api; use Zstd.Api;

procedure Compress is
   Context  : constant CCtx_Owner := Create_CCtx;
   Piece    : Stream_Element_Array
     (1 .. Stream_Element_Offset (CStream_In_Size));
   From, To : File_Type;
   First    : Stream_Element_Offset;
   Last     : Stream_Element_Offset;
   Is_Last  : Boolean := False;
begin
   Open (From, In_File, Argument (1));
   Create (To, Out_File, Argument (2));
   CCtx_Set_Parameter (Context.Handle, C_Checksum_Flag, 1);
   while not Is_Last loop
      Read (From, Piece, Last);
      Is_Last := End_Of_File (From);
      First := Piece'First;
      loop
         declare
            Step : constant Compress_Stream2_Result :=
              Compress_Stream2
                (Context.Handle,
                 Output => CStream_Out_Size,
                 Input  => Piece (First .. Last),
                 End_Op => (if Is_Last then E_End else E_Continue));
         begin
            Write (To, Step.Output);
            First := First + Stream_Element_Offset (Step.Consumed);
            exit when (if Is_Last then Step.Value = 0 else First > Last);
         end;
      end loop;
   end loop;
   Close (From);
   Close (To);
end Compress;
