//! C's types spelled in Ada, and declared when they are first needed.

use super::super::names::{self, TARGET};
use super::super::syntax::{Comment, Formal, Profile, call, entity, own};
use super::abi::{is_callable, needs_words, words};
use super::definition::Definition;
use super::table::{Made, Types};
use super::ty::{Class, Ty};
use crate::api::{Name, TypeId};
use crate::c::{Layout, RecordId, Scalar, Signature, Type, TypedefId};
use crate::names::Scope;

/// A record that travels as C does some value, whose own type would not.
#[derive(Clone)]
pub struct Carrier {
    pub ty: Ty,
    /// The functions to it and from it. Without them, its one component is the value.
    conversions: Option<[String; 2]>,
}

impl Carrier {
    pub fn pack(&self, value: &str) -> String {
        self.conversions.as_ref().map_or_else(|| format!("(Value => {value})"), |[to, _]| call(to, &[value]))
    }

    pub fn unpack(&self, carried: &str) -> String {
        self.conversions.as_ref().map_or_else(|| format!("{carried}.Value"), |[_, from]| call(from, &[carried]))
    }
}

/// What a new type is like when only its class matters.
fn like(class: Class) -> Ty {
    Ty::standard("", class)
}

impl Types<'_> {
    /// A subtype mark for `ty`. A pointer to a function, if it has no name, is called after `site`.
    pub fn spell(&mut self, ty: &Type, site: &str) -> Ty {
        match ty {
            Type::Void => Ty::own("Base", "Void", Class::Other),
            Type::Scalar(scalar) => self.scalar(*scalar),
            Type::Pointer { to, .. } => self.pointer(to, site),
            Type::Function(signature) => self.function_pointer(signature, site),
            Type::Array { length, .. } => {
                let array = self.indication(ty, site, true);
                self.named_array(array, length.unwrap_or(0))
            }
            Type::Vector { of, lanes, layout } => self.aligned(*of, *layout, &format!("Vector_{lanes}")),
            Type::Complex(part @ (Scalar::Float | Scalar::Double | Scalar::LongDouble))
                if self.scalar(*part).class == Class::Float =>
            {
                let name = format!("Complex_{}", self.scalar(*part).stem());
                Ty::own("Base", &name, Class::Other).with_zero(Some("(0.0, 0.0)".to_owned()))
            }
            Type::Complex(_) | Type::VaList(_) | Type::Unsupported { .. } => match self.api.c.layout(ty) {
                Some(layout) => self.aligned(Scalar::UnsignedChar, layout, &format!("Block_{}", layout.size)),
                None => self.spell(&Type::Void, site),
            },
            Type::Volatile(plain) => self.spell(plain, site),
            Type::Record(id) => self.named(TypeId::Record(*id)),
            _ if let Some((code, _)) = self.enumeration_of(ty).and_then(|ty| ty.code.clone()) => code,
            Type::Enum(id) => self.named(TypeId::Enum(*id)),
            Type::Typedef(id) => self.named(TypeId::Typedef(*id)),
        }
    }

    fn named(&mut self, ty: TypeId) -> Ty {
        if let Some(spelled) = self.declared.get(&ty) {
            return spelled.clone();
        }
        let (api, catalog) = (self.api, self.catalog);
        let ((owner, there), (unit, name)) = (catalog.declaring(ty), catalog.reference(ty));
        if let Some(text) = owner.api.named(there).replacement.get(TARGET) {
            return Ty::written(text).subtype(&unit, name);
        }
        let is_imported = !std::ptr::eq(owner, catalog);
        match ty {
            TypeId::Record(id) => {
                // It may be a callback's parameter, inside its own definition.
                self.record_access(id);
                Ty::of(&unit, name, Class::Record)
            }
            TypeId::Enum(id) if is_imported => self.enum_type(id).0,
            TypeId::Enum(id) => self.scalar(api.c[id].integer),
            TypeId::Typedef(id) if is_imported => match api.c.pointed_signature(&api.c[id].ty) {
                Some(signature) if is_callable(api, signature) => Ty::of(&unit, name, Class::Access),
                _ => match self.spell(&api.c[id].ty, &api.c[id].name).subtype(&unit, name) {
                    // The other binding's name stands for a type of its own making.
                    spelled if spelled.is_made => spelled.apart(false),
                    spelled => spelled,
                },
            },
            TypeId::Typedef(id) => self.spell(&api.c[id].ty, &names::cased(&api.c[id].name)),
        }
    }

    /// Like [`Self::spell`], where an index constraint may stand: in a component or a subtype.
    pub fn indication(&mut self, ty: &Type, site: &str, aliased: bool) -> Ty {
        let unit = &self.api.c;
        let Type::Array { of, length } = (if aliased { ty } else { unit.resolved(ty) }) else {
            return self.spell(ty, site);
        };
        let mut element = self.indication(of, site, aliased);
        if let Type::Array { length, .. } = if aliased { of } else { unit.resolved(of) } {
            element = self.named_array(element, length.unwrap_or(0));
        }
        let array = match element.class {
            Class::Character => Ty::of("Interfaces.C", "char_array", Class::Other),
            _ => self.array_of(&element, aliased),
        };
        array.constrained(length.unwrap_or(0), &element)
    }

    /// A name for an array that has its constraint.
    fn named_array(&mut self, array: Ty, length: u64) -> Ty {
        self.made_type(array.text.clone(), || {
            (format!("{}_{length}", array.base_stem()), Definition::Subtype(array.text.clone()), array)
        })
    }

    /// The unconstrained array of `element`: `Node_T` gives `Node_Array_T`.
    pub fn array_of(&mut self, element: &Ty, aliased: bool) -> Ty {
        self.made_type(format!("array {aliased} {}", element.text), || {
            let (stem, noun) = (element.stem(), if aliased { "Array" } else { "Packed_Array" });
            let name = stem.strip_suffix("_T").map_or(format!("{stem}_{noun}"), |stem| format!("{stem}_{noun}_T"));
            (name, Definition::Array { element: element.text.clone(), aliased }, like(Class::Array))
        })
    }

    fn aligned(&mut self, of: Scalar, layout: Layout, noun: &str) -> Ty {
        let (element, size) = (self.scalar(of), self.api.c.platform.layout(of).size);
        self.made_type(format!("{noun} {of:?} {layout:?}"), || {
            let (last, alignment) = ((layout.size / size).saturating_sub(1), layout.align);
            let definition = Definition::Aligned { element: element.text.clone(), last, alignment };
            (format!("{}_{noun}", element.stem()), definition, like(Class::Other).with_zero(element.zeros()))
        })
    }

    /// What a pointer to `to` designates in Ada; None if it is no access-to-object type there.
    pub fn designated(&mut self, to: &Type, site: &str) -> Option<Ty> {
        match self.api.c.resolved(to) {
            Type::Void | Type::Function(_) | Type::VaList(_) | Type::Unsupported { .. } => None,
            Type::Array { of, length: None } => self.designated(of, site),
            _ if self.is_shared(to) => {
                let plain = self.spell(to, site);
                Some(self.volatile(&plain, to))
            }
            Type::Scalar(Scalar::Char) => None,
            Type::Record(id) if self.catalog.access(*id).is_none() => None,
            _ => Some(self.spell(to, site)),
        }
    }

    /// The named type of a pointer to `to`. C's `const` is dropped, so that all pointers to a type mix.
    pub fn pointer(&mut self, to: &Type, site: &str) -> Ty {
        let c = &self.api.c;
        let is_replaced = |id: TypedefId| self.api[id].named.replacement.get(TARGET).is_some();
        match c.resolved(to) {
            _ if c.typedef_chain(to).any(is_replaced) && !c.is_void(to) || self.is_shared(to) => {}
            Type::Scalar(Scalar::Char) => return Ty::chars(),
            Type::Function(_) => return self.spell(to, site),
            Type::Record(id) => return self.access_through(to, *id),
            Type::Array { of, length: None } => return self.pointer(of, site),
            _ => {}
        }
        self.designated(to, site).map_or_else(Ty::address, |designated| self.access_to(&designated))
    }

    /// Whether a pointer to `ty` must designate a volatile type. Nothing can be read of an opaque record.
    pub fn is_shared(&self, ty: &Type) -> bool {
        self.api.c.is_volatile(ty) && self.api.c.layout(ty).is_some_and(|layout| layout.size > 0)
    }

    pub fn can_be_atomic(&self, ty: &Type) -> bool {
        let unit = &self.api.c;
        let is_elementary = unit.scalar(ty).is_some() || unit.pointee(ty).is_some();
        is_elementary && unit.layout(ty).is_some_and(|it| it.size <= unit.platform.pointer.size && it.align >= it.size)
    }

    /// The volatile twin of `plain`, which spells `ty`.
    pub fn volatile(&mut self, plain: &Ty, ty: &Type) -> Ty {
        let is_atomic = self.can_be_atomic(ty);
        // Before Ada 2022, a type that inherits operations, such as the shifts of `Unsigned_32`, can have no such aspect.
        let widths = [Scalar::UnsignedChar, Scalar::UnsignedShort, Scalar::UnsignedInt, Scalar::UnsignedLongLong];
        let may_shift = !plain.base.starts_with(&entity("Interfaces.C", ""));
        let twin = widths.map(|scalar| self.scalar(scalar)).into_iter().find(|twin| twin.class == plain.class);
        let parent = twin.filter(|_| may_shift).unwrap_or_else(|| plain.clone()).text.clone();
        self.made_type(format!("volatile {}", plain.text), || {
            let zero = plain.zero.clone().filter(|_| plain.is_integer() || plain.class == Class::Float);
            let definition = Definition::Volatile { parent, is_atomic };
            (format!("Volatile_{}", plain.stem()), definition, like(plain.class).with_zero(zero))
        })
    }

    /// The access type through which an object that is `const` can only be read.
    pub fn constant_access_to(&mut self, designated: &Ty) -> Ty {
        self.made_type(format!("access constant {}", designated.text), || {
            let definition = Definition::ConstantAccess(designated.text.clone());
            (designated.stem() + "_Constant_Access", definition, like(Class::Access))
        })
    }

    pub fn access_to(&mut self, designated: &Ty) -> Ty {
        // The subtypes of one array type differ in their constraints.
        let is_exact = designated.class == Class::Other;
        let to = if is_exact { &designated.text } else { &designated.base };
        self.made_type(format!("access {to}"), || {
            let stem = if is_exact { designated.stem() } else { designated.base_stem() };
            (stem + "_Access", Definition::Access(to.clone()), like(Class::Access))
        })
    }

    /// The access type of a record, called after the typedef `to` if that is how C points at it.
    fn access_through(&mut self, to: &Type, record: RecordId) -> Ty {
        let access = self.record_access(record);
        let Type::Typedef(id) = to else { return access };
        let Some(typedef) = self.declared.get(&TypeId::Typedef(*id)).map(Ty::stem) else { return access };
        self.made_type(format!("access through {typedef}"), || {
            (format!("{typedef}_Access"), Definition::Subtype(access.text.clone()), access)
        })
    }

    /// Declares the access type of a record, and before it the record's name if that is yet to come.
    pub fn record_access(&mut self, id: RecordId) -> Ty {
        let (catalog, ty) = (self.catalog, TypeId::Record(id));
        let Some((unit, name)) = catalog.access(id) else { return Ty::address() };
        let (_, record) = catalog.reference(ty);
        let made = self.made.entry(format!("access {}", entity(&unit, record))).or_insert_with(|| {
            let home = self.api.named(ty).imported.is_none().then(|| catalog.home(self.api.c[id].origin.header));
            if let Some(home) = home {
                if !self.declared.contains_key(&ty) {
                    self.sources.declare_type(home, record, Definition::Incomplete, Comment::default());
                }
                self.sources.declare_type(home, name, Definition::Access(entity(&unit, record)), Comment::default());
            }
            Made { ty: Ty::of(&unit, name, Class::Access), place: home.map(|home| (home, name.to_owned())) }
        });
        made.ty.clone()
    }

    /// What to tell C's convention in place of `spelled`, if Ada would not pass that as C passes `ty`. It would pass the
    /// address of the user's own type for a record.
    pub fn carrier(&mut self, ty: &Type, spelled: &Ty) -> Option<Carrier> {
        let unit = &self.api.c;
        if let Some((class, layout)) = words(unit, ty).filter(|_| needs_words(unit, ty)) {
            let key = format!("words {}", spelled.base);
            let (home, stem) = (self.sources.home, spelled.stem());
            let mut fresh =
                || [format!("To_{stem}_Words"), format!("From_{stem}_Words")].map(|name| self.sources.fresh(&name));
            let conversions = self.conversions.entry(key.clone()).or_insert_with(|| (home, fresh())).clone();
            let definition =
                Definition::Words { of: spelled.text.clone(), class, layout, conversions: conversions.1.clone() };
            let ty = self.made_type(key, || (stem + "_Words", definition, like(Class::Record)));
            return Some(Carrier { ty, conversions: Some(conversions.1.map(|name| own(conversions.0, &name))) });
        }
        let is_record = matches!(unit.resolved(ty), Type::Record(_) | Type::Complex(_));
        (is_record && spelled.class == Class::Other).then(|| {
            let ty = self.made_type(format!("carrier {}", spelled.base), || {
                (spelled.stem() + "_By_Copy", Definition::Carrier(spelled.text.clone()), like(Class::Record))
            });
            Carrier { ty, conversions: None }
        })
    }

    /// The type of a parameter or result of a subprogram that has C's convention.
    fn passed(&mut self, ty: &Type, site: &str) -> Ty {
        let spelled = self.spell(ty, site);
        self.carrier(ty, &spelled).map_or(spelled, |carrier| carrier.ty)
    }

    fn function_pointer(&mut self, signature: &Signature, site: &str) -> Ty {
        let Some(profile) = self.foreign_profile(signature, site) else { return Ty::address() };
        self.made_type(format!("function {site} {profile}"), || {
            (format!("{site}_Access"), Definition::Subprogram { profile, foreign: true }, like(Class::Access))
        })
    }

    /// The profile of a function that C points at, if Ada can call it and be called as it.
    pub fn foreign_profile(&mut self, signature: &Signature, site: &str) -> Option<Profile> {
        // Its words can be declared only after the record, which may hold this very pointer.
        let is_too_soon = |ty: &Type| match self.api.c.resolved(ty) {
            Type::Record(id) if needs_words(&self.api.c, ty) => {
                !self.declared.contains_key(&TypeId::Record(*id)) && self.api[*id].named.imported.is_none()
            }
            _ => false,
        };
        if !is_callable(self.api, signature) || signature.types().any(is_too_soon) {
            return None;
        }
        let wanted: Vec<Name> = (signature.parameters.iter().zip(1..))
            .map(|(parameter, at)| Name::new(parameter.name.as_deref().map_or(format!("Arg_{at}"), names::cased)))
            .collect();
        let formals = (names::members(&mut Scope::case_insensitive(), &wanted).iter().zip(&signature.parameters))
            .map(|(name, parameter)| Formal::new(name, &self.passed(&parameter.ty, &format!("{site}_{name}")).text))
            .collect();
        let returns = (!self.api.c.is_void(&signature.returns))
            .then(|| self.passed(&signature.returns, &format!("{site}_Result")).text.clone());
        Some(Profile { formals, returns })
    }
}
