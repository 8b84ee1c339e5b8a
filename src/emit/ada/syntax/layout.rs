//! GNAT's style of lines.

use crate::emit::common::lines::{Goes, Lists, Style};

/// For the declarations that users read: each parameter of a long profile has a line.
pub const STACKED: Style = Style {
    width: 79,
    comment: "--",
    escapes: false,
    brackets: ["(", ")"],
    lists: Lists::Stacked,
    breaks: &[
        (" with ", Goes::Below),
        (" renames ", Goes::Below),
        (" is ", Goes::Above),
        (" := ", Goes::Above),
        (" => ", Goes::Above),
        (" return ", Goes::Below),
        (" : ", Goes::Above),
        (" or else ", Goes::Below),
        (" and then ", Goes::Below),
        (" else ", Goes::Below),
        (" then ", Goes::Below),
        (" & ", Goes::Below),
        (" >= ", Goes::Below),
        (" + ", Goes::Below),
        (" * ", Goes::Below),
        (" | ", Goes::Below),
        (" range ", Goes::Below),
        (" of ", Goes::Below),
    ],
    closers: &[" is", " then", " loop", " record"],
    step: 2,
};

/// For bodies, and for declarations that repeat others.
pub const PACKED: Style = Style { lists: Lists::Packed, ..STACKED };
