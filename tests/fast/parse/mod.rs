//! Headers to C facts.

mod comments;
mod declarations;
mod extremes;
mod failures;
mod headers;
mod macros;

use crate::common::{scratch, write};
use bindgen_multi::c::{Record, Unit};
use bindgen_multi::diag::Result;
use bindgen_multi::parse::{self, HeaderName, Isolation, Parsed, Request};
use std::path::{Path, PathBuf};

/// A folder named after the running test, holding `files`.
fn folder_with(files: &[(&str, &str)]) -> PathBuf {
    let folder = scratch(&std::thread::current().name().unwrap().replace("::", "-"));
    files.iter().for_each(|(name, text)| write(folder.join(name), text));
    folder
}

fn request(folder: &Path, header: &str) -> Request {
    let headers = vec![HeaderName { name: header.into(), base: folder.into(), span: None }];
    Request { headers, ..Request::default() }
}

/// A request for one header with this text.
fn request_for(text: impl AsRef<[u8]>) -> Request {
    let folder = folder_with(&[]);
    write(folder.join("test.h"), text);
    request(&folder, "test.h")
}

fn try_parse(request: &Request) -> Result<Parsed> {
    parse::parse(request, &Isolation::Worker(env!("CARGO_BIN_EXE_bindgen-multi").into()))
}

#[track_caller]
fn parsed(request: &Request) -> Parsed {
    try_parse(request).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn unit(text: impl AsRef<[u8]>) -> Unit {
    parsed(&request_for(text)).unit
}

fn prototypes(unit: &Unit) -> Vec<String> {
    unit.functions.iter().map(|it| unit.prototype(&it.name, &it.signature)).collect()
}

#[track_caller]
fn record<'a>(unit: &'a Unit, spelling: &str) -> &'a Record {
    unit.records.iter().find(|it| it.spelling() == spelling).unwrap_or_else(|| panic!("no record {spelling}"))
}

/// Why a macro has no value.
#[track_caller]
fn reason<'a>(unit: &'a Unit, name: &str) -> &'a str {
    &unit.macros.iter().find(|it| it.name == name).unwrap_or_else(|| panic!("no macro {name}")).reason
}
