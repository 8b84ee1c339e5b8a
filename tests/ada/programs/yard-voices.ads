--  Callbacks that can be told apart.

package Yard.Voices is
   procedure Say_1 is new Say (1);
   procedure Say_2 is new Say (2);
   procedure Say_3 is new Say (3);
end Yard.Voices;
