# `bindgen-multi --target all` here regenerates out/tank, the packages for the tests' small C library.
format: 1
extends: tests/fixtures/tank/tank.yaml
