"""The stores, in memory. The contract suite holds them to the same promises as the real ones."""

from collections import Counter, defaultdict

from samovar.agent.settings import Revision
from samovar.conversation.refusal import Refusal
from samovar.store.interfaces import Item


def up_to(max_bytes, items):
    kept, total = [], 0
    for item in items:
        kept.append(item)
        total += len(item.entries.encode())
        if max_bytes is not None and total > max_bytes:
            break
    return kept


class MemoryCommits:
    def __init__(self):
        self.logs = defaultdict(dict)

    def append(self, conversation, item):
        return self.logs[conversation].setdefault(item.seq, item).id == item.id

    def head(self, conversation):
        log = self.logs.get(conversation)
        return log[max(log)] if log else None

    def read(self, conversation, first, last=None, max_bytes=None):
        log = self.logs.get(conversation, {})
        end = max(log, default=0) if last is None else min(last, max(log, default=0))
        items = [log[seq] for seq in range(first, end + 1) if seq in log]
        return items if max_bytes is None else up_to(max_bytes, items)

    def read_back(self, conversation, last, count, max_bytes):
        items = self.read(conversation, 1, last)[::-1][:count]
        return up_to(max_bytes, items)[::-1]

    def blank(self, conversation, first, last):
        for seq in range(first, last + 1):
            self.logs[conversation][seq] = Item(seq, "", "", "")

    def purge(self, conversation):
        """Nothing here has a body outside its item."""


class MemoryLeases:
    def __init__(self):
        self.until = {}

    def renew(self, attempt, until):
        self.until[attempt] = until

    def expiry(self, attempt):
        return self.until.get(attempt, 0)


class MemoryAgents:
    def __init__(self, is_stale=lambda: False):
        self.revisions, self.is_stale = {}, is_stale

    def publish(self, agent, mcp_actions=(), *, draft=False):
        number = min([0, *self.revisions]) - 1 if draft else max([0, *self.revisions]) + 1
        self.revisions[number] = Revision(number=number, agent=agent, mcp_actions=list(mcp_actions))
        return self.revisions[number]

    def newest(self, *, draft=False, fresh=False):
        if number := (min if draft else max)([0, *self.revisions]):
            is_behind = number > 1 and not fresh and self.is_stale()
            return self.revisions[number - is_behind]
        raise Refusal("not_published", "The assistant has not been published yet.")

    def get(self, number):
        if number not in self.revisions:
            raise Refusal("not_found", f"There is no revision {number}.")
        return self.revisions[number]


class MemorySpending:
    """Holds each owner to the limits on messages and tokens; addresses are not modelled."""

    def __init__(self, now):
        self.now = now
        self.messages = defaultdict(set)
        self.tokens = Counter()

    def admit(self, sender, message, limits):
        self.check(sender, limits)
        sent = self.messages[sender.owner, self.now() // 60]
        if message not in sent and len(sent) >= limits.messages_per_minute:
            raise Refusal("rate_limited", "Too many messages.", 60)
        sent.add(message)

    def admit_change(self, sender, change):
        """No step depends on the rate of ratings."""

    def check(self, sender, limits):
        if self.tokens[sender.owner] >= limits.tokens_per_day:
            raise Refusal("budget_spent", "Today's allowance is used up.")

    def spend(self, sender, tokens, *_):
        self.tokens[sender.owner] += tokens


class MemoryHistories:
    def __init__(self):
        self.titles = {}

    def touch(self, owner, conversation, title=None):
        self.titles[owner, conversation] = title or self.titles.get((owner, conversation))

    def rate(self, owner, conversation, turn, rating):
        """No step reads a rating from the index."""

    def remove(self, owner, conversation):
        return self.titles.pop((owner, conversation), None) is not None


class MemoryMemories:
    def __init__(self):
        self.facts = defaultdict(dict)

    def all(self, owner):
        return dict(self.facts[owner])

    def put(self, owner, id, fact):
        self.facts[owner][id] = fact

    def forget(self, owner, id):
        self.facts[owner].pop(id, None)


class MemoryFiles:
    def __init__(self):
        self.files = {}

    def add(self, attachment, text="", data=b""):
        self.files[attachment.id] = attachment, text, data

    def attach(self, sender, conversation, ids, policy):
        return [self.files[id][0] for id in ids]

    def data(self, conversation, file):
        return file.media_type, self.files[file.id][2]

    def text(self, conversation, file):
        return self.files[file.id][1]
