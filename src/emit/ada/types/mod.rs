//! C's types and values as Ada's, and conversions between them.

mod abi;
mod categories;
mod definition;
mod enums;
mod fields;
mod frame;
mod sources;
mod spelling;
mod table;
mod ty;
mod values;

pub use abi::obstacle;
pub use definition::Definition;
pub use enums::is_list_of_numbers;
pub use fields::Presets;
pub use frame::{Frame, Typed};
pub use sources::Sources;
pub use spelling::Carrier;
pub use table::Types;
pub use ty::{Class, Ty};
pub use values::{Content, Devices, Sequence, space_of};
