pub(crate) mod cluster;
pub(crate) mod oracle;
pub(crate) mod recordings;
pub(crate) mod seeded;
