/// A laptop and a host, or else the test is skipped.
macro_rules! pair {
    () => {
        pair!(crate::support::Sandbox::new())
    };
    ($host:expr) => {
        match crate::ssh::pair::Pair::new($host) {
            Some(pair) => pair,
            None => return crate::support::skip("there is no sshd: run tests/remote/setup"),
        }
    };
}

mod connection;
mod endings;
mod files;
mod pair;
mod reports;
mod untrusted;
