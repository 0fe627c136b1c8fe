"""The one DynamoDB table: its keys, its format version and its pages.

| PK                  | SK                     | holds                           |
| ------------------- | ---------------------- | ------------------------------- |
| c#<conversation>    | <seq>                  | a commit                        |
| r#published, drafts | <number>               | a revision                      |
| l#<attempt digest>  | lease                  | when a renewed lease runs out   |
| s#<digest>          | <what>#<day>           | a rate and a day's tokens       |
| h#<shard>           | <owner digest>#<id>    | a row of an owner's history     |
| m#<owner digest>    | <id>                   | a memory                        |
| o#audit             | <time>-<random>        | what an operator did            |
| o#sign-ins          | <nonce>                | a spent link, and its session   |
"""

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from typing import Any

from samovar.store.clients import Clients

# In DynamoDB's own typed JSON.
type Record = dict[str, Any]

FORMAT = 1


class UnknownFormat(Exception):
    """The item was written by a newer Samovar than the one that is running."""


class ConditionFailed(Exception):
    def __init__(self, found: Record) -> None:
        super().__init__("the item is not as the write expected")
        self.found = found


def digest(text: str, size: int = 16) -> str:
    """A stand-in of fixed length, which is safe in any key."""
    return blake2b(text.encode(), digest_size=size).hexdigest()


def key(partition: str, sort: str) -> Record:
    return {"PK": {"S": partition}, "SK": {"S": sort}}


def typed(values: Mapping[str, str | float | set[str]]) -> Record:
    return {name: _typed(value) for name, value in values.items()}


def _typed(value: str | float | set[str]) -> Record:
    if isinstance(value, set):
        return {"SS": list(value)}
    return {"S": value} if isinstance(value, str) else {"N": repr(value)}


def text(record: Record, name: str) -> str:
    return str(record[name]["S"]) if name in record else ""


def number(record: Record, name: str) -> float:
    return float(record[name]["N"]) if name in record else 0


def readable(record: Record) -> Record:
    if number(record, "v") > FORMAT:
        raise UnknownFormat
    return record


class Table:
    def __init__(self, clients: Clients, name: str) -> None:
        self._clients = clients
        self._name = name

    def get(self, at: Record) -> Record:
        """The item, or nothing if there is none."""
        found = self._clients.dynamodb.get_item(TableName=self._name, Key=at, ConsistentRead=True)
        return readable(found.get("Item", {}))

    def glance(self, keys: list[Record]) -> list[Record]:
        """Those of these items that one cheap call can find. They may be a moment old."""
        found = self._clients.dynamodb.batch_get_item(RequestItems={self._name: {"Keys": keys}})
        return [readable(record) for record in found["Responses"].get(self._name, [])]

    def put(self, at: Record, values: Mapping[str, str | float], when: str = "") -> None:
        self._write(self._clients.dynamodb.put_item, when, Item=at | typed({"v": FORMAT, **values}))

    def update(
        self,
        at: Record,
        values: Mapping[str, str | float | set[str]],
        sets: str,
        rest: str = "",
        when: str = "",
    ) -> Record:
        """Give the item as it is afterwards. `#ttl` stands for `ttl`, which is a reserved word."""
        answer = self._write(
            self._clients.dynamodb.update_item,
            when,
            Key=at,
            UpdateExpression=f"SET v = :v, {sets} {rest}".strip(),
            ExpressionAttributeValues=typed({":v": FORMAT, **values}),
            ReturnValues="ALL_NEW",
            **({"ExpressionAttributeNames": {"#ttl": "ttl"}} if "#ttl" in sets else {}),
        )
        return dict(answer["Attributes"])

    def delete(self, at: Record) -> bool:
        """Give whether there was an item."""
        dynamodb = self._clients.dynamodb
        deleted = dynamodb.delete_item(TableName=self._name, Key=at, ReturnValues="ALL_OLD")
        return bool(deleted.get("Attributes"))

    def query(
        self,
        partition: str,
        first: str = "!",
        last: str = "~",
        *,
        backwards: bool = False,
        page_size: int | None = None,
    ) -> Iterator[Record]:
        """Every item from `first` to `last`. A page is fetched only when it is reached."""
        request: Record = {
            "TableName": self._name,
            "KeyConditionExpression": "PK = :partition AND SK BETWEEN :first AND :last",
            "ExpressionAttributeValues": typed(
                {":partition": partition, ":first": first, ":last": last}
            ),
            "ConsistentRead": True,
            "ScanIndexForward": not backwards,
            **({"Limit": page_size} if page_size else {}),
        }
        return self._pages(request)

    def recent(self, partition: str, before: float, page_size: int) -> Iterator[Record]:
        """Items of the one index, by falling `started`. They may be a moment old."""
        values = typed({":partition": partition, ":before": before})
        return self._pages(
            {
                "TableName": self._name,
                "IndexName": "recent",
                "KeyConditionExpression": "listing = :partition AND started < :before",
                "ExpressionAttributeValues": values,
                "ScanIndexForward": False,
                "Limit": page_size,
            }
        )

    def _pages(self, request: Record) -> Iterator[Record]:
        while True:
            page = self._clients.dynamodb.query(**request)
            yield from map(readable, page["Items"])
            if "LastEvaluatedKey" not in page:
                return
            request["ExclusiveStartKey"] = page["LastEvaluatedKey"]

    def _write(self, operation: Any, when: str, **request: Any) -> Any:
        if when:
            request.update(ConditionExpression=when, ReturnValuesOnConditionCheckFailure="ALL_OLD")
        try:
            return operation(TableName=self._name, **request)
        except self._clients.dynamodb.exceptions.ConditionalCheckFailedException as error:
            response: Any = error.response
            raise ConditionFailed(response.get("Item", {})) from None
