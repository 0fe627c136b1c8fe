import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChild, h } from "preact";
import { useAround } from "../context";
import { CopyButton } from "../controls";
import { Icon } from "../icons";
import { memo } from "../memo";
import { type ChunkedCode, chunksOf } from "./blocks";
import { decode, safeAddress } from "./text";

const DEEPEST = 24;

/** Text that grows in place. Replacing a text node's data would drop a selection inside it. */
export function run(text: string): ComponentChild {
  return <span ref={writes(text)} />;
}

function writes(text: string) {
  return (element: HTMLElement | null) => {
    const node = element?.firstChild as Text | null;
    if (!element || node?.data === text) return;
    if (node && text.startsWith(node.data)) node.appendData(text.slice(node.length));
    else element.textContent = text;
  };
}

/** A token as elements. Whatever it holds stays text: HTML is shown, and an image is a link. */
export function draw(any: Token, depth = 0): ComponentChild {
  const token = any as MarkedToken;
  if (depth > DEEPEST) return run(token.raw);
  const all = (tokens: Token[]) => tokens.map((inner) => draw(inner, depth + 1));
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{token.tokens ? all(token.tokens) : run(token.text)}</p>;
    case "heading":
      // All of one level, under the turn's own: a model's levels skip, and start anywhere.
      return (
        <h4 dir="auto" class={`level-${token.depth}`}>
          {all(token.tokens)}
        </h4>
      );
    case "blockquote":
      return <blockquote dir="auto">{all(token.tokens)}</blockquote>;
    case "list":
      return h(
        token.ordered ? "ol" : "ul",
        { dir: "auto", ...(token.ordered && numbering(token)) },
        token.items.map((item) =>
          h("li", { class: item.task ? "todo" : undefined }, all(item.tokens)),
        ),
      );
    case "checkbox":
      return <Tick checked={token.checked} />;
    case "code":
      return <Code token={token} />;
    case "table":
      return <Table token={token} cell={all} />;
    case "hr":
    case "br":
      return h(token.type, null);
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, all(token.tokens));
    case "codespan":
      return <code ref={writes(token.text)} />;
    case "link":
      return link(token.href, all(token.tokens));
    case "image":
      return link(token.href, <ImageName text={decode(token.text)} />);
    case "html":
      if (/^<br\s*\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p class="plain">{run(token.text.trimEnd())}</p> : run(token.text);
    case "text":
      return token.tokens ? all(token.tokens) : run(decode(token.raw));
    case "escape":
      return run(token.text);
    default:
      return null;
  }
}

function numbering({ start, items }: Tokens.List) {
  return {
    start: Number(start),
    class: Number(start) + items.length > 10 ? "two-digits" : undefined,
  };
}

function link(href: string, children: ComponentChild): ComponentChild {
  const address = safeAddress(href, location.href);
  if (!address) return children;
  const target = address.startsWith(`${location.origin}/`) ? undefined : "_blank";
  return (
    <a href={address} title={address} target={target} rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

function ImageName({ text }: { text: string }) {
  const { labels } = useAround();
  return [<Icon key="icon" name="image" />, text || labels.image];
}

function Tick({ checked }: { checked: boolean }) {
  const { labels } = useAround();
  return (
    <i class="tick" role="img" aria-label={checked ? labels.checked : labels.unchecked}>
      {checked && <Icon name="check" />}
    </i>
  );
}

const Chunk = memo(({ text }: { text: string }) => run(text));

function Code({ token: { text, lang, chunks = [], rest = text } }: { token: ChunkedCode }) {
  const { labels } = useAround();
  return (
    <div class="code" dir="ltr">
      <div class="code-head">
        <span>{lang?.split(/\s/)[0] || labels.code}</span>
        <CopyButton text={text} label={labels.copyCode} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
      <pre tabIndex={0}>
        {/* In chunks, so that a new line lays out one of them and not the whole block. */}
        <code>
          {[...chunks, ...chunksOf(rest)].map((chunk, index) => (
            <Chunk key={index} text={chunk} />
          ))}
        </code>
      </pre>
    </div>
  );
}

interface TableProps {
  token: Tokens.Table;
  cell: (tokens: Token[]) => ComponentChild;
}

function Table({ token, cell }: TableProps) {
  const row = (cells: Tokens.TableCell[]) =>
    h(
      "tr",
      null,
      cells.map(({ header, align, tokens }, column) => {
        const tag = header && tokens.length ? "th" : "td";
        const props = { class: align ?? undefined };
        const [first] = tokens;
        // Most cells are plain text. A span in each would be a third of a long table's nodes.
        return tokens.length === 1 && first?.type === "text"
          ? h(tag, { ...props, key: column, ref: writes(decode(first.raw)) })
          : h(tag, props, cell(tokens));
      }),
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it
    <div class="table" dir="auto" tabIndex={0}>
      <table>
        <thead>{row(token.header)}</thead>
        <tbody>{token.rows.map(row)}</tbody>
      </table>
    </div>
  );
}
