with Interfaces.C; use Interfaces.C;

package Hooks is
   function Double (X : int) return int is (2 * X);
   function Negate (X : int) return int is (-X);
   function Multiply (X, Y : int) return int is (X * Y) with Convention => C;
end Hooks;
