//! Macros and `static const` objects.

use super::{reason, unit};
use crate::common::{assert_contains, fixture, read};
use bindgen_multi::c::{Literal, Unit};
use pretty_assertions::assert_eq;

fn constants(unit: &Unit) -> Vec<String> {
    let show = |value: &Literal| match value {
        Literal::Integer(value) => value.to_string(),
        Literal::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
        Literal::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
        Literal::Pointer(address) => format!("{address:#x}"),
    };
    unit.constants.iter().map(|it| format!("{} = {}", unit.declare(&it.ty, &it.name), show(&it.value))).collect()
}

#[test]
fn constants_have_the_value_and_type_that_c_gives_them() {
    let unit = unit(read(fixture("cases/macros.h")));
    assert_eq!(
        constants(&unit),
        [
            "uint64_t STAGE_BIT = 4294967296",
            "int SHIFTED = 256",
            "int PRECEDENCE = 8",
            "int NEGATIVE_HEX = -16",
            "int HALF = 3",
            "int MODE = 493",
            "int WRAPPED = -1946157056",
            "unsigned long long WHOLE_SIZE = 18446744073709551615",
            "int LARGEST = 2147483647",
            "unsigned long FIVE = 5",
            "unsigned long WORD = 8",
            "float TENTH = 0.10000000149011612",
            "int LETTER = 97",
            r#"const char *GREETING = "cost: $5 \"net\"\\n""#,
            "stream_t LEGACY_STREAM = 0x1",
        ]
    );
    assert_eq!(unit.macros.iter().map(|it| &it.name).collect::<Vec<_>>(), ["OPEN_BLOCK", "LIST", "BUILT", "gone"]);
}

#[test]
fn unusual_values_are_exact() {
    let unit = unit(
        br#"#include <stddef.h>
            #include <math.h>
            typedef void (*destructor)(void *);
            struct s { char c; int i; };
            static const char TITLE[] = "static";
            static const destructor KEEP = (destructor)2;
            #define TRANSIENT ((destructor)-1)
            #define NOTHING NULL
            #define BYTES "a\0b\377\n" "\x01" "7"
            #define CAST ((const char *)"cast")
            #define TEXT_(x) #x
            #define TEXT(x) TEXT_(x)
            #define VERSION TEXT(1.2)
            #define AT offsetof(struct s, i)
            #define HUGE_ONE (-INFINITY)
            #define LONG_HALF 0.5L
            #define SMALL ((__int128)-5)
            #define SPLIT 1 + /* two */ \
                2
            #define CHANGED 1
            #undef CHANGED
            #define CHANGED 2
            #define REMOVED 3
            #undef REMOVED
            "#,
    );
    assert_eq!(
        constants(&unit),
        [
            r#"const char *TITLE = "static""#,
            "destructor KEEP = 0x2",
            "destructor TRANSIENT = 0xffffffffffffffff",
            "void *NOTHING = 0x0",
            r#"const char *BYTES = "a\x00b\xff\n\x017""#,
            r#"const char *CAST = "cast""#,
            r#"const char *VERSION = "1.2""#,
            "unsigned long AT = 4",
            "float HUGE_ONE = -inf",
            "long double LONG_HALF = 0.5",
            "__int128 SMALL = -5",
            "int SPLIT = 3",
            "int CHANGED = 2",
        ]
    );
    assert!(unit.macros.iter().all(|it| it.name != "REMOVED"));
}

#[test]
fn a_macro_without_a_value_says_why_and_harms_no_other() {
    let cases = [
        ("", "nothing"),
        ("1 2", "syntax"),
        ("(", "syntax"),
        ("x[", "syntax"),
        ("1; int y", "syntax"),
        ("'", "syntax"),
        ("_Pragma(\"pack(1)\") 1", "syntax"),
        ("unsigned", "syntax"),
        ("JOIN(OP, EN)", "syntax"),
        ("{0}", "initializer"),
        ("OPEN", "initializer"),
        ("1, 2", "list"),
        ("TEXT(__LINE__)", "when or where"),
        ("__GNUC__", "compiler"),
        ("missing", "`missing`"),
        ("absent(1)", "`absent`"),
        ("absent(2)", "`absent`"),
        ("present()", "when the program runs"),
        ("(1 / 0)", "when the program runs"),
        ("(1 << 40)", "shifts"),
        ("&variable", "address"),
        ("0.1L", "more than a `double`"),
        ("((__int128)1 << 64)", "64 bits"),
        ("name", "the type `name`"),
    ];
    let mut header = "int present(void); extern int variable; typedef int name;
        #define OPEN {\n#define JOIN(a, b) a##b\n#define TEXT_(x) #x\n#define TEXT(x) TEXT_(x)\n"
        .to_owned();
    for (at, (body, _)) in cases.iter().enumerate() {
        header += &format!("#define M{at} {body}\n#define AFTER{at} {at}\n");
    }
    let unit = unit(header);
    for (at, (_, expected)) in cases.iter().enumerate() {
        assert_contains(reason(&unit, &format!("M{at}")), expected);
    }
    assert_eq!(constants(&unit), Vec::from_iter((0..cases.len()).map(|at| format!("int AFTER{at} = {at}"))));
    let join = unit.macros.iter().find(|it| it.name == "JOIN").unwrap();
    assert_eq!(join.parameters.as_deref().unwrap(), ["a", "b"]);
}

