//! An Ada type, with as much as is needed to convert to it and to write its literals.

use super::super::names::QUADRUPLES;
use super::super::names::cased;
use super::super::syntax::{attribute, call, entity, own};
use crate::c::{Platform, Scalar};
use std::sync::{Arc, LazyLock};

/// It is cheap to copy.
#[derive(Clone, Debug)]
pub struct Ty(Arc<Facts>);

#[derive(Clone, Debug)]
pub struct Facts {
    /// The subtype mark, with the marks of its unit.
    pub text: String,
    /// Without its unit.
    name: String,
    /// The same for all the subtypes of one type.
    pub base: String,
    base_name: String,
    pub class: Class,
    /// A value of all zero bits, unless objects get that by default.
    pub zero: Option<String>,
    /// C has no name for the base type, so each binding that needs it declares its own.
    pub is_made: bool,
    /// For an enumeration type that C may hand back: the integer type that C stores it in, and the function from that.
    pub code: Option<(Ty, String)>,
}

impl std::ops::Deref for Ty {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// With its size in bytes.
    Signed(u64),
    Modular(u64),
    Float,
    /// The record that holds a `long double` of 128 bits.
    Quadruple,
    Character,
    Boolean,
    Enumeration,
    /// `System.Address`, or a type derived from it.
    Address,
    Chars,
    Access,
    Record,
    /// A constrained array, or a type of the user's.
    Other,
    /// `String`, or a type derived from it.
    Text,
    /// `Wide_Wide_String`, which C has in units of this many bytes.
    Wide(u64),
    Bytes,
    /// Any other unconstrained array.
    Array,
}

