//! Ada's own forms, with no knowledge of C.

mod comment;
mod expression;
mod layout;
mod marks;
mod profile;
mod unit;

pub use comment::Comment;
pub use expression::*;
pub use layout::{PACKED, STACKED};
pub use marks::{entity, own, resolve};
pub use profile::{Declaration, Formal, Mode, Profile, Renaming};
pub use unit::{Kind, Piece, Unit, file_name};
