import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { selectionIn } from "./follow";

const WINDOWS_AWAY = 10;

/** The height of an element that is far enough from view to be emptied, and otherwise undefined. */
export function useShelf(element: RefObject<HTMLElement | null>, allowed: boolean) {
  const [height, setHeight] = useState<number>();

  useEffect(() => {
    const box = element.current;
    const root = box?.closest(".scroller");
    if (!allowed || !box || !root) return;
    const isSelected = () => selectionIn(root)?.intersectsNode(box);
    const nearness = new IntersectionObserver(
      (entries) => {
        if (entries.at(-1)?.isIntersecting) return setHeight(undefined);
        // In a closed panel nothing has a height. A slot is a host's view, which may hold any state.
        if (!box.offsetHeight || box.querySelector("slot") || isSelected()) return;
        // Not its rectangle, which a transform would scale, nor `offsetHeight`, which is rounded.
        setHeight(Number.parseFloat(getComputedStyle(box).height));
      },
      { root, rootMargin: `${WINDOWS_AWAY * innerHeight}px` },
    );
    const fillIfSelected = () => isSelected() && setHeight(undefined);
    nearness.observe(box);
    document.addEventListener("selectionchange", fillIfSelected);
    return () => {
      nearness.disconnect();
      document.removeEventListener("selectionchange", fillIfSelected);
      setHeight(undefined);
    };
  }, [element, allowed]);

  return allowed ? height : undefined;
}
