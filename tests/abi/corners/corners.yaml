format: 1
name: corners
headers: corners.h
library: ./libcorners.so
compiler: gcc
shim: true
rules:
  - {match: {parameter: [wholes, reals, integers]}, set: {direction: inout, length: count}}
