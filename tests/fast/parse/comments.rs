//! Documentation comments.

use super::{record, unit};
use crate::common::{cases, runner};
use bindgen_multi::c::{Block, Doc, Flow, ParameterDoc, Unit};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::strategy::ValueTree;

fn summaries(unit: &Unit) -> Vec<&str> {
    unit.functions.iter().map(|it| it.origin.doc.summary.as_str()).collect()
}

fn parameter(name: &str, flow: Option<Flow>, text: &str) -> ParameterDoc {
    ParameterDoc { name: name.into(), flow, text: text.into() }
}

#[test]
fn doxygen_becomes_plain_text() {
    let unit = unit(
        r"/**
           * \brief Fills \p buffer from a ::source,
           *        <b>quickly</b>.
           *
           * Modes, for a < b:
           * - the first
           * - the second,
           *   continued
           *
           * @code
           *   if (x)
           *       fill(b);
           * @endcode
           * \note Write to a@b.c.
           * \param[out] buffer - Where it goes
           * @param count [in] How many @hideinitializer
           * \return
           * ::OK or ::FAILED
           * \note_on_failure
           * \ingroup filling
           * @memberof source
           */
          int fill(char *buffer, int count);",
    );
    let expected = Doc {
        summary: "Fills buffer from a source, quickly.".into(),
        details: vec![
            Block::Paragraph("Modes, for a < b:".into()),
            Block::Item("the first".into()),
            Block::Item("the second, continued".into()),
            Block::Code("if (x)\n    fill(b);".into()),
            Block::Paragraph("Note: Write to a@b.c.".into()),
        ],
        parameters: vec![
            parameter("buffer", Some(Flow::Out), "Where it goes"),
            parameter("count", Some(Flow::In), "How many"),
        ],
        returns: "OK or FAILED".into(),
    };
    assert_eq!(unit.functions[0].origin.doc, expected);
}

#[test]
fn errors_are_no_part_of_the_result() {
    let unit =
        unit("/** Opens.\n @return A file.\n @throw EINVAL A bad name.\n \\exception ENOMEM No room. */ int f(void);");
    let doc = &unit.functions[0].origin.doc;
    assert_eq!(doc.returns, "A file.");
    assert_eq!(
        doc.details,
        ["Error: EINVAL A bad name.", "Error: ENOMEM No room."].map(|it| Block::Paragraph(it.into()))
    );
}

#[test]
fn a_summary_need_not_repeat_the_name() {
    let unit = unit(
        "/* a() opens a file. */ int a(void);
         /** b - close it */ int b(void);
         /* c() is like a(). */ int c(void);
         /* d_all() does more. */ int d(void);",
    );
    assert_eq!(summaries(&unit), ["Opens a file.", "Close it", "c() is like a().", "d_all() does more."]);
}

#[test]
fn a_comment_goes_to_its_own_declaration() {
    let unit = unit(
        "/* Copyright 2020 Someone. All rights reserved. */
         int after_licence(void);
         #define API
         /* A heading. */

         int after_heading(void);
         // Two
         // lines.
         API int lines(void);
         int undocumented(void);
         int trailing(void); // Beside.
         int after_trailing(void);
         int above(void);
         /* Below. */

         /** \\defgroup group A group. */
         int in_group(void);
         /** Apart. */

         #if 1
         int conditional(void);
         #endif
         int parameters(int a, /* The first. */
                        int *b /* OUT: The second. */);
         /** A point. */
         typedef struct { int x; /**< Across. */
                          /** Down. */
                          int y;
                          int z; } point;
         enum { A, ///< One,
                   ///< continued.
                B, C /* Last. */
         };
         /** Before. */
         #define EARLY 1
         #define LATE 2 /* After. */",
    );
    assert_eq!(summaries(&unit), ["", "", "Two lines.", "", "Beside.", "", "Below.", "", "Apart.", ""]);
    assert_eq!(
        unit.functions[9].origin.doc.parameters,
        [parameter("a", None, "The first."), parameter("b", Some(Flow::Out), "The second.")]
    );
    let point = record(&unit, "point");
    assert_eq!(point.origin.doc.summary, "A point.");
    assert_eq!(Vec::from_iter(point.fields.iter().map(|it| &it.doc.summary)), ["Across.", "Down.", ""]);
    let enumerators = unit.enums[0].enumerators.iter();
    assert_eq!(Vec::from_iter(enumerators.map(|it| &it.doc.summary)), ["One, continued.", "", "Last."]);
    assert_eq!(Vec::from_iter(unit.constants.iter().map(|it| &it.origin.doc.summary)), ["Before.", "After."]);
}

#[test]
fn any_encoding_and_line_ending_is_read() {
    let unit = unit(
        b"\xef\xbb\xbf/** Caf\xe9\r\n * au lait. */\r\nint latin(void);\r\n\
          /// Gr\xc3\xb6\xc3\x9fe\x07.\r\nint gr\xc3\xb6\xc3\x9fe(void);\r\n\
          #define SPLIT 1 + \\\r\n 2\r\n#define RAW \"\xe9\"\r\n",
    );
    assert_eq!(summaries(&unit), ["Café au lait.", "Größe ."]);
    assert_eq!(unit.functions[1].name, "größe");
    let values: Vec<_> = unit.constants.iter().map(|it| format!("{:?}", it.value)).collect();
    assert_eq!(values, ["Integer(3)", "String([233])"]);
}

#[test]
fn random_comments_give_printable_text() {
    let pieces = [
        "\\param",
        "@param[",
        "in",
        "out",
        "]",
        "\\code",
        "\\endcode",
        "```",
        "\\brief",
        "\\return",
        "\\p",
        "<b",
        ">",
        "<",
        "::",
        "@{",
        " ",
        " ",
        "\n",
        "\n * ",
        "\r\n",
        "- ",
        "*",
        "\t",
        "é",
        "\u{202e}",
        "\u{1b}",
        "word",
        "@throw",
        "\\",
        ":",
        ",",
        "\"",
        "'",
        "!",
    ];
    let piece = prop_oneof![
        9 => proptest::sample::select(pieces.to_vec()).prop_map(|it| it.as_bytes().to_vec()),
        1 => (1..=u8::MAX).prop_filter("ends a comment", |byte| *byte != b'/').prop_map(|byte| vec![byte]),
    ];
    // One header holds them all, since parsing is what takes the time.
    let count = cases(3000) as usize;
    let comments = proptest::collection::vec(proptest::collection::vec(piece, 0..30), count);
    let mut header = Vec::new();
    for (at, comment) in comments.new_tree(&mut runner(1)).unwrap().current().iter().enumerate() {
        header.extend([b"/*".to_vec(), comment.concat(), format!("*/\nint f{at}(void);\n").into_bytes()].concat());
    }
    let unit = unit(header);
    assert_eq!(unit.functions.len(), count);
    for doc in unit.functions.iter().map(|it| &it.origin.doc) {
        let blocks = doc.details.iter().flat_map(|block| match block {
            Block::Paragraph(text) | Block::Item(text) => vec![text.as_str()],
            Block::Code(text) => text.split('\n').collect(),
        });
        let parameters = doc.parameters.iter().flat_map(|it| [it.name.as_str(), &it.text]);
        let mut lines = blocks.chain(parameters).chain([doc.summary.as_str(), &doc.returns]);
        assert!(lines.all(|line| !line.contains(|c: char| c.is_control() || c == '\u{202e}')), "{doc:?}");
    }
}
