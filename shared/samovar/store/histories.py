"""Each owner's index of conversations.

Owners share a few partitions, so that retention can visit every row without reading any log.
The table's index holds the same rows by when they began, for the console. It costs one write unit
when a conversation opens, and a row that is removed leaves it too.
"""

import heapq
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from samovar.conversation.parts import Rating
from samovar.conversation.people import is_operator
from samovar.store.table import ConditionFailed, Record, Table, digest, key, number, text

SHARDS = 64
# Each of the index's partitions takes about 1,000 new conversations a second.
LISTINGS = 4
ROW_EXISTS = "attribute_exists(PK)"
RATING_CHANGES = {
    "up": "ADD liked :turn DELETE disliked :turn",
    "down": "ADD disliked :turn DELETE liked :turn",
    None: "DELETE liked :turn, disliked :turn",
}


@dataclass(frozen=True, slots=True)
class Row:
    owner: str
    conversation: str
    # Empty while the conversation has an upload but no message.
    title: str
    used_at: float
    # 0 for a row that the console does not list.
    started_at: float
    # How many turns have each rating.
    liked: int
    disliked: int


def place(owner: str) -> tuple[str, str]:
    """The partition of this owner's rows, and the start of their sort keys."""
    hashed = digest(owner)
    return f"h#{int(hashed, 16) % SHARDS}", f"{hashed}#"


def row_key(owner: str, conversation: str) -> Record:
    partition, prefix = place(owner)
    return key(partition, prefix + conversation)


def row(record: Record) -> Row:
    conversation = text(record, "SK").partition("#")[2]
    times = number(record, "used"), number(record, "started")
    liked, disliked = (len(record.get(name, {}).get("SS", ())) for name in ("liked", "disliked"))
    return Row(text(record, "whose"), conversation, text(record, "title"), *times, liked, disliked)


class StoredHistories:
    def __init__(self, table: Table) -> None:
        self._table = table

    def touch(self, owner: str, conversation: str, title: str | None = None) -> None:
        values: dict[str, str | float] = {":owner": owner, ":now": time.time()}
        sets = "whose = :owner, used = :now"
        if title is not None:
            values[":title"] = title
            sets += ", title = :title"
        if title and not is_operator(owner):
            values[":listing"] = str(int(digest(conversation), 16) % LISTINGS)
            sets += ", listing = :listing, started = if_not_exists(started, :now)"
        self._table.update(row_key(owner, conversation), values, sets)

    def rate(self, owner: str, conversation: str, turn: int, rating: Rating | None) -> None:
        at, change = row_key(owner, conversation), RATING_CHANGES[rating]
        values: dict[str, str | set[str]] = {":owner": owner, ":turn": {str(turn)}}
        with suppress(ConditionFailed):
            self._table.update(at, values, "whose = :owner", change, ROW_EXISTS)

    def remove(self, owner: str, conversation: str) -> bool:
        return self._table.delete(row_key(owner, conversation))

    def all(self, owner: str) -> list[Row]:
        """The last used first."""
        partition, prefix = place(owner)
        rows = map(row, self._table.query(partition, prefix, prefix + "~"))
        return sorted(rows, key=lambda found: found.used_at, reverse=True)

    def recent(self, before: float | None, page_size: int) -> Iterator[Row]:
        """Everyone's rows but the Playground's, the last begun first."""
        end = time.time() + 3600 if before is None else before  # Clocks differ a little.
        listings = (map(row, self._table.recent(str(n), end, page_size)) for n in range(LISTINGS))
        return iter(heapq.merge(*listings, key=lambda found: found.started_at, reverse=True))

    def shard(self, shard: int) -> Iterator[Row]:
        return map(row, self._table.query(f"h#{shard}"))
