use crate::support::*;
#[test]
fn smoke() {
    let s = Sandbox::with_rapids();
    s.run(&format!("--json r.json {} exit --cpu-only", workload("ending.py"))).exits(3).says("positive=True");
}
