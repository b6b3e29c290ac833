//! Jobs that real pyspark runs.

use std::sync::Mutex;

use serde_json::json;

use crate::support::{self, Runnable, Sandbox};
use crate::{has, operators, with_spark};

const JAR: &str = "rapids-4-spark_2.12-26.10.0.jar";
/// A job's own settings replace those of its command line, and this one so loses the plugin.
const START: &str = "import sys\nfrom pyspark.sql import SparkSession\n\
    spark = SparkSession.builder.config('spark.plugins', '').getOrCreate()\n";
/// Each takes all the cores that a small machine has.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// With a jar that has the plugin's name, and nothing in it.
fn with_job(source: &str, test: impl FnOnce(&Sandbox, &str)) {
    if !has("java") {
        return;
    }
    let sandbox = with_spark(Sandbox::h100());
    sandbox.write("job.py", format!("{START}{source}"));
    sandbox.write(JAR, [&b"PK\x05\x06"[..], &[0; 18]].concat());
    let _turn = ONE_AT_A_TIME.lock();
    test(&sandbox, &format!("spark submit --arch x86_64 --rapids-jar {JAR} --conf spark.ui.enabled=false"));
    let left = sandbox.root("tmp").read_dir().unwrap().flatten();
    assert_eq!(left.filter(|entry| entry.file_name().to_string_lossy().starts_with("accelrun")).count(), 0);
}

#[test]
fn a_jar_without_the_plugin_is_named_as_the_cause() {
    with_job("", |sandbox, submit| {
        std::fs::copy(support::project("examples/spark/sales.py"), sandbox.path("job.py")).unwrap();
        let ran = sandbox.run(&format!("{submit} job.py")).exits(1).says("does not hold the plugin's class");
        ran.says("ClassNotFoundException").says("plugin never loaded").says("the plugin's jar is missing");
    });
}

#[test]
fn a_local_job_keeps_its_arguments_and_stdout_and_fails_a_gate_without_the_plugin() {
    with_job("spark.range(9).filter('id > 3').collect()\nprint(sys.argv[1:])", |sandbox, submit| {
        let options =
            "--keep-logs 'my logs%' --json r.json --fail-on-fallback --conf spark.my.secret=hunter2";
        let ran = sandbox.run(&format!("{submit} {options} job.py --conf 'a b' -- '$HOME' ''")).exits(123);
        assert_eq!(ran.stdout, "['--conf', 'a b', '--', '$HOME', '']\n");
        ran.says("The RAPIDS plugin never loaded").says("the run did not use a GPU").says("job.py:4");
        let report = sandbox.json("r.json");
        assert_eq!(operators(&report), "FilterExec 0/1, RangeExec 0/1");
        assert_eq!((&report["exit"]["code"], &report["complete"]), (&json!(0), &json!(true)));
        assert!(!report.to_string().contains("hunter2"));
        let kept = sandbox.path("my logs%").read_dir().unwrap().next().unwrap().unwrap().path();
        let again = sandbox.accelrun(["report", "--json", "-"]).arg(&kept).ran().ok().json();
        assert_eq!(operators(&again), operators(&report));
        sandbox.accelrun(["report"]).arg(kept.join("driver.log")).ran().ok().prints("never loaded");
    });
}

#[test]
fn tasks_on_a_local_cluster_get_the_gpu_that_the_script_discovers() {
    let source = "from pyspark import TaskContext\n\
        gpus = lambda _: TaskContext.get().resources()['gpu'].addresses\n\
        print(spark.sparkContext.parallelize([1, 2], 2).map(gpus).collect())\nspark.stop()";
    with_job(source, |sandbox, submit| {
        let line = format!("{submit} --master local-cluster[1,2,1024] --timeout 4m job.py");
        sandbox.run(&line).ok().prints("[['0'], ['0']]");
    });
}

#[test]
fn the_example_runs_and_its_rolling_log_is_found_in_a_shared_folder() {
    with_job("", |sandbox, submit| {
        // Another application's log appears while this one runs.
        let other = r#"open('events/other', 'w').write('{"Event":"SparkListenerLogStart"}')"#;
        let example = std::fs::read_to_string(support::project("examples/spark/sales.py")).unwrap();
        sandbox.write("job.py", format!("{START}{other}\n{example}\nsys.exit(7)"));
        sandbox.write("events/earlier", "");
        let logging = "--conf spark.eventLog.dir=events --conf spark.eventLog.rolling.enabled=true --conf spark.eventLog.compress=true";
        let ran = sandbox.run(&format!("{submit} {logging} --json r.json job.py --rows 100 --udf"));
        ran.exits(7).prints("region-3 1275");
        let report = sandbox.json("r.json");
        let expected = "BatchEvalPythonExec 0/1, HashAggregateExec 0/2, ProjectExec 0/2, RangeExec 0/1, ShuffleExchangeExec 0/1";
        assert_eq!((operators(&report).as_str(), &report["complete"]), (expected, &json!(true)));
    });
}

#[test]
fn a_dry_run_can_be_pasted() {
    with_job("print(sys.argv[1:], spark.sparkContext.getConf().get('spark.note'))", |sandbox, submit| {
        let options = r#"--dry-run --keep-logs "it's" --conf 'spark.note=a;$(b)'"#;
        let pasted = sandbox.run(&format!("{submit} {options} job.py '`x`' --y")).ok().stdout;
        sandbox.command("sh").args(["-c", &pasted]).ran().ok().prints("['`x`', '--y'] a;$(b)");
        let kept = sandbox.path("it's").read_dir().unwrap().next().unwrap().unwrap().path();
        sandbox.accelrun(["report"]).arg(kept).ran().ok().prints("never loaded");
    });
}

#[test]
fn a_signal_stops_the_job_and_still_gives_a_report() {
    with_job(
        "import os, time\nopen('pid', 'w').write(f'{os.getpid()}\\n')\ntime.sleep(600)",
        |sandbox, submit| {
            let mut command =
                sandbox.accelrun(shlex::split(&format!("{submit} --json r.json job.py")).unwrap());
            let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
            let pid = || std::fs::read_to_string(sandbox.path("pid")).unwrap_or_default();
            support::eventually("the job to start", || pid().ends_with('\n'));
            support::kill(child.id(), "TERM");
            assert_eq!(child.wait().unwrap().code(), Some(143));
            assert!(!support::is_running(&pid()));
            let report = sandbox.json("r.json");
            assert_eq!((&report["exit"]["code"], &report["complete"]), (&json!(143), &json!(false)));
        },
    );
}
