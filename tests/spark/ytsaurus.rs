//! Commands for clusters that cannot be started here, given to the parsers that would read them.

use serde_json::{Value, json};

use crate::commands::holds;
use crate::support::{Ran, Runnable, Sandbox};
use crate::{SPARK, data, has, plan, with_spark};

/// Nothing listens there.
const PROXY: &str = "127.0.0.1:1";
const NAMES: [&str; 5] = ["123", "2gpu", "%true", "a\";b=[\\", "пул 1"];

fn cluster() -> String {
    format!("--proxy {PROXY} --discovery-path //home/spark")
}

fn trees() -> String {
    NAMES.map(|name| format!("--pool-tree {}", shlex::try_quote(name).unwrap())).join(" ")
}

fn spyt(sandbox: &Sandbox, command: &[String]) -> Ran {
    sandbox.command(SPARK.join("bin/python")).arg(data("spyt_parse.py")).args(command).ran()
}

#[test]
fn spark_and_the_java_client_read_what_was_meant() {
    if !has("java") {
        return;
    }
    let mut sandbox = with_spark(Sandbox::new());
    sandbox.set("HADOOP_CONF_DIR", sandbox.path(""));
    let own = "--conf spark.ytsaurus.executor.operation.parameters={title=mine}";
    let jar = "yt:///lib/rapids-4-spark_2.12-26.10.0.jar";
    let direct = format!(
        "--master ytsaurus://{PROXY} --cuda 12.4 --queue cpus --pool 007 {} {own} --rapids-jar {jar}",
        trees()
    );
    let commands = [&direct, "--master yarn --executor-cores 4", &format!("--master k8s://https://{PROXY}")]
        .map(|words| plan(&sandbox, &format!("{words} yt:///job.py --queue x")));
    let mut parse = sandbox.command(SPARK.join("bin/python"));
    let parsed = parse.arg(data("jvm_parse.py")).arg(json!(commands).to_string()).ran().ok().json();
    let [direct, yarn, kubernetes] = &parsed.as_array().unwrap()[..] else { panic!("{parsed}") };
    assert_eq!(direct["operation"], json!({"pool": "007", "pool_trees": NAMES, "title": "mine"}));
    assert_eq!(
        [&direct["queue"], &direct["jars"], &direct["conf"]["spark.ytsaurus.cuda.version"]],
        ["cpus", jar, "12.4"]
    );
    assert_eq!((&direct["arguments"], &direct["is_python"]), (&json!(["--queue", "x"]), &json!(true)));
    assert!(yarn["files"].as_str().unwrap().ends_with("/accelrun-gpus.sh"));
    assert_eq!(yarn["conf"]["spark.executor.resource.gpu.discoveryScript"], "./accelrun-gpus.sh");
    assert_eq!(yarn["conf"]["spark.task.resource.gpu.amount"], "0.25");
    assert_eq!(yarn["conf"]["spark.executor.memoryOverhead"], "2432m");
    assert_eq!(kubernetes["conf"]["spark.executor.resource.gpu.vendor"], "nvidia.com");
}

#[test]
fn spark_launch_yt_reads_names_as_text() {
    let sandbox = with_spark(Sandbox::new());
    let line = format!(
        "spark launch-yt --dry-run --json - {} --pool=-1 {} --worker-gpu-limit 2 -- --abort-existing",
        cluster(),
        trees()
    );
    let command: Vec<String> =
        serde_json::from_value(sandbox.run(&line).ok().json()["command"].clone()).unwrap();
    let asked = spyt(&sandbox, &command).ok().json();
    assert_eq!(asked["params"]["operation_spec"]["pool_trees"], json!(NAMES));
    let keys = [
        "pool",
        "discovery_path",
        "worker_gpu_limit",
        "worker_cores",
        "worker_memory",
        "worker_num",
        "abort_existing",
    ];
    let values: Vec<Value> = keys.map(|key| asked[key].clone()).into();
    assert_eq!(json!(values), json!(["-1", "//home/spark", 2, 8, "32G", 1, true]));
}

#[test]
fn a_launch_ends_as_spark_launch_yt_does() {
    let sandbox = with_spark(Sandbox::new());
    let launch = |words: &str| sandbox.run(&format!("spark launch-yt {words}"));
    launch(&format!("{} -- --master-port none", cluster()))
        .exits(2)
        .says("invalid int value")
        .omits("run a job");
    launch("--discovery-path //home/spark").exits(2).says("YT_PROXY");
    launch(&format!("{} --worker-gpu-limit 2 --worker-cores 1", cluster())).exits(2).says("--worker-cores");
}

#[test]
fn exactly_the_arguments_that_spark_submit_yt_would_eat_are_refused() {
    let sandbox = with_spark(Sandbox::new());
    let submit = format!("{} --cuda 12 --name n --py-files p.zip yt:///job.py", cluster());
    let command = plan(&sandbox, &format!("{submit} --idle --rows=3 -n 'a b' -- --id"));
    assert_eq!(spyt(&sandbox, &command).ok().json()["spark_args"], json!(command[3..]));
    let plain = plan(&sandbox, &submit);
    for eaten in ["--id=4", "--n", "--p=1", "-h"] {
        sandbox
            .run(&format!("spark submit --dry-run {submit} {eaten}"))
            .exits(2)
            .says("spark-submit-yt would take");
        let unguarded = spyt(&sandbox, &[plain.clone(), vec![eaten.to_owned()]].concat());
        assert!(!unguarded.stdout.contains(&format!("\"{eaten}\"")), "{unguarded:?}");
    }
}

#[test]
fn spyts_own_defaults_do_not_take_the_gpu_away() {
    let mut sandbox = with_spark(Sandbox::new());
    let direct = format!("--master ytsaurus://{PROXY} --conf spark.ytsaurus.cuda.version=12.2 job.py");
    sandbox.run(&format!("spark submit --dry-run {direct}")).ok().says("source spyt-env");
    let ask = ["-c", "import sysconfig; print(sysconfig.get_path('purelib') + '/spyt/conf', end='')"];
    sandbox.set("SPARK_CONF_DIR", sandbox.command(SPARK.join("bin/python")).args(ask).ran().ok().stdout);
    sandbox.run(&format!("spark submit --dry-run {direct}")).ok().omits("warning");
    holds(&plan(&sandbox, &direct), &["spark.executor.resource.gpu.amount=1", "spark.eventLog.enabled=true"]);
}

#[test]
fn what_ytsaurus_cannot_do_is_refused() {
    let sandbox = with_spark(Sandbox::new());
    let direct = format!("--master ytsaurus://{PROXY}");
    for (words, status, message) in [
        (direct.clone(), 125, "cannot ask YTsaurus for its CUDA version"),
        (format!("{direct} --cuda 13"), 125, "takes no jar from a URL"),
        (format!("{direct} --cuda 12 --conf spark.ytsaurus.cuda.version=11.8"), 2, "the same as any --cuda"),
        (
            format!("{direct} --cuda 11 --rapids-jar yt:///rapids-4-spark_2.12-26.10.0.jar"),
            125,
            "built for CUDA 12",
        ),
        (
            format!("{direct} --pool a --conf spark.ytsaurus.executor.operation.parameters={{pool=b}}"),
            2,
            "one of the two",
        ),
        (format!("{direct} {}", cluster()), 2, "keep one"),
        (format!("{} --pool a", cluster()), 2, "launch-yt"),
        (format!("{} --deploy-mode cluster", cluster()), 2, "cannot read job.py"),
    ] {
        sandbox.run(&format!("spark submit --dry-run {words} job.py")).exits(status).says(message);
    }
}
