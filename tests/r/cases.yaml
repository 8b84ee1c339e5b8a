format: 1
name: cases
headers: [../fixtures/cases/types.h, ../fixtures/cases/macros.h, ../fixtures/cases/names.h]
library: cases
shim: true

variadics:
  sum_two_doubles: {function: sum_doubles, arguments: [double, double]}
