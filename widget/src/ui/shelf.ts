import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { holdsSelection } from "./follow";

const WINDOWS_AWAY = 10;

/**
 * The height of an element that is far enough from view to be emptied, or undefined if it is not.
 * Unless `mayShelve`, it can only come back.
 */
export function useShelf(element: RefObject<HTMLElement | null>, mayShelve: boolean) {
  const [height, setHeight] = useState<number>();
  const isWatched = mayShelve || height !== undefined;

  useEffect(() => {
    const box = element.current;
    const root = box?.closest(".scroller");
    if (!isWatched || !box || !root) return;
    const nearness = new IntersectionObserver(
      (entries) => {
        if (entries.at(-1)?.isIntersecting) return setHeight(undefined);
        // In a closed panel nothing is near, and nothing has a height.
        if (!box.offsetHeight || holdsSelection(root)) return;
        // Not its rectangle, which a transform would scale, nor `offsetHeight`, which is rounded.
        setHeight(Number.parseFloat(getComputedStyle(box).height));
      },
      { root, rootMargin: `${WINDOWS_AWAY * innerHeight}px` },
    );
    nearness.observe(box);
    return () => nearness.disconnect();
  }, [element, isWatched]);

  return height;
}
