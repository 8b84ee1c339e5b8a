package body Binding_Root.Quadruples is

   use Interfaces.C;

   function Widen (Item : double) return Quadruple
     with Import, Convention => C, External_Name => "__extenddftf2";

   function Narrow (Item : Quadruple) return double
     with Import, Convention => C, External_Name => "__trunctfdf2";

   function To_Quadruple (Item : long_double) return Quadruple is
     (Widen (double (Item)));

   function To_Long_Double (Item : Quadruple) return long_double is
     (long_double (Narrow (Item)));

end Binding_Root.Quadruples;
