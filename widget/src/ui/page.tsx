import { Component } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft, TurnView } from "../client";
import { isLive } from "../client/turns";
import { skipOffscreen } from "./offscreen";
import { useShelf } from "./shelf";
import { type Place, Turn } from "./turn";

interface Props {
  turns: TurnView[];
  places: Place[];
  draft: Draft | null;
  /** Well above the newest turn. */
  far: boolean;
  /** One of so many that it should hold no elements while it is far from view. */
  crowded: boolean;
}

/** A run of turns, which costs nothing to draw or lay out until one of them changes. */
export class Page extends Component<Props> {
  shouldComponentUpdate(next: Props): boolean {
    const { turns, places, draft, far, crowded } = this.props;
    const differs = (turn: TurnView, at: number) =>
      turn !== turns[at] || next.places[at] !== places[at];
    return (
      next.draft !== draft ||
      next.far !== far ||
      next.crowded !== crowded ||
      next.turns.some(differs)
    );
  }

  render(props: Props) {
    return <Turns {...props} />;
  }
}

function Turns({ turns, places, draft, far, crowded }: Props) {
  const box = useRef<HTMLDivElement>(null);
  // Emptying it would lose the focus, and close the rows that the reader has opened.
  const [used, setUsed] = useState(false);
  const height = useShelf(box, far && crowded && !used && !turns.some(isLive));
  useLayoutEffect(() => void (far && skipOffscreen(box.current)), [far]);
  return (
    // biome-ignore lint/a11y: it only takes note of its controls' events
    <div
      ref={box}
      class="turns skippable"
      style={{ height: height && `${height}px` }}
      onClick={() => setUsed(true)}
      onFocusIn={() => setUsed(true)}
    >
      {!height &&
        turns.map((turn, at) => (
          <Turn
            key={turn.id}
            turn={turn}
            draft={draft?.turn === turn.id ? draft : null}
            place={places[at] ?? "earlier"}
          />
        ))}
    </div>
  );
}
