//! `extern` variables. They are found at run time, so each is reached through a function.

use super::code::{Local, Profile, Step, association, own};
use super::docs;
use super::frame::Frame;
use super::generator::{Generator, thin};
use super::ty::{Class, Ty, Typed};
use super::types::Definition;
use super::values::Reading;
use crate::api::{Item, Meaning, Variable};
use crate::c::Type;
use crate::emit::Binding;

impl Generator<'_> {
    pub fn variables(&mut self) {
        for (index, variable) in self.api.variables.iter().enumerate() {
            if self.bind(Item::Variable(index)) {
                self.enter(variable.origin.header);
                let name = self.catalog.names.of(Item::Variable(index));
                // GNAT 12 does not dereference a function's result implicitly if the function has a namesake.
                let thin_name = self.fresh(&format!("{name}_Pointer"));
                self.variable(variable, name, &thin_name);
                if let Some(Binding::Bound { raw, .. }) = self.bindings.get_mut(&Item::Variable(index)) {
                    *raw = Some(format!("{}.{}.{thin_name}", self.catalog.names.root, thin(self.package)));
                }
            }
        }
    }

    fn variable(&mut self, variable: &Variable, name: &str, thin_name: &str) {
        let (c, value) = (&self.api.c, &variable.value);
        let is_text = matches!((&value.meaning, c.resolved(&value.ty)), (Meaning::String { .. }, Type::Array { .. }));
        let is_object = c.layout(&value.ty).is_some_and(|layout| layout.size > 0) && !is_text;
        let object = is_object.then(|| self.stored(value, name));
        let pointer = match &object {
            Some(object) => self.access_to(object),
            None if is_text => Ty::chars(),
            None => self.pointer(&value.ty, name),
        };
        let returning = |ty: &Ty| Profile { formals: Vec::new(), returns: Some(ty.text.clone()) };

        let mut frame = Frame::new(&[]);
        let address = self.symbol_address(
            &mut frame,
            thin_name,
            &variable.symbol,
            variable.library,
            variable.notes.since.as_deref(),
        );
        let result = frame.convert(&Typed::new(address, &Ty::address()), &pointer);
        frame.steps.push(Step::Return(result));
        let comment = vec![docs::line(&format!("The address of {}", c.declare(&value.ty, &variable.name.c)))];
        self.define_inline(&thin(self.package), thin_name, returning(&pointer), comment, frame);

        let pointer = Typed::new(own(&thin(self.package), thin_name), &pointer);
        let mut frame = Frame::new(&[]);
        let result = match object {
            Some(object) if !variable.constant => {
                let reference = self.fresh(&format!("{name}_Reference"));
                self.declare_type(self.package, &reference, Definition::Reference(object.text), Vec::new());
                let aggregate = format!("({})", association("Element", &pointer.code));
                Typed::new(aggregate, &Ty::new(own(self.package, &reference), Class::Record))
            }
            // C compares records such as sentinels by their address.
            Some(object) if !matches!(object.class, Class::Record | Class::Other) => {
                let copy = Typed::new(frame.name("Value"), &object);
                let value_code = format!("{}.all", pointer.code);
                frame.locals.push(Local::Constant { name: copy.code.clone(), ty: object.text, value: value_code });
                self.read(&mut frame, &mut Reading::default(), value, &copy, self.default_devices())
            }
            None if is_text => self.read(&mut frame, &mut Reading::default(), value, &pointer, self.default_devices()),
            _ => pointer,
        };
        frame.steps.push(Step::Return(result.code));
        let comment = docs::comment(&variable.origin, &variable.notes);
        self.define_inline(self.package, name, returning(&result.ty), comment, frame);
    }
}
