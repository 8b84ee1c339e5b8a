//! The fields of records: their types, and the values that some must hold.

use super::table::{Types, is_aligned};
use super::ty::{Class, Ty};
use crate::c::{RecordId, RecordKind, Scalar, Type};

/// For each field that must hold a certain value, its path from the record, and that value.
pub type Presets = Vec<(String, String)>;

impl Types<'_> {
    /// The subtype of a field, without the range of a bit-field.
    pub fn component_type(&mut self, id: RecordId, index: usize, site: &str) -> Ty {
        let (c, value) = (&self.api.c, &self.api[id].fields[index].value);
        let field = &c[id].fields[index];
        if field.bit_width.is_some() && c.scalar(&field.ty) == Some(Scalar::Char) {
            return self.scalar(if c.platform.char_is_signed { Scalar::SignedChar } else { Scalar::UnsignedChar });
        }
        // GNAT gives a component of no size its type's alignment, whatever the clauses say. It is only an address.
        let is_empty = c.layout(&field.ty).is_none_or(|layout| layout.size == 0);
        if is_empty && field.bit_width.is_none() && !is_aligned(c, id, field) {
            return self.indication(
                &Type::Array { of: Box::new(Type::Scalar(Scalar::Char)), length: None },
                site,
                false,
            );
        }
        let meant = field.bit_width.is_none().then(|| self.in_place(value, self.default_devices())).flatten();
        meant.unwrap_or_else(|| self.indication(&field.ty, site, self.is_aliased(id, field)))
    }

    /// None unless `ty` is a struct whose components Ada can name.
    pub fn presets(&mut self, ty: &Type) -> Presets {
        let (api, catalog, mut presets) = (self.api, self.catalog, Vec::new());
        let Type::Record(id) = *api.c.resolved(ty) else { return presets };
        if api.c[id].kind == RecordKind::Union || self.spell(&Type::Record(id), "").class != Class::Record {
            return presets;
        }
        for (index, field) in api[id].fields.iter().enumerate() {
            let name = || catalog.components(id).swap_remove(index);
            match field.preset {
                Some(value) => {
                    presets.extend(self.component_type(id, index, &name()).literal(value).map(|value| (name(), value)));
                }
                None => {
                    let within = |(path, value)| ([name(), path].join("."), value);
                    presets.extend(self.presets(&field.value.ty).into_iter().map(within));
                }
            }
        }
        presets
    }
}
