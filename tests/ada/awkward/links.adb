function Column return Ada.Text_IO.Count is (Ada.Text_IO.Col);
