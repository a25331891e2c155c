//! Replays what the fuzzers have found.

use crate::support::recordings::repository;

#[path = "../../fuzz/checks.rs"]
pub(crate) mod checks;

#[test]
fn no_regression_case_fails_again() {
    let mut count = 0;
    for target in std::fs::read_dir(repository().join("fuzz/regressions")).unwrap().map(Result::unwrap) {
        for case in std::fs::read_dir(target.path()).unwrap().map(Result::unwrap) {
            println!("{}", case.path().display());
            checks::check(target.file_name().to_str().unwrap(), &std::fs::read(case.path()).unwrap());
            count += 1;
        }
    }
    assert!(count > 0);
}
