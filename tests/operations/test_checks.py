import logging

import pytest

from socialminer.environment import trusted_proxy
from socialminer.jobs.heartbeats import SCHEDULER_HEARTBEAT, record_heartbeats
from socialminer.jobs.kinds import QUEUES
from socialminer.logs import KeyValueFormatter
from socialminer.operations.checks import problems, start_problems
from tests.servers import free_port


@pytest.mark.parametrize(
    ("host", "url", "allow_http", "cure"),
    [
        ("127.0.0.1", "", False, None),
        ("0.0.0.0", "", False, "SOCIALMINER_URL"),
        ("0.0.0.0", "http://miner.example", False, "SOCIALMINER_ALLOW_HTTP"),
        ("0.0.0.0", "http://miner.example", True, None),
        ("0.0.0.0", "http://localhost:8000", False, None),
        ("0.0.0.0", "https://miner.example", False, None),
    ],
)
def test_a_public_bind_needs_safe_settings(settings, host, url, allow_http, cure):
    settings.PUBLIC_URL, settings.ALLOW_HTTP = url, allow_http
    assert [cure in problem for problem in start_problems(host)] == ([True] if cure else [])


@pytest.mark.parametrize(
    ("url", "proxy", "trusted"),
    [
        ("https://miner.example", "*", "*"),
        ("http://localhost:8000", "*", "127.0.0.1"),
        ("http://miner.example", "*", "127.0.0.1"),
        ("http://miner.example", "192.0.2.7", "192.0.2.7"),
        ("", "", "127.0.0.1"),
    ],
)
def test_any_sender_counts_as_a_proxy_only_behind_tls(monkeypatch, url, proxy, trusted):
    monkeypatch.setenv("SOCIALMINER_URL", url)
    monkeypatch.setenv("SOCIALMINER_PROXY", proxy)
    assert trusted_proxy() == trusted


def test_browsers_are_told_to_use_https_for_this_host_alone(db, client):
    assert client.get("/login/", secure=True)["Strict-Transport-Security"] == "max-age=31536000"


def test_a_mistyped_setting_is_named_with_the_likely_one(monkeypatch):
    monkeypatch.setenv("SOCIALMINER_DATADIR", "x")
    assert any("did you mean SOCIALMINER_DATA_DIR" in problem for problem in problems())


@pytest.mark.processes
def test_check_is_clean_behind_tls_and_names_bad_settings(program):
    assert "https" in program.run("check", "--deploy", check=False).stdout
    assert "SOCIALMINER_URL" in program.refusal("serve", "--host", "0.0.0.0")
    program.environment["SOCIALMINER_URL"] = "https://miner.example"
    assert program.run("check", "--deploy").stdout.strip() == "No problems found."
    for address in ("mysql://user:hunter2@127.0.0.1/db", f"postgres://user:hunter2@127.0.0.1:{free_port()}/db"):
        program.environment["DATABASE_URL"] = address
        refusal = program.refusal("check")
        assert "DATABASE_URL" in refusal
        assert "hunter2" not in refusal


def test_health_is_down_until_workers_and_scheduler_show_signs_of_life(db, client, settings):
    assert client.get("/health/").status_code == 503
    record_heartbeats([*QUEUES, SCHEDULER_HEARTBEAT])
    assert client.get("/health/").status_code == 200
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    assert client.get("/health/").json() == {"database": "ok", "broker": "down", "worker": "ok", "scheduler": "ok"}


def test_logs_keep_hosts_and_drop_what_opens_doors():
    message = f"No reply from https://me:hunter2@feeds.example/alerts/123?key=abc for /shared/{'t' * 43}/"
    line = KeyValueFormatter().format(logging.makeLogRecord({"msg": message, "levelname": "ERROR", "name": "x"}))
    assert line.endswith("level=ERROR logger=x message='No reply from https://feeds.example for /shared/…/'")
