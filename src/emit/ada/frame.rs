//! A subprogram's body while it is being written: its names, declarations and statements, and conversions.

use super::code::{Body, Handler, Local, Profile, Step, address_of, attribute, call, support};
use super::names;
use super::ty::{Class, Ty, Typed, word_literal};
use crate::names::Scope;

pub struct Frame {
    scope: Scope,
    /// All that the subprogram declares, its parameters included.
    names: Vec<String>,
    /// Instances of `Unchecked_Conversion`, each with the types that it is between.
    conversions: Vec<(String, String, Local)>,
    pub locals: Vec<Local>,
    pub steps: Vec<Step>,
    pub handler: Option<Handler>,
}

impl Frame {
    pub fn new(parameters: &[String]) -> Self {
        let scope = Scope::case_insensitive().reserving(parameters.iter().map(String::as_str));
        Self {
            scope,
            names: parameters.to_vec(),
            conversions: Vec::new(),
            locals: Vec::new(),
            steps: Vec::new(),
            handler: None,
        }
    }

    /// A name for something local.
    pub fn name(&mut self, wanted: &str) -> String {
        let name = names::fresh(&mut self.scope, wanted);
        self.names.push(name.clone());
        name
    }

    /// Notes names that its profile declares in a profile of its own.
    pub fn hide(&mut self, names: Vec<String>) {
        self.names.extend(names);
    }

    /// Whether it is worth inlining: it has no buffer to finalize, and makes no string or array.
    pub fn is_small(&self) -> bool {
        let buffer = support("Buffer", &[]);
        !self
            .locals
            .iter()
            .any(|it| matches!(it, Local::Renaming { .. }) || matches!(it, Local::Variable { ty, .. } if *ty == buffer))
    }

    pub fn variable(&mut self, wanted: &str, ty: &Ty, value: Option<String>) -> Typed {
        let name = self.name(wanted);
        self.locals.push(Local::Variable { name: name.clone(), ty: ty.text.clone(), value });
        Typed::new(name, ty)
    }

    pub fn constant(&mut self, wanted: &str, ty: &Ty, value: String) -> Typed {
        let name = self.name(wanted);
        self.locals.push(Local::Constant { name: name.clone(), ty: ty.text.clone(), value });
        Typed::new(name, ty)
    }

    /// A variable that C may write to, already called `name`. Without a value it holds zeros.
    pub fn aliased(&mut self, name: &str, ty: &Ty, value: Option<String>) -> Typed {
        let is_composite = matches!(ty.class, Class::Record | Class::Other);
        if value.is_none() && is_composite {
            self.steps.push(Step::Call(support("Clear", &[&address_of(name), &attribute(name, "Size")])));
        }
        let value = value.or(ty.zero.clone().filter(|_| !is_composite));
        self.locals.push(Local::Aliased { name: name.to_owned(), ty: ty.text.clone(), value });
        Typed::new(name, ty)
    }

    /// The body, and the names that it declares.
    pub fn into_body(self, name: &str, profile: Profile) -> (Body, Vec<String>) {
        let locals = self.conversions.into_iter().map(|(_, _, instance)| instance).chain(self.locals).collect();
        (Body { name: name.to_owned(), profile, locals, steps: self.steps, handler: self.handler }, self.names)
    }

    /// `value` as another type. Between integers of one size, and between pointers, it keeps its bits, as in C.
    pub fn convert(&mut self, value: &Typed, to: &Ty) -> String {
        let Typed { code, ty: from } = value;
        let converted = || call(&to.text, &[code]);
        let is_plain_address = |ty: &Ty| ty.base == Ty::address().base;
        match (from.class, to.class) {
            _ if from.base == to.base => code.clone(),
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

    fn unchecked(&mut self, value: &Typed, to: &Ty) -> String {
        let known = self.conversions.iter().find(|(source, target, _)| *source == value.ty.base && *target == to.base);
        let name = match known {
            Some((_, _, Local::Conversion { name, .. })) => name.clone(),
            _ => {
                let name = self.name(&format!("To_{}", to.stem()));
                let instance =
                    Local::Conversion { name: name.clone(), from: value.ty.text.clone(), to: to.text.clone() };
                self.conversions.push((value.ty.base.clone(), to.base.clone(), instance));
                name
            }
        };
        call(&name, &[&value.code])
    }

    /// The value that has the bits of a `Word`.
    pub fn convert_word(&mut self, word: &str, to: &Ty) -> String {
        match to.class {
            Class::Signed(_) => call(&to.text, &[word]),
            Class::Modular(_) => call(&attribute(&to.text, "Mod"), &[word]),
            Class::Character | Class::Boolean => call(&attribute(&to.text, "Val"), &[word]),
            _ => self.convert(&Typed::new(support("To_Address", &[word]), &Ty::address()), to),
        }
    }

    /// An integer or an address, in any type.
    pub fn literal(&mut self, value: i128, ty: &Ty) -> String {
        ty.literal(value).unwrap_or_else(|| self.convert_word(&word_literal(value), ty))
    }
}

impl Typed {
    /// Its bits as a `Word`. Unless it is a number or an address, it must be an object.
    pub fn word(&self) -> String {
        let wide = Ty::sized(8, false);
        match self.ty.class {
            Class::Modular(8) if self.ty.base == wide.base => support("Signed", &[&self.code]),
            Class::Modular(8) => support("Signed", &[&call(&wide.text, &[&self.code])]),
            Class::Signed(_) | Class::Modular(_) => self.amount(),
            Class::Character | Class::Boolean => call(&attribute(&self.ty.text, "Pos"), &[&self.code]),
            Class::Enumeration => call(&attribute(&self.ty.text, "Enum_Rep"), &[&self.code]),
            Class::Address => support("To_Word", &[&self.address()]),
            _ => self.bits(),
        }
    }

    /// The storage of an object as a `Word`, which is how a handle is looked up.
    pub fn bits(&self) -> String {
        support("Word_At", &[&address_of(&self.code), &attribute(&self.code, "Size")])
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
