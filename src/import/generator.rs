//! The TOML file of a Clang.jl generator, with the `[api]` tables that CUDA.jl adds.

use super::surroundings::{Script, working_folder};
use super::{Entry, Imported, wrappers};
use crate::diag::{Diagnostic, Result, Source, Span};
use crate::emit::julia::{Enums, Patterns};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

struct Reader<'a> {
    imported: Imported,
    /// Where the generator's relative paths start.
    folder: PathBuf,
    /// The macro that `use_ccall_macro` stands for.
    ccall_macro: &'a str,
    /// The packages that the file uses and exports.
    jlls: Vec<String>,
    uses_cenum: bool,
}

/// One key, with its value and the tables above it.
struct Key<'a> {
    path: String,
    name: &'a str,
    value: &'a DeValue<'a>,
    span: Span,
}

impl<'a> Key<'a> {
    fn text(&self) -> Option<String> {
        self.value.as_str().map(String::from)
    }

    fn texts(&self) -> Option<Vec<String>> {
        self.value.as_array()?.iter().map(|item| item.get_ref().as_str().map(String::from)).collect()
    }

    /// The keys of its table, in the file's order.
    fn children(&self) -> Option<Vec<Self>> {
        Some(keys(self.value.as_table()?, &format!("{}.", self.path), &self.span.source))
    }
}

fn keys<'a>(table: &'a DeTable<'a>, prefix: &str, source: &Arc<Source>) -> Vec<Key<'a>> {
    let key = |(name, value): (&'a Spanned<DeString>, &'a Spanned<DeValue<'a>>)| Key {
        path: format!("{prefix}{}", name.get_ref()),
        name: name.get_ref(),
        value: value.get_ref(),
        span: Span::new(source, name.span()),
    };
    let mut keys: Vec<Key> = table.iter().map(key).collect();
    keys.sort_by_key(|key| key.span.range().start);
    keys
}

pub fn read(mut imported: Imported, source: &Arc<Source>) -> Result<Imported> {
    let root = DeTable::parse(&source.text).map_err(|cause| {
        Diagnostic::error(format!("this is not valid TOML: {}", cause.message()))
            .at(&Span::new(source, cause.span().unwrap_or_default()))
            .note_odd_space(&source.text)
            .help("give the file that Clang.jl's `load_options` reads")
    })?;
    let sections = keys(root.get_ref(), "", source);
    let options = sections.iter().filter(|key| ["general", "codegen"].contains(&key.name));
    let options: Vec<Key> = options.filter_map(Key::children).flatten().collect();
    let paths = options.iter().filter(|key| key.name.ends_with("_file_path")).filter_map(|key| key.value.as_str());
    let folder = working_folder(&imported.file, &paths.filter(|path| !path.is_empty()).collect::<Vec<_>>());
    let script = Script::beside(&imported.file);

    // Only a script like CUDA.jl's reads `[api]`. It adds its macros and its initializer, and keeps only its own headers.
    let has_api = sections.iter().any(|key| key.name == "api");
    let form = &mut imported.form;
    let ccall_macro = if has_api { std::mem::take(&mut form.ccall) } else { "@ccall".to_owned() };
    (form.ccall, form.cstring, form.foreign_types) = ("ccall".to_owned(), false, !has_api);
    if !has_api {
        (form.checked, form.initializer) = (String::new(), String::new());
    }
    imported.style.aliases = !has_api;
    imported.style.returns =
        script.format.as_ref().map_or(has_api, |style| ["YASStyle", "BlueStyle"].contains(&&**style));
    (imported.format, imported.job) = (script.format, script.job.filter(|_| has_api));

    let mut reader = Reader { imported, folder, ccall_macro: &ccall_macro, jlls: Vec::new(), uses_cenum: true };
    for section in &sections {
        match (section.name, section.children()) {
            ("api", Some(keys)) => keys.iter().for_each(|key| reader.take(key, Reader::api)),
            ("general" | "codegen", Some(keys)) => keys.iter().for_each(|key| reader.take(key, Reader::option)),
            _ => reader.drop_key(section),
        }
    }
    Ok(reader.finish(script.output.as_deref(), has_api))
}

