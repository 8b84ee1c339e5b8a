# From the facts of a shipped spec and of init's: a verdict on each guess, and on each fact that was not guessed.
#
#   right        the shipped spec says the same
#   unconfirmed  it says nothing about this
#   wrong        it says otherwise, and the guess costs a leak or some convenience
#   harmful      it says otherwise, and the guess can corrupt memory, lose an input or hide a result
#   missed       only the shipped spec says it
#
# `.is` is the shipped spec's account of a function, a parameter or a return value, and `.guess` is init's.

def right: {verdict: "right"};
def unconfirmed: {verdict: "unconfirmed"};
def wrong($why): {verdict: "wrong", why: $why};
def harmful($why): {verdict: "harmful", why: $why};

# `wanted` says whether an account has a fact of this kind.
def kind($name; wanted; judge):
  (.is | wanted) as $is_wanted
  | if .guess | wanted then judge elif $is_wanted then {verdict: "missed"} else empty end
  | . + {kind: $name, wanted: $is_wanted};

def status:
  .is.status as $is | .guess.status as $guess
  | if $is == null then
      if .guess.gives_return or $guess.from != "Return" then unconfirmed
      else harmful("its return value is hidden, and is not known to be a status") end
    elif $is.from != $guess.from then harmful("the status is elsewhere")
    elif .is.gives_return and (.guess.gives_return | not) and $is.failure != $guess.failure then
      harmful("its return value is a result")
    elif $is.failure == $guess.failure then
      if $is.answers - $guess.answers != [] then harmful("some of its codes are answers, not failures")
      elif $guess.answers - $is.answers != [] then wrong("a failure is returned, not raised")
      else right end
    elif $guess.failure == "Negative" then
      if any(($is.answers - $guess.answers)[]; . < 0) then harmful("some negative codes are answers")
      elif $is.failures == [true] or $is.failure == {Equals: -1} then right
      else wrong("some failures are not negative") end
    elif $is.failure == "Negative" and (.is.gives_return | not) then right
    else harmful("it fails in another way") end;

def is_one($direction): .role == "Reference" and .direction == $direction and .meaning != "Slice";

def one_value:
  .guess.direction as $direction | .is
  | if .space == "device" then harmful("it is in device memory")
    elif .role == "Array" or .role == "Span" then harmful("it is an array")
    elif .role == "Fixed" or .role == "UserData" then unconfirmed
    elif .role == "Status" then wrong("it is the status")
    elif .role == "Count" then
      if .is_capacity and $direction == "out" then harmful("C reads it as a length")
      elif .is_capacity or $direction == "out" then right
      else wrong("C only writes it") end
    elif .is_kept then harmful("C keeps its address")
    elif .meaning == "Slice" then wrong("it is given an array")
    elif .role == "Reference" or .single or .at_least == "1" then
      if .direction == $direction then right
      elif .direction == "unknown" then unconfirmed
      elif $direction == "out" then harmful("C reads it")
      else wrong("its direction is \(.direction)") end
    elif .at_least != null or .direction != "unknown" then harmful("it is memory of the user's, which may be an array")
    else unconfirmed end;

def array:
  .guess as $guess | .is
  | (.stated_length // .length // .at_least) as $length
  | if .space == "device" then harmful("it is in device memory")
    elif .is_kept then harmful("C keeps it")
    elif $guess.direction == "out" and (.direction == "in" or .direction == "inout") then harmful("C reads it")
    elif .role == "Fixed" then unconfirmed
    elif .role == "Reference" or .single then harmful("it is one value")
    elif $length == null then unconfirmed
    elif $length != $guess.length or .unit != $guess.unit then harmful("its length is \($length), in \(.unit)")
    elif .space == "either" then wrong("it may also be in device memory")
    else right end;

def is_given: .role == "Return" or .role == "Reference" and .direction == "out";
def gives($owned): is_given and .meaning == "Handle" and .owned == $owned and .free != null and (.is_memory | not);

def owned($frees):
  .guess as $guess | .is
  | if .meaning != "Handle" or (is_given | not) then unconfirmed
    elif .owned | not then harmful("someone else frees it")
    elif $frees[$guess.free] != true then harmful("\($guess.free) does not free it")
    elif $guess.automatic and (.automatic | not) then wrong("it is not to be freed automatically")
    else right end;

def borrowed: .is | if .meaning != "Handle" then unconfirmed elif .owned then wrong("it leaks") else right end;

def release:
  if .is.release != null then right
  elif .is.meaning == "Handle" then harmful("the caller still has it") else unconfirmed end;

def string:
  if .is.meaning == "Pointer" then unconfirmed
  elif .is.meaning != "String" then harmful("it is no string")
  elif .is.free == .guess.free then right
  elif .guess.free == null then wrong("it leaks")
  else harmful("\(.guess.free) does not free it") end;

# Freeing a handle automatically is safe only if the spec also knows who else frees it or still needs it.
def omissions($is_result_given):
  select(.guess.automatic and (.guess | is_given | not) and .guess.release == null)
  | if .is.release != null then {kind: "free"} + harmful("C frees or takes it, and then it is freed again")
    elif (.guess.is_needed | not) and (.is.is_kept or .is.is_needed and $is_result_given) then
      {kind: "kept"} + harmful("C still needs it, but it is freed when it is dropped")
    else empty end
  | . + {wanted: false};

. as [$shipped, $guessed]
| ($shipped.functions | map_values(any(.places[]; .release == "Frees"))) as $frees
| $shipped.functions | to_entries[]
| .key as $function | {is: .value, guess: $guessed.functions[.key]} | select(.guess != null)
# Where the user supplies the memory for a result, as in C, it is also for the user to keep its parent.
| any([.is.places, .guess.places] | transpose[]; .[0].parents[0] and (.[1] | is_given and .meaning != "String")) as $is_result_given
| (kind("status"; .status != null; status) + {place: $function}),
  ([.is.places, .guess.places] | transpose[] | {is: .[0], guess: .[1]}
    | (kind("output"; is_one("out"); one_value),
       kind("in-out"; is_one("inout"); one_value),
       kind("length"; .role == "Array"; array),
       kind("free"; .release != null and .meaning == "Handle"; release),
       kind("owned"; gives(true); owned($frees)),
       kind("borrowed"; gives(false); borrowed),
       kind("kept"; .meaning == "Handle" and .is_needed; if .is.is_needed then right else unconfirmed end),
       kind("string"; .role == "Return" and .meaning == "String"; string),
       omissions($is_result_given))
      + {place: "\($function)(\(.is.name))"})
| {spec: $spec} + .
