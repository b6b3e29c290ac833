"""Gives command lines to spark-submit's own parser, and their YSON to that of YTsaurus's Java client."""

import json
import os
import sys
import sysconfig

from py4j.java_gateway import JavaGateway

packages = sysconfig.get_path("purelib")
jars = os.pathsep.join([f"{packages}/pyspark/jars/*", f"{packages}/spyt/jars/common/*"])
gateway = JavaGateway.launch_gateway(classpath=jars, die_on_exit=True)
jvm = gateway.jvm


def plain(node):
    if node.isMapNode():
        return {key: plain(value) for key, value in node.asMap().items()}
    return [plain(item) for item in node.asList()] if node.isListNode() else node.stringValue()


def parse(command):
    words = jvm.java.util.ArrayList()
    for word in command[1:]:
        words.add(word)
    words = jvm.org.apache.spark.api.python.PythonUtils.toSeq(words)
    parsed = jvm.org.apache.spark.deploy.SparkSubmitArguments(words, jvm.scala.sys.package.env())
    converters = jvm.scala.collection.JavaConverters
    conf = dict(converters.mapAsJavaMap(parsed.sparkProperties()))
    yson = conf.get("spark.ytsaurus.executor.operation.parameters")
    return {
        "master": parsed.master(),
        "queue": parsed.queue(),
        "jars": parsed.jars(),
        "files": parsed.files(),
        "is_python": parsed.isPython(),
        "arguments": list(converters.seqAsJavaList(parsed.childArgs())),
        "conf": conf,
        "operation": yson and plain(jvm.tech.ytsaurus.ysontree.YTreeTextSerializer.deserialize(yson)),
    }


print(json.dumps([parse(command) for command in json.loads(sys.argv[1])]))
