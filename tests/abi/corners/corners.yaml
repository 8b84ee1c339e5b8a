format: 1
name: corners
headers: corners.h
library: ./libcorners.so
compiler: gcc
shim: true
rules:
  - {match: {parameter: [wholes, reals, integers]}, set: {direction: inout, length: count}}
  - {match: {parameter: terms}, set: {at_least: 'max(abs(min(min, max)), max) + 1'}}
  - {match: {function: chain_digits, parameter: first}, set: {direction: in, shape: value}}
