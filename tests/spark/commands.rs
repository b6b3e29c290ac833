//! The command that `accelrun spark submit` builds, and what it refuses.

use crate::support::{Runnable, Sandbox};
use crate::{plan, with_spark};

#[track_caller]
pub fn holds(command: &[String], words: &[&str]) {
    for word in words {
        assert!(command.iter().any(|own| own == word), "no {word} in {command:#?}");
    }
}

/// A plan reads only the names of a Spark's jars, which lets these tests go through many versions.
fn with_version(mut sandbox: Sandbox, scala_and_spark: &str) -> Sandbox {
    for file in ["job.py", "home/bin/spark-submit", &format!("home/jars/spark-core_{scala_and_spark}.jar")] {
        sandbox.write(file, "");
    }
    sandbox.set("SPARK_HOME", sandbox.path("home"));
    sandbox
}

#[test]
fn the_jar_fits_spark_scala_cuda_and_the_architecture() {
    for (spark, words, jar) in [
        ("2.12-3.5.7", "", "com.nvidia:rapids-4-spark_2.12:26.10.0"),
        ("2.13-4.2.0", "", "com.nvidia:rapids-4-spark_2.13:26.10.0"),
        ("2.13-4.0.1", "--cuda 13", "/26.10.0/rapids-4-spark_2.13-26.10.0-cuda13.jar"),
        ("2.12-3.5.7", "--arch aarch64", "-26.10.0-cuda12-arm64.jar"),
        ("2.12-3.5.6", "--cuda cu11", "com.nvidia:rapids-4-spark_2.12:25.06.0"),
        ("2.12-3.2.4", "", "-25.06.0-cuda12.jar"),
        ("2.13-3.4.4", "", "_2.13-25.06.0-cuda12.jar"),
        ("2.12-3.3.0", "--rapids 23.12 --cuda 11", "com.nvidia:rapids-4-spark_2.12:23.12.2"),
        ("2.13-4.3.0", "--rapids 27.2", "com.nvidia:rapids-4-spark_2.13:27.02.0"),
    ] {
        let command = plan(&with_version(Sandbox::new(), spark), &format!("--master yarn {words} job.py"));
        let flag = if jar.ends_with(".jar") { "--jars" } else { "--packages" };
        assert!(command.windows(2).any(|pair| pair[0] == flag && pair[1].ends_with(jar)), "{command:?}");
    }
}

#[test]
fn only_a_local_master_goes_by_this_machines_gpu() {
    let old = with_version(Sandbox::with_gpu("Tesla T4", "7.5", "470.82.01"), "2.12-3.5.1");
    holds(&plan(&old, "--arch x86_64 job.py"), &["local[*]", "com.nvidia:rapids-4-spark_2.12:25.06.0"]);
    holds(&plan(&old, "--master yarn job.py"), &["com.nvidia:rapids-4-spark_2.12:26.10.0"]);
    let none = with_version(Sandbox::new(), "2.12-3.5.1");
    none.run("spark submit job.py").exits(125).says("no GPU").says("--explain-only");
    let command = plan(&none, "--explain-only --master yarn job.py");
    holds(&command, &["spark.rapids.sql.mode=explainOnly"]);
    assert!(!command.concat().contains("resource.gpu"));
}

#[test]
fn an_unsupported_spark_is_refused() {
    for spark in ["2.13-4.3.0", "2.13-4.1.0", "2.12-3.5.10", "2.12-3.1.3", "2.13-3.2.0"] {
        let ran = with_version(Sandbox::new(), spark).run("spark submit --dry-run --master yarn job.py");
        ran.exits(125).says(&format!("supports Spark {}", &spark[5..])).says("3.5.0-9");
    }
}

#[test]
fn the_users_settings_win_and_lists_are_merged() {
    let sandbox = with_version(Sandbox::new(), "2.12-3.5.7");
    let defaults = "spark.master yarn\nspark.jars site.jar\nspark.executor.resource.gpu.amount 0\n\
        spark.executor.cores 6\nspark.serializer org.apache.spark.serializer.KryoSerializer\nspark.kryo.registrator a.B";
    sandbox.write("home/conf/spark-defaults.conf", defaults);
    let words = "--conf spark.plugins=my.Plugin --conf spark.rapids.memory.pinnedPool.size=8G --conf spark.task.cpus=2 \
        --conf spark.rapids.sql.explain=NONE --jars a.jar,b.jar --packages g:a:1 job.py";
    let command = plan(&sandbox, words);
    holds(
        &command,
        &[
            "yarn",
            "site.jar,a.jar,b.jar",
            "g:a:1,com.nvidia:rapids-4-spark_2.12:26.10.0",
            "spark.plugins=my.Plugin,com.nvidia.spark.SQLPlugin",
            "spark.kryo.registrator=a.B,com.nvidia.spark.rapids.GpuKryoRegistrator",
            "spark.executor.resource.gpu.amount=1",
            "spark.task.resource.gpu.amount=0.333333",
            "spark.rapids.memory.pinnedPool.size=8G",
            "spark.rapids.sql.explain=NONE",
        ],
    );
    sandbox.write("own.conf", "spark.master=yarn\nspark.rapids.sql.explain=NONE");
    let command = plan(&sandbox, "--properties-file own.conf job.py").concat();
    assert!(!command.contains("site.jar") && !command.contains("sql.explain"), "{command}");
}

