//! Every process of a run is accelerated like the first, and counted once.

use serde_json::json;

use crate::support::*;
use crate::tools::*;

crate::cold_and_warm!(
    joblibs_workers_are_counted_at_the_line_that_sent_them,
    so_is_every_other_kind_of_worker
);

fn joblibs_workers_are_counted_at_the_line_that_sent_them(sandbox: &Sandbox) {
    let script = std::fs::read_to_string(workload("workers.py"))
        .unwrap()
        .replace("(Ridge(), ", "(Ridge(2, positive=True), ");
    sandbox.write("s.py", script);
    sandbox.run("--json r.json s.py").ok().says("0 GPU calls, 16 CPU calls").says("in workers");
    let report = sandbox.json("r.json");
    let site = &call(&report["calls"], "Ridge.fit")["sites"][0];
    assert_eq!(
        (&site["line"], &site["cpu_calls"], &report["time"]["cpu_fallback_seconds"]),
        (&json!(9), &json!(8), &json!(0.0))
    );
}

fn so_is_every_other_kind_of_worker(sandbox: &Sandbox) {
    sandbox.write("work.py", format!("{FALLBACK}def task(_=None): fit()\nif __name__ == '__main__': fit()"));
    let script = "import concurrent.futures as futures, multiprocessing, subprocess\nfrom work import task\n\
                  if __name__ == '__main__':\n    task()\n    multiprocessing.set_forkserver_preload(['work'])\n    \
                  for method in ('spawn', 'forkserver', 'fork'):\n        \
                  with futures.ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool: list(pool.map(task, range(2)))\n    \
                  with futures.ThreadPoolExecutor(4) as pool: list(pool.map(task, range(100)))\n    \
                  subprocess.run(['python', 'work.py'], check=True)";
    sandbox.write("s.py", script);
    sandbox.run("--json r.json s.py").ok();
    let report = sandbox.json("r.json");
    assert_eq!(
        (&call(&report["calls"], "Ridge.fit")["cpu_calls"], &report["complete"]),
        (&json!(1 + 3 * 2 + 100 + 1), &json!(true))
    );
}

#[test]
fn a_warm_runs_workers_start_warm_and_are_its_own_children() {
    let sandbox = WarmSandbox(Sandbox::with_rapids());
    let script = "import multiprocessing, os, sys\n\
                  def look():\n    is_warm = 'cuml' in sys.modules\n    import threadpoolctl, numba\n    numba.get_num_threads(); numba.njit(lambda: 1)()\n    \
                  threads = max([pool['num_threads'] for pool in threadpoolctl.threadpool_info()], default=0)\n    \
                  return is_warm, os.getppid(), os.environ['MINE'], os.path.basename(os.getcwd()), threads\n\
                  def show(status): print(look()[0], look()[1] == multiprocessing.parent_process().pid); sys.exit(status)\n\
                  def spawn():\n    child = multiprocessing.get_context('spawn').Process(target=show, args=[7])\n    \
                  child.start(); child.join(); print(child.exitcode)\n\
                  if __name__ == '__main__':\n    import joblib\n    os.environ['MINE'] = 'set'; os.chdir('inner')\n    \
                  with joblib.parallel_config('loky', inner_max_num_threads=1):\n        \
                  print(joblib.Parallel(2)([joblib.delayed(look)()]) == [(True, os.getpid(), 'set', 'inner', 1)])\n    \
                  spawn(); mask = os.umask(0o77); spawn(); os.umask(mask); os.environ['TZ'] = 'UTC-9'; spawn()";
    sandbox.write("s.py", script);
    sandbox.write("inner/empty", "");
    let ran = sandbox.run("--warm --accel cuml s.py").ok();
    assert_eq!(ran.stdout, "True\nTrue True\n7\nFalse True\n7\nFalse True\n7\n");
}

