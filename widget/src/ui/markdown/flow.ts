import { useLayoutEffect, useState } from "preact/hooks";

// A little longer than the time between two posts, so that the text does not halt before the next.
const SPREAD_MS = 260;
const STEP_MS = 25;
// After a step the thread rests for half the time that it took. That is the host page's share, and
// lets the browser collect garbage in a task of its own: with no rest, it does so within a step.
const LONGEST_REST_MS = 50;
// Bounds the work of one frame, however much arrives at once. The bound rises while the device
// keeps up, and falls when a step and its frame take longer than SLOW_STEP_MS.
const BOUND_CHARS = { lowest: 100, highest: 400, rise: 5 };
const SLOW_STEP_MS = 40;
// Of a first post, this much is shown at once.
const OPENING = /^.{1,100}/su;
// More than this is not a first post but the reply so far, as after a reload. It is shown whole.
const CAUGHT_UP_CHARS = 8000;

/** The part of a growing text to show now: each post is spread over the time until the next. */
export function useFlow(text: string, live: boolean): string {
  const [, redraw] = useState(0);
  const [flow] = useState(() => {
    const opening = live && text.length < CAUGHT_UP_CHARS ? text.match(OPENING)?.[0] : undefined;
    return new Flow(opening ?? text, () => redraw((steps) => steps + 1));
  });
  if (document.hidden || !text.startsWith(flow.shown)) flow.shown = text;

  useLayoutEffect(() => {
    flow.headFor(text);
    return () => flow.headFor(flow.shown);
  }, [text, flow]);

  return flow.shown;
}

export class Flow {
  shown: string;
  readonly #onStep: () => void;
  #goal = "";
  #charsPerMs = 0;
  #bound = BOUND_CHARS.lowest;
  #moving = false;

  constructor(shown: string, onStep: () => void) {
    this.shown = shown;
    this.#onStep = onStep;
  }

  /** `goal` begins with what is shown. */
  headFor(goal: string): void {
    this.#goal = goal;
    const behind = goal.length - this.shown.length;
    if (!behind) return;
    const atOnce = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#charsPerMs = atOnce ? behind : behind / SPREAD_MS;
    if (!this.#moving) void this.#move();
  }

  async #move(): Promise<void> {
    this.#moving = true;
    for (;;) {
      const drawnMs = await untilDrawn();
      this.#bound =
        drawnMs > SLOW_STEP_MS
          ? Math.max(BOUND_CHARS.lowest, this.#bound / 2)
          : Math.min(BOUND_CHARS.highest, this.#bound + BOUND_CHARS.rise);
      const restMs = Math.max(STEP_MS - drawnMs, Math.min(drawnMs / 2, LONGEST_REST_MS));
      await sleep(restMs);
      if (this.shown.length >= this.#goal.length) break;
      this.#step(Math.min(this.#charsPerMs * (drawnMs + restMs), this.#bound));
    }
    this.#moving = false;
  }

  #step(chars: number): void {
    let length = this.shown.length + Math.ceil(chars);
    // Never between the halves of a surrogate pair.
    if ((this.#goal.codePointAt(length - 1) ?? 0) > 0xffff) length++;
    this.shown = this.#goal.slice(0, length);
    this.#onStep();
  }
}

/** Waits until the next frame has been painted, and returns how long that took. */
async function untilDrawn(): Promise<number> {
  const began = performance.now();
  await new Promise((done) => requestAnimationFrame(done));
  await sleep(0);
  return performance.now() - began;
}

function sleep(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}
