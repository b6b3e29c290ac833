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

    let too_little = sandbox.run(&format!("{RENT} --yes --max-hourly-cost 0.01 -c pass"));
    too_little
        .exits(125)
        .says("nothing on offer")
        .says("cost $0.00")
        .omits("may still cost")
        .omits("Traceback");
    // An offer fits, and this provider has no machine to give.
    sandbox.write("main.py", "");
    sandbox
        .run(&format!("{RENT}:8 --yes --spot --fan-out --nodes 2 main.py"))
        .exits(125)
        .says("cannot provision");
    let mut list = sandbox.command(python.with_file_name("sky"));
    let computes = list.args(["compute", "list", "--output", "json"]).ran().ok().json();
    let states: Vec<_> = computes.as_array().unwrap().iter().map(|compute| &compute["state"]).collect();
    assert_eq!(states, ["deleted", "deleted"]);
}

#[test]
fn a_node_outlives_skywards_ten_minutes_where_the_provider_would_shut_it_down() {
    let sandbox = with_skyward!(laptop(Sandbox::new()));
    let plan = sandbox.run(&format!("{RENT} --dry-run --json plan.json --timeout 2h -c pass")).ok();
    plan.prints("stop after 3 h");
    // Definitions alone, for every provider: a compute contacts nothing until it is entered.
    let describe = "
import json, sys
sys.path += sys.argv[1:]
import driver
plan = json.load(open('plan.json'))
for provider in driver.providers.Provider.__subclasses__():
    plan['rental']['provider'] = provider.kind
    spec = driver.describe({**plan, 'work': {'mode': 'worker', 'machine': 'aarch64'}}, 'test')._spec
    print(spec.specs[0].provider.kind, spec.specs[0].architecture, spec.ttl)";
    let mut python = sandbox.command(CLIENT.as_ref().unwrap());
    python
        .args(["-B", "-c", describe])
        .args(["src/remote/skyward/python", "src/probe"].map(crate::support::project));
    python.ran().ok().prints("aws arm64 10800\n").prints("runpod arm64 600\n");
}