#[test]
fn a_jar_that_is_already_there_is_checked_and_gets_no_second() {
    let sandbox = with_version(Sandbox::new(), "2.12-3.5.7");
    sandbox.write("home/jars/rapids-4-spark_2.12-26.10.0.jar", "com/nvidia/spark/SQLPlugin.class");
    assert!(!plan(&sandbox, "--master yarn job.py").concat().contains("rapids-4-spark"));
    let submit = |words: &str| sandbox.run(&format!("spark submit --dry-run --master yarn {words} job.py"));
    submit("--cuda 13").exits(125).says("built for CUDA 12, and --cuda asks for cu13");
    submit("--rapids-jar hdfs:///cudf-spark_2.12-27.02.0.jar").exits(2).says("two jars");
}

#[test]
fn what_would_hang_or_be_misread_is_refused() {
    let sandbox = with_version(Sandbox::h100(), "2.12-3.5.7");
    sandbox.write("page.jar", "<html>");
    let (task, executor) =
        ("--conf spark.task.resource.gpu.amount", "--conf spark.executor.resource.gpu.amount");
    for (words, status, message) in [
        (format!("{executor}=1 {task}=0.5 job.py"), 2, "wait forever"),
        (format!("--master yarn {executor}=0 {task}=1 job.py"), 2, "wait forever"),
        (format!("--master yarn {executor}=2 job.py"), 2, "the plugin needs 1"),
        (format!("--master yarn {task}=0.75 job.py"), 2, "a fraction up to 0.5"),
        (format!("--master yarn {task}=half job.py"), 2, "give it a number"),
        ("--master local-cluster[1,2,1024] --executor-cores 4 job.py".into(), 2, "wait forever"),
        ("--master yarn-cluster job.py".into(), 2, "no master"),
        ("--conf rapids.sql.enabled=true job.py".into(), 2, "Spark ignores"),
        ("--pool gpus job.py".into(), 2, "for YTsaurus"),
        ("job.ipynb".into(), 2, "no Python file"),
        ("absent.py".into(), 2, "cannot read absent.py"),
        ("--json job.py job.py".into(), 2, "job.py"),
        ("--rapids-jar page.jar job.py".into(), 2, "does not hold the plugin"),
        ("--rapids-jar s3a://b/rapids-4-spark_2.13-26.10.0.jar job.py".into(), 125, "built for Scala 2.13"),
        (
            "--arch x86_64 --jars s3a://b/rapids-4-spark_2.12-26.10.0-cuda12-arm64.jar job.py".into(),
            125,
            "for arm64",
        ),
        ("--rapids 25.06 job.py".into(), 125, "plugin 25.06 does not support Spark 3.5.7"),
        ("--master yarn --cuda 11 job.py".into(), 125, "no jar of the plugin for Spark 3.5.7 fits"),
        ("--master yarn --deploy-mode cluster --fail-on-fallback job.py".into(), 2, "stay on the cluster"),
    ] {
        sandbox.run(&format!("spark submit {words}")).exits(status).says(message);
    }
    Sandbox::new().run("spark submit yt:///job.py").exits(125).says("no spark-submit");
}

#[test]
fn a_dry_run_changes_nothing_and_may_be_asked_for_by_its_variable() {
    let sandbox = with_spark(Sandbox::new());
    let mut dry_run =
        sandbox.accelrun(["spark", "submit", "--master", "yarn", "--keep-logs", "logs", "job.py"]);
    dry_run.env("ACCELRUN_DRY_RUN", "1").ran().ok().says("spark 3.5.7, Scala 2.12").prints("--master yarn");
    assert!(!sandbox.path("logs").exists() && sandbox.root("tmp").read_dir().unwrap().next().is_none());
}
