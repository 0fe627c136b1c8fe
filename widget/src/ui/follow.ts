import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

const NEAR_PX = 24;

/**
 * Keeps a scroller at its end as its one child grows, until the user scrolls up or selects text.
 * Following resumes when they return to the end.
 */
export function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const [away, setAway] = useState(false);
  const follower = useMemo(() => {
    let following = true;
    let top = 0;
    const distance = (box: Element) => box.scrollHeight - box.clientHeight - box.scrollTop;
    function onScroll(box: Element) {
      if (box.scrollTop < top && distance(box) > 2) following = false;
      else if (box.scrollTop > top && distance(box) < NEAR_PX) following = true;
      top = box.scrollTop;
      setAway(!following && distance(box) > NEAR_PX * 3);
    }
    function toEnd() {
      const box = scroller.current;
      if (!box) return;
      following = true;
      box.scrollTop = box.scrollHeight;
      top = box.scrollTop;
      setAway(false);
    }
    function onResize(box: Element) {
      if (!box.clientHeight) return;
      onScroll(box);
      if (distance(box) <= 2) following = true;
      else if (selectionIn(box)) following = false;
      if (following) toEnd();
    }
    function letGo() {
      following = false;
    }
    /** A move that makes up for a change above, and so says nothing of what the reader wants. */
    function keepPlace(box: Element, fromEnd: number) {
      box.scrollTop = box.scrollHeight - fromEnd;
      top = box.scrollTop;
    }
    return { onScroll, onResize, toEnd, letGo, keepPlace };
  }, []);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    const observer = new ResizeObserver(() => follower.onResize(box));
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.onscroll = () => follower.onScroll(box);
    return () => observer.disconnect();
  }, [follower]);

  return { scroller, away, ...follower };
}

/** The selected text, if it begins inside `box`. */
export function selectionIn(box: Element): Range | undefined {
  const shadowRoots = [box.getRootNode() as ShadowRoot];
  const [ends] = getSelection()?.getComposedRanges?.({ shadowRoots }) ?? [];
  if (!ends || ends.collapsed || !box.contains(ends.startContainer)) return undefined;
  const range = new Range();
  range.selectNodeContents(box);
  range.setStart(ends.startContainer, ends.startOffset);
  if (box.contains(ends.endContainer)) range.setEnd(ends.endContainer, ends.endOffset);
  return range;
}
