"""What is held about a user: listing it, exporting it and erasing it."""

import json
from collections.abc import Iterator
from contextlib import suppress

from samovar.agent.settings import Agent
from samovar.conversation.content import Json
from samovar.conversation.people import Sender, is_operator
from samovar.conversation.refusal import Refusal
from samovar.files.records import Folder
from samovar.steps.sweep import sweep
from samovar.store.bucket import NoSuchObject
from samovar.web import ownership, parsing, reading
from samovar.web.bodies import History, Link, MemoryList
from samovar.wiring import Stack

MAX_LISTED = 200
# With the file's id before it, within the 255 bytes that file systems allow.
MAX_ARCHIVED_NAME_BYTES = 200


def agent(stack: Stack, sender: Sender) -> Agent:
    """The settings that this sender is under: an operator tries out the saved draft."""
    return stack.agents.newest(draft=is_operator(sender.owner)).agent


def history(stack: Stack, user: Sender) -> History:
    rows = [row for row in stack.histories.all(user.owner) if row.title][:MAX_LISTED]
    return {
        "conversations": [
            {"id": row.conversation, "title": row.title, "updated_at": row.used_at} for row in rows
        ]
    }


def memory_list(stack: Stack, user: Sender) -> MemoryList:
    facts = stack.memories.all(user.owner)
    return {"memories": [{"id": id, "fact": fact} for id, fact in facts.items()]}


def forget(stack: Stack, user: Sender, id: str) -> None:
    if id not in stack.memories.all(user.owner):
        raise Refusal("not_found", "There is no such memory.")
    stack.memories.forget(user.owner, id)


def transcript(stack: Stack, sender: Sender, conversation: str) -> Json:
    """The whole conversation, and under `tasks` that of each of its sub-agents."""
    whole = reading.whole(stack.services, sender, conversation)
    tasks = []
    for part in (part for turn in whole["turns"] for part in turn["parts"]):
        for task in part.get("tasks", ()):
            # One that has yet to start has no log.
            with suppress(Refusal):
                tasks.append(transcript(stack, sender, task["conversation"]))
    title = whole.get("title", "")
    return {"id": conversation, "title": title, "turns": whole["turns"], "tasks": tasks}


def export_link(stack: Stack, sender: Sender, conversation: str) -> Link:
    """A link, because a function's answer cannot pass 6 MB."""
    exported = transcript(stack, sender, conversation)
    key = f"exports/{conversation}/transcript.json"
    stack.bucket.put(key, parsing.encode(exported))
    seconds = agent(stack, sender).attachments.link_lifetime
    name = f"conversation-{conversation}.json"
    url = stack.bucket.download_link(key, name, "application/json", seconds)
    return {"url": url, "expires_in": seconds}


def export_user(stack: Stack, id: str) -> Iterator[tuple[str, bytes]]:
    """The paths and contents of an archive, made one at a time."""
    user = Sender(f"u:{id}")
    yield "user.json", parsing.encode({"user": id, **memory_list(stack, user)})
    for row in stack.histories.all(user.owner):
        try:
            exported = transcript(stack, user, row.conversation)
        except Refusal:
            continue
        folder = f"conversations/{row.conversation}"
        yield f"{folder}/transcript.json", parsing.encode(exported)
        # The log also has what the transcript leaves out: claims, notes and recalled memories.
        commits = [json.loads(item.entries) for item in stack.commits.read(row.conversation, 1)]
        yield f"{folder}/log.json", parsing.encode(commits)
        messages = [turn["message"] or {} for turn in exported["turns"]]
        for file in {f["id"]: f for m in messages for f in m.get("files", ())}.values():
            key = Folder.kept(row.conversation, file["id"]).key("original")
            # The end of a long name is kept, for its extension. The transcript has all of it.
            name = file["name"].encode()[-MAX_ARCHIVED_NAME_BYTES:].decode(errors="ignore")
            with suppress(NoSuchObject):
                yield f"{folder}/files/{file['id']}-{name}", stack.bucket.get(key)


def erase_user(stack: Stack, id: str) -> tuple[int, int]:
    """Give how many conversations and memories there were. A repeat finishes what is left."""
    owner = f"u:{id}"
    rows = stack.histories.all(owner)
    conversations = sum(discard(stack, owner, row.conversation) for row in rows)
    # Afterwards, so that no conversation is left to save another.
    memories = stack.memories.all(owner)
    for memory in memories:
        stack.memories.forget(owner, memory)
    return conversations, len(memories)


def discard(stack: Stack, owner: str, conversation: str) -> bool:
    """Remove a history row and all that it stands for. False if that was no conversation."""
    try:
        log = ownership.delete(stack.services, Sender(owner), conversation)
    except Refusal:
        # It never had a message, or has since been deleted or adopted.
        return False
    sweep(log)
    return True
