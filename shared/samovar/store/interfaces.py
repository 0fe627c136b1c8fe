"""What the steps need of the world. One contract suite holds AWS and the simulation to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from samovar.agent.settings import Attachments, Limits, Revision
from samovar.conversation.attachment import Attachment
from samovar.conversation.due import Queue as Queue
from samovar.conversation.parts import Rating
from samovar.conversation.people import Sender
from samovar.conversation.tally import Tally


@dataclass(frozen=True, slots=True)
class Item:
    """A commit as it is stored. All but `seq` is empty in the stub that a deletion leaves."""

    seq: int
    id: str
    entries: str
    state: str


@dataclass(frozen=True, slots=True)
class WakeUp:
    conversation: str
    # Set on a twin: when it was meant to arrive.
    twin_due: float | None = None


class Commits(Protocol):
    """Reads are consistent and whole, however many pages or large bodies they take."""

    def append(self, conversation: str, item: Item) -> bool:
        """Store the item unless its place is taken. True if this commit's id is there now."""

    def head(self, conversation: str) -> Item | None:
        """The newest item, perhaps without its entries."""

    def read(
        self, conversation: str, first: int, last: int | None = None, max_bytes: int | None = None
    ) -> list[Item]:
        """Items in order, stopping after the one whose entries pass `max_bytes` in all."""

    def read_back(self, conversation: str, last: int, count: int, max_bytes: int) -> list[Item]:
        """Up to `count` items that end at `last`, in order, with the same bound on size."""

    def blank(self, conversation: str, first: int, last: int) -> None:
        """Overwrite these items with stubs that expire."""

    def purge(self, conversation: str) -> None:
        """Remove all that the bucket holds for this conversation: bodies, files and exports."""


class Leases(Protocol):
    def renew(self, attempt: str, until: float) -> None: ...

    def expiry(self, attempt: str) -> float:
        """When the last renewal runs out; 0 if there was none."""


class Queues(Protocol):
    def send(self, queue: Queue, wake_ups: Sequence[tuple[WakeUp, int]]) -> None:
        """Send each with its delay in seconds, in one batch. Raises unless all were accepted."""


class Sockets(Protocol):
    def post(self, connection: str, frame: bytes) -> Literal["sent", "failed", "gone"]:
        """One short try, which never raises."""


class Agents(Protocol):
    def newest(self, *, draft: bool = False, fresh: bool = False) -> Revision:
        """Cached for a moment unless `fresh`. Raises a Refusal if there is none."""

    def get(self, number: int) -> Revision: ...


class Secrets(Protocol):
    def get(self, name: str) -> str | None:
        """One of the operator's secrets, cached briefly."""

    def action_key(self) -> str:
        """The Standard Webhooks key that signs calls to HTTP actions."""


class Spending(Protocol):
    def admit(self, sender: Sender, message: str, limits: Limits) -> None:
        """Count a message, once however often it is named. Raises a Refusal past any limit."""

    def admit_change(self, sender: Sender, change: str) -> None:
        """Count a rating or a rename, which would otherwise grow a log without limit."""

    def check(self, sender: Sender, limits: Limits) -> None:
        """Raise a Refusal if a budget of tokens is spent. Totals are cached briefly."""

    def spend(self, sender: Sender, tokens: int, tally: Tally | None = None) -> None:
        """Count the tokens, and add the tally to the agent's figures for the day."""


class Histories(Protocol):
    """Each owner's index of conversations, by which they are listed, exported and erased."""

    def touch(self, owner: str, conversation: str, title: str | None = None) -> None:
        """Create the row or mark it as used now, and set the title if one is given."""

    def rate(self, owner: str, conversation: str, turn: int, rating: Rating | None) -> None:
        """Note it in the row, if there is one, for the operator's list."""

    def remove(self, owner: str, conversation: str) -> bool:
        """Give whether there was a row."""


class Memories(Protocol):
    def all(self, owner: str) -> dict[str, str]:
        """Facts by id, oldest first."""

    def put(self, owner: str, id: str, fact: str) -> None: ...

    def forget(self, owner: str, id: str) -> None: ...


class Files(Protocol):
    """`conversation` is always a root: a task has no files of its own.

    A file that has gone from the bucket reads as empty, so that it cannot fail later turns.
    """

    def attach(
        self, sender: Sender, conversation: str, ids: Sequence[str], policy: Attachments
    ) -> list[Attachment]:
        """Keep these finished uploads for good. Raises a Refusal that names any that is unfit."""

    def data(self, conversation: str, file: Attachment) -> tuple[str, bytes]:
        """The media type and bytes to give a model, for a file that has `file_tokens`."""

    def text(self, conversation: str, file: Attachment) -> str:
        """The text of a file that has `text_tokens`."""
