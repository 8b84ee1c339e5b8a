# What the libraries that work on the runtime's streams and memory have in common.
format: 1
extends: [toolkit.yaml, pointers.yaml]
uses: cudart
foreign_headers: cuComplex.h
