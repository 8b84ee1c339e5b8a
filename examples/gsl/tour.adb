--  Seven jobs with GSL, each checked against an answer that is known without
--  it.
--    bindgen-multi --target ada --spec gsl

with Ada.Exceptions;
with Ada.Numerics.Generic_Elementary_Functions;
with Ada.Text_IO;
with Interfaces.C; use Interfaces.C;

with GSL.Closures;
with GSL.Complex;       use GSL.Complex;
with GSL.Conversions;   use GSL.Conversions;
with GSL.Errno;
with GSL.Exceptions;
with GSL.Integration;   use GSL.Integration;
with GSL.Linalg;        use GSL.Linalg;
with GSL.Math;
with GSL.Matrix_Double; use GSL.Matrix_Double;
with GSL.Odeiv2;        use GSL.Odeiv2;
with GSL.Owners;
with GSL.Permutation;   use GSL.Permutation;
with GSL.Rng;           use GSL.Rng;
with GSL.Roots;         use GSL.Roots;
with GSL.Sf_Log;

procedure Tour is
   package Math is new Ada.Numerics.Generic_Elementary_Functions (double);
   use Math;

   subtype Matrix is GSL.Conversions.Gsl_Matrix_Elements;
   subtype Vector is GSL.Conversions.Gsl_Vector_Elements;

   A : constant Matrix := ((2.0, 1.0, 0.0), (4.0, 3.0, 1.0), (-2.0, 5.0, 9.0));

   procedure Check (Job : String; Found, Known : double);
   function Spring (T : double; Y, Dydt : GSL.Math.Double_Access) return int;
   function Second_Column return GSL.Owners.Gsl_Vector_View_View;

   procedure Check (Job : String; Found, Known : double) is
   begin
      if abs (Found - Known) > 1.0E-7 then
         raise Program_Error with Job & " gave" & Found'Image;
      end if;
   end Check;

   --  y'' = -y

   function Spring (T : double; Y, Dydt : GSL.Math.Double_Access) return int is
      pragma Unreferenced (T);
      State  : Double_Array (1 .. 2) with Import, Address => Y.all'Address;
      Change : Double_Array (1 .. 2) with Import, Address => Dydt.all'Address;
   begin
      Change := (State (2), -State (1));
      return GSL.Errno.Success;
   end Spring;

   function Second_Column return GSL.Owners.Gsl_Vector_View_View is
      Base : constant GSL.Owners.Gsl_Matrix_Owner := Matrix_Calloc (3, 3);
   begin
      Matrix_Set (Base.Handle, 2, 1, 5.0);
      return Checked_Matrix_Column (Base.Handle, 1);
   end Second_Column;
begin
   declare
      Rate : constant double := 3.0;
      function Decay (X : double) return double is (Exp (-(Rate * X)));
      package Integrand is
        new GSL.Closures.Generic_Gsl_Function_Struct (Decay'Access);

      Room : constant Gsl_Integration_Workspace_Owner :=
        Integration_Workspace_Alloc (100);
   begin
      Check
        ("integrating",
         Integration_Qags
           (Integrand.Item, 0.0, 1.0, 0.0, 1.0E-10, 100, Room.Handle).Result,
         (1.0 - Exp (-Rate)) / Rate);
   end;

   declare
      function Parabola (X : double) return double is (X * X - 5.0);
      package Curve is
        new GSL.Closures.Generic_Gsl_Function_Struct (Parabola'Access);

      Solver : constant Gsl_Root_Fsolver_Owner :=
        Root_Fsolver_Alloc (Root_Fsolver_Brent.Element.all);
   begin
      Root_Fsolver_Set (Solver.Handle, Curve.Item'Access, 0.0, 5.0);
      loop
         Root_Fsolver_Iterate (Solver.Handle);
         exit when GSL.Errno.Success =
           Root_Test_Interval
             (Root_Fsolver_X_Lower (Solver.Handle),
              Root_Fsolver_X_Upper (Solver.Handle), 0.0, 1.0E-10);
      end loop;
      Check ("solving", Root_Fsolver_Root (Solver.Handle), Sqrt (5.0));
   end;

   declare
      package Equation is
        new GSL.Closures.Generic_Gsl_Odeiv2_System (Spring'Access);

      Driver : Gsl_Odeiv2_Driver_Owner;
      Time   : double := 0.0;
      State  : Double_Array := (0.0, 1.0);
   begin
      Equation.Item.Dimension := State'Length;
      Driver :=
        Odeiv2_Driver_Alloc_Y_New
          (Equation.Item'Access, Odeiv2_Step_Rk8pd.Element.all, 1.0E-3,
           1.0E-10, 0.0);
      Odeiv2_Driver_Apply (Driver.Handle, Time, 1.0, State);
      Check ("the spring", State (State'First), Sin (Time));
   end;

   declare
      Factors : Matrix := A;
      Order   : constant GSL.Owners.Gsl_Permutation_Owner :=
        Permutation_Alloc (3);
      Sign    : constant int := Linalg_Lu_Decomp (Factors, Order.Handle);
      X       : Vector (1 .. 3) := (others => 0.0);
   begin
      Linalg_Lu_Solve (Factors, Order.Handle, (4.0, 13.0, 35.0), X);
      Check ("the determinant", Linalg_Lu_Det (Factors, Sign), 6.0);
      for Index in X'Range loop
         Check ("decomposing", X (Index), double (Index));
      end loop;
   end;

   --  The view keeps its base alive
   Check ("the view", To_Array (Second_Column.Handle.Vector) (3), 5.0);

   declare
      Generator : constant Gsl_Rng_Owner :=
        Rng_Alloc (Rng_Mt19937.Element.all);
      Drawn     : unsigned_long := 0;
   begin
      Rng_Set (Generator.Handle, 5489);
      for Round in 1 .. 10_000 loop
         Drawn := Rng_Get (Generator.Handle);
      end loop;

      --  The C++ standard gives this number
      Check ("drawing", double (Drawn), 4_123_659_995.0);
   end;

   Check ("the logarithm", GSL.Sf_Log.Sf_Log (-1.0), 0.0);
exception
   when Error : GSL.Exceptions.Edom =>
      Ada.Text_IO.Put_Line (Ada.Exceptions.Exception_Message (Error));
end Tour;
