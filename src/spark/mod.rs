//! PySpark jobs with the RAPIDS plugin: submitting one, reading its logs, and its part of a report.

pub mod logs;
pub mod report;
pub mod submit;
