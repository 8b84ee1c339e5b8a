//! Warnings for the rules and patterns that match nothing.

use crate::diag::Spanned;
use crate::diag::{Diagnostic, nearest};
use crate::resolve::Resolver;
use crate::spec::{Expression, Matcher, Pattern};

impl Resolver<'_> {
    pub(super) fn report_unmatched(&mut self) {
        let spec = self.spec;
        let mut warnings = Vec::new();
        for entry in self.rules.0.iter().filter(|entry| !entry.rule.optional) {
            let Matcher { function, record, name, parameter, field, .. } = &*entry.rule.matcher;
            let patterns = [function, record, name, parameter, field].into_iter().flatten();
            let mut dead = patterns.flat_map(Pattern::expressions).filter(|it| !it.has_matched());
            if entry.matched.get() {
                warnings.extend(dead.map(|expression| self.matches_nothing(expression, "this pattern")));
            } else if let Some(expression) = dead.next() {
                let warning = self.matches_nothing(expression, "this rule");
                warnings.push(match entry.rule.matcher.callback {
                    Some(_) => warning.note(
                        "rules see a callback's parameters only once it has a `user_data`, a `scope` or a `kept_by`",
                    ),
                    None => warning,
                });
            } else {
                let warning = Diagnostic::warning("this rule matches nothing").at(&entry.rule.matcher.span);
                warnings.push(
                    warning.help(
                        "each condition holds somewhere, but never all at once; `explain NAME` shows a declaration",
                    ),
                );
            }
        }
        let patterns = [&spec.include, &spec.exclude, &spec.callable].into_iter();
        let patterns = patterns
            .chain(spec.groups.iter().map(|(_, pattern)| pattern))
            .chain(
                spec.errors
                    .iter()
                    .flat_map(|(_, it)| [&it.exempt, &it.codes, &it.parameter].into_iter().chain(&it.functions)),
            )
            .chain(spec.contexts.iter().map(|(_, context)| &context.ended_by))
            .chain(self.handle_entries.iter().map(|(_, handle)| &handle.marked_by))
            .chain(spec.capture.iter().flat_map(|capture| capture.calls.iter().chain([&capture.begun_by])))
            .chain(spec.enums.iter().map(|(_, entry)| &entry.macros));
        let renames = spec.names.iter().flat_map(|block| block.rename.iter().map(|(pattern, _)| pattern));
        let dead = patterns.flat_map(Pattern::expressions).chain(renames).filter(|it| !it.has_matched());
        warnings.extend(dead.map(|expression| self.matches_nothing(expression, "this pattern")));
        for domain in self.domains.iter().filter(|domain| !domain.applied.get()) {
            let warning = Diagnostic::warning(format!("no function is checked by `{}`", domain.name.value));
            warnings.push(warning.at(&domain.name.span).help("check its `type` and its `functions`"));
        }
        self.diagnostics.extend(warnings);
    }

    fn matches_nothing(&self, expression: &Spanned<Expression>, what: &str) -> Diagnostic {
        let api = &self.api;
        let names = (api.items().map(|item| api.name_of(item)))
            .chain(api.functions.iter().flat_map(|function| &function.parameters).map(|parameter| &parameter.name))
            .chain(api.records.iter().flat_map(|record| &record.fields).map(|field| &field.name))
            .map(|name| name.c.as_str())
            .filter(|name| *name != expression.text());
        let help = match as_regex(expression.text()).as_deref().or_else(|| nearest(expression.text(), names)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "a pattern must match a whole name; mark a rule `optional: true` if it is for another version"
                .to_owned(),
        };
        Diagnostic::warning(format!("{what} matches nothing: `{}`", expression.text())).at(&expression.span).help(help)
    }
}

/// What a pattern such as `open_*` means, if it was written as for a shell.
fn as_regex(text: &str) -> Option<String> {
    let is_glob = text.contains('*') && text.chars().all(|it| it.is_alphanumeric() || "_*".contains(it));
    is_glob.then(|| text.replace('*', ".*"))
}
