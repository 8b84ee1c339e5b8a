# From all the verdicts: the figures for each kind of guess and for each spec, and the harmful guesses.

def count($verdict): map(select(.verdict == $verdict)) | length;
def percent($part; $whole): if $whole == 0 then "-" else "\(1000 * $part / $whole | round / 10)%" end;
def row: "| " + (map(tostring) | join(" | ")) + " |";

def figures($name):
  (length - count("missed")) as $guesses
  | map(select(.wanted)) as $wanted
  | [$name, $guesses, count("right", "unconfirmed", "wrong", "harmful"),
     percent(count("right"); $guesses - count("unconfirmed")), ($wanted | length),
     percent($wanted | count("right"); $wanted | length)]
  | row;

def table($key):
  ([$key, "guesses", "right", "unconfirmed", "wrong", "harmful", "precision", "in the specs", "recall"] | row),
  "|---|--:|--:|--:|--:|--:|--:|--:|--:|",
  (group_by(.[$key])[] | figures(.[0][$key])),
  figures("all"),
  "";

table("kind"), table("spec"),
(.[] | select(.verdict == "harmful") | "harmful: \(.spec): \(.kind) of \(.place): \(.why)"),
"\(count("harmful")) harmful"
