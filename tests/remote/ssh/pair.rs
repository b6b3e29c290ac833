//! Two sandboxes, with a real sshd between them.

use std::fs;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use crate::process::Running;
use crate::support::{ACCELRUN, Ran, Runnable, Sandbox};

const SSHD: &str = "/usr/sbin/sshd";

/// The laptop's ssh config knows the host as `box`.
pub struct Pair {
    pub laptop: Sandbox,
    pub host: Sandbox,
    connections: Arc<Mutex<Vec<TcpStream>>>,
}

/// Written by a child: a file that is open for writing while another thread forks cannot be executed.
pub fn write_program(path: &Path, shell_code: &str) {
    let write = r#"rm -f "$0" && printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
    Command::new("sh").args(["-c", write]).arg(path).arg(shell_code).ran().ok();
}

fn new_key(path: &Path) -> String {
    Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(path).ran().ok();
    fs::read_to_string(path.with_extension("pub")).unwrap()
}

impl Pair {
    pub fn new(host: Sandbox) -> Option<Self> {
        let ssh = which::which("ssh").ok().filter(|_| Path::new(SSHD).exists())?;
        let pair = Self { laptop: Sandbox::new(), host, connections: Arc::default() };
        let (laptop, host) = (pair.laptop.root(""), pair.host.root(""));
        let (laptop, host) = (laptop.display(), host.display());
        let port = pair.listen();
        new_key(&pair.laptop.root("key"));
        fs::write(
            pair.laptop.root("known_hosts"),
            format!("[127.0.0.1]:{port} {}", new_key(&pair.host.root("key"))),
        )
        .unwrap();
        let login = pair.host.command("sh");
        let variables = login
            .get_envs()
            .map(|(name, value)| format!(" \"{}={}\"", name.display(), value.unwrap().display()));
        let server = format!(
            "HostKey {host}key\nAuthorizedKeysFile {laptop}key.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n\
             PasswordAuthentication no\nKbdInteractiveAuthentication no\nSetEnv{}\n",
            variables.collect::<String>()
        );
        // Whatever name a test gives, it leads to its own server.
        let client = format!(
            "Host *\nHostName 127.0.0.1\nPort {port}\nIdentityFile {laptop}key\nIdentitiesOnly yes\nBatchMode yes\n\
             UserKnownHostsFile {laptop}known_hosts\nGlobalKnownHostsFile /dev/null\nKexAlgorithms curve25519-sha256\n"
        );
        fs::write(pair.host.root("sshd_config"), server).unwrap();
        fs::write(pair.laptop.root("ssh_config"), client).unwrap();
        // ssh finds its config through the user database, and not through HOME.
        write_program(
            &pair.laptop.root("bin/ssh"),
            &format!("exec {} -F {laptop}ssh_config \"$@\"", ssh.display()),
        );
        std::os::unix::fs::symlink(ACCELRUN, pair.host.root("bin/accelrun")).unwrap();
        Some(pair)
    }

    /// Starts an sshd for each connection, as inetd does. So no port is guessed, and no server is left.
    fn listen(&self) -> u16 {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let (config, connections) = (self.host.root("sshd_config"), Arc::downgrade(&self.connections));
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let end = || Stdio::from(OwnedFd::from(socket.try_clone().unwrap()));
                connections.upgrade().unwrap().lock().unwrap().push(socket.try_clone().unwrap());
                let mut sshd = Command::new(SSHD)
                    .args(["-i", "-q", "-f"])
                    .arg(&config)
                    .stdin(end())
                    .stdout(end())
                    .spawn()
                    .unwrap();
                std::thread::spawn(move || (sshd.wait(), socket.shutdown(Shutdown::Both)));
            }
        });
        port
    }

    pub fn connections(&self) -> usize {
        self.connections.lock().unwrap().len()
    }

    pub fn cut_the_line(&self) {
        self.connections.lock().unwrap().iter().for_each(|socket| socket.shutdown(Shutdown::Both).unwrap());
    }

    /// `accelrun ssh box` and these words.
    pub fn command(&self, line: &str) -> Command {
        self.laptop.accelrun(shlex::split(&format!("ssh box {line}")).unwrap())
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).ran()
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }
}
