import json
import time

import pytest

from samovar.web import users
from tests.fakes.provider import calls, says
from tests.unit.handlers.functions import invoke, key_in, new_id, sample
from tests.unit.store.aws import everything_stored, object_keys, record_calls


def titles(client):
    return [row["title"] for row in client.http("GET", "/conversations").json["conversations"]]


def test_history_lists_the_last_used_first_with_their_new_titles(functions):
    ada = functions.client("ada")
    first, _, third = (ada.converse(text) for text in ("One", "Two", "Three"))
    ada.upload(new_id())
    functions.frame(ada.command("rename", first, title="Renamed"))
    ada.http("DELETE", f"/conversations/{third}")

    assert titles(ada) == ["Renamed", "Two"]


def test_the_latest_200_are_found_across_several_pages(functions):
    for n in range(260):
        functions.stack.histories.touch("u:ada", new_id(), f"{n} " + "x" * 9000)
    ada, queries = functions.client("ada"), record_calls(functions.stack.clients.dynamodb)

    assert [int(title.split()[0]) for title in titles(ada)] == list(range(259, 59, -1))
    assert queries.count("Query") >= 3


def test_signing_in_hands_over_the_open_conversation_and_its_files(functions):
    visitor, ada, id = functions.client(), functions.client("ada"), new_id()
    file = visitor.upload(id)
    visitor.converse("Before", conversation=id, files=[file])
    proof = {"visitor": visitor.session["visitor"]}

    assert ada.http("POST", f"/conversations/{id}/adopt", {"visitor": "x"}).code == "bad_token"
    assert ada.http("POST", f"/conversations/{id}/adopt", proof).status == 204

    assert titles(ada) == ["Before"]
    for path in (f"/conversations/{id}", f"/conversations/{id}/files/{file}"):
        assert (ada.http("GET", path).status, visitor.http("GET", path).status) == (200, 404)


@pytest.fixture
def ada(functions, provider):
    """She has a conversation with a file and a task, a memory, and an upload never sent."""
    functions.publish(delegation=True)
    ada = functions.client("ada-lovelace")
    ada.id = new_id()
    ada.file = ada.upload(ada.id, "private.txt", b"A private file.")
    ada.upload(new_id(), "private-too.txt", b"A private upload.")
    task = {"title": "Look", "instructions": "A private task."}
    provider.script("fake", calls("delegate", tasks=[task]) + calls("save_memory", fact="private"))
    ada.converse("Some private words. " * 1300, conversation=ada.id, files=[ada.file])
    return ada


def test_an_export_holds_the_conversation_and_its_tasks(functions, ada):
    link = ada.http("GET", f"/conversations/{ada.id}/export").json

    exported = json.loads(functions.stack.bucket.get(key_in(link)))
    assert exported["turns"][0]["message"]["files"][0]["name"] == "private.txt"
    assert exported["tasks"][0]["turns"][0]["message"]["text"] == "A private task."


def test_a_users_export_holds_their_memories_logs_and_files(functions, ada):
    functions.client("bob").converse()

    archive = dict(users.export_user(functions.stack, "ada-lovelace"))

    folder = f"conversations/{ada.id}"
    assert json.loads(archive.pop("user.json"))["memories"][0]["fact"] == "private"
    assert archive.pop(f"{folder}/files/{ada.file}-private.txt") == b"A private file."
    assert set(archive) == {f"{folder}/transcript.json", f"{folder}/log.json"}


def test_a_file_that_has_gone_does_not_stop_a_users_export(functions, ada):
    functions.stack.bucket.delete(f"conversations/{ada.id}/files/{ada.file}/original")

    archive = dict(users.export_user(functions.stack, "ada-lovelace"))

    assert b"private.txt" in archive[f"conversations/{ada.id}/transcript.json"]
    assert not [path for path in archive if "/files/" in path]


def test_an_exported_file_has_a_name_that_a_disk_takes(functions, tmp_path):
    ada, id = functions.client("ada"), new_id()
    ada.converse(conversation=id, files=[ada.upload(id, "請" * 251 + ".txt")])

    for path, content in users.export_user(functions.stack, "ada"):
        (tmp_path / path.rpartition("/")[2]).write_bytes(content)

    assert [file.read_bytes() for file in tmp_path.glob("*請.txt")] == [b"Some notes."]


def test_erasing_a_user_leaves_nothing_of_theirs_and_all_of_anothers(functions, ada):
    ada.http("GET", f"/conversations/{ada.id}/export")
    bob = functions.client("bob")
    bob.converse("Bob's words")

    assert users.erase_user(functions.stack, "ada-lovelace") == (1, 1)

    stored = everything_stored(functions.stack)
    assert ("private" in stored, "ada-lovelace" in stored) == (False, False)
    assert object_keys(functions.stack) == []
    assert titles(bob) == ["Bob's words"]
    assert users.erase_user(functions.stack, "ada-lovelace") == (0, 0)


def test_deleting_a_conversation_that_has_only_an_upload_removes_it(functions):
    ada, id = functions.client("ada"), new_id()
    ada.upload(id)

    functions.client("bob").http("DELETE", f"/conversations/{id}")
    assert object_keys(functions.stack)
    ada.http("DELETE", f"/conversations/{id}")

    assert object_keys(functions.stack) == []
    ada.converse("Hello")
    assert titles(ada) == ["Hello"]


def test_a_reply_that_meets_a_deletion_leaves_the_sweep_what_it_needs(functions, provider, ada):
    def delete_meanwhile(request):
        ada.http("DELETE", f"/conversations/{ada.id}")
        return says("More private words. " * 1300)

    provider.script("fake", delete_meanwhile)
    ada.converse("Go on", conversation=ada.id)

    for conversation in (ada.id, f"{ada.id}~1.1-0"):
        assert {item.state for item in functions.stack.commits.read(conversation, 1)} == {""}
    assert not [key for key in object_keys(functions.stack) if ada.id in key]


def test_the_sweep_deletes_only_what_is_past_the_retention_time(functions, monkeypatch):
    ada = functions.client()
    functions.client("bob").converse("Old private words")
    rated = ada.converse("Old, but still in use")
    later = time.time() + 900
    monkeypatch.setattr(time, "time", lambda: later)
    functions.frame(ada.command("rate", rated, turn=1, rating="up"))
    assert invoke("park", sample("park-sweep")) == {"deleted": 0}

    functions.publish(retention="10m")

    assert invoke("park", sample("park-sweep")) == {"deleted": 1}
    assert "private" not in everything_stored(functions.stack)
    assert ada.http("GET", f"/conversations/{rated}").status == 200
