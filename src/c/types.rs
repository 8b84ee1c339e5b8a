//! C's types.

use super::{EnumId, Layout, RecordId, TypedefId};
use serde::{Deserialize, Serialize};

/// A C type as it was written. `restrict` is dropped, and `const` is kept only for what a pointer points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// `constant` says whether the pointee is `const`, directly or through a typedef.
    Pointer {
        to: Box<Type>,
        constant: bool,
    },
    /// No `length` means a flexible array member or an array of unknown size.
    Array {
        of: Box<Type>,
        length: Option<u64>,
    },
    /// A SIMD vector.
    Vector {
        of: Scalar,
        lanes: u64,
        layout: Layout,
    },
    Complex(Scalar),
    Record(RecordId),
    Enum(EnumId),
    Typedef(TypedefId),
    Function(Box<Signature>),
    /// A stored object that is `volatile` or `_Atomic`, so that each access must reach memory. It is never spelled.
    Volatile(Box<Type>),
    /// `va_list`, under any of its names.
    VaList(Layout),
    /// A type such as `_BitInt(7)`, of which only the layout is known.
    Unsupported {
        spelling: String,
        layout: Option<Layout>,
    },
}

impl Type {
    /// A pointer to a writable `self`.
    pub fn pointer(self) -> Self {
        Self::Pointer { to: Box::new(self), constant: false }
    }

    /// Without its own `volatile`.
    pub fn unqualified(&self) -> &Self {
        if let Self::Volatile(plain) = self { plain } else { self }
    }

    /// Calls `visit` on this type and on each type written inside it. Named types are not entered.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(self);
        match self {
            Self::Pointer { to: inner, .. } | Self::Array { of: inner, .. } | Self::Volatile(inner) => {
                inner.walk(visit)
            }
            Self::Function(signature) => signature.types().for_each(|ty| ty.walk(visit)),
            _ => {}
        }
    }
}

/// An arithmetic type. The standard typedefs (`size_t`, `uint32_t`) are scalars of their own, so that
/// each language can use its own name for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scalar {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UInt128,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Size,
    SSize,
    PtrDiff,
    IntPtr,
    UIntPtr,
    WChar,
    /// `_Float16` or `__fp16`.
    Half,
    Float,
    Double,
    LongDouble,
}

impl Scalar {
    /// Every scalar, in the order of declaration.
    #[rustfmt::skip]
    pub const ALL: [Self; 32] = [
        Self::Bool, Self::Char, Self::SignedChar, Self::UnsignedChar, Self::Short, Self::UnsignedShort,
        Self::Int, Self::UnsignedInt, Self::Long, Self::UnsignedLong, Self::LongLong, Self::UnsignedLongLong,
        Self::Int128, Self::UInt128, Self::Int8, Self::UInt8, Self::Int16, Self::UInt16,
        Self::Int32, Self::UInt32, Self::Int64, Self::UInt64, Self::Size, Self::SSize,
        Self::PtrDiff, Self::IntPtr, Self::UIntPtr, Self::WChar,
        Self::Half, Self::Float, Self::Double, Self::LongDouble,
    ];

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double | Self::LongDouble)
    }

    /// Whether this is one of the one-byte types that text and raw data are made of.
    pub fn is_byte(self) -> bool {
        matches!(self, Self::Char | Self::SignedChar | Self::UnsignedChar | Self::Int8 | Self::UInt8)
    }

    /// The name in C.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Bool => "_Bool",
            Self::Char => "char",
            Self::SignedChar => "signed char",
            Self::UnsignedChar => "unsigned char",
            Self::Short => "short",
            Self::UnsignedShort => "unsigned short",
            Self::Int => "int",
            Self::UnsignedInt => "unsigned int",
            Self::Long => "long",
            Self::UnsignedLong => "unsigned long",
            Self::LongLong => "long long",
            Self::UnsignedLongLong => "unsigned long long",
            Self::Int128 => "__int128",
            Self::UInt128 => "unsigned __int128",
            Self::Int8 => "int8_t",
            Self::UInt8 => "uint8_t",
            Self::Int16 => "int16_t",
            Self::UInt16 => "uint16_t",
            Self::Int32 => "int32_t",
            Self::UInt32 => "uint32_t",
            Self::Int64 => "int64_t",
            Self::UInt64 => "uint64_t",
            Self::Size => "size_t",
            Self::SSize => "ssize_t",
            Self::PtrDiff => "ptrdiff_t",
            Self::IntPtr => "intptr_t",
            Self::UIntPtr => "uintptr_t",
            Self::WChar => "wchar_t",
            Self::Half => "_Float16",
            Self::Float => "float",
            Self::Double => "double",
            Self::LongDouble => "long double",
        }
    }
}

/// What a function takes and returns.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub returns: Type,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
}

impl Signature {
    /// The return type, then each parameter's.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        std::iter::once(&self.returns).chain(self.parameters.iter().map(|parameter| &parameter.ty))
    }

    /// Like [`Signature::types`], to change them.
    pub fn types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        std::iter::once(&mut self.returns).chain(self.parameters.iter_mut().map(|parameter| &mut parameter.ty))
    }
}

/// One parameter of a [`Signature`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Option<String>,
    /// Arrays and functions have decayed to pointers, through typedefs too.
    pub ty: Type,
    /// The `3` of `int size[3]`.
    pub declared_length: Option<u64>,
    /// What stands in each pair of brackets, if one holds an expression or there are several: `m` and `3` for
    /// `double a[m][3]`. An empty text is a length that C does not give, as is the first of `double (*a)[3]`.
    pub dimensions: Vec<String>,
    /// Whether it was declared as an array, with a length or without.
    pub is_array: bool,
    /// What a SAL annotation or an `access` attribute says.
    pub access: Option<Access>,
}

impl Parameter {
    pub fn unnamed(ty: Type) -> Self {
        Self { name: None, ty, declared_length: None, dimensions: Vec::new(), is_array: false, access: None }
    }
}

/// An annotation's account of a pointer parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub flow: Flow,
    /// The position of the parameter that holds the length, from 0.
    pub length: Option<usize>,
    /// Whether that length counts bytes rather than elements.
    pub in_bytes: bool,
    /// Whether the annotation says that there is exactly one element, as SAL's `_Out_` does.
    pub single: bool,
    pub nullable: bool,
}

/// Which way data moves through a pointer, according to the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flow {
    In,
    Out,
    InOut,
}
