//! A run that a test acts on while it goes.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::support::{self, Ran};

pub struct Running {
    pub child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Running {
    /// In a process group of its own, as a shell starts a job.
    pub fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        if self.stdout.read_line(&mut line).unwrap() == 0 {
            let mut said = String::new();
            self.child.stderr.take().unwrap().read_to_string(&mut said).unwrap();
            panic!("it ended early:\n{said}");
        }
        line.trim().to_owned()
    }

    /// To the whole group, as a terminal sends it.
    pub fn press_ctrl_c(&self) {
        support::kill(format!("-{}", self.child.id()), "INT");
    }

    pub fn finish(mut self) -> Ran {
        self.child.stdout = Some(self.stdout.into_inner());
        self.child.wait_with_output().unwrap().into()
    }

    pub fn stop_reading(self) -> Ran {
        drop(self.stdout);
        self.child.wait_with_output().unwrap().into()
    }
}

pub fn is_empty(folder: &std::path::Path) -> bool {
    folder.read_dir().unwrap().next().is_none()
}
