package System.Assertions with Preelaborate is

   Assert_Failure : exception;

   procedure Raise_Assert_Failure (Msg : String)
     with No_Return, Import, External_Name => "__gnat_last_chance_handler";

end System.Assertions;
