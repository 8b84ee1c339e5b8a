# From `bindgen-multi dump`: what a spec decides about each function, in terms that two specs can be compared in.

def variant: if type == "object" then keys[0] else . end;
def inside($name): objects | .[$name] // empty;
def maybe(f): first(f) // null;

. as $api
| def function_name: if . == null then null else $api.functions[.].name.c end;

  # A value that is taken or given.
  def value($parameters):
    .meaning as $meaning
    | {meaning: ($meaning | variant)}
      + (maybe($meaning | inside("Handle") | $api.handles[.handle] as $handle | {
          handle: $handle.name.c, owned, is_memory: ($handle.memory != null), free: ($handle.free | function_name),
          automatic: ($handle.automatic and $handle.free != null), parents: [$parameters[.parents[]].name.c]}) // {})
      + (maybe($meaning | (inside("String"), inside("Slice")) | {free: (.free | function_name)}) // {})
      + (maybe($meaning | inside("Pointer") | {
          single, at_least: .at_least.formula.text, unit: .at_least.unit}) // {});

  def amount($parameters):
    maybe(inside("Known") | (inside("Parameter") | $parameters[.].name.c), (inside("Fixed") | tostring),
      (inside("Formula") | .text)) // variant;

  def parameter($function):
    $function.parameters as $all
    | {name: .name.c, role: (.role | variant), direction, space: .spaces[0], release, is_kept: (.keep.itself // false)}
      + (maybe(.role | (inside("Value"), (inside("Reference") | .value)) | value($all)) // {})
      + (maybe(.role | inside("Array") | {length: (.length | amount($all)), unit}) // {})
      # The rule's own word for it, which a query hides.
      + {stated_length: maybe(.decisions[] | select(.key == "length") | .value)};

  def view($function; $source):
    [$function.results[] | select(.source == $source) | .view_of // empty | $function.parameters[.].name.c]
    | if . == [] then {} else {parents: .} end;

  # What the other parameters and results say of each.
  def related:
    [.[].parents[]?] as $parents | [.[] | select(.role == "Array") | .stated_length] as $lengths
    | map(.name as $name | .is_needed = (.is_kept or any($parents[]; . == $name)) | .is_capacity = any($lengths[]; . == $name));

  {
    arguments: ([$api.includes | .headers[], (.defines[] | "-D", .), (.pkg_config[] | "--pkg-config", .)]
      # The folders in which the spec found its headers, which its `search` or `include_dirs` may have given.
      + ([$api.c.headers[] | .name as $name | .path | select(endswith("/" + $name) and $api.includes.pkg_config == [])
          | select($name | IN($api.includes.headers[])) | rtrimstr("/" + $name)]
        | unique - ["/usr/include"] | map("-I", .))),
    functions: ([$api.functions[] | . as $function | {key: .name.c, value: {
      status: (.check | if . == null then null else {
        from: .status, failure: ($api.errors[.domain].failure | if variant == "Predicate" then variant else . end), answers,
        failures: [$api.errors[.domain].codes[] | select(.is_failure) | .value | . < 0] | unique} end),
      gives_return: any(.results[]; .source == "Return"),
      places: ([{name: "return", role: "Return"} + (.returns // {} | value($function.parameters)) + view($function; "Return")]
        + [.parameters | to_entries[] | .key as $at | .value | parameter($function) + view($function; {Parameter: $at})]
        | related)
    }}] | from_entries)
  }
