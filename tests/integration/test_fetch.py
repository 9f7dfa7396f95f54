"""A serving pod's two commands against a real object store, and Prometheus watching the result."""

import json
import os
import re
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
import yaml
from botocore.exceptions import ClientError

from driving import answers, free_port, post, running
from headsmith.inference import archive
from integration.servers.programs import K8S, eventually, find, started


def fetch(folder, env, url, checksum):
    pin = {"HEADSMITH_BENTO_URL": url, "HEADSMITH_BENTO_CHECKSUM": checksum}
    command = [sys.executable, "-m", "headsmith_services.fetch", folder]
    return subprocess.run(command, env=env | pin, capture_output=True, text=True)


@pytest.fixture(scope="module")
def small(s3, tmp_path_factory):
    """The URL and checksum of an archive that only looks like a Bento."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "bento").mkdir()
    (folder / "bento/bento.yaml").write_text("name: headsmith")
    checksum = archive.pack(folder / "bento", folder / "bento.tar")
    return s3.upload(folder / "bento.tar", "small/bento.tar"), checksum


def test_fetch_can_be_repeated_as_when_a_pod_restarts(s3, small, tmp_path):
    for _ in range(2):
        assert fetch(tmp_path / "bento", s3.read_only_env, *small).returncode == 0
    assert (tmp_path / "bento/bento.yaml").read_text() == "name: headsmith"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"checksum": "0" * 64}, "doesn't match its checksum"),
        ({"url": "s3://headsmith-releases/gone/bento.tar"}, "can't be fetched.*404"),
        ({"url": "mlflow-artifacts:/1/bento.tar"}, "--no-serve-artifacts"),
        ({"url": "", "checksum": ""}, "headsmith deploy"),
    ],
)
def test_bad_pin_leaves_nothing_to_serve_and_says_why(s3, small, tmp_path, change, complaint):
    pin = dict(zip(("url", "checksum"), small, strict=True)) | change
    done = fetch(tmp_path / "bento", s3.read_only_env, **pin)
    assert done.returncode == 1
    assert re.search(complaint, done.stderr)
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "bento").exists()


def test_wrong_keys_are_refused(s3, small, tmp_path):
    done = fetch(tmp_path / "bento", s3.read_only_env | {"AWS_SECRET_ACCESS_KEY": "old"}, *small)
    assert "403" in done.stderr


def test_serving_keys_can_neither_change_a_release_nor_read_the_data(s3, small):
    reader, release = s3.client(s3.read_only_env), {"Bucket": s3.release_bucket}
    for request in (
        lambda: reader.put_object(**release, Key="small/bento.tar", Body=b"other"),
        lambda: reader.delete_object(**release, Key="small/bento.tar"),
        lambda: reader.get_object(Bucket=s3.data_bucket, Key="clicks"),
    ):
        with pytest.raises(ClientError, match="AccessDenied"):
            request()


def test_fetched_release_is_served_and_has_the_metrics_that_the_alerts_read(
    s3, stored_release, tmp_path
):
    pin, bento, port = stored_release, tmp_path / "bento", free_port()
    assert fetch(bento, s3.read_only_env, pin.url, pin.checksum).returncode == 0

    alerts = yaml.safe_load((K8S / "components/monitoring/alerts.yaml").read_text())["spec"]
    (tmp_path / "alerts.yml").write_text(json.dumps(alerts))
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["alerts.yml"],
        "scrape_configs": [
            {"job_name": "headsmith", "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
        ],
    }
    (tmp_path / "prometheus.yml").write_text(json.dumps(settings))
    address = f"127.0.0.1:{free_port()}"

    def query(expression):
        with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': expression})}") as reply:
            return [series["metric"] for series in json.load(reply)["data"]["result"]]

    prometheus = [find("prometheus"), f"--web.listen-address={address}"]
    serve = [sys.executable, "-m", "bentoml", "serve", bento, "--host=127.0.0.1", "--port", port]
    url, env = f"http://127.0.0.1:{port}", os.environ | {"BENTOML_HOME": str(tmp_path / "home")}
    env |= s3.logger_env | {"HEADSMITH_LOG": "s3://headsmith-logs/fetched"}
    with started(prometheus, lambda: answers(f"http://{address}/-/ready"), tmp_path):
        with running(serve, f"{url}/readyz", cwd=tmp_path, env=env):
            assert post(f"{url}/rank", {"headlines": ["One", "Two"]})["release"] == pin.release
            for metric in set(re.findall(r"bentoml_\w+|headsmith[:_][\w:]+", str(alerts))):
                eventually(lambda metric=metric: query(metric), seconds=30)
            assert query(f'bentoml_service_request_total{{service_version="{pin.release}"}}')
            eventually(lambda: not query('ALERTS{alertname="HeadsmithDown"}'), seconds=30)
        eventually(lambda: query('ALERTS{alertname="HeadsmithDown"}'), seconds=30)
