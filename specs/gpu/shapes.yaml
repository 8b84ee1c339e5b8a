# How far the shapes of BLAS and LAPACK reach, in elements. Each ends at its last element, and not with the padding
# after it, so that the corner of a larger matrix will do.
format: 1
extends: types.yaml

formulas:
  matrix(rows, columns, lead): 'rows > 0 && columns > 0 ? lead * (columns - 1) + rows : 0'
  # Of a symmetric or triangular matrix that multiplies an m by n one
  order(side): 'side == CUBLAS_SIDE_LEFT ? m : n'
  batch(count, stride, each): 'count > 0 && each > 0 ? (count - 1) * max(stride, 0) + each : 0'
