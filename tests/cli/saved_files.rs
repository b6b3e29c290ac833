//! Files as people save them, and inputs past their limits.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

fn saved_ways(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let latin1 = text.chars().map(|c| c as u8).collect();
    [text.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into(), latin1]
}

#[test]
fn every_input_gives_the_same_plan_however_it_was_saved() {
    let sandbox = Sandbox::h100();
    let inputs = [
        (
            "s.py",
            "# -*- coding: latin-1 -*-\n# café\n# /// script\n# dependencies = ['alpha']\n# ///\nimport helper\n",
        ),
        ("helper.py", "# café\nimport sklearn\n"),
        ("accelrun.toml", "# café\ncuda = 12.4\nrapids = 26.2\nrequirements = ['needs.txt']\n"),
        ("needs.txt", "beta  # café\n"),
    ];
    std::os::unix::fs::symlink("mes données/s.py", sandbox.path("link.py")).unwrap();
    for way in 0..3 {
        for (name, text) in inputs {
            sandbox.write(&format!("mes données/{name}"), &saved_ways(text)[way]);
        }
        let plan = sandbox.run("--dry-run --json - link.py").ok().json();
        assert_eq!(
            plan["requirements"],
            json!(["cuml-cu12==26.02.*", "alpha", "beta", "scikit-learn>=1.5,<1.9"]),
            "way {way}"
        );
    }
    sandbox.write("mes données/needs.txt", &saved_ways("beta\n# café\n")[3]);
    sandbox
        .run("--dry-run link.py")
        .exits(2)
        .says("needs.txt, line 2: the text is not UTF-8")
        .says("save the file as UTF-8");
}

#[test]
fn so_do_baselines_locks_and_notebooks() {
    let sandbox = Sandbox::new();
    let report = sandbox.run(&format!("report --json - {}", capture("cuml-estimators.txt"))).stdout;
    let notebook = std::fs::read_to_string(project("examples/notebook.ipynb")).unwrap();
    for way in 0..3 {
        sandbox.write("b.json", &saved_ways(&report)[way]);
        sandbox.run(&format!("report --baseline b.json {}", capture("cuml-estimators.txt"))).ok();
        sandbox.write("pins", &saved_ways("# accelrun lock, format 1\nalpha==1.0\n")[way]);
        sandbox.run("--dry-run --lock pins -c pass").ok().prints("alpha==1.0");
        sandbox.write("n.ipynb", &saved_ways(&notebook)[way]);
        sandbox.run("--dry-run n.ipynb").ok().prints("pandas scikit-learn");
    }
}

#[test]
fn a_script_in_latin_1_has_its_lines_reported() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write(
        "é s.py",
        &saved_ways("# coding: latin-1\r\nimport pandas\r\nprint(pandas.Series(['café'])[0])\r\n")[3],
    );
    sandbox.run("'é s.py'").ok().prints("café").says("é s.py:3  print(pandas.Series(['café'])[0])");
}

#[test]
fn a_link_to_no_file_is_written_through_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("real/other", "");
    for (link, target) in [("r.json", "real/r.json"), ("loop", "loop"), ("accelrun.toml", "moved.toml")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox
        .run("--json r.json -c pass")
        .ok()
        .says("accelrun.toml: it is a symbolic link that leads to no file");
    assert_eq!(
        (sandbox.path("r.json").is_symlink(), &sandbox.json("real/r.json")["schema"]),
        (true, &json!(1))
    );
    sandbox.run("--json loop -c pass").exits(2).says("Too many levels of symbolic links");
    sandbox.run("real").exits(2).says("no __main__.py");
}

#[test]
fn requirements_have_pips_variables_and_quoting() {
    let mut sandbox = Sandbox::new();
    sandbox.set("WANTED", "1.5");
    sandbox.write("é d/more.txt", "alpha==${WANTED}");
    for include in [r"é\ d/more.txt", "'é d/more.txt'", "é d/more.txt"] {
        sandbox.write("needs.txt", format!("-r {include}"));
        sandbox.run("--dry-run -r needs.txt -c pass").ok().prints("alpha==1.5");
    }
    sandbox.write("needs.txt", "alpha==${UNSET}");
    sandbox.run("--dry-run -r needs.txt -c pass").exits(2).says("line 1: cannot use `alpha==${UNSET}`");
}

#[test]
fn inputs_past_their_limits_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("-r /dev/zero -c pass").exits(2).says("larger than 16 MiB");
    std::fs::File::create(sandbox.path("huge.py")).unwrap().set_len(1 << 40).unwrap();
    sandbox.run("huge.py").exits(2).says("larger than 64 MiB");
    sandbox.write("n.ipynb", crate::notebook::notebook(&[]));
    sandbox.run("n.ipynb -f huge.py").exits(2).says("larger than 64 KiB");
    let deep = "[".repeat(100_000);
    sandbox.write("deep.json", format!("{{\"schema\": 1, \"calls\": {deep}"));
    sandbox.run("report deep.json").exits(2);
    sandbox.write("deep.ipynb", format!("{{\"metadata\": {deep}"));
    sandbox.run("deep.ipynb").exits(2).says("recursion limit");
    sandbox.run(&format!("--with 'a; {}' -c pass", "(".repeat(1000))).exits(2).says("32 brackets");
    sandbox.write("accelrun.toml", format!("with = {deep}"));
    sandbox.run("-c pass").exits(2).says("accelrun.toml, line 1");
}
