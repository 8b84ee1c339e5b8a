# For the pre-commit program, which looks at only what is staged: add this to .pre-commit-config.yaml.
repos:
  - repo: local
    hooks:
      - id: bindings-current
        name: the generated packages are current
        entry: bindgen-multi --target all --check --strict
        language: system
        pass_filenames: false
        always_run: true
      - id: bindings-exact
        name: the bindings agree with the C compiler
        entry: bindgen-multi verify --headers-only
        language: system
        pass_filenames: false
        always_run: true
