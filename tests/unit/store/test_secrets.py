import os
import time

from standardwebhooks import Webhook

from samovar.store import secrets
from samovar.wiring import Stack
from tests.unit.store.aws import record_calls


def worker(stack):
    return Stack({**os.environ, "SAMOVAR_CACHE_SECONDS": "3600"}, stack.clients).secrets


def test_a_secret_is_cached_but_a_new_name_is_found_at_once(stack):
    stack.secrets.put("A", "1")
    cached = worker(stack)
    cached.get("A")
    stack.secrets.put("B", "2")
    calls = record_calls(stack.clients.secrets)

    assert (cached.get("A"), calls) == ("1", [])
    assert cached.get("B") == "2"
    assert cached.get("C") is None


def test_a_replaced_secret_is_accepted_for_a_day(stack, monkeypatch):
    stack.secrets.put("A", "old")
    stack.secrets.put("A", "new")
    stack.secrets.put("A", "new")
    assert set(stack.secrets.accepted("A")) == {"old", "new"}

    tomorrow = time.time() + secrets.GRACE_SECONDS + 5
    monkeypatch.setattr(secrets.time, "time", lambda: tomorrow)
    assert set(stack.secrets.accepted("A")) == {"new"}


def test_the_action_key_is_one_that_standard_webhooks_takes(stack):
    assert stack.secrets.action_key().startswith("whsec_")
    assert Webhook(stack.secrets.action_key())


def lag_reads(client, patch):
    """From now on reads find what is current now, and no later version."""
    before = client.get_secret_value(SecretId=os.environ["SAMOVAR_OPERATOR_SECRET"])

    def read(**which):
        if "VersionId" in which:
            raise client.exceptions.ResourceNotFoundException({}, "GetSecretValue")
        return before

    patch.setattr(client, "get_secret_value", read)


def test_secrets_set_one_after_another_all_survive_reads_that_lag(stack, monkeypatch):
    with monkeypatch.context() as lag:
        lag_reads(stack.clients.secrets, lag)
        for name in "ABC":
            stack.secrets.put(name, name.lower())
        assert stack.secrets.get("A") == "a"

    assert worker(stack).names() == ["A", "B", "C"]


def test_a_version_that_the_operator_brings_back_is_believed_after_a_while(stack, monkeypatch):
    client = stack.clients.secrets
    before = client.get_secret_value(SecretId=os.environ["SAMOVAR_OPERATOR_SECRET"])
    stack.secrets.put("A", "a")

    later = time.monotonic() + secrets.LAG_SECONDS
    monkeypatch.setattr(secrets.time, "monotonic", lambda: later)
    monkeypatch.setattr(client, "get_secret_value", lambda **_: before)

    assert stack.secrets.names() == []


def test_a_secret_set_between_anothers_read_and_write_survives(stack):
    others = [worker(stack)]

    def come_between(**_):
        if others:
            others.pop().put("A", "a")

    event = "before-parameter-build.secrets-manager.PutSecretValue"
    stack.clients.secrets.meta.events.register(event, come_between)
    try:
        stack.secrets.put("B", "b")
    finally:
        stack.clients.secrets.meta.events.unregister(event, come_between)

    assert worker(stack).names() == ["A", "B"]


def pin_stage(client, patch):
    """From now on the current stage gives this version, while later ones can be read by id."""
    read = client.get_secret_value
    before = read(SecretId=os.environ["SAMOVAR_OPERATOR_SECRET"])
    patch.setattr(
        client, "get_secret_value", lambda **at: read(**at) if "VersionId" in at else before
    )


def test_secrets_set_by_several_workers_survive_a_stage_that_lags(stack, monkeypatch):
    with monkeypatch.context() as lag:
        pin_stage(stack.clients.secrets, lag)
        for name in "ABC":
            worker(stack).put(name, name.lower())

    assert worker(stack).names() == ["A", "B", "C"]


def test_a_secret_set_after_a_rollback_builds_on_what_was_brought_back(stack, monkeypatch):
    later = time.time() + secrets.LAG_SECONDS + 5
    with monkeypatch.context() as rollback:
        pin_stage(stack.clients.secrets, rollback)
        stack.secrets.put("A", "a")
        rollback.setattr(secrets.time, "time", lambda: later)
        worker(stack).put("B", "b")

    assert worker(stack).names() == ["B"]
