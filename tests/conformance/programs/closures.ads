--  What C may call after the call that it was given to, and so must not be nested.

with Interfaces.C; use Interfaces.C;
with Lab.Science; use Lab.Science;

package Closures is
   Oops  : exception;
   Total : int := 0;

   function Zero return int is (0);
   function Fail return int is (raise Oops);
   function Double_Unless_Negative (Event : int) return int is (if Event < 0 then Fail else 2 * Event);

   function Add (Amount : int) return int;

   procedure Opens (Which : Job_Access);
   procedure Shuts (Which : Job_Access);
   procedure Jams (Which : Job_Access);

   function Add_1 return int is (Add (1));
   function Add_2 return int is (Add (2));
   function Add_3 return int is (Add (3));
   function Add_4 return int is (Add (4));
   function Add_5 return int is (Add (5));
   function Add_6 return int is (Add (6));
   function Add_7 return int is (Add (7));
   function Add_8 return int is (Add (8));
   function Add_9 return int is (Add (9));
   function Add_10 return int is (Add (10));
   function Add_11 return int is (Add (11));
   function Add_12 return int is (Add (12));
   function Add_13 return int is (Add (13));
   function Add_14 return int is (Add (14));
   function Add_15 return int is (Add (15));
   function Add_16 return int is (Add (16));
   function Add_17 return int is (Add (17));
   function Add_18 return int is (Add (18));
   function Add_19 return int is (Add (19));
   function Add_20 return int is (Add (20));

   type Adder is access function return int;

   Adders : constant array (1 .. 20) of Adder :=
     (Add_1'Access, Add_2'Access, Add_3'Access, Add_4'Access, Add_5'Access,
      Add_6'Access, Add_7'Access, Add_8'Access, Add_9'Access, Add_10'Access,
      Add_11'Access, Add_12'Access, Add_13'Access, Add_14'Access, Add_15'Access,
      Add_16'Access, Add_17'Access, Add_18'Access, Add_19'Access, Add_20'Access);
end Closures;
