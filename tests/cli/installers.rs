//! The settings that users have for pip and uv, and what those two say when they fail.

use crate::support::*;
use crate::tools::*;

const SHOW: &str = "-c 'import alpha; print(\"alpha\", alpha.VERSION)'";

/// alpha 1.0 and 2.0rc1, which no installer has been told of.
fn with_wheels() -> Sandbox {
    let mut sandbox = Sandbox::new();
    wheel(&mut sandbox, "alpha", "1.0", &[], "");
    wheel(&mut sandbox, "alpha", "2.0rc1", &[], "");
    sandbox.set("PIP_FIND_LINKS", "");
    sandbox
}

#[test]
fn a_users_version_gives_way_only_where_the_installer_blames_it() {
    for installer in INSTALLERS {
        let mut sandbox = Sandbox::new();
        sandbox.set("PIP_NO_INDEX", "1");
        wheel(&mut sandbox, "core", "1.0", &[], "");
        wheel(&mut sandbox, "other", "1.0", &[], "");
        user_with(&mut sandbox, &["core", "other"]);
        wheel(&mut sandbox, "other", "2.0", &[], "");
        // Each version has a reason of its own, which makes the complaint far longer than what is shown.
        for number in 2..30 {
            wheel(&mut sandbox, "core", &format!("{number}.0"), &[], "");
            wheel(&mut sandbox, "top", &format!("{number}.0"), &[&format!("core=={number}.0"), "other"], "");
        }
        let flag = sandbox.use_quick_installer(installer);
        sandbox
            .run(&format!("{flag} --with top -c 'import core, other; print(core.VERSION, other.VERSION)'"))
            .ok()
            .prints("29.0 1.0");
        let refused = sandbox.run(&format!("{flag} --with top --with 'core<2' -c pass")).exits(125);
        refused
            .says(if installer == "pip" { "Cannot install" } else { "No solution found" })
            .omits("--isolated");
    }
}

#[test]
fn a_prerelease_is_taken_when_asked_for_or_when_there_is_nothing_else() {
    for installer in INSTALLERS {
        let mut sandbox = with_wheels();
        sandbox.set("PIP_NO_INDEX", "1");
        wheel(&mut sandbox, "young", "0.1b1", &[], "");
        wheel(&mut sandbox, "top", "1.0", &["young"], "");
        sandbox.write("pre.txt", "--pre\nalpha\n");
        let flag = sandbox.use_quick_installer(installer);
        sandbox.run(&format!("{flag} --with alpha {SHOW}")).ok().prints("alpha 1.0");
        sandbox.run(&format!("{flag} -r pre.txt {SHOW}")).ok().prints("alpha 2.0rc1");
        sandbox.run(&format!("{flag} --with top -c 'import young'")).ok();
    }
}

#[test]
fn uv_goes_the_way_that_pip_is_told_to() {
    let mut sandbox = with_wheels();
    let mut serve = sandbox.command(&*BARE_PYTHON);
    let server = KillOnDrop(start(serve.arg(project("tests/data/tls_index.py")).arg(sandbox.root("wheels"))));
    let index = format!("https://localhost:{}/simple", awaited(&sandbox, "port"));
    let proxy = Server::of_wheels(sandbox.root("wheels"));
    sandbox.set("PIP_CERT", "");
    sandbox.set("PIP_CONFIG_FILE", sandbox.path("pip.conf"));
    sandbox.set("UV_HTTP_RETRIES", "0");
    sandbox.write("pip.conf", format!("[global]\nindex-url = {index}\n"));
    sandbox.run(&format!("--with alpha {SHOW}")).exits(125).says("check the network");
    sandbox.run("doctor").prints("cannot be reached");
    // Nothing listens on port 9, so only the proxy can answer for it.
    let settings = [
        format!("index-url = {index}\ncert = {}", sandbox.path("authority.pem").display()),
        format!("index-url = {index}\ntrusted-host = localhost"),
        format!("index-url = http://127.0.0.1:9/simple\nproxy = http://{}", proxy.address),
    ];
    for (number, setting) in settings.iter().enumerate() {
        sandbox.write("pip.conf", format!("[global]\n{setting}\n"));
        sandbox.set("UV_CACHE_DIR", sandbox.root(&format!("cache{number}")));
        sandbox.run(&format!("--with alpha {SHOW}")).ok().says("with uv").prints("alpha 1.0");
        sandbox.run("doctor").prints("/simple answers");
        sandbox.run("env remove --all").ok();
    }
    drop(server);
}

#[test]
fn uvs_settings_about_output_do_not_reach_the_install() {
    for installer in ["uv", "oldest uv"] {
        let mut sandbox = with_wheels();
        wheel(&mut sandbox, "alpha", "1.5", &[], "");
        sandbox.set("PIP_FIND_LINKS", "");
        sandbox.use_quick_installer(installer);
        sandbox.write(
            "pyproject.toml",
            "[tool.uv]\npackage = false\n[tool.uv.pip]\nno-index = true\nfind-links = ['../wheels']\n\
             generate-hashes = true\nemit-index-url = true\nemit-find-links = true\ntarget = 'vendor'\n",
        );
        sandbox.write("limits.txt", "alpha<1.5\n");
        sandbox.set("UV_CONSTRAINT", "limits.txt not-there.txt");
        sandbox.run(&format!("--with alpha {SHOW}")).ok().prints("alpha 1.0");
        assert!(!sandbox.path("vendor").exists());
    }
}

#[test]
fn a_token_in_a_url_is_stored_nowhere() {
    for installer in INSTALLERS {
        let mut sandbox = with_wheels();
        let server = Server::of_wheels(sandbox.root("wheels"));
        let url = format!("http://{}/alpha-1.0-py3-none-any.whl?token=${{TOKEN}}", server.address);
        sandbox.write("needs.txt", format!("alpha @ {url}\n"));
        sandbox.set("TOKEN", "s3cr3t");
        let flag = sandbox.use_quick_installer(installer);
        sandbox.run(&format!("install {flag} -r needs.txt --lock pins.lock -c pass")).ok().omits("s3cr3t");
        assert!(sandbox.read("pins.lock").contains(&url));
        sandbox.run(&format!("{flag} --isolated --lock pins.lock {SHOW}")).ok();
        assert!(
            server
                .requests
                .lock()
                .unwrap()
                .iter()
                .all(|path| !path.contains(".whl") || path.ends_with("token=s3cr3t"))
        );
        sandbox.command("grep").args(["-r", "s3cr3t", ".", "../store"]).ran().exits(1);
    }
}

#[test]
fn saying_a_requirement_twice_makes_one_environment_and_removal_tells_what_it_frees() {
    let mut sandbox = Sandbox::new();
    wheel(&mut sandbox, "alpha", "1.0", &[], &"#".repeat(100_000));
    sandbox.set("UV_CACHE_DIR", sandbox.root("cache"));
    sandbox.set("PIP_NO_INDEX", "1");
    sandbox.run("install --with 'alpha>=1' -c pass").ok();
    sandbox.write("accelrun.toml", "with = ['Alpha >= 1']");
    sandbox.run("--no-install --with 'alpha>=1' -c pass").ok();
    sandbox.run("env remove --all").ok().prints("another 100 kB is also in uv's cache: `uv cache clean`");
}
