//! Skyward's real daemon, on loopback, with a database of the test's own.

use std::process::{Child, Stdio};

use super::{CLIENT, RENT, laptop};
use crate::process::Running;
use crate::support::{Runnable, Sandbox};

/// Serves on a port that the system picks, until its stdin is closed.
const SERVE: &str = "
import os, socket, sys, threading, uvicorn
from skyward.server.http.app import daemon
listener = socket.create_server(('127.0.0.1', 0))
threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0))).start()
class Server(uvicorn.Server):
    async def startup(self, sockets):
        await super().startup(sockets)
        print(listener.getsockname()[1], flush=True)
Server(uvicorn.Config(daemon().app, log_level='critical')).run([listener])";

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        let _ = self.0.wait();
    }
}

#[test]
fn the_daemon_takes_the_definition_and_a_failed_rental_is_cleaned_up() {
    let mut sandbox = with_skyward!(laptop(Sandbox::new()));
    let python = CLIENT.as_ref().unwrap();
    let mut running = Running::start(sandbox.command(python).args(["-c", SERVE]).stdin(Stdio::piped()));
    sandbox.set("SKYWARD_URL", format!("http://127.0.0.1:{}", running.line()));
    let _daemon = Daemon(running.child);

    let ran = sandbox.run(&format!("{RENT} --yes --max-hourly-cost 0.01 -c pass"));
    println!("{}", ran.stderr);
    let ran2 = sandbox.run(&format!("{RENT} --yes -c pass"));
    println!("{}", ran2.stderr);
    let listed =
        sandbox.command(python.with_file_name("sky")).args(["compute", "list", "--output", "json"]).ran();
    println!("{listed:?}");
    ran.exits(125).says("nothing on offer").omits("may still cost");
    panic!();
}
