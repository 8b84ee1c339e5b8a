with Lab.Api;

package body Closures is
   procedure Opens (Which : Job_Access) is
   begin
      Lab.Api.Say ("the job opens");
   end Opens;

   procedure Shuts (Which : Job_Access) is
   begin
      Lab.Api.Say ("the job shuts");
   end Shuts;

   procedure Jams (Which : Job_Access) is
   begin
      raise Oops;
   end Jams;

   function Add (Amount : int) return int is
   begin
      Total := Total + Amount;
      return Total;
   end Add;
end Closures;