impl Reader<'_> {
    /// `read` gives None for a key that it does not know, or a value of the wrong kind.
    fn take(&mut self, key: &Key, read: impl FnOnce(&mut Self, &Key) -> Option<()>) {
        if read(self, key).is_none() {
            self.drop_key(key);
        }
    }

    fn drop_key(&mut self, key: &Key) {
        match key.children().filter(|children| !children.is_empty()) {
            Some(children) => children.iter().for_each(|child| self.drop_key(child)),
            None => self.warn(key, "a spec has no such option, or none with this value"),
        }
    }

    fn warn(&mut self, key: &Key, why: &str) {
        self.imported.warnings.push(Diagnostic::warning(format!("`{}` is dropped: {why}", key.path)).at(&key.span));
    }

    /// `output` is the path that the script gives, which overrides that of the settings.
    fn finish(self, output: Option<&Path>, has_api: bool) -> Imported {
        let Self { mut imported, jlls, uses_cenum, .. } = self;
        if !imported.style.auto_mutable {
            imported.style.mutable = Patterns::default();
        }
        let jlls = jlls.iter().filter(|name| !name.is_empty());
        imported.form.preamble = jlls.flat_map(|name| [format!("using {name}"), format!("export {name}")]).collect();
        if uses_cenum && imported.style.enums != Enums::Native {
            imported.form.preamble.push("using CEnum: CEnum, @cenum".to_owned());
        }
        if let Some((folder, name)) = output.and_then(|path| path.parent().zip(path.file_name())) {
            imported.form.file = Some(name.to_string_lossy().into_owned());
            imported.folder = Some(folder.to_owned()).filter(|folder| folder.join(".").is_dir());
        }
        if let Some(path) = imported.output() {
            wrappers::read_output(&mut imported, &path, has_api);
            let deprecated = format!("{}_deprecated.jl", path.file_stem().unwrap_or_default().to_string_lossy());
            let is_by_hand = |text: String| !text.starts_with("# Generated by bindgen-multi");
            imported.deprecated = Some(path.with_file_name(deprecated))
                .filter(|path| std::fs::read_to_string(path).is_ok_and(is_by_hand));
        }
        imported
    }

    fn existing_file(&mut self, key: &Key) -> Option<Option<PathBuf>> {
        let written = key.text()?;
        let path = self.folder.join(&written);
        if !written.is_empty() && !path.is_file() {
            self.warn(key, &format!("the file {} is missing", path.display()));
        }
        Some(Some(path).filter(|path| path.is_file()))
    }

    fn option(&mut self, key: &Key) -> Option<()> {
        let flag = key.value.as_bool();
        let imported = &mut self.imported;
        match key.name {
            "library_name" => imported.form.library = Some(key.text()?),
            "module_name" => imported.form.module = Some(key.text()?).filter(|name| !name.is_empty()),
            "jll_pkg_name" => self.jlls.insert(0, key.text()?),
            "jll_pkg_extra" => self.jlls.extend(key.texts()?),
            "print_using_CEnum" => self.uses_cenum = flag?,
            "export_symbol_prefixes" => imported.export_prefixes = key.texts()?,
            "extract_c_comment_style" => imported.form.docstrings = key.text()? != "disable",
            "use_ccall_macro" if flag? => self.ccall_macro.clone_into(&mut imported.form.ccall),
            "use_julia_bool" => imported.form.bool = flag?,
            "always_NUL_terminated_string" => imported.form.cstring = flag?,
            "is_function_strictly_typed" => imported.strict = flag?,
            "prologue_file_path" => self.imported.prologue = self.existing_file(key)?,
            "epilogue_file_path" => self.imported.epilogue = self.existing_file(key)?,
            "output_file_path" => self.output(key, Path::new(&key.text()?))?,
            "macro" => key.children()?.iter().for_each(|key| self.take(key, Self::style)),
            "library_names" => key.children()?.iter().for_each(|key| self.take(key, Self::library)),
            // What these ask for is what happens anyway.
            "log" | "use_deterministic_symbol" | "use_ccall_macro" => {}
            "smart_de_anonymize" | "is_local_header_only" | "generate_isystem_symbols" if flag? => {}
            "opaque_func_arg_as_PtrCvoid" | "fold_single_line_comment" | "show_c_function_prototype" | "no_audit"
                if !flag? => {}
            "struct_field_comment_style" | "enumerator_comment_style" if key.text()? == "outofline" => {}
            _ => self.style(key)?,
        }
        Some(())
    }

    fn library(&mut self, key: &Key) -> Option<()> {
        regex::Regex::new(key.name).ok()?;
        self.imported.style.libraries.insert(key.name.to_owned(), key.text()?);
        Some(())
    }

    /// An option that has a key under `clang_jl`. Each `blacklist` and `whitelist` is an older name.
    fn style(&mut self, key: &Key) -> Option<()> {
        let flag = key.value.as_bool();
        let escaped =
            |start: &str| Some(Vec::from_iter(key.texts()?.iter().map(|name| [start, &regex::escape(name)].concat())));
        let names = || Patterns::try_from(escaped("")?).ok();
        let all = || Patterns::try_from(vec![".*".to_owned()]).ok();
        let style = &mut self.imported.style;
        match key.name {
            "use_julia_native_enum_type" if flag? && style.enums == Enums::Cenum => style.enums = Enums::Native,
            "print_enum_as_integer" if flag? => style.enums = Enums::Integer,
            "opaque_as_mutable_struct" => style.opaque_structs = flag?,
            "auto_mutability" => style.auto_mutable = flag?,
            "auto_mutability_with_new" => style.new = flag?,
            "auto_mutability_includelist" | "auto_mutability_whitelist" => style.mutable = names()?,
            "auto_mutability_ignorelist" | "auto_mutability_blacklist" => style.immutable = names()?,
            "field_access_method_list" => style.accessors = names()?,
            "add_record_constructors" if flag == Some(true) => style.constructors = all()?,
            "add_record_constructors" if flag.is_none() => style.constructors = names()?,
            "skip_static_functions" => style.static_functions = !flag?,
            "wrap_variadic_function" => style.variadic_functions = flag?,
            "add_fptr_methods" => style.pointer_methods = flag?,
            "function_argument_conflict_symbols" => style.reserved = key.texts()?,
            "output_exclusivelist" => style.only = names()?,
            "macro_mode" => match &*key.text()? {
                "basic" => {}
                "aggressive" => style.function_macros = all()?,
                "none" | "disable" => style.macros = false,
                _ => return None,
            },
            "functionlike_macro_includelist" | "functionlike_macro_whitelist"
                if style.function_macros.written.is_empty() =>
            {
                style.function_macros = names()?
            }
            "ignore_header_guards_with_suffixes" => self.ignore(key, escaped(".*")?)?,
            "output_ignorelist" | "printer_blacklist" => self.ignore(key, key.texts()?)?,
            "use_julia_native_enum_type"
            | "print_enum_as_integer"
            | "add_record_constructors"
            | "functionlike_macro_includelist"
            | "functionlike_macro_whitelist" => {}
            "add_comment_for_skipped_macro" | "ignore_header_guards" | "ignore_pure_definition" if flag? => {}
            _ => return None,
        }
        Some(())
    }

    fn ignore(&mut self, key: &Key, patterns: Vec<String>) -> Option<()> {
        let (good, bad): (Vec<_>, Vec<_>) =
            patterns.into_iter().partition(|pattern| regex::Regex::new(pattern).is_ok());
        for pattern in bad {
            self.warn(key, &format!("only `{pattern}`, which a spec's patterns cannot express"));
        }
        let ignore = &mut self.imported.style.ignore;
        *ignore = Patterns::try_from([ignore.written.clone(), good].concat()).ok()?;
        Some(())
    }

    fn output(&mut self, key: &Key, path: &Path) -> Option<()> {
        self.imported.form.file = Some(path.file_name()?.to_str()?.to_owned());
        let folder = self.folder.join(path.parent()?);
        if folder.join(".").is_dir() {
            self.imported.folder = Some(folder);
        } else {
            self.warn(
                key,
                &format!("only its folder, since {} does not exist; the file keeps its name", folder.display()),
            );
        }
        Some(())
    }

    fn api(&mut self, key: &Key) -> Option<()> {
        if key.name == "checked_rettypes" {
            self.imported.statuses = key.texts()?;
            return Some(());
        }
        let mut entry = Entry::default();
        for setting in key.children()? {
            self.take(&setting, |reader, setting| {
                match setting.name {
                    "needs_context" => entry.skips_initializer = !setting.value.as_bool()?,
                    "argtypes" => entry.types = reader.types(&setting.children()?).collect(),
                    _ => return None,
                }
                Some(())
            });
        }
        self.imported.entries.insert(key.name.to_owned(), entry);
        Some(())
    }

    fn types(&mut self, keys: &[Key]) -> impl Iterator<Item = (usize, String)> {
        keys.iter().filter_map(|key| {
            let typed = key.name.parse::<u16>().ok().filter(|position| *position > 0).map(usize::from).zip(key.text());
            if typed.is_none() {
                self.warn(key, "expected a position from 1, and a Julia type as a string");
            }
            typed
        })
    }
}
