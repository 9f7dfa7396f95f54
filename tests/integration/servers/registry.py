"""SeaweedFS, PostgreSQL and MLflow, set up by the scripts and flags of k8s/components/registry."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import boto3
import yaml

from driving import answers, free_port
from integration.servers.programs import K8S, PATH, SERVERS, find, free_ports, run, started

COMPONENT = K8S / "components/registry"
PASSWORD = secrets.token_hex(8)


@dataclass(frozen=True)
class S3:
    endpoint: str
    data_bucket: str = "headsmith-data"
    release_bucket: str = "headsmith-releases"

    @property
    def env(self):
        return self._env("writer")

    @property
    def read_only_env(self):
        return self._env("reader")

    @property
    def logger_env(self):
        return self._env("logger")

    def client(self, env=None):
        env = env or self.env
        return boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            region_name=env["AWS_DEFAULT_REGION"],
            aws_access_key_id=env["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=env["AWS_SECRET_ACCESS_KEY"],
        )

    def upload(self, file, key):
        """Into the releases' bucket. Returns the URL."""
        self.client().upload_file(str(file), self.release_bucket, key)
        return f"s3://{self.release_bucket}/{key}"

    def _env(self, identity):
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": identity,
            "AWS_SECRET_ACCESS_KEY": f"{identity}-{PASSWORD}",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


@contextmanager
def seaweedfs(folder):
    find("weed")
    flags = [
        f"{s}.port{kind}" for s in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    ]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    env = {"PATH": PATH, "TMPDIR": str(folder), "HOME": str(folder)}
    for identity in ("writer", "reader", "logger"):
        env[f"{identity.upper()}_KEY_ID"] = identity
        env[f"{identity.upper()}_KEY"] = f"{identity}-{PASSWORD}"
    s3 = S3(f"http://127.0.0.1:{ports['s3.port']}")
    command = [
        *("sh", COMPONENT / "seaweedfs.sh", f"-dir={folder}", "-volume.minFreeSpace=100MiB"),
        *(f"-{flag}={port}" for flag, port in ports.items()),
    ]
    with started(command, lambda: answers(f"{s3.endpoint}/healthz"), folder, env=env) as server:
        master = f"-master=127.0.0.1:{ports['master.port']}.{ports['master.port.grpc']}"
        run(["sh", COMPONENT / "buckets.sh", master], env=env, timeout=60)
        yield s3
        server.kill()  # It takes long to stop politely, and its data is thrown away.


@dataclass(frozen=True)
class Postgres:
    port: int

    def url(self, name):
        """Of a database that Optuna's role owns, which is made if it doesn't exist."""
        if not self.psql("--command", f"SELECT 1 FROM pg_database WHERE datname = '{name}'"):
            self.psql("--command", f'CREATE DATABASE "{name}" OWNER optuna')
        return f"postgresql+psycopg://optuna:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def psql(self, *arguments):
        server = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        env = dict.fromkeys(("PGPASSWORD", "MLFLOW_PASSWORD", "OPTUNA_PASSWORD"), PASSWORD)
        return run([find("psql"), "-AXtq", "--set=ON_ERROR_STOP=1", *arguments, server], env=env)


@contextmanager
def postgresql():
    # PostgreSQL refuses to run as root, and no other user may enter pytest's folders.
    with tempfile.TemporaryDirectory(prefix="headsmith-postgres-") as scratch:
        folder, programs, user = Path(scratch), Path(find("initdb")).resolve().parent, {}
        if os.geteuid() == 0:
            user = {"user": "nobody"}
            shutil.chown(folder, "nobody")
            programs = _within_reach(programs, folder)
        (folder / "password").write_text(PASSWORD)
        initdb = "--username=postgres --pwfile=password --auth=scram-sha-256 --no-sync --no-locale"
        run([programs / "initdb", *initdb.split(), "--encoding=UTF8", "data"], cwd=folder, **user)

        postgres = Postgres(free_port())
        address = ["-h", "127.0.0.1", "-p", str(postgres.port)]
        with started(
            [programs / "postgres", "-D", "data", "-F", "-k", "", *address],
            lambda: subprocess.call([programs / "pg_isready", "--quiet", *address]) == 0,
            folder,
            **user,
        ) as server:
            postgres.psql("--file", COMPONENT / "databases.sql")
            yield postgres
            server.send_signal(signal.SIGINT)  # SIGTERM would wait for every client to leave.


def _within_reach(programs, folder):
    """The programs where they are, or a copy if the checkout is closed to other users."""
    if all(parent.stat().st_mode & 0o001 for parent in programs.parents):
        return programs
    skipped = shutil.ignore_patterns("etcd*", "kube*", "prometheus", "weed", "include")
    return shutil.copytree(programs.parent, folder / "copy", symlinks=True, ignore=skipped) / "bin"


@dataclass(frozen=True)
class Mlflow:
    url: str

    def reset(self):
        """Forget every release and check."""
        from mlflow import MlflowClient

        client = MlflowClient(self.url, self.url)
        for model in client.search_registered_models("name = 'headsmith'"):
            client.delete_registered_model(model.name)
        for found in client.search_runs([e.experiment_id for e in client.search_experiments()]):
            client.delete_run(found.info.run_id)


def mlflow_container(port, database, s3):
    """The manifest's command and environment, with loopback addresses."""
    deployment = next(yaml.safe_load_all((COMPONENT / "mlflow.yaml").read_text()))
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    # A flag given again replaces the manifest's.
    addresses = ["--host=127.0.0.1", f"--port={port}", f"--backend-store-uri={database}"]
    env = {variable["name"]: variable.get("value", PASSWORD) for variable in container["env"]}
    return [*container["command"], *addresses], env | s3.read_only_env


@contextmanager
def mlflow(folder, postgres, s3):
    port, database = free_port(), f"postgresql+psycopg://mlflow@127.0.0.1:{postgres.port}/mlflow"
    (program, *flags), env = mlflow_container(port, database, s3)
    command = [find(program, SERVERS / "mlflow/bin"), *flags]
    env |= {"PATH": PATH, "HOME": str(folder)}
    server = Mlflow(f"http://127.0.0.1:{port}")
    with started(command, lambda: answers(f"{server.url}/health"), folder, env=env):
        yield server
