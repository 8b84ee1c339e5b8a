package Common.Doubles is new Common.Real_Vectors (Interfaces.C.double, Tolerance => 1.0E-10);
