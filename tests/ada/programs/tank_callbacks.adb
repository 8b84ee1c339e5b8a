--  Callbacks, and their exceptions.

with Interfaces.C; use Interfaces.C;

with Expect; use Expect;
with Listeners; use Listeners;
with Tank.Api; use Tank.Api;

procedure Tank_Callbacks is
   A : constant Tank_Owner := Open ("a", 5.0);
   B : constant Tank_Owner := Open ("b", 7.0);

   function Add (Name : String; Levels : Double_Array) return int is
   begin
      Seen := Seen + Levels (Levels'Last);
      return (if Name = "b" then 9 else 0);
   end Add;

   function Object (Name : String; Levels : Double_Array) return int is
     (raise Trouble with Name & Levels'Length'Img);

   function Square (X : double) return double is (X * X);

   function Nested (X : double) return double is
     (Apply (Square'Access, X) + Seen);

   function Work return int is (int (Seen));

   function Strike return int is (raise Trouble with "on strike");

   function Add_All is new Generic_Each (Add);
   function Apply_Nested is new Generic_Apply (Nested);

   procedure Visit_Badly is
   begin
      That (Each (Object'Access) = 0);
   end Visit_Badly;

   procedure Work_Badly is
   begin
      That (On_Thread (Strike'Access) = 0);
   end Work_Badly;

   procedure Fill_More is
   begin
      Fill (A.Handle, 2.0);
   end Fill_More;
begin
   That (Each (Add'Access) = 9 and then Seen = 12.0);
   That (Add_All = 9 and then Seen = 24.0);
   Raises (Visit_Badly'Access, Trouble'Identity, "a 2");
   That (Apply_Nested (3.0) = 33.0);
   That (On_Thread (Work'Access) = 24);
   Raises (Work_Badly'Access, Trouble'Identity, "on strike");

   Listeners.Listener.Listen (A.Handle);
   Fill (A.Handle, 1.0);
   That (Seen = 1.0);
   Raises (Fill_More'Access, Trouble'Identity, "a is too full");
   Listen (A.Handle, null);
   Fill_More;
   That (Seen = 3.0);

   Finisher.When_Done (B.Handle);
   That (Seen = 3.0);
   Wait (B.Handle);
   That (Seen = -1.0);
   Finish;
end Tank_Callbacks;
