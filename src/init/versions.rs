//! Guessing which versions of a library fit its headers.

use crate::c;
use crate::names::Words;

/// All that may follow the prefix in a name that is about the library's own version, and not a format's or a driver's.
const PLAIN_WORDS: &str = "get lib library libversion major num number runtime str string ver version";

/// How one integer holds a version, as 10203 and 0x010203 hold 1.2.3.
const PACKINGS: [i128; 6] = [100, 1000, 10_000, 1_000_000, 1 << 16, 1 << 24];

/// An entry of `library`.
pub struct Library<'a> {
    pub name: &'a str,
    pub abi: Option<String>,
    /// Whether `abi` is only what is installed, and will not follow the headers.
    pub is_fixed: bool,
    pub major: Option<String>,
    pub major_from: Option<String>,
}

/// A major version that the headers state.
pub struct Major {
    /// An expression for it, such as `KV_VERSION / 1000`.
    pub written: String,
    pub value: i128,
    /// The call by which the library gives its own.
    pub call: Option<String>,
}

/// `libraries` are the names, each with the number of the ABI that is installed.
pub fn guess<'a>(unit: &c::Unit, libraries: &'a [(String, Option<String>)]) -> Vec<Library<'a>> {
    let entry = |(name, installed): &'a (String, Option<String>)| {
        let major = installed.as_ref().map_or_else(|| askable_major(unit), |number| major_like(unit, number));
        // Nothing says which of several libraries the headers' version is about.
        let Some(Major { written, call, .. }) = major.filter(|_| libraries.len() == 1) else {
            return Library { name, abi: installed.clone(), is_fixed: true, major: None, major_from: None };
        };
        let written = Some(format!("'{{{written}}}'"));
        let (abi, major) = if installed.is_some() { (written, None) } else { (None, written) };
        Library { name, abi, is_fixed: false, major, major_from: call }
    };
    libraries.iter().map(entry).collect()
}

/// From the headers alone, a major version that the library can be asked for too.
pub fn askable_major(unit: &c::Unit) -> Option<Major> {
    let mut unpacked = constants(unit, "version").filter_map(|(name, value)| {
        let divisor = PACKINGS.into_iter().find(|divisor| (1..100).contains(&(value / divisor)))?;
        // The divisor may be the wrong one, which does least harm if the answer is divided by it too.
        Some(packed_major(unit, name, value, divisor))
            .filter(|major| major.call.as_ref().is_some_and(|call| call.ends_with(&format!("/ {divisor}"))))
    });
    let mut named = named_majors(unit).peekable();
    if named.peek().is_some() { named.find(|major| major.call.is_some()) } else { unpacked.next() }
}

/// The headers' major version, if it is the installed ABI's number. Where that is another, the library counts the
/// two apart, and its major version says nothing about what fits.
fn major_like(unit: &c::Unit, installed: &str) -> Option<Major> {
    let installed: i128 = installed.parse().ok()?;
    let mut named = named_majors(unit).peekable();
    if named.peek().is_some() {
        return named.find(|major| major.value == installed);
    }
    constants(unit, "version")
        .find_map(|(name, value)| Some(packed_major(unit, name, value, packing(value, installed)?)))
}

fn named_majors(unit: &c::Unit) -> impl Iterator<Item = Major> {
    constants(unit, "major").map(|(name, value)| {
        let mut whole = constants(unit, "version").filter(|(other, _)| are_related(name, other));
        let divisor = whole.find_map(|(_, whole)| packing(whole, value));
        Major { written: name.to_owned(), value, call: call(unit, name, divisor) }
    })
}

fn packed_major(unit: &c::Unit, name: &str, whole: i128, divisor: i128) -> Major {
    Major { written: format!("{name} / {divisor}"), value: whole / divisor, call: call(unit, name, Some(divisor)) }
}

/// The divisor that leaves this major of a whole version.
fn packing(whole: i128, major: i128) -> Option<i128> {
    PACKINGS.into_iter().find(|divisor| major > 0 && whole / divisor == major)
}

/// Whether two names are of one library, as `SQLITE_VERSION_NUMBER` and `sqlite3_libversion` are.
fn are_related(one: &str, other: &str) -> bool {
    let prefix = |name| Words::default().split(name).first().map(|word| word.to_lowercase()).unwrap_or_default();
    let (one, other) = (prefix(one), prefix(other));
    one.contains(&other) || other.contains(&one)
}

/// The words after the prefix, in lower case, if they are all plain.
fn plain_words(name: &str) -> Option<Vec<String>> {
    let words: Vec<String> = Words::default().split(name).into_iter().skip(1).map(str::to_lowercase).collect();
    words.iter().all(|word| PLAIN_WORDS.split(' ').any(|plain| plain == word)).then_some(words)
}

fn says(name: &str, wanted: &str) -> bool {
    // Splitting every name of a large header would be slow.
    name.to_ascii_lowercase().contains(wanted)
        && plain_words(name).is_some_and(|words| words.iter().any(|word| word.ends_with(wanted)))
}

/// The integer constants with this word in their plain names.
fn constants<'a>(unit: &'a c::Unit, word: &str) -> impl Iterator<Item = (&'a str, i128)> {
    unit.constants.iter().filter_map(move |constant| match constant.value {
        c::Literal::Integer(value) if value >= 0 && says(&constant.name, word) => Some((constant.name.as_str(), value)),
        _ => None,
    })
}

/// A call that gives the major version of the library that `constant` belongs to. `divisor` leaves that of a whole one.
fn call(unit: &c::Unit, constant: &str, divisor: Option<i128>) -> Option<String> {
    let is_int = |ty: &c::Type| unit.is_integer(ty) && unit.layout(ty).is_some_and(|layout| layout.size == 4);
    let is_output = |parameter: &c::Parameter| {
        parameter.declared_length.is_none()
            && unit.pointee(&parameter.ty).is_some_and(|(to, constant)| !constant && is_int(to))
    };
    let written = |function: &c::Function| {
        let (name, c::Signature { returns, parameters, .. }) = (&function.name, &function.signature);
        let first = parameters.first();
        let is_text = first.is_none()
            && unit.pointee(returns).is_some_and(|(to, constant)| constant && unit.scalar(to) == Some(c::Scalar::Char));
        let is_number = is_int(returns) || first.is_some() && unit.is_void(returns);
        let is_major = says(name, "major")
            || first.and_then(|first| first.name.as_ref()).is_some_and(|name| name.to_lowercase().contains("major"));
        if is_text || is_number && is_major {
            Some(format!("{name}()"))
        } else {
            Some(format!("{name}() / {}", divisor.filter(|_| is_number && parameters.len() < 2)?))
        }
    };
    let can_be_asked = |function: &&c::Function| {
        let c::Signature { parameters, variadic, .. } = &function.signature;
        let is_callable = function.symbol.is_some() && function.withheld.is_none() && !variadic;
        let is_named = || says(&function.name, "version") && are_related(&function.name, constant);
        is_callable && parameters.len() <= 3 && parameters.iter().all(is_output) && is_named()
    };
    // The shortest has no divisor, which is the part most easily guessed wrong.
    unit.functions.iter().filter(can_be_asked).filter_map(written).min_by_key(|call| (call.contains('/'), call.len()))
}
