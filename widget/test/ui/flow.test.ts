import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Flow } from "../../src/ui/markdown/flow";

let frameMs: number;
let reducedMotion: boolean;

beforeEach(() => {
  frameMs = 10;
  reducedMotion = false;
  vi.useFakeTimers();
  vi.stubGlobal("requestAnimationFrame", (draw: () => void) => setTimeout(draw, frameMs));
  vi.stubGlobal("matchMedia", () => ({ matches: reducedMotion }));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

function watched() {
  const steps: { at: number; shown: string }[] = [];
  const flow = new Flow("", () => steps.push({ at: performance.now(), shown: flow.shown }));
  const gaps = () => steps.slice(1).map(({ at }, index) => at - (steps[index]?.at ?? 0));
  return { flow, steps, gaps };
}

test("a post is spread over about the time until the next, and then nothing runs", async () => {
  const { flow, steps } = watched();
  flow.headFor("a".repeat(100));
  await vi.advanceTimersByTimeAsync(200);
  expect(flow.shown.length).toBeLessThan(100);
  await vi.advanceTimersByTimeAsync(120);
  expect([flow.shown.length, steps.length, vi.getTimerCount()]).toEqual([100, 10, 0]);
});

test("with reduced motion a post is shown in one step", async () => {
  reducedMotion = true;
  const { flow, steps } = watched();
  flow.headFor("a".repeat(100));
  await vi.runAllTimersAsync();
  expect(steps.map(({ shown }) => shown.length)).toEqual([100]);
});

test("a slow device takes small steps and rests between them, however often posts come", async () => {
  frameMs = 60;
  const { flow, steps, gaps } = watched();
  for (let post = 1; post <= 50; post++) {
    flow.headFor("a".repeat(post * 200));
    await vi.advanceTimersByTimeAsync(20);
  }
  await vi.runAllTimersAsync();
  expect([flow.shown.length, steps.length]).toEqual([10_000, 100]);
  expect(Math.min(...gaps())).toBeGreaterThanOrEqual(90);
});

test("a tab that was hidden for an hour goes on at once", async () => {
  frameMs = 3_600_000;
  const { flow } = watched();
  flow.headFor("a".repeat(100));
  await vi.advanceTimersByTimeAsync(frameMs + 100);
  expect(flow.shown).toHaveLength(100);
});

test("no step ends inside a character", async () => {
  const { flow, steps } = watched();
  flow.headFor("a🍵".repeat(9));
  await vi.runAllTimersAsync();
  expect(steps.length).toBeGreaterThan(5);
  expect(steps.filter(({ shown }) => /\p{Surrogate}/u.test(shown))).toEqual([]);
});

test("it halts when it is told to head for what is shown", async () => {
  const { flow, steps } = watched();
  flow.headFor("a".repeat(10_000));
  await vi.advanceTimersByTimeAsync(60);
  const taken = steps.length;
  flow.headFor(flow.shown);
  await vi.advanceTimersByTimeAsync(60);
  expect([steps.length, vi.getTimerCount()]).toEqual([taken, 0]);
});
