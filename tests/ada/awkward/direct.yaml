format: 1
extends: awkward.yaml
link: direct
