--  Reads the types of a kernel's parameters from its mangled name or its PTX.
--  The driver gives their sizes, and each has one of these kinds:
--
--     i  signed      n  an integer of either sign    b  bool
--     u  unsigned    w  that, or a pointer           f  floating-point
--     p  a pointer   ?  not known, or a struct

private package CUDA_Driver.Signatures is

   function Mangled_Kinds (Name : String) return String;
   --  None for a plain name, or for one with a lambda or an expression in it

   procedure Each_Entry
     (PTX : String; Visit : not null access procedure (Name, Kinds : String));

end CUDA_Driver.Signatures;
