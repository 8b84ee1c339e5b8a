format: 1
handles:
  twig_t: {free: twig_drop, parent: [twig_t, jar_t]}
rules:
  - {match: {parameter: grafted}, set: {ownership: taken}}
  - {match: {function: [twig_first, twig_next]}, set: {ownership: borrowed}}
  - {match: {function: twig_cut}, set: {parent: none}}
