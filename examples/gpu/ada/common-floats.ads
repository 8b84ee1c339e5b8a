package Common.Floats is new Common.Real_Vectors (Float, Tolerance => 1.0E-5);
