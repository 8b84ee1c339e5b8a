//! What the keys about ownership plan, and how their mistakes are reported.

use super::{folder, function, load, resolved};
use crate::common::assert_contains;
use bindgen_multi::Language;
use bindgen_multi::api::{Effect, Ended, Pool};

const HEADER: &str = "typedef enum { OK, BUSY } status; typedef struct line *line; typedef struct flag *flag;
typedef struct room *room; typedef struct { void *data; } parcel;
line line_make(void); status line_drop(line old); status line_end(line on, flag *made); void line_begin(line on);
void line_put(line on, int index, float weight, void *put, const parcel *packed); void line_clear(line on, int flags);
void line_take(line on, int index); void forget(void *address); void flag_set(flag mark, line on); void flag_wait(flag mark);
void *inside(const int *values, int count); void nothing(void);
void room_now(room *now); void room_enter(room next); void room_retain(room *kept, int number); void room_release(int number);
void room_reset(int number); void room_lose(long other);";

const BASE: &str = "errors: {status: {success: OK}}";
const HANDLES: &str = "handles: {line: {free: line_drop}, flag: {marked_by: flag_set}}";

#[test]
fn a_function_lets_go_of_as_much_as_its_parameters_say() {
    let keep = |key: &str| {
        let until = "[line_clear, line_take, forget, flag_wait]";
        let rule = format!("{{match: {{parameter: put}}, set: {{kept_by: on, keyed_by: {key}, until: {until}}}}}");
        resolved(&format!("keyed-{key}"), HEADER, &format!("{BASE}\n{HANDLES}\nrules: [{rule}]"))
    };
    let lets_go = |holder, key| [Effect::LetsGo { pool: Pool(0), holder, key }];
    let (by_index, by_address) = (keep("index"), keep("put"));
    assert_eq!(function(&by_index, "line_take").effects, lets_go(Some(0), Some(1)));
    assert_eq!(function(&by_index, "line_clear").effects, lets_go(Some(0), None), "any `int` is no index");
    assert_eq!(function(&by_address, "forget").effects, lets_go(None, Some(0)));
    assert_eq!(function(&by_index, "flag_wait").effects, [Effect::Reaches { pool: Pool(0), marker: 0 }]);
}

#[test]
fn a_context_is_known_by_its_number_only_if_the_type_is_that_of_release() {
    let counted = "current: room_now, enter: room_enter, retain: room_retain, release: room_release";
    let api =
        resolved("numbered", HEADER, &format!("contexts: {{room: {{{counted}, ended_by: [room_reset, room_lose]}}}}"));
    let ended = ["room_release", "room_reset", "room_lose"].map(|name| match function(&api, name).effects[..] {
        [Effect::Ends { which, .. }] => which,
        ref effects => panic!("{name}: {effects:?}"),
    });
    assert_eq!(ended, [Ended::Released(Some(0)), Ended::Numbered(Some(0)), Ended::Unknown]);
}

#[test]
fn mistakes_are_reported_at_their_line() {
    let rule = |matched: &str, set: &str| format!("{HANDLES}\nrules: [{{match: {{{matched}}}, set: {{{set}}}}}]");
    let last = |line: &str| format!("{HANDLES}\n{line}");
    let handles = |entry: &str| format!("\nhandles: {{line: {{free: line_drop, {entry}}}}}");
    let switched = "current: room_now, enter: room_enter";
    for (index, (lines, message)) in [
        (rule("parameter: put", "kept_by: on, keyed_by: weight"), "`line_put(weight)` cannot be a key"),
        (rule("parameter: put", "kept_by: on, keyed_by: idx"), "no parameter `idx`"),
        (rule("parameter: weight", "kept_by: on, keep: contents"), "has no contents to keep"),
        (rule("parameter: put", "kept_as: work"), "nothing keeps it"),
        (rule("parameter: put", "free_while_kept: true"), "it is neither kept nor freed"),
        (rule("function: nothing", "lock: false"), "the package has no lock"),
        (rule("function: line_end", "refuses_with: BUSY"), "it frees and takes nothing"),
        (rule("function: line_drop", "refuses_with: BUSSY"), "neither a whole number nor a constant"),
        (rule("function: line_end", "done_when: 0"), "it lets go of nothing"),
        (rule("function: nothing", "done_when: 0"), "cannot be stored in `void`"),
        (rule("function: inside", "parent: count"), "nothing can point into `inside(count)`"),
        (handles("drain: nothing"), "`nothing` cannot be used here"),
        (handles("wait: line_begin"), "`line_begin` cannot be used here"),
        (handles("marked_by: line_begin"), "does not take both a `line` and another handle"),
        (last("capture: {begun_by: line_begin, ended_by: line_clear}"), "cannot end a capture"),
        (last("contexts: {room: {current: room_now}}"), "needs both `current` and `enter`"),
        (last(&format!("contexts: {{room: {{{switched}, shared_as: rooms}}}}")), "has no number"),
        (last(&format!("contexts: {{room: {{{switched}, active: nothing}}}}")), "references are counted"),
        (
            last(&format!("contexts: {{room: {{{switched}, retain: room_now, release: room_release}}}}")),
            "cannot be used here",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let spec =
            folder(&format!("ownership-{index}"), HEADER, &format!("{BASE}\n{lines}")).join("bindgen-multi.yaml");
        let messages = load(&spec).map_or_else(|error| error.0, |project| project.warnings(Language::ALL));
        let [only] = &messages[..] else { panic!("{lines}: {messages:#?}") };
        assert_contains(&only.message, message);
        assert_eq!(only.span.as_ref().unwrap().short(), "bindgen-multi.yaml:6", "{lines}");
    }
}

#[test]
fn a_variable_in_place_of_a_function_is_one_error_whose_cure_works() {
    let header = "extern void (*release)(void *); char *first(void); char *second(void);";
    let rule = |free: &str| format!("rules: [{{match: {{function: [first, second]}}, set: {{free: {free}}}}}]");
    let errors = load(&folder("variable-free", header, &rule("release")).join("bindgen-multi.yaml")).err().unwrap().0;
    let [only] = &errors[..] else { panic!("{errors:#?}") };
    let form = "forms: {call_release: {function: release}}";
    assert_contains(only.help.as_ref().unwrap(), form);
    let api = resolved("variable-form", header, &format!("shim: true\n{form}\n{}", rule("call_release")));
    let free = function(&api, "first").returns.as_ref().and_then(|value| value.deallocator()).unwrap();
    assert_eq!(api[free].declared, "release");
}
