import type { Token } from "marked";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { memo } from "../memo";
import { layOutNext, skipOffscreen } from "../offscreen";
import { Blocks } from "./blocks";
import { draw } from "./draw";
import { useFlow } from "./flow";

const GROUP_CHARS = 2000;

const Block = memo(({ token }: { token: Token }) => draw(token));

interface GroupProps {
  tokens: Token[];
  start: number;
  end: number;
  far: boolean;
}

// A long reply has hundreds of blocks. In groups, a step compares and lays out only the last few.
const Group = memo(({ tokens, start, end, far }: GroupProps) => (
  <div
    class="blocks skippable"
    data-seam={`${tokens[start - 1]?.type} ${tokens[start]?.type}`}
    ref={far ? skipOffscreen : undefined}
  >
    {tokens.slice(start, end).map((token, index) => (
      <Block key={index} token={token} />
    ))}
  </div>
));

export const Markdown = memo(({ text, live }: { text: string; live: boolean }) => {
  const shown = useFlow(text, live);
  const growing = live || shown !== text;
  const [blocks] = useState(() => new Blocks());
  const tail = useMemo(() => blocks.read(shown, growing), [blocks, shown, growing]);
  const root = useRef<HTMLDivElement>(null);
  // Not the first time: the task that mounts a reply is long enough.
  const stepped = growing ? root.current : null;
  useLayoutEffect(() => void (stepped && layOutNext(stepped)));
  const { settled } = blocks;
  const tokens = [...settled, ...tail];
  const groups = [];
  for (let start = 0, end = 0; start < tokens.length; start = end) {
    for (let chars = 0; chars < GROUP_CHARS && end < tokens.length; end++) {
      chars += tokens[end]?.raw.length ?? 0;
    }
    const isSettled = end <= settled.length;
    groups.push(
      <Group
        key={start}
        tokens={isSettled ? settled : tokens}
        start={start}
        end={end}
        far={isSettled && end < tokens.length}
      />,
    );
  }
  return (
    <div ref={root} class="markdown">
      {groups}
    </div>
  );
});
