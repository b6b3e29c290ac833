//! JUnit XML.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::clean;
use crate::report::page::Page;

pub fn render(page: &Page) -> Result<String> {
    let mut suite = TestSuite::new("accelrun");
    for check in &page.checks {
        let mut status = TestCaseStatus::success();
        if let Some(failure) = &check.failure {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(clean(failure));
        }
        let mut case = TestCase::new(clean(&check.name), status);
        case.set_classname(clean(&check.group)).set_system_out(clean(&check.output));
        case.time = check.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        suite.add_test_case(case);
    }
    let mut report = Report::new("accelrun");
    report.add_test_suite(suite);
    Ok(report.to_string()?)
}
