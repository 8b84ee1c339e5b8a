package body Closures is
   function Add (Amount : int) return int is
   begin
      Total := Total + Amount;
      return Total;
   end Add;
end Closures;
