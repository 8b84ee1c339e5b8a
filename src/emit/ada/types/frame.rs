//! Expressions that know their types, and the subprogram in which they are converted.

use super::super::names::QUADRUPLES;
use super::super::names::legal;
use super::super::syntax::{Piece, address_of, attribute, call, own, support, word_literal};
use super::ty::{Class, Ty};
use askama::Template;
use std::cell::RefCell;

/// An expression and its type.
#[derive(Clone, Debug)]
pub struct Typed {
    pub code: String,
    pub ty: Ty,
}

/// Hands out the local names of one subprogram. It renders as the instances of `Unchecked_Conversion` that the
/// subprogram's expressions need.
#[derive(Default, Template)]
#[template(path = "ada/profile.ads.txt", block = "conversions")]
pub struct Frame {
    names: RefCell<Vec<String>>,
    conversions: RefCell<Vec<Conversion>>,
}

#[derive(Clone)]
struct Conversion {
    name: String,
    from: Ty,
    to: Ty,
}

impl Frame {
    /// `taken` are the names that its parameters and its template have.
    pub fn new(taken: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: RefCell::new(taken.into_iter().map(Into::into).collect()), ..Self::default() }
    }

    /// A name for something local.
    pub fn name(&self, wanted: &str) -> String {
        let (wanted, mut names) = (legal(wanted), self.names.borrow_mut());
        let (mut name, mut number) = (wanted.clone(), 1);
        while names.iter().any(|taken| taken.eq_ignore_ascii_case(&name)) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        names.push(name.clone());
        name
    }

    /// All that the subprogram declares.
    pub fn names(&self) -> Vec<String> {
        self.names.borrow().clone()
    }

    /// The subprogram that `view` writes, which may take more names as it does.
    pub fn piece(&self, view: &impl Template) -> Piece {
        let piece = Piece::new(view, Vec::new());
        Piece { hiding: self.names(), ..piece }
    }

    pub fn has_conversions(&self) -> bool {
        !self.conversions.borrow().is_empty()
    }

    fn conversions(&self) -> Vec<Conversion> {
        self.conversions.borrow().clone()
    }

    /// `value` as another type. Between integers of one size, and between pointers, it keeps its bits, as in C.
    pub fn convert(&self, value: &Typed, to: &Ty) -> String {
        let Typed { code, ty: from } = value;
        let converted = || call(&to.text, &[code]);
        let is_plain_address = |ty: &Ty| ty.base == Ty::address().base;
        match (from.class, to.class) {
            _ if from.base == to.base => code.clone(),
            _ if let Some((stored, to_ada)) = &to.code => call(to_ada, &[self.convert(value, stored)]),
            // An anonymous access type cannot be named in a conversion.
            (Class::Access, Class::Access) if to.text.starts_with("access ") => code.clone(),
            (Class::Access, _) if from.text.starts_with("access ") => self.convert_address(&value.address(), to),
            (Class::Float, Class::Quadruple) => call(&own(QUADRUPLES, "To_Quadruple"), &[code]),
            (Class::Quadruple, Class::Float) => call(&own(QUADRUPLES, "To_Long_Double"), &[code]),
            (Class::Modular(size), Class::Signed(same)) if size == same => self.unchecked(value, to),
            (Class::Signed(_), Class::Modular(_)) => call(&attribute(&to.text, "Mod"), &[code]),
            (Class::Signed(_) | Class::Modular(_), Class::Signed(_) | Class::Modular(_)) => converted(),
            (Class::Boolean, Class::Boolean) | (Class::Address, Class::Address) | (Class::Text, Class::Text) => {
                converted()
            }
            (Class::Boolean | Class::Character, _) if to.is_integer() => call(&attribute(&from.text, "Pos"), &[code]),
            (Class::Enumeration, _) if to.is_integer() => call(&attribute(&from.text, "Enum_Rep"), &[code]),
            (Class::Signed(_) | Class::Modular(_) | Class::Character, Class::Boolean) => {
                format!("{} /= 0", value.word())
            }
            (Class::Address, Class::Chars) if is_plain_address(from) => support("To_Chars", &[code]),
            (Class::Chars, Class::Address) if is_plain_address(to) => support("To_Address", &[code]),
            (Class::Address, Class::Signed(_) | Class::Modular(_))
            | (Class::Signed(_) | Class::Modular(_), Class::Address | Class::Access | Class::Chars)
            | (Class::Boolean | Class::Enumeration, Class::Character) => self.convert_word(&value.word(), to),
            _ => self.unchecked(value, to),
        }
    }

    fn unchecked(&self, value: &Typed, to: &Ty) -> String {
        let mut conversions = self.conversions.borrow_mut();
        let known = conversions.iter().position(|known| known.from.base == value.ty.base && known.to.base == to.base);
        let position = known.unwrap_or_else(|| {
            let name = self.name(&format!("To_{}", to.stem()));
            conversions.push(Conversion { name, from: value.ty.clone(), to: to.clone() });
            conversions.len() - 1
        });
        call(&conversions[position].name, &[&value.code])
    }

    /// A `System.Address` as any type of pointer.
    pub fn convert_address(&self, address: &str, to: &Ty) -> String {
        self.convert(&Typed::new(address, &Ty::address()), to)
    }

    /// What to pass for a pointer of the type `to` to an aliased object.
    pub fn pointer_to(&self, object: &str, to: &Ty) -> String {
        match to.class {
            Class::Access => attribute(object, "Access"),
            _ => self.convert_address(&address_of(object), to),
        }
    }

    /// The value that has the bits of a `Word`.
    pub fn convert_word(&self, word: &str, to: &Ty) -> String {
        match to.class {
            Class::Signed(_) => call(&to.text, &[word]),
            Class::Modular(_) => call(&attribute(&to.text, "Mod"), &[word]),
            Class::Character | Class::Boolean => call(&attribute(&to.text, "Val"), &[word]),
            Class::Enumeration => call(&attribute(&to.text, "Enum_Val"), &[word]),
            _ => self.convert_address(&support("To_Address", &[word]), to),
        }
    }

    /// An integer or an address, in any type.
    pub fn literal(&self, value: i128, ty: &Ty) -> String {
        ty.literal(value).unwrap_or_else(|| self.convert_word(&word_literal(value), ty))
    }
}

