//! Saved reports hold nothing that their user would not want to share.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

const OUTPUTS: &str = "--json r.json --html r.html --markdown r.md --junit r.xml";

#[track_caller]
fn assert_nothing_is_saved_of(secret: &str, sandbox: &Sandbox) {
    for name in ["r.json", "r.html", "r.md", "r.xml"] {
        let text = sandbox.read(name);
        assert_eq!(text.lines().find(|line| line.contains(secret)), None, "in {name}");
    }
}

#[test]
fn arguments_data_credentials_and_other_lines_stay_out() {
    let sandbox = Sandbox::with_rapids();
    let script = "import pandas as pd\nNOTE = 'HUSH beside a call'\nsecret = 'HU' + 'SH@corp.example'\n\
                  people = pd.DataFrame({'mail': [secret]}); dict(password='HUSH')\n\
                  for call in lambda: people['mail'].astype(float), lambda: people[secret], lambda: pd.to_datetime(people['mail']):\n    \
                  try: call()\n    except Exception: pass";
    sandbox.write("s.py", script);
    sandbox.run(&format!("{OUTPUTS} s.py --key HUSH")).ok();
    assert_nothing_is_saved_of("HUSH", &sandbox);
    assert_eq!(sandbox.json("r.json")["program"], json!(["s.py"]));
    assert!(sandbox.read("r.json").contains("could not convert string to float: '…'"));
    sandbox.run(&format!("{OUTPUTS} --device cpu -c 'key = \"HUSH\"'")).ok();
    assert_nothing_is_saved_of("HUSH", &sandbox);
    sandbox.run("--json r.json --device cpu --record-arguments -m this --key HUSH").ok();
    assert_eq!(sandbox.json("r.json")["program"], json!(["-m", "this", "--key", "HUSH"]));
}

#[test]
fn a_notebooks_parameters_are_in_no_report_and_on_no_command_line() {
    let sandbox = Sandbox::with_rapids();
    let code = "import os\nwords = [open(f'/proc/{pid}/cmdline').read() for pid in (os.getpid(), os.getppid())]\n\
                print(len(word), word in str(words), word in str(os.environ))";
    sandbox.write("n.ipynb", crate::notebook::notebook(&[code]));
    sandbox.write("p.yaml", "word: HUSH");
    sandbox
        .run(&format!("{OUTPUTS} --device cpu n.ipynb -f p.yaml -p other HUSH"))
        .ok()
        .prints("4 False False");
    assert_nothing_is_saved_of("HUSH", &sandbox);
}

#[test]
fn sparse_data_gets_no_advice_to_fill_the_memory() {
    let sandbox = Sandbox::with_rapids();
    let fit = |columns: u32| {
        let script = format!(
            "from scipy import sparse\nfrom sklearn.cluster import KMeans\n\
             KMeans(2, max_iter=1).fit(sparse.eye(10_000, {columns}, format='csr'))"
        );
        report(&sandbox, "--forecast", &script).0.ok()
    };
    fit(10).says("toarray()");
    fit(100_000).says("would take 8.0 GB").omits("toarray()");
}