#[test]
fn other_names_for_declarations() {
    let unit = unit(
        "#define SUFFIXED(name) name##_ptsz
         #define launch SUFFIXED(launch)
         int launch(void);
         int copy_v2_64(void), open2(void), get(void), legacy(void), legacy_v3(void);
         #define copy_64 copy_v2_64
         #define open open2
         #define get() 0
         #define legacy legacy_v3
         extern int level;
         #define verbosity level
         #define level level
         typedef enum { RED, GREEN } colour;
         #define RED RED
         #define GREEN 1
         #define DEFAULT RED",
    );
    let functions: Vec<_> = unit.functions.iter().map(|it| (it.name.as_str(), it.symbol.as_deref().unwrap())).collect();
    assert_eq!(
        functions,
        [
            ("launch", "launch_ptsz"),
            ("copy_64", "copy_v2_64"),
            ("open2", "open2"),
            ("get", "get"),
            ("legacy", "legacy_v3"),
            ("open", "open2")
        ]
    );
    let variables: Vec<_> = unit.variables.iter().map(|it| (it.name.as_str(), it.symbol.as_str())).collect();
    assert_eq!(variables, [("level", "level"), ("verbosity", "level")]);
    assert_eq!(constants(&unit), ["colour DEFAULT = 0"]);
    assert_eq!(unit.macros.iter().map(|it| &it.name).collect::<Vec<_>>(), ["SUFFIXED"]);
}

#[test]
fn huge_macros_are_skipped_without_being_expanded() {
    let mut header = format!("#define LONG 1{}\n#define D0 1\n#define F0(x) (x + x)\n", " + 1".repeat(100_000));
    for level in 1..=60 {
        let below = level - 1;
        header += &format!("#define D{level} (D{below} + D{below})\n#define F{level}(x) F{below}(F{below}(x))\n");
    }
    header += &format!("#define DEEP {}1{}\n", "(".repeat(1000), ")".repeat(1000));
    header += &format!("#define NESTED {}1{}\n", "F0(".repeat(60), ")".repeat(60));
    header += "#define CALLED F60(1)\n#define SMALL F2(1)\n#define LOOP (LOOP + 1)\n";
    let unit = unit(header);
    for name in ["LONG", "D60", "DEEP", "NESTED", "CALLED"] {
        assert_contains(reason(&unit, name), "limit");
    }
    assert_contains(reason(&unit, "LOOP"), "`LOOP`");
    let constants = constants(&unit);
    assert!(constants.contains(&"int D8 = 256".to_owned()) && constants.contains(&"int SMALL = 16".to_owned()));
}

#[test]
fn a_macro_takes_its_name_from_a_declaration() {
    let unit = unit(
        "enum slot { SLOT_A, SLOT_B, SLOT_LAST, SLOT_TEXT, SLOT_SAME };
         #define SLOT_LAST (SLOT_LAST - 1)
         #define SLOT_TEXT \"text\"
         #define SLOT_SAME SLOT_SAME
         static const int DEPTH = 20;
         #define DEPTH 21
         extern int level, level_new, count;
         #define level level_new
         #define height level
         int *count_address(void);
         #define count (*count_address())
         int draw(void), quick(int), plain(void); extern int (*draw_pointer)(void);
         #define draw (*draw_pointer)
         #define quick(x) (x)
         #define plain plain",
    );
    let members: Vec<_> = unit.enums[0].enumerators.iter().map(|member| (member.name.as_str(), member.value)).collect();
    assert_eq!(members, [("SLOT_A", 0), ("SLOT_B", 1), ("SLOT_LAST", 1), ("SLOT_SAME", 4)]);
    assert_eq!(constants(&unit), [r#"const char *SLOT_TEXT = "text""#, "int DEPTH = 21"]);
    let variables: Vec<_> =
        unit.variables.iter().map(|variable| format!("{} {}", variable.name, variable.symbol)).collect();
    assert_eq!(variables, ["level_new level_new", "draw_pointer draw_pointer", "level level_new", "height level_new"]);
    let functions: Vec<_> = unit.functions.iter().map(|function| function.name.as_str()).collect();
    assert_eq!(functions, ["count_address", "quick", "plain"]);
    ["count", "draw"].iter().for_each(|name| assert_contains(reason(&unit, name), "computed when the program runs"));
}
