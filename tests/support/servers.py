"""A throw-away PostgreSQL server and a local Spark session."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

# The role that tests connect as. It owns its database, may make others, and is no superuser.
ROLE, PASSWORD = "analyst", "s3cret-word"
# PostgreSQL refuses to run as root.
STAND_IN_FOR_ROOT = "nobody"
# For many small queries. None of these changes a plan.
SPARK_FOR_TESTS = {
    # Tests are too short to repay the optimising compiler. Without it the JVM keeps only 48 MB of
    # compiled code, which Spark outgrows in a minute.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"
    " -XX:+UseSerialGC -Xms2g -XX:MetaspaceSize=512m"
    # Plans get time to die young, in pages that are cheap to map. Only Linux has those.
    " -Xmn1200m -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages",
    # Each join and aggregate would take a page of many megabytes.
    "spark.buffer.pageSize": "1m",
    # An isolated session asks the driver for each class that generated code might mean.
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.sql.codegen.cache.maxEntries": "2000",
    # The history of plans would fill the heap.
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.ui.retainedExecutions": "1",
    "spark.ui.retainedJobs": "1",
    "spark.ui.retainedStages": "1",
}
# On small tables, Spark spends its time planning and compiling. The traps run without these.
QUICK_SPARK = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    # Otherwise a query is parsed twice, first for parameters.
    "spark.sql.legacy.parameterSubstitution.constantsOnly": "true",
    "spark.sql.lightweightPlanChangeValidation": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.subexpressionElimination.enabled": "false",
}


class Absent(Exception):
    """A program or package is not installed."""


def postgres_programs():
    """Debian keeps them off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = shutil.which("initdb") or next(iter(debian), None)
    if not initdb:
        raise Absent("needs PostgreSQL's initdb, on the PATH or under /usr/lib/postgresql")
    return Path(initdb).resolve().parent


@contextmanager
def postgres(**settings):
    """Yields the URL of a new database, on a server that listens on a private socket only."""
    programs = postgres_programs()
    if not find_spec("psycopg"):
        raise Absent("needs psycopg")
    import psycopg

    # Not pytest's folder: a socket's path must be short, and open to the server's user.
    with tempfile.TemporaryDirectory(prefix="sqlnb-pg-") as folder:
        owner = STAND_IN_FOR_ROOT if os.geteuid() == 0 else None
        if owner:
            shutil.chown(folder, owner)
        data = Path(folder, "data")

        def run(program, *arguments):
            command = [programs / program, "--pgdata", data, *arguments]
            done = subprocess.run(command, user=owner, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr

        run("initdb", "--username=admin", "--encoding=UTF8", "--locale=C", "--no-sync")
        (data / "pg_hba.conf").write_text("local all admin trust\nlocal all all scram-sha-256\n")
        quiet = {"listen_addresses": "", "unix_socket_directories": folder, "fsync": "off"}
        # It would take locks and change statistics at moments that no test chooses.
        quiet["autovacuum"] = "off"
        with (data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in (quiet | settings).items())
        run("pg_ctl", "start", "--wait", "--log", Path(folder, "log"))
        try:
            with psycopg.connect(
                host=folder, user="admin", dbname="postgres", autocommit=True
            ) as admin:
                admin.execute(f"create role {ROLE} login createdb password '{PASSWORD}'")
                admin.execute(f"create database shop owner {ROLE}")
            yield f"postgresql://{ROLE}:{PASSWORD}@{quote(folder, safe='')}/shop"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def quickened(session):
    """A new session on the same server."""
    session = session.newSession()
    for name, setting in QUICK_SPARK.items():
        session.conf.set(name, setting)
    return session


@contextmanager
def configured(session, settings):
    before = {name: session.conf.get(name) for name in settings}
    try:
        for name, setting in settings.items():
            session.conf.set(name, setting)
        yield
    finally:
        for name, setting in before.items():
            session.conf.set(name, setting)


def serving_connect():
    """Settings with which a session also serves Spark Connect, on a free port of loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address, port = probe.getsockname()
    return {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": address,
        "spark.connect.grpc.binding.port": str(port),
    }


@contextmanager
def connected_to(session):
    """Yields a Spark Connect session on the server that `session` runs."""
    if not find_spec("grpc"):
        raise Absent("needs pyspark[connect]")
    from pyspark.sql.connect.session import SparkSession

    port = session.conf.get("spark.connect.grpc.binding.port")
    with ExitStack() as clients:
        # A client that outlives the server keeps Python from exiting, as it tries to reach that.
        def new_session():
            # The usual builder would turn pyspark's functions to Connect for the whole process.
            client = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
            clients.callback(client.stop)
            client.newSession = new_session
            return client

        yield new_session()


@contextmanager
def spark(**settings):
    """Yields a session on loopback, with a warehouse of its own."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise Absent("needs Java 17 or later, for Spark")
    if not find_spec("pyspark"):
        raise Absent("needs pyspark")
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory(prefix="sqlnb-spark-") as folder:
        small = {
            "spark.master": "local[2]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.log.level": "OFF",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": folder,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
        }
        session = SparkSession.builder.config(map=small | settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()
            # Stopping a session leaves its JVM running, until that loses its standard input.
            gateway, SparkContext._gateway, SparkContext._jvm = SparkContext._gateway, None, None
            gateway.shutdown()
            gateway.proc.stdin.close()
            gateway.proc.wait()
