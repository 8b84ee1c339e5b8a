--  It is built with assertions, as the package is, so every contract is tested.

with Ada.Exceptions; use Ada.Exceptions;
with Interfaces.C;   use Interfaces.C;

with Kiln.Api;        use Kiln.Api;
with Kiln.Exceptions; use Kiln.Exceptions;
with Kiln.Support;
with Kiln.Thin.Api;

with Expect; use Expect;
with Kiln_Client;

procedure Kiln_Thick is
   use type Glaze_T;
   use type Glaze_Code;

   Hot  : constant Oven_Owner := Oven_New;
   Seen : Glaze_T := Raw;

   procedure Note (Glaze : Glaze_T) is
   begin
      Seen := Glaze;
   end Note;

   procedure Ask is
   begin
      Seen := Hot.Glaze;
   end Ask;

   procedure Ask_For_Two is
   begin
      Seen := Hot.Read.Glaze;
   end Ask_For_Two;

   procedure Call_Back is
   begin
      Hot.Visit (Note'Access);
   end Call_Back;

   procedure Enumerations is
   begin
      Hot.Set_Glaze (Shiny);
      case Hot.Glaze is
         when Gloss      => That (Usual = Gloss);
         when Raw | Matt => That (False);
      end case;
      Equal (Glaze_T'Image (Glaze_T'Succ (Raw)) & Image (Matt), "MATTMatt");
      Call_Back;
      That (Seen = Gloss and then Hot.Read.Glaze = Gloss);
      That (Hot.Batch.Glaze = To_C (Gloss) and then To_C (Raw) = -1);
      That (Kiln.Thin.Api.Oven_Glaze (Hot.Handle) = Kiln.Thin.Api.Gloss);
      That
        (Exception_For (Kiln.Api.Cracked) = Kiln.Exceptions.Cracked'Identity);

      Hot.Force (7);
      Raises (Ask'Access, Constraint_Error'Identity, "has no such value: 7");
      Raises (Ask_For_Two'Access, Constraint_Error'Identity, "value: 7");
      Raises (Call_Back'Access, Constraint_Error'Identity, "value: 7");
      That (not Is_Known (Hot.Batch.Glaze));
      Equal (Image (Hot.Batch.Glaze), "7");
      declare
         Both : constant Owning_Oven_Shelf_Result := Hot.Shelf;
      begin
         That (Both.Glaze = 7 and then Both.Made.Is_Open and then Live = 2);
      end;
      That (Live = 1);
   end Enumerations;

   procedure Contracts is
      Three : constant Double_Array := (1.0, 2.0, 3.0);
      Four  : constant Double_Array := (1.0, 2.0, 3.0, 4.0);
      Sink  : double with Volatile;

      procedure Unequal is
      begin
         Sink := Dot (Three, Four);
      end Unequal;

      procedure Too_Short is
      begin
         Sink := Trace (Three, Rows => 2);
      end Too_Short;

      procedure Below_Zero is
      begin
         Sink := double (Ramp (-1)'Length);
      end Below_Zero;

      procedure No_Oven is
      begin
         Oven_Force (null, 0);
      end No_Oven;
   begin
      That (Dot (Three, Three) = 14.0 and then Trace (Four, Rows => 2) = 5.0);
      That (Ramp (3) (3) = 2 and then Ramp (0)'Length = 0);
      That (Ramps (3).Steps (3) = 2 and then Ramps (3).Total = 3);

      --  It is the declaration that refuses these

      Raises (Unequal'Access, Constraint_Error'Identity, "kiln-api.ads");
      Raises (Too_Short'Access, Constraint_Error'Identity, "kiln-api.ads");
      Raises (Below_Zero'Access, Constraint_Error'Identity, "kiln-api.ads");
      Raises (No_Oven'Access, Constraint_Error'Identity, "kiln-api.ads");
      Kiln_Client.Fire (Hot.Handle, Sink);
      That (Sink = 5.0 and then Hot.Glaze = Matt);
   end Contracts;

   procedure Long_Messages is
      Start  : constant String := "kiln_crack: KILN_CRACKED (1): ";
      Errors : array (1 .. 2) of Exception_Occurrence;

      procedure Catch
        (Length : int; Last : char; Into : out Exception_Occurrence) is
      begin
         Crack (Length, Last);
      exception
         when Error : Kiln.Exceptions.Cracked =>
            Save_Occurrence (Into, Error);
      end Catch;
   begin
      Catch (5000, 'a', Errors (1));
      Catch (5000, 'b', Errors (2));
      That (Code_Of (Errors (1)) = 1);
      Equal (Exception_Message (Errors (1)) (192 .. 200), "x... [#1]");
      Equal (Full_Message (Errors (1)), Start & (1 .. 4999 => 'x') & 'a');
      Equal (Full_Message (Errors (2)), Start & (1 .. 4999 => 'x') & 'b');
      for Count in 1 .. 63 loop
         Catch (171, 'c', Errors (2));
      end loop;
      Equal (Full_Message (Errors (1)), Exception_Message (Errors (1)));
      Catch (170, 'd', Errors (2));
      Equal (Exception_Message (Errors (2)), Start & (1 .. 169 => 'x') & 'd');
      Equal (Full_Message (Errors (2)), Exception_Message (Errors (2)));
   end Long_Messages;

   Stream : constant Rw_Ops_Access := null;
begin
   Enumerations;
   Contracts;
   Long_Messages;
   That (Apply (Kiln.Thin.Api.Twice'Access, 21) = 42);
   That (Rw_From_Nowhere (Stream) = 1);
   That (Mask = 255 and then Wide = 3_735_928_559 and then Mode = 493);

   That (Hot.Oven_Size = 40);
   Hot.Close;
   That (Live = 0);
   Raises (Ask'Access, Kiln.Support.Ownership_Error'Identity, "kiln_oven");
   Finish;
end Kiln_Thick;
