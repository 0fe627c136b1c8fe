import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Message, TurnView } from "../client";
import { isLive, isRunning } from "../client/turns";
import { useAnnouncements } from "./announce";
import { useAround } from "./context";
import { Button, Dots, IconButton } from "./controls";
import { selectionIn, useFollow } from "./follow";
import { useLasting, useRequest, useStore } from "./hooks";
import { Icon } from "./icons";
import { UserMessage } from "./message";
import { Page } from "./page";
import { Reminder } from "./reminder";

// However many turns are loaded, only these are drawn at first, and as many again at each request.
const TURNS_AT_ONCE = 20;
// Back at the end, the rest go, one a frame: even unseen, they would slow every frame of a reply.
const PAGES_KEPT = 3;
// Up to this many stay whole wherever the reader is, so that the browser's search finds their text.
const CROWD_TURNS = 100;

export function Transcript({ pending }: { pending: readonly Message[] }) {
  const { conversation, labels } = useAround();
  const { turns, draft, hasOlder, loading } = useStore(conversation.view);
  const { scroller, away, toEnd, letGo, keepPlace } = useFollow();
  const announcer = useAnnouncements(turns);
  const slow = useLasting(loading, 300);

  // The oldest turn drawn stays the same as new ones come, so that nothing moves under a reader.
  const [pagesAsked, setPagesAsked] = useState(1);
  const newestAtFirst = useRef<number>(undefined);
  newestAtFirst.current ??= turns.at(-1)?.id;
  const anchor = turns.findLastIndex(({ id }) => id === newestAtFirst.current) + 1;
  // What is unfinished is drawn however far back it is, and stays once it has ended.
  const pagesHeld = useRef(1);
  const oldestLive = useMemo(() => turns.findIndex(isLive), [turns]);
  const pagesLive = oldestLive < 0 ? 0 : Math.ceil((anchor - oldestLive) / TURNS_AT_ONCE);
  pagesHeld.current = Math.max(pagesHeld.current, pagesLive);
  const pagesBack = Math.max(pagesHeld.current, pagesAsked);
  const start = Math.max(0, anchor - TURNS_AT_ONCE * pagesBack);
  const fromEnd = useRef<number>(undefined);

  async function showEarlier() {
    if (start < TURNS_AT_ONCE && hasOlder) await conversation.loadOlder();
    setPagesAsked(pagesBack + 1);
  }

  useEffect(() => {
    const box = scroller.current;
    if (pagesAsked <= PAGES_KEPT || away || draft || !box || selectionIn(box)) return;
    setPagesAsked(pagesAsked - 1);
  }, [pagesAsked, away, draft, scroller]);

  // Turns that come or go above must not move what is being read, and not every browser sees to that.
  const firstDrawn = turns[start]?.id;
  const drawnBefore = useRef(firstDrawn);
  if (drawnBefore.current !== firstDrawn && drawnBefore.current !== undefined && scroller.current) {
    fromEnd.current = scroller.current.scrollHeight - scroller.current.scrollTop;
  }
  drawnBefore.current = firstDrawn;
  useLayoutEffect(() => {
    const box = scroller.current;
    if (box && fromEnd.current !== undefined) keepPlace(box, fromEnd.current);
    fromEnd.current = undefined;
  });

  const sent = pending.at(-1)?.command.id;
  useLayoutEffect(() => void (sent && toEnd()), [sent, toEnd]);

  const running = turns.find(({ status }) => status === "working") ?? turns.find(isRunning);
  const redone = pending.map(({ command }) =>
    command.type === "say" ? command.replaces : command.turn,
  );
  function placeOf(turn: TurnView) {
    if (turn.replaced_by !== undefined || redone.includes(turn.id)) return "replaced";
    if (turn.status === "queued" && turn !== running) return "behind";
    return turn === turns.at(-1) && !pending.length ? "newest" : "earlier";
  }

  // Pages are counted from the anchor, so a turn stays in its page as others come on either side.
  const pages = [];
  for (let page = -pagesBack; anchor + page * TURNS_AT_ONCE < turns.length; page++) {
    const end = anchor + (page + 1) * TURNS_AT_ONCE;
    if (end <= 0) continue;
    const held = turns.slice(Math.max(0, end - TURNS_AT_ONCE), end);
    pages.push(
      <Page
        key={page}
        turns={held}
        places={held.map(placeOf)}
        draft={held.some(({ id }) => id === draft?.turn) ? draft : null}
        far={end + TURNS_AT_ONCE <= turns.length}
        crowded={turns.length - start > CROWD_TURNS}
      />,
    );
  }

  return (
    <div class="transcript">
      {/* biome-ignore lint/a11y: it scrolls, so keys must reach it; the clicks are its buttons' */}
      <div
        ref={scroller}
        class="scroller"
        role="log"
        aria-live="off"
        aria-label={labels.transcript}
        aria-busy={loading}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: as above
        tabIndex={0}
        // A row that is opened should stay under the pointer.
        onClick={({ target }) => !running && (target as Element).closest(".disclosure") && letGo()}
      >
        <div class="column">
          {slow && <div class="skeleton" role="img" aria-label={labels.loading} />}
          {(start > 0 || hasOlder) && <Earlier key={pagesAsked} onShow={showEarlier} />}
          {pages}
          <div class="turns">
            {pending.map((message, index) => (
              <Pending key={message.command.id} message={message} next={!running && !index} />
            ))}
          </div>
        </div>
      </div>
      {!away && <Reminder turns={turns} scroller={scroller} />}
      {away && (
        <IconButton
          class="jump"
          icon="down"
          label={labels.jumpToLatest}
          onClick={() => {
            toEnd();
            scroller.current?.focus({ preventScroll: true });
          }}
        />
      )}
      <div ref={announcer} class="unseen" role="status" />
    </div>
  );
}

/** Presses itself when it is scrolled into view. */
function Earlier({ onShow }: { onShow: () => Promise<void> }) {
  const { labels } = useAround();
  const [busy, run] = useRequest();
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) row.current?.querySelector("button")?.click();
    });
    if (row.current) observer.observe(row.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={row} class="show-earlier">
      <Button kind="quiet" disabled={busy} onClick={() => run(onShow())}>
        {busy ? labels.loading : labels.earlier}
      </Button>
    </div>
  );
}

function Pending({
  message: { command, files, storedBy },
  next,
}: {
  message: Message;
  next: boolean;
}) {
  const { client, conversation, labels } = useAround();
  const { status } = useStore(client.state);
  const slow = useLasting(storedBy === undefined, status === "online" ? 4000 : 1500);
  const unsent = slow || (status === "offline" && storedBy === undefined);
  const said =
    command.type === "say"
      ? { text: command.text, files }
      : conversation.view.get().turns.findLast(({ id }) => id === command.turn)?.message;
  return (
    <div class="turn" data-status="pending">
      <div class="said">
        {said && <UserMessage text={said.text} files={said.files} />}
        {unsent && (
          <div class="hint with-icon">
            <Icon name="clock" />
            {labels.unsent}
          </div>
        )}
      </div>
      {next && !unsent && (
        <div class="reply">
          <Dots label={labels.working} />
        </div>
      )}
    </div>
  );
}
