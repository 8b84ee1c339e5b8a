//! Types, functions and variables.

use super::{parsed, prototypes, reason, record, request_for, try_parse, unit};
use crate::common::{assert_contains, write};
use bindgen_multi::c::{Access, Flow, Layout, Naming, Record, Type, Unit};
use bindgen_multi::diag::{Source, Span};
use bindgen_multi::parse::Request;
use pretty_assertions::assert_eq;

fn fields(unit: &Unit, spelling: &str) -> Vec<String> {
    let declare = |it: &bindgen_multi::c::Field| unit.declare(&it.ty, it.name.as_deref().unwrap_or_default());
    record(unit, spelling).fields.iter().map(|it| format!("{} @{}", declare(it), it.bit_offset)).collect()
}

#[test]
fn parameters_decay_and_keep_their_names() {
    let unit = unit(
        "#include <stdarg.h>
         #include <stddef.h>
         typedef int triple[3];
         typedef int visit(int depth);
         size_t strlen(const char *text);
         void arrays(const triple t, int grid[][2], int n, double vla[n], char *const names[]);
         void calls(visit v, void (*done)(int (*inner)(long x), void *data));
         int (*chooser(char key))(int);
         visit through_typedef;
         int old_style();
         void logs(const char *format, va_list arguments, ...);
         int later(int); int later(int named);
         __typeof__(later) same;",
    );
    assert_eq!(
        prototypes(&unit),
        [
            "size_t strlen(const char *text)",
            "void arrays(const int *t, int (*grid)[2], int n, double *vla, char *const *names)",
            "void calls(visit *v, void (*done)(int (*inner)(long x), void *data))",
            "int (*chooser(char key))(int)",
            "int through_typedef(int depth)",
            "int old_style(void)",
            "void logs(const char *format, va_list arguments, ...)",
            "int later(int named)",
            "int same(int)",
        ]
    );
    assert_eq!(unit.functions[1].signature.parameters[0].declared_length, Some(3));
}

#[test]
fn unusual_types_are_exact_or_marked() {
    let request = super::request_for(
        "#include <stdint.h>
         #include <stdatomic.h>
         typedef float three __attribute__((ext_vector_type(3)));
         struct odd { char c[3]; };
         struct all { _Float16 h; _Atomic(uint32_t) a; atomic_int b; _Atomic(struct odd *) p; float _Complex z;
                      _Atomic(struct odd) padded; _BitInt(7) seven; __int128 wide; three v; int : 3; int : 0; };",
    );
    // GCC does not pad the odd record.
    let compiler = Some(bindgen_multi::c::Compiler::Clang);
    let unit = super::parsed(&bindgen_multi::parse::Request { compiler, ..request }).unit;
    assert_eq!(
        fields(&unit, "struct all"),
        [
            "_Float16 h @0",
            "uint32_t a @32",
            "atomic_int b @64",
            "struct odd *p @128",
            "float _Complex z @192",
            "_Atomic(struct odd) padded @256",
            "_BitInt(7) seven @288",
            "__int128 wide @384",
            "three v @512",
            "int @640",
            "int @672",
        ]
    );
    assert!(matches!(record(&unit, "struct all").fields[6].ty, Type::Unsupported { layout: Some(_), .. }));
}

#[test]
fn unnamed_types_have_names_that_survive_other_edits() {
    let header = "struct event { enum { KEY } kind; union { struct { int x; } at; int code; }; };
                  typedef struct { int id; } *handle;
                  extern struct { int level; } settings;
                  enum { LIMIT = 3 };
                  typedef int event_kind;";
    let names = |unit: Unit| -> Vec<String> {
        unit.records.into_iter().map(|it| it.name).chain(unit.enums.into_iter().map(|it| it.name)).collect()
    };
    let before = names(unit(header));
    assert_eq!(
        before,
        [
            "event_union_at_at",
            "event_union_at",
            "event",
            "handle_target",
            "settings_type",
            "event_kind_2",
            "LIMIT_enum"
        ]
    );
    let after = names(unit(format!("enum {{ FIRST }};\nstruct other {{ union {{ int y; }}; }};\n{header}")));
    assert!(before.iter().all(|name| after.contains(name)), "{after:?}");
}

#[test]
fn one_macro_can_declare_several_unnamed_records() {
    let unit = unit("#define BOTH struct { int i; } a; struct { double d; } b;\nstruct two { BOTH };");
    assert_eq!(fields(&unit, "struct two"), ["two_a a @0", "two_b b @64"]);
}

