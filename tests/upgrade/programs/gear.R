library(gear)

gear <- gear_open_v2(10)
oil <- gear_oil(litres = 0.5, grade = GEAR_FINE)
stopifnot(
  gear_lubricate(gear, oil) == 8,
  gear_measure_v2(gear)$width == 7,
  gear_measure_v2(gear_open(1, 2))$width == 2,
  gear_turn_v1(1) == 2,
  gear_phase(2 + 4i, oil) == 1 + 2i,
  GEAR_LEAD == 2
)
writeLines(tryCatch(gear_turn(1), error = conditionMessage))