impl Typed {
    pub fn new(code: impl Into<String>, ty: &Ty) -> Self {
        Self { code: code.into(), ty: ty.clone() }
    }

    /// Its bits as a `Word`. Unless it is a number or an address, it must be an object.
    pub fn word(&self) -> String {
        match self.ty.class {
            Class::Modular(8) => match Ty::sized(8, false) {
                wide if self.ty.base == wide.base => support("Signed", &[&self.code]),
                wide => support("Signed", &[&call(&wide.text, &[&self.code])]),
            },
            Class::Signed(_) | Class::Modular(_) => self.amount(),
            Class::Character | Class::Boolean => call(&attribute(&self.ty.text, "Pos"), &[&self.code]),
            Class::Enumeration => call(&attribute(&self.ty.text, "Enum_Rep"), &[&self.code]),
            Class::Address => support("To_Word", &[&self.address()]),
            _ => support("Word_At", &[&address_of(&self.code), &attribute(&self.code, "Size")]),
        }
    }

    /// Its amount, after the run time's function `guard` if it may be below zero.
    pub fn guarded(&self, guard: &str) -> String {
        if matches!(self.ty.class, Class::Modular(_)) { self.amount() } else { support(guard, &[&self.amount()]) }
    }

    /// A length as a `Word`. One that does not fit raises `Constraint_Error`.
    pub fn amount(&self) -> String {
        match self.ty.class {
            _ if self.ty.base == Ty::word().base => self.code.clone(),
            Class::Signed(_) | Class::Modular(_) => call(&Ty::word().text, &[&self.code]),
            _ => self.word(),
        }
    }

    /// A pointer as a `System.Address`. An access value must be an object.
    pub fn address(&self) -> String {
        match self.ty.class {
            Class::Address if self.ty.base == Ty::address().base => self.code.clone(),
            Class::Address => call(&Ty::address().text, &[&self.code]),
            Class::Chars => support("To_Address", &[&self.code]),
            _ => support("Address_At", &[&address_of(&self.code)]),
        }
    }
}