#[test]
fn a_cold_run_has_its_workers_ready_where_a_search_has_jobs() {
    let sandbox = Sandbox::with_rapids();
    let script = "import os, sys, warnings, joblib, sklearn
warnings.simplefilter('always', ResourceWarning)
from concurrent.futures import ThreadPoolExecutor
def limit():
    from sklearn.utils._openmp_helpers import _openmp_effective_n_threads
    return _openmp_effective_n_threads()
def look():
    assert 'pytest' not in sys.modules
    return 'cuml' in sys.modules, os.getppid(), ThreadPoolExecutor().submit(limit).result()
for threads in (1, 2):
    with joblib.parallel_config('loky', inner_max_num_threads=threads):
        [(is_loaded, parent, found)] = joblib.Parallel(n_jobs=2)([joblib.delayed(look)()])
    print(is_loaded, parent == os.getpid(), found)
    os.environ['TZ'] = 'UTC-9'
";
    sandbox.write("s.py", script);
    let ran = sandbox.run("--json r.json s.py").ok().omits("running").omits("ResourceWarning");
    let is_ready = if std::thread::available_parallelism().unwrap().get() > 1 { "True" } else { "False" };
    assert_eq!(ran.stdout, format!("{is_ready} True 1\nFalse True 2\n"));
    assert_eq!(sandbox.json("r.json")["complete"], true);
    sandbox.write("s.py", "import sklearn, psutil\nprint(psutil.Process().children())  # Parallel(n_jobs=2)");
    assert_eq!(sandbox.run("s.py").ok().stdout, "[]\n");
}

#[test]
fn a_searchs_workers_get_each_frame_whole_and_from_one_copy() {
    let sandbox = Sandbox::with_rapids();
    let script = "import glob, os, numpy as np, pandas as pd
from sklearn import base, model_selection
os.environ['JOBLIB_TEMP_FOLDER'] = 'shared'
at = np.arange(140_000)
frame = pd.DataFrame({'x': at / 7, 'text': pd.Series(at % 5).map({1: 'a', 2: 'é'}), 'some': pd.array(at % 3, 'Int8')})
frame['day'], frame['kind'] = pd.to_datetime(at, unit='h', utc=True), pd.Categorical(at % 4, [3, 2, 1, 0], True)
frame = frame.set_index(['kind', 'some'], drop=False)
class Describer(base.BaseEstimator):
    def fit(self, X, y):
        X.iloc[0, 0] = -1.0
        self.seen_ = type(X) is pd.DataFrame, str(X.dtypes), X.iloc[::9001].to_csv(), y.name, float(y.sum())
        self.files_ = len(glob.glob('shared/*/*'))
        return self
    def score(self, X, y): return X['x'].sum()
for _ in range(2):
    found = model_selection.cross_validate(Describer(), frame, frame['x'], cv=9, n_jobs=2, return_estimator=True)
    print(found['test_score'].round(), [each.seen_ for each in found['estimator']])
    print(max(each.files_ for each in found['estimator']) < 9)
    frame['x'] += 1
";
    sandbox.write("s.py", script);
    let ran = sandbox.run("s.py").ok().omits("the probe failed");
    assert_eq!(ran.stdout, sandbox.command(&*RAPIDS).arg("s.py").ran().ok().prints("True\n").stdout);
}

#[test]
fn a_child_loads_what_it_uses_in_the_parents_order_and_with_its_memory_settings() {
    let sandbox = Sandbox::with_rapids();
    let show = "import os, sys; print([name for name in sys.modules if name in ('cudf.pandas', 'cuml.accel')], os.environ['CUDF_PANDAS_RMM_MODE'])";
    let script = format!(
        "import subprocess\nfor name in ('json', 'pandas', 'sklearn'): subprocess.run(['python', '-c', f'import {{name}}; ' + {show:?}])"
    );
    sandbox.write("s.py", script);
    assert_eq!(
        sandbox.run("--accel both --no-managed-memory s.py").ok().stdout,
        "[] pool\n['cudf.pandas'] pool\n['cudf.pandas', 'cuml.accel'] pool\n"
    );
}

