//! The JSON Schema agrees with the reader.

use crate::common::{Run, read, repository, tool};
use serde_json::Value;

fn problems(yaml: &[String]) -> Vec<Option<String>> {
    let schema: Value = serde_json::from_str(&tool(&repository("")).arg("schema").succeeds().stdout).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:spec", schema).unwrap();
    let index = compiler.compile("urn:spec", &mut schemas).unwrap();
    let problem = |text: &String| {
        let options = serde_saphyr::options! { strict_booleans: true, budget: None };
        let value: Value = serde_saphyr::from_str_with_options(text, options).unwrap();
        schemas.validate(&value, index).err().map(|error| format!("{error:#}"))
    };
    yaml.iter().map(problem).collect()
}

#[test]
fn every_spec_in_the_repository_is_valid() {
    let patterns = ["specs/**/*.yaml", "tests/fixtures/**/*.yaml", "examples/**/*.yaml", "*.yaml"];
    let found = patterns.iter().flat_map(|pattern| glob::glob(repository(pattern).to_str().unwrap()).unwrap());
    let paths: Vec<_> =
        found.map(Result::unwrap).filter(|path| read(path).lines().any(|line| line.starts_with("format:"))).collect();
    assert!(paths.len() > bindgen_multi::spec::shipped_names().len());
    for (path, problem) in paths.iter().zip(problems(&paths.iter().map(read).collect::<Vec<_>>())) {
        assert_eq!(problem, None, "{}", path.display());
    }
}

#[test]
fn what_the_reader_refuses_the_schema_refuses() {
    let wrong = [
        "headers: a.h",
        "format: 1\nheders: a.h",
        "format: 1\nrules: {match: {}, set: {direction: sideways}}",
        "format: 1\nrules: [{match: {paramter: x}}]",
        "format: 1\ntargets: {ada: {rooot: X}}",
    ];
    for (text, problem) in wrong.iter().zip(problems(&wrong.map(str::to_owned))) {
        assert!(problem.is_some(), "{text}");
    }
}
