--  Only the types, as in the smallest runtimes.

package Interfaces.C with Pure is

   type signed_char is range -2**7 .. 2**7 - 1 with Size => 8;
   type short is range -2**15 .. 2**15 - 1;
   type int is range -2**31 .. 2**31 - 1;
   type long is range -2**31 .. 2**31 - 1;
   type unsigned_char is mod 2**8;
   type unsigned_short is mod 2**16;
   type unsigned is mod 2**32;
   type size_t is mod 2**32;
   type double is new Long_Float;
   type long_double is new Long_Float;

end Interfaces.C;
