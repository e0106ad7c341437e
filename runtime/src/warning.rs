//! Something that needs a person's attention. `status`, `doctor` and the console all show the same
//! warnings, and each goes away when its cause does.

use std::fmt;

/// A problem, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What is wrong.
    pub problem: String,
    /// What a person should do.
    pub remedy: String,
    /// Work has stopped or a guarantee is at risk, so `doctor` fails.
    pub is_failure: bool,
}

impl Warning {
    /// A problem that `doctor` mentions without failing.
    pub fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { problem: problem.into(), remedy: remedy.into(), is_failure: false }
    }

    /// A problem that makes `doctor` fail.
    pub fn failure(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { is_failure: true, ..Self::new(problem, remedy) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.problem, self.remedy)
    }
}
