// A browser keeps drawing what is within one and a half windows of the view.
const WINDOWS_AWAY = 1.6;

/**
 * A ref that lets the browser skip an element while it is out of view. That begins only once it
 * has been laid out, so that it keeps its true height and the scroll position never jumps.
 */
export function skipOffscreen(element: HTMLElement | null): void {
  if (!element) return;
  element.toggleAttribute("data-settled", true);
  const size = new ResizeObserver(() => {
    if (!element.offsetHeight) return;
    size.disconnect();
    skipOnceAway(element);
  });
  size.observe(element);
}

/** Any nearer, it would be skipped and taken up again within one long frame. */
function skipOnceAway(element: HTMLElement): void {
  const nearness = new IntersectionObserver(
    (entries) => {
      if (entries.at(-1)?.isIntersecting) return;
      nearness.disconnect();
      element.toggleAttribute("data-skipped", true);
      layOutNow(element);
    },
    { root: element.closest(".scroller"), rootMargin: `${WINDOWS_AWAY * innerHeight}px` },
  );
  nearness.observe(element);
}

/** Leaves the next frame only the painting: two short tasks in place of a long one. */
function layOutNow(element: HTMLElement): void {
  void element.offsetHeight;
}

/** The same in a task of its own, which goes before the frame. Safari leaves it to the frame. */
export function layOutNext(element: HTMLElement): void {
  // The host page may have its own global of this name.
  void globalThis.scheduler?.postTask?.(() => layOutNow(element), { priority: "user-blocking" });
}