/// Defines a function for each type that nearly every wrapper asks for.
macro_rules! common_types {
    ($($(#[$doc:meta])* $name:ident: $value:expr,)*) => {$(
        $(#[$doc])*
        pub fn $name() -> Self {
            static TY: LazyLock<Ty> = LazyLock::new(|| $value);
            TY.clone()
        }
    )*};
}

impl Ty {
    common_types! {
        address: Ty::of("System", "Address", Class::Address).with_zero(Some(entity("System", "Null_Address"))),
        device_address:
            Ty::own("Base", "Device_Address", Class::Address).with_zero(Some(own("Base", "Null_Device_Address"))),
        chars: Ty::of("Interfaces.C.Strings", "chars_ptr", Class::Chars),
        string: Ty::standard("String", Class::Text),
        long_double: Ty::of("Interfaces.C", "long_double", Class::Float),
        boolean: Ty::standard("Boolean", Class::Boolean),
        /// The run time's type for lengths, statuses and keys.
        word: Ty::own("Support", "Word", Class::Signed(8)),
    }

    fn new(text: String, name: &str, class: Class) -> Self {
        let zero = match class {
            Class::Signed(_) | Class::Modular(_) => Some("0".to_owned()),
            Class::Float => Some("0.0".to_owned()),
            Class::Character | Class::Boolean => Some(attribute(&text, "First")),
            _ => None,
        };
        let (name, base_name) = (name.to_owned(), name.to_owned());
        Self(Arc::new(Facts { base: text.clone(), text, name, base_name, class, zero, is_made: false, code: None }))
    }

    /// One that needs no unit's name.
    pub fn standard(name: &str, class: Class) -> Self {
        Self::new(name.to_owned(), name, class)
    }

    pub fn of(unit: &str, name: &str, class: Class) -> Self {
        Self::new(entity(unit, name), name, class)
    }

    /// One that a unit of this binding declares.
    pub fn own(unit: &str, name: &str, class: Class) -> Self {
        Self::new(own(unit, name), name, class)
    }

    /// A type that the spec wrote in Ada. If its name is qualified, the prefix is a library unit.
    pub fn written(text: &str) -> Self {
        let (prefix, mark) = text.rsplit_once(' ').map_or(("", text), |(prefix, mark)| (&text[..=prefix.len()], mark));
        let class = match text {
            "Integer" | "Natural" | "Positive" => Class::Signed(4),
            _ if prefix.is_empty() => Class::Other,
            _ => Class::Access,
        };
        match mark.rsplit_once('.') {
            Some(("Standard", name)) => Self::new(text.to_owned(), name, class),
            Some((unit, name)) => Self::new([prefix, &entity(unit, name)].concat(), name, class),
            None => Self::new(text.to_owned(), mark, class),
        }
    }

    pub fn scalar(platform: &Platform, scalar: Scalar) -> Self {
        use Scalar::*;
        let size = platform.layout(scalar).size;
        let integer = if platform.is_signed(scalar) { Class::Signed(size) } else { Class::Modular(size) };
        let c = |name, class| Self::of("Interfaces.C", name, class);
        match scalar {
            Bool => c("C_bool", Class::Boolean).with_zero(Some(entity("Interfaces.C", "False"))),
            Char => c("char", Class::Character).with_zero(Some(entity("Interfaces.C", "nul"))),
            SignedChar => c("signed_char", integer),
            UnsignedChar => c("unsigned_char", integer),
            Short => c("short", integer),
            UnsignedShort => c("unsigned_short", integer),
            Int => c("int", integer),
            UnsignedInt => c("unsigned", integer),
            Long => c("long", integer),
            UnsignedLong => c("unsigned_long", integer),
            LongLong => c("long_long", integer),
            UnsignedLongLong => c("unsigned_long_long", integer),
            Size | UIntPtr => c("size_t", integer),
            SSize | PtrDiff | IntPtr => c("ptrdiff_t", integer),
            // Interfaces.C.wchar_t has only 65,536 values, whatever its size.
            Int8 | UInt8 | Int16 | UInt16 | Int32 | UInt32 | Int64 | UInt64 | Int128 | UInt128 | WChar => {
                Self::sized(size, platform.is_signed(scalar))
            }
            Half => Self::own("Base", "Half", Class::Modular(size)),
            Float => Self::standard("Float", Class::Float),
            Double => c("double", Class::Float),
            LongDouble if platform.has_quadruple() => Self::own(QUADRUPLES, "Quadruple", Class::Quadruple),
            LongDouble => Self::long_double(),
        }
    }

    pub fn wide(unit: u64) -> Self {
        Self::new("Standard.Wide_Wide_String".to_owned(), "Wide_Wide_String", Class::Wide(unit))
    }

    /// The integer type of this many bytes.
    pub fn sized(size: u64, signed: bool) -> Self {
        let (kind, class) = if signed { ("Integer", Class::Signed(size)) } else { ("Unsigned", Class::Modular(size)) };
        Self::of("Interfaces", &format!("{kind}_{}", 8 * size), class)
    }

    fn changed(self, change: impl FnOnce(&mut Facts)) -> Self {
        let mut facts = Arc::unwrap_or_clone(self.0);
        change(&mut facts);
        Self(Arc::new(facts))
    }

    pub fn with_zero(self, zero: Option<String>) -> Self {
        self.changed(|facts| facts.zero = zero)
    }

    pub fn coded(self, stored: Self, to_ada: String) -> Self {
        self.changed(|facts| facts.code = Some((stored, to_ada)))
    }

    /// Another name for this type, in `unit`.
    pub fn subtype(self, unit: &str, name: &str) -> Self {
        self.changed(|facts| (facts.text, facts.name) = (entity(unit, name), name.to_owned()))
    }

    /// A type like this one, but a base type of its own.
    pub fn apart(self, is_made: bool) -> Self {
        self.changed(|facts| {
            (facts.base, facts.base_name, facts.is_made) = (facts.text.clone(), facts.name.clone(), is_made);
        })
    }

    /// This array type with an index constraint.
    pub fn constrained(self, length: u64, element: &Self) -> Self {
        let range = if length == 0 { "1 .. 0".to_owned() } else { format!("0 .. {}", length - 1) };
        self.changed(|facts| {
            (facts.text, facts.class, facts.zero) = (call(&facts.text, &[range]), Class::Other, element.zeros());
        })
    }

    /// An anonymous access to this type, which may designate a local object.
    pub fn anonymous_access(&self, is_constant: bool) -> Self {
        let prefix = if is_constant { "access constant " } else { "access " };
        Self::new([prefix, &self.text].concat(), &self.name, Class::Access)
    }

    /// An array of its zeros.
    pub fn zeros(&self) -> Option<String> {
        self.zero.as_ref().map(|zero| format!("(others => {zero})"))
    }

    /// What the names of other things are made from.
    pub fn stem(&self) -> String {
        stem(&self.name)
    }

    pub fn base_stem(&self) -> String {
        stem(&self.base_name)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.class, Class::Signed(_) | Class::Modular(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.class, Class::Address | Class::Access | Class::Chars)
    }

    pub fn is_composite(&self) -> bool {
        matches!(self.class, Class::Record | Class::Other)
    }

    pub fn is_unconstrained(&self) -> bool {
        matches!(self.class, Class::Text | Class::Wide(_) | Class::Bytes | Class::Array)
    }

    /// What C's conversion to this type makes of `value`, if the type is modular.
    pub fn wrapped(&self, value: i128) -> i128 {
        if let Class::Modular(size @ ..16) = self.class { value.rem_euclid(1 << (8 * size)) } else { value }
    }

    /// A static expression for an integer or a null pointer, if the type has one.
    pub fn literal(&self, value: i128) -> Option<String> {
        Some(match self.class {
            // A conversion needs no visible "-".
            Class::Signed(_) if value < 0 => call(&self.text, &[value.to_string()]),
            Class::Signed(_) => value.to_string(),
            Class::Modular(size) => (value.cast_unsigned() & (u128::MAX >> (128 - 8 * size))).to_string(),
            Class::Quadruple => call(&own(QUADRUPLES, "To_Quadruple"), &[Self::long_double().literal(value)?]),
            Class::Float if value >= 0 => format!("{value}.0"),
            Class::Float => call(&self.text, &[format!("{value}.0")]),
            Class::Character => call(&attribute(&self.text, "Val"), &[value.rem_euclid(256).to_string()]),
            // GNAT warns about the test that it makes of a literal of C_bool.
            Class::Boolean if self.base != Self::boolean().base => call(&self.text, &[Self::boolean().literal(value)?]),
            Class::Boolean => attribute(&self.text, if value == 0 { "First" } else { "Last" }),
            Class::Access if value == 0 => "null".to_owned(),
            Class::Chars if value == 0 => entity("Interfaces.C.Strings", "Null_Ptr"),
            _ if value == 0 => self.zero.clone()?,
            _ => return None,
        })
    }
}

fn stem(name: &str) -> String {
    if name.starts_with(char::is_lowercase) { cased(name) } else { name.to_owned() }
}
