"""Whose a conversation is: checking that, handing it over, and deleting it."""

from contextlib import suppress

from samovar.conversation import entries as e
from samovar.conversation.change import Change
from samovar.conversation.delegation import root_of
from samovar.conversation.people import Sender
from samovar.conversation.refusal import Refusal, no_such_conversation
from samovar.conversation.state import State
from samovar.steps.log import Gone, Log
from samovar.steps.services import Services
from samovar.steps.sweep import mark_deleted
from samovar.steps.wake_ups import wake_with_twin


def check_owner(state: State, sender: Sender) -> None:
    if state.owner != sender.owner:
        raise no_such_conversation()


def authorise(services: Services, sender: Sender, conversation: str) -> Log:
    """The log at its head, if it is this sender's. A task belongs to whoever owns its parent."""
    root = Log.at_head(services, root_of(conversation))
    check_owner(root.state, sender)
    if root.conversation == conversation:
        return root
    task = Log.at_head(services, conversation)
    if not task.state.owner:
        raise no_such_conversation()
    return task


def adopt(services: Services, visitor: Sender, user: Sender, conversation: str) -> None:
    """Make a visitor's conversation the user's. The caller has verified both."""
    log = Log.at_head(services, conversation)
    if log.state.task or log.state.owner not in (visitor.owner, user.owner):
        raise no_such_conversation()

    def hand_over(change: Change) -> None:
        if change.state.owner != user.owner:
            check_owner(change.state, visitor)
            change.add(e.Adopted(user.owner))

    # The index comes first, so that nothing of a user's is ever missing from it.
    services.histories.touch(user.owner, conversation, log.state.title)
    try:
        log.commit(hand_over)
    except Refusal:
        services.histories.remove(user.owner, conversation)
        raise
    wake_with_twin(log)  # Its running tasks are told too.
    for rated in log.entries_since(1, e.Rated):
        services.histories.rate(user.owner, conversation, rated.turn, rated.rating)
    services.histories.remove(visitor.owner, conversation)


def delete(services: Services, sender: Sender, conversation: str) -> Log:
    """Close the conversation for good. The park worker then empties it, or `sweep(log)` does."""
    log = Log.at_head(services, conversation)
    if log.state.task or not (log.state.deleted or log.state.owner == sender.owner):
        if services.histories.remove(sender.owner, conversation) and not log.state.seq:
            # It never had a message. Only that row led to its uploads.
            services.commits.purge(conversation)
        raise no_such_conversation()
    was_deleted = log.state.deleted

    def close(change: Change) -> None:
        check_owner(change.state, sender)
        mark_deleted(change)

    with suppress(Gone):
        log.commit(close)
    # A repeat finishes what the first try began, though it cannot tell whose this was.
    wake_with_twin(log)
    services.histories.remove(sender.owner, conversation)
    if was_deleted:
        raise no_such_conversation()
    return log
