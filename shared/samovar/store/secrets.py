"""Secrets Manager, cached briefly. A key that was rotated out still verifies what it signed."""

import json
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from samovar.store.clients import Clients

# Our own keys change only by rotation, which a signature that fails brings to light.
KEY_SECONDS = 300
# Such a signature sends us back to Secrets Manager no more often than this.
RECHECK_SECONDS = 1
# For how long the operator's backend may go on signing with a secret that was replaced.
GRACE_SECONDS = 86_400
# Reads are eventually consistent: a version that we replaced is disbelieved for this long.
LAG_SECONDS = 60
PUT_TRIES, PUT_PAUSE_SECONDS = 10, 0.2


@dataclass(frozen=True, slots=True)
class Version:
    id: str
    value: str = field(repr=False)
    created_at: float
    read_at: float


class StoredSecrets:
    def __init__(
        self, clients: Clients, cache_seconds: float, *, operator: str, action: str, token: str
    ) -> None:
        self._cache_seconds = cache_seconds
        self._recheck_seconds = min(cache_seconds, RECHECK_SECONDS)
        self._clients = clients
        self._operator = operator
        self._action = action
        self._token = token
        self._versions: dict[tuple[str, str], Version] = {}
        self._written: Version | None = None
        self._replaced: set[str] = set()

    def get(self, name: str) -> str | None:
        asked_at = time.monotonic()
        version = self._version(self._operator, max_age=self._cache_seconds)
        if name not in named(version) and version.read_at < asked_at:
            version = self._version(self._operator, max_age=0)
        return named(version).get(name)

    def names(self) -> list[str]:
        return sorted(named(self._version(self._operator, max_age=0)))

    def put(self, name: str, value: str) -> None:
        for _ in range(PUT_TRIES - 1):
            try:
                return self._put(name, value)
            except self._clients.secrets.exceptions.ResourceExistsException:
                time.sleep(PUT_PAUSE_SECONDS)
        return self._put(name, value)

    def _put(self, name: str, value: str) -> None:
        """A version's id follows from the one that it replaces, so only one of two writers wins."""
        current = self._version(self._operator, max_age=0)
        replaced = {current.id}
        id = successor_id(current)
        while successor := self._read(self._operator, VersionId=id):
            if time.time() - successor.created_at > LAG_SECONDS:
                # Too old for a read to have missed: the operator went back to an earlier version.
                id = str(uuid.uuid4())
                break
            current, id = successor, successor_id(successor)
            replaced.add(current.id)
        values = named(current)
        # A needless version would push out the previous one, and so cut a rotation short.
        if values.get(name) != value:
            text = json.dumps(values | {name: value})
            self._clients.secrets.put_secret_value(
                SecretId=self._operator, SecretString=text, ClientRequestToken=id
            )
            self._written = Version(id, text, time.time(), time.monotonic())
            self._replaced |= replaced
            self._versions.clear()

    def action_key(self) -> str:
        return f"whsec_{self._version(self._action, max_age=self._cache_seconds).value}"

    def token_keys(self) -> Iterator[str]:
        """The key to sign with and then, fetched only if asked for, the others that may verify."""
        yield self._version(self._token).value
        yield self._version(self._token, max_age=self._recheck_seconds).value
        if previous := self._version(self._token, "AWSPREVIOUS", self._recheck_seconds).value:
            yield previous

    def accepted(self, name: str) -> Iterator[str]:
        """Likewise, each value of an operator's secret that a signature may have been made with."""
        if value := self.get(name):
            yield value
        current = self._version(self._operator, max_age=self._recheck_seconds)
        if not (value := named(current).get(name)):
            return
        yield value
        if time.time() - current.created_at < GRACE_SECONDS:
            previous = self._version(self._operator, "AWSPREVIOUS", self._recheck_seconds)
            if value := named(previous).get(name):
                yield value

    def _version(
        self, secret: str, stage: str = "AWSCURRENT", max_age: float = KEY_SECONDS
    ) -> Version:
        now = time.monotonic()
        version = self._versions.get((secret, stage))
        if version and now - version.read_at < max_age:
            return version
        version = self._read(secret, VersionStage=stage) or Version("", "", 0, now)
        is_outdated = stage == "AWSCURRENT" and version.id in self._replaced
        if is_outdated and self._written and now < self._written.read_at + LAG_SECONDS:
            version = replace(self._written, read_at=now)
        self._versions[secret, stage] = version
        return version

    def _read(self, secret: str, **which: str) -> Version | None:
        client, now = self._clients.secrets, time.monotonic()
        try:
            found = client.get_secret_value(SecretId=secret, **which)
        except client.exceptions.ResourceNotFoundException:
            if which.get("VersionStage") == "AWSCURRENT":
                raise
            return None
        created_at = found["CreatedDate"].timestamp()
        return Version(found["VersionId"], found["SecretString"], created_at, now)


def successor_id(version: Version) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, version.id))


def named(version: Version) -> dict[str, str]:
    return dict(json.loads(version.value or "{}"))
