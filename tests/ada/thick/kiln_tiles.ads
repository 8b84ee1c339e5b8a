with Kiln.Shapes;

package Kiln_Tiles with Pure, SPARK_Mode is
   Square : constant Kiln.Shapes.Tile := (4.0, 4.0);
end Kiln_Tiles;