#[test]
fn a_fork_server_leaves_cuda_to_its_children() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write(
        "early.py",
        "import pandas, sys\npandas.Series([1])\nSTARTED = sys.modules['_accelrun.base.cuda']._thread is not None",
    );
    let script = "import multiprocessing, sys\n\
                  def look(): print(sys.modules['early'].STARTED, sys.modules['_accelrun.base.cuda']._thread is not None)\n\
                  if __name__ == '__main__':\n    multiprocessing.set_forkserver_preload(['early'])\n    \
                  child = multiprocessing.get_context('forkserver').Process(target=look); child.start(); child.join()";
    sandbox.write("s.py", script);
    sandbox
        .run("--accel cudf s.py")
        .ok()
        .prints("False True")
        .says("a fork server leaves CUDA to its children");
}

/// With no GPU and `--stock`, a fit that cuML takes on raises, and one that is kept on the CPU succeeds.
#[test]
fn only_the_fork_server_itself_is_kept_off_the_gpu_whether_or_not_calls_are_recorded() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write(
        "work.py",
        "def fit(who):\n    from sklearn.linear_model import Ridge\n    \
         try: Ridge().fit([[1.0], [2.0]], [1.0, 2.0]); print(who, 'on the CPU')\n    \
         except Exception as error: print(who, 'tried the GPU' if 'cuda' in repr(error).lower() else error)",
    );
    sandbox.write("early.py", "import work; work.fit('server')");
    let script = "import multiprocessing, sys, work\n\
                  if __name__ == '__main__':\n    multiprocessing.set_forkserver_preload(sys.argv[1:])\n    \
                  child = multiprocessing.get_context('forkserver').Process(target=work.fit, args=['child'])\n    \
                  child.start(); child.join()";
    sandbox.write("s.py", script);
    for options in ["", "--no-profile"] {
        let ran = sandbox.run(&format!("--stock --accel cuml {options} s.py early")).ok();
        assert_eq!(ran.stdout, "server on the CPU\nchild tried the GPU\n", "{options}");
    }
    // Here the child is the first to import scikit-learn, and has the server's command line.
    assert_eq!(sandbox.run("--stock --accel cuml s.py").ok().stdout, "child tried the GPU\n");
}

#[test]
fn pytest_and_its_workers_run_under_a_gate() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("test_it.py", format!("{FALLBACK}def test_one(): fit()\ndef test_two(): fit()\n"));
    sandbox
        .run("--accel cuml --fail-on-fallback -m pytest -q -n 2")
        .exits(123)
        .prints("2 passed")
        .says("2 CPU calls")
        .says("Ridge.fit (test_it.py:2)");
}

#[test]
fn workers_can_be_spread_over_the_gpus() {
    let mut sandbox = Sandbox::with_rapids();
    sandbox.nvidia_smi(
        "for n in 0 1; do echo \"$n, GPU-0000$n, 81559, 580.1, Disabled, 9.0, NVIDIA H100\"; done",
    );
    sandbox.set("CUDA_VISIBLE_DEVICES", "GPU-00000,GPU-00001");
    let child = "import os, pandas; print(os.environ['CUDA_VISIBLE_DEVICES'])";
    sandbox.write(
        "s.py",
        format!("import subprocess\nfor _ in range(3): subprocess.run(['python', '-c', {child:?}])"),
    );
    assert_eq!(
        sandbox.run("--accel cudf --spread-workers s.py").ok().stdout,
        "GPU-00000\nGPU-00001\nGPU-00000\n"
    );
}

#[test]
fn a_child_with_no_rapids_makes_the_report_incomplete() {
    let sandbox = Sandbox::with_rapids();
    sandbox.write("elsewhere/pandas.py", "");
    let child =
        format!("subprocess.run([{:?}, '-c', 'import pandas'], cwd='elsewhere', check=True)", *BARE_PYTHON);
    sandbox.write("s.py", format!("import subprocess\n{child}"));
    sandbox.run("--accel cudf s.py").ok().says("incomplete: a child process").says("could not load cudf");
}
