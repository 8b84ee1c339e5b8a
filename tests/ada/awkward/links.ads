function Column return Ada.Text_IO.Count;
