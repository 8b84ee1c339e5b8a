//! Types and declarations written out as C.

use super::{Enum, Literal, Naming, Record, RecordKind, Signature, Type, Unit};
use std::borrow::Cow;

impl Record {
    /// `struct foo`, or the bare name when there is no tag.
    pub fn spelling(&self) -> String {
        match (self.naming, self.kind) {
            (Naming::Tag, RecordKind::Struct) => ["struct ", &self.name].concat(),
            (Naming::Tag, RecordKind::Union) => format!("union {}", self.name),
            _ => self.name.clone(),
        }
    }
}

impl Enum {
    /// `enum foo`, or the bare name when there is no tag.
    pub fn spelling(&self) -> String {
        if self.naming == Naming::Tag { format!("enum {}", self.name) } else { self.name.clone() }
    }
}

impl Literal {
    /// The exact value, for people to read.
    pub fn spelling(&self) -> String {
        match self {
            Self::Integer(value) => value.to_string(),
            Self::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
            Self::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
            Self::Pointer(address) => format!("{address:#x}"),
        }
    }
}

impl Unit {
    /// A type as C writes it: `const char *`.
    pub fn spell(&self, ty: &Type) -> String {
        self.declare(ty, "")
    }

    /// A declaration of `name`: `int (*name)[3]`.
    pub fn declare(&self, ty: &Type, name: &str) -> String {
        self.declare_with(ty, name, &|_| None)
    }

    /// A function's prototype, without the semicolon.
    pub fn prototype(&self, name: &str, signature: &Signature) -> String {
        self.function(signature, name.to_owned(), &|_| None)
    }

    /// Like [`Unit::declare`], but `rename` may give another spelling for any type on the way.
    pub fn declare_with(&self, ty: &Type, name: &str, rename: &dyn Fn(&Type) -> Option<String>) -> String {
        self.declarator(ty, false, name.to_owned(), rename)
    }

    fn declarator(&self, ty: &Type, constant: bool, inner: String, rename: &dyn Fn(&Type) -> Option<String>) -> String {
        let qualifier = if constant { "const " } else { "" };
        let grouped = || if inner.starts_with('*') { format!("({inner})") } else { inner.clone() };
        let base: Cow<str> = match (rename(ty), ty) {
            (Some(renamed), _) => renamed.into(),
            (None, Type::Pointer { to, constant }) => {
                return self.declarator(to, *constant, trimmed(["*", qualifier, &inner].concat()), rename);
            }
            (None, Type::Array { of, length }) => {
                let length = length.map(|length| length.to_string()).unwrap_or_default();
                return self.declarator(of, constant, format!("{}[{length}]", grouped()), rename);
            }
            (None, Type::Function(signature)) => return self.function(signature, grouped(), rename),
            (None, Type::Volatile(plain)) => return self.declarator(plain, constant, inner, rename),
            (None, Type::Void) => "void".into(),
            (None, Type::Scalar(scalar)) => scalar.spelling().into(),
            (None, Type::Vector { of, layout, .. }) => {
                format!("{} __attribute__((vector_size({})))", of.spelling(), layout.size).into()
            }
            (None, Type::Complex(part)) => format!("{} _Complex", part.spelling()).into(),
            (None, Type::Record(id)) => self[*id].spelling().into(),
            (None, Type::Enum(id)) => self[*id].spelling().into(),
            (None, Type::Typedef(id)) => self[*id].name.as_str().into(),
            (None, Type::VaList(_)) => "va_list".into(),
            (None, Type::Unsupported { spelling, .. }) => spelling.into(),
        };
        trimmed([qualifier, &base, " ", &inner].concat())
    }

    fn function(&self, signature: &Signature, name: String, rename: &dyn Fn(&Type) -> Option<String>) -> String {
        let parameters: Vec<String> = (signature.parameters.iter())
            .map(|it| self.declare_with(&it.ty, it.name.as_deref().unwrap_or_default(), rename))
            .chain(signature.variadic.then(|| "...".to_owned()))
            .collect();
        let listed = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        self.declarator(&signature.returns, false, [&name, "(", &listed, ")"].concat(), rename)
    }
}

fn trimmed(mut text: String) -> String {
    text.truncate(text.trim_ascii_end().len());
    text
}
