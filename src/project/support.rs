//! What a spec asks of each target, against what the target declares.

use crate::diag::{Diagnostic, Span, Spanned};
use crate::emit::{Feature, Language, Options, Support};
use crate::spec::{Delivery, Link, Rule, Scope, Spec, Subject};

/// A place at which a spec asks for a feature, of every target or of one.
#[derive(Debug)]
pub struct Demand {
    feature: Feature,
    target: Option<String>,
    at: Span,
}

pub fn demands(spec: &Spec) -> Vec<Demand> {
    let link = spec.link.iter().filter(|link| link.value == Link::Direct);
    let out_of_memory = spec.errors.iter().filter_map(|(_, errors)| errors.out_of_memory.first());
    let listening = spec.errors.iter().filter_map(|(_, errors)| errors.handler.as_ref().or(errors.stack.as_ref()));
    let of_all = (link.map(|link| (Feature::DirectLinking, &link.span)))
        .chain(spec.shim.iter().filter(|shim| shim.value).map(|shim| (Feature::Shim, &shim.span)))
        .chain(spec.groups.iter().take(1).map(|(name, _)| (Feature::Groups, &name.span)))
        .chain(spec.errors.iter().take(1).map(|(name, _)| (Feature::Errors, &name.span)))
        .chain(spec.on_load.iter().take(1).map(|call| (Feature::Starting, &call.span)))
        .chain(spec.conversions.iter().take(1).map(|(name, _)| (Feature::Conversions, &name.span)))
        .chain(listening.map(|call| (Feature::Listening, &call.span)))
        .chain(out_of_memory.map(|code| (Feature::Retrying, &code.span)))
        .chain(spec.handles.iter().take(1).map(|(name, _)| (Feature::Handles, &name.span)))
        .chain(spec.contexts.iter().take(1).map(|(name, _)| (Feature::Contexts, &name.span)))
        .chain(spec.capture.iter().map(|capture| (Feature::Capturing, &capture.span)))
        .chain(spec.lock.iter().filter(|lock| lock.value).map(|lock| (Feature::Locking, &lock.span)))
        .chain(spec.rules.iter().flat_map(of_rule));
    let of_one = spec.rules.iter().flat_map(|rule| {
        let is_parameter = rule.matcher.subjects().contains(&Subject::Parameter);
        let feature = if is_parameter { Feature::ReplacedParameters } else { Feature::ReplacedTypes };
        let targets = rule.set.replace.iter().flat_map(|replace| replace.0.iter().map(move |entry| (entry, replace)));
        targets.map(move |((target, _), replace)| Demand { feature, target: target.clone(), at: replace.span.clone() })
    });
    of_all.map(|(feature, at)| Demand { feature, target: None, at: at.clone() }).chain(of_one).collect()
}

fn of_rule(rule: &Rule) -> impl Iterator<Item = (Feature, &Span)> {
    fn is<T: PartialEq>(setting: &Option<Spanned<T>>, wanted: T) -> bool {
        setting.as_ref().is_some_and(|setting| setting.value == wanted)
    }
    let set = &rule.set;
    set.places().filter_map(|(key, span)| {
        let feature = match key {
            "group" => Feature::Groups,
            "direction" => Feature::Outputs,
            "space" => Feature::Spaces,
            "length" | "query" => Feature::Arrays,
            "at_least" => Feature::Room,
            "typed_by" => Feature::Typing,
            "device_when" => Feature::Sides,
            "remembers" => Feature::Remembering,
            "nullable" => Feature::Nullable,
            "value" => Feature::FixedValues,
            "default" => Feature::Defaults,
            "counts_from" => Feature::Indexes,
            "vectorize" if is(&set.vectorize, true) => Feature::Vectorizing,
            "as" => Feature::Retyping,
            "result" if is(&set.result, Delivery::Parameter) => Feature::OutParameters,
            "results" => Feature::NamedResults,
            "as_vector" if is(&set.as_vector, true) => Feature::ResultVectors,
            "kept_by" => Feature::Keeping,
            "scope" if is(&set.scope, Scope::Once) => Feature::SingleUseClosures,
            "user_data" | "scope" => Feature::Closures,
            "blocking" if is(&set.blocking, true) => Feature::Blocking,
            "initialize" => Feature::Initializer,
            _ => return None,
        };
        Some((feature, span))
    })
}

/// A warning for each demand that one of `languages` cannot meet, and a note for each that none has a use for.
pub fn unmet(demands: &[Demand], languages: &[Language], options: &Options) -> Vec<Diagnostic> {
    let mut messages = Vec::new();
    for Demand { feature, target, at } in demands {
        let asked = languages.iter().filter(|language| target.as_ref().is_none_or(|target| target == language.name()));
        let answers: Vec<_> = asked.map(|language| (language.name(), language.support(*feature, options))).collect();
        let is_of_use = answers.iter().any(|(_, support)| matches!(support, Support::Yes(_)));
        for (language, support) in answers {
            let message = |verb: &str, why: &str| format!("the {language} package {verb} {}: {why}", feature.keys());
            match support {
                Support::No(why) => messages.push(Diagnostic::warning(message("does not follow", why)).at(at)),
                Support::Moot(why) if !is_of_use => {
                    messages.push(Diagnostic::remark(message("has no use for", why)).at(at))
                }
                Support::Moot(_) | Support::Yes(_) => {}
            }
        }
    }
    messages
}