#[test]
fn a_typedef_names_or_aligns_its_record() {
    let unit = unit(
        "typedef struct { int i; } first, *pointer, second;
         typedef struct { int i[4]; } raised __attribute__((aligned(16)));
         typedef struct { int i; } lopsided __attribute__((aligned(16)));
         typedef struct same { int i; } same;
         void f(struct only_here *a); void g(struct only_here *a);",
    );
    let names: Vec<_> = unit.records.iter().map(|it| (it.name.as_str(), it.naming)).collect();
    assert_eq!(
        names,
        [
            ("only_here", Naming::Tag),
            ("first", Naming::Typedef),
            ("raised", Naming::Typedef),
            ("lopsided_base", Naming::Derived),
            ("same", Naming::Tag)
        ]
    );
    assert_eq!(record(&unit, "raised").layout, Some(Layout { size: 16, align: 16 }));
    let typedefs: Vec<_> = unit.typedefs.iter().map(|it| (it.name.as_str(), it.alignment)).collect();
    assert_eq!(typedefs, [("pointer", None), ("second", None), ("lopsided", Some(16)), ("same", None)]);
}

#[test]
fn symbols_and_attributes_come_from_any_declaration() {
    let unit = unit(
        r#"int relabelled(void); int relabelled(void) __asm__("other");
           static inline int inlined(void) { return 1; }
           int old(void); int old(void) __attribute__((deprecated("use \"new\"")));
           enum { GONE __attribute__((deprecated)), HERE };
           int foreign(void) __attribute__((preserve_most));
           extern int table[]; extern int table[4];
           extern _Thread_local const int last __asm__("last_impl");
           static int counter;
           static const int primes[] = {2, 3};"#,
    );
    let symbols: Vec<_> = unit.functions.iter().map(|it| it.symbol.as_deref()).collect();
    assert_eq!(symbols, [Some("other"), None, Some("old"), Some("foreign")]);
    assert_eq!(unit.functions[2].origin.deprecated.as_deref(), Some(r#"use "new""#));
    assert_eq!(unit.functions[3].withheld, Some(bindgen_multi::c::Obstacle::Convention("preservemost".into())));
    let deprecated: Vec<_> = unit.enums[0].enumerators.iter().map(|it| it.deprecated.as_deref()).collect();
    assert_eq!(deprecated, [Some(""), None]);
    assert_eq!(unit.declare(&unit.variables[0].ty, "table"), "int table[4]");
    let last = &unit.variables[1];
    assert_eq!((last.symbol.as_str(), last.constant, last.thread_local), ("last_impl", true, true));
    assert_contains(reason(&unit, "counter"), "`static` variable");
    assert_contains(reason(&unit, "primes"), "array");
}

#[test]
fn annotations_describe_parameters() {
    let unit = unit(
        "#define _In_opt_
         #define _Out_
         #define _Out_writes_bytes_(n)
         #define WRITES(pointer, length) __attribute__((access(write_only, pointer, length)))
         void sal(_In_opt_ const int *in, int n, _Out_writes_bytes_(n) void *data, _Out_ int *out);
         void gcc(int n, const int *in) __attribute__((access(read_only, 2, 1)));
         WRITES(1, 2) void hidden(int *out, int n);",
    );
    let access = |at: usize| unit.functions[at].signature.parameters.iter().map(|it| it.access).collect::<Vec<_>>();
    let plain = |flow, length| Access { flow, length, in_bytes: false, single: false, nullable: false };
    assert_eq!(
        access(0),
        [
            Some(Access { single: true, nullable: true, ..plain(Flow::In, None) }),
            None,
            Some(Access { in_bytes: true, ..plain(Flow::Out, Some(1)) }),
            Some(Access { single: true, ..plain(Flow::Out, None) }),
        ]
    );
    assert_eq!(access(1), [None, Some(plain(Flow::In, Some(0)))]);
    assert_eq!(access(2), [Some(plain(Flow::Out, Some(1))), None]);
}

#[test]
fn foreign_types_come_only_as_far_as_needed() {
    let unit = unit(
        "#include <setjmp.h>
         #include <stdio.h>
         #include <time.h>
         struct timespec;
         void show(FILE *to, const struct tm *when);
         struct state { jmp_buf jump; };",
    );
    let has_layout = |it: &Record| (it.name.clone(), it.layout.is_some());
    let records: Vec<_> = unit.records.iter().map(has_layout).collect();
    for (name, complete) in [("_IO_FILE", false), ("tm", true), ("__jmp_buf_tag", true)] {
        assert!(records.contains(&(name.to_owned(), complete)), "{name} in {records:?}");
    }
    assert!(records.iter().all(|(name, _)| name != "timespec"));
    assert_eq!(unit.functions.len(), 1);
    assert!(unit.constants.is_empty() && unit.variables.is_empty() && unit.macros.is_empty());
}

#[test]
fn types_errno_and_callers_are_looked_up_on_request() {
    let mut request =
        request_for("typedef long id;\nint a(void), b_v2(void), c(void);\n#define b b_v2\n#define GO() a()");
    let caller = request.headers[0].base.join("caller.c");
    write(&caller, "#include <R.h>\nSEXP f(S s) { /* c() */ GO(); s.c = b(); puts(\"c\"); }");
    let span = Span::new(&Source::new("spec.yaml", "x"), 0..1);
    let types = |texts: &[&str]| texts.iter().map(|text| (text.to_string(), span.clone())).collect();
    request = Request { errno: true, callers: vec![vec![caller]], ..request };
    request.types = types(&["const id *", "int (id x, int y)", "void"]);

    let found = parsed(&request);
    let spelled: Vec<_> = found.types.iter().map(|ty| found.unit.spell(ty)).collect();
    assert_eq!(spelled, ["const id *", "int (id x, int y)", "void"]);
    assert!(found.unit.errno.contains(&("ENOENT".to_owned(), 2)));
    assert_eq!(Vec::from_iter(&found.called[0]), ["a", "b_v2"]);

    for bad in ["unknown *", "unknown", "int); int (", "int, int", "int /*", ""] {
        request.types = types(&[bad]);
        let error = try_parse(&request).unwrap_err().to_string();
        assert_contains(&error, "is not a C type");
        assert_contains(&error, "spec.yaml");
    }
}

#[test]
fn cplusplus_gives_its_c_functions_on_request() {
    let mut request = request_for(
        r#"namespace inner { class widget { public: virtual ~widget(); }; }
           int overloaded(int); int overloaded(double);
           struct point { int x, y; };
           const int LIMIT = 4;
           #define TWICE (2 * LIMIT)
           extern "C" { bool draw(inner::widget *w, const point &at); }"#,
    );
    let error = try_parse(&request).unwrap_err().to_string();
    assert_contains(&error, "C++ header");
    assert_contains(&error, "--cplusplus");

    request.cplusplus = true;
    let found = parsed(&request);
    assert_eq!(prototypes(&found.unit), ["_Bool draw(struct widget *w, const struct point *at)"]);
    assert_contains(record(&found.unit, "struct widget").withheld.as_ref().unwrap(), "C++ class");
    assert_eq!(found.unit.constants.iter().map(|it| &it.name).collect::<Vec<_>>(), ["LIMIT", "TWICE"]);
    assert_contains(&found.warnings[0].message, "3 C++ declarations");
}

#[test]
fn a_function_has_the_symbol_that_c_links_or_is_withheld() {
    let unit = unit(
        "#pragma redefine_extname moved moved_new
         #pragma redefine_extname depth depth_new
         int moved(void); extern int depth;
         int alone(int) __attribute__((overloadable));
         int pick(int) __attribute__((overloadable)); int pick(const char *);
         int pinned(void), pinned_not(void); int twice(); int twice(int);
         __asm__(\".text\\n.symver pinned, pinned@DEMO_1\");",
    );
    let linked = unit.functions.iter().filter(|function| function.withheld.is_none());
    let symbols: Vec<_> = linked.filter_map(|function| function.symbol.as_deref()).collect();
    assert_eq!(symbols, ["moved_new", "_Z5alonei", "pinned@DEMO_1", "pinned_not", "twice"]);
    assert_eq!(unit.variables[0].symbol, "depth_new");
    let reasons: Vec<_> = unit.functions.iter().filter_map(|function| function.withheld.clone()).collect();
    assert_eq!(reasons, [bindgen_multi::c::Obstacle::Overloaded]);
}

#[test]
fn an_enum_of_128_bits_is_left_out_with_the_reason() {
    let unit = unit("enum wide : __int128 { WIDE_ONE = 1 }; enum wide pass(enum wide);");
    assert_eq!(unit.macros.iter().map(|other| other.name.as_str()).collect::<Vec<_>>(), ["WIDE_ONE", "enum wide"]);
}
