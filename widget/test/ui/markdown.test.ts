import * as fc from "fast-check";
import { getDefaults, Lexer, type Token } from "marked";
import { expect, test, vi } from "vitest";
import { Blocks, type ChunkedCode } from "../../src/ui/markdown/blocks";
import { mend } from "../../src/ui/markdown/mend";
import { decode, safeAddress } from "../../src/ui/markdown/text";

const BLOCKS = [
  "# A heading",
  "Underlined\n---",
  "Some **bold** and `code`, and then enough words to pass forty characters.\nA second line.",
  "Short.",
  "- one\n- two\n  - nested\n\n  more of two",
  "1. first\n\n2. second, with enough words to pass forty characters",
  "```js\nconst a = 1;\n\n\nconst b = 2;\n```",
  "    indented\n\n    code",
  "| a | b |\n| - | - |\n| 1 | 2 |",
  "> quoted\n> > twice",
  "***",
  "<div>\nsome html\n</div>",
  "See [the docs][1].",
  "[1]: https://docs.example",
  "茶 🍵\r\nwith a carriage return",
];

/** What is drawn, without the source's spacing. */
function shape(tokens: Token[]): string {
  const drawn = tokens.filter(({ type }) => type !== "space" && type !== "def");
  return JSON.stringify(drawn, (key, value) =>
    ["raw", "chunks", "rest"].includes(key) ? undefined : key === "text" ? value.trim() : value,
  );
}

function streamed(text: string, step: number): Token[] {
  const blocks = new Blocks();
  for (let end = step; end < text.length; end += step) blocks.read(text.slice(0, end), true);
  const tail = blocks.read(text, false);
  return [...blocks.settled, ...tail];
}

test("a text that was streamed ends up as it would be if lexed whole", () => {
  const texts = fc
    .array(fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom("\n", "\n\n", "\n\n\n")))
    .map((blocks) => blocks.flat().join(""));
  const same = fc.property(texts, fc.integer({ min: 1, max: 40 }), (text, step) => {
    const whole = new Lexer({ ...getDefaults(), breaks: true }).lex(text);
    expect(shape(streamed(text, step))).toBe(shape(whole));
  });
  fc.assert(same, { seed: 20_270_105, numRuns: 400 });
}, 60_000);

test.each([
  ["paragraphs", "Ten words make up each of these very short paragraphs.\n\n"],
  ["one paragraph", "Ten words make up each of these very short sentences. "],
  ["one list", "1. Ten words make up each of these very short items.\n"],
  ["one code block", "Ten words make up each of these very short lines.\n", "```\n"],
])(
  "only the tail of a long reply is lexed again: %s",
  (_, piece, opening = "") => {
    const lex = vi.spyOn(Lexer.prototype, "lex");
    const tokens = streamed(opening + piece.repeat(2000), 1000);
    expect(Math.max(...lex.mock.calls.map(([source]) => source.length))).toBeLessThan(6000);
    lex.mockRestore();
    const pieces = tokens.flatMap((token) => (token.type === "list" ? token.items : [token]));
    expect(
      pieces
        .map(({ text }) => text)
        .join(" ")
        .match(/\S+/g),
    ).toHaveLength(20_000);
  },
  60_000,
);

test("a long code block stays one block, with every character in its chunks", () => {
  const lines = fc.constantFrom("", "", "  indented", "\tcall();", "- no list", "``", "# 🍵", "~~");
  const texts = fc
    .tuple(
      fc.constantFrom("", ...BLOCKS),
      fc.constantFrom("```js", "~~~", "  ````"),
      fc.array(lines, { minLength: 35, maxLength: 170, size: "max" }),
      fc.option(fc.constantFrom("", "After.", "```\nanother\n```")),
    )
    .map(([before, fence, code, after]) => {
      const ending = after === null ? [] : [fence.replace("js", ""), after];
      return [before, "", fence, ...code, ...ending].join("\n");
    });
  const code = (tokens: Token[]) => tokens.filter(({ type }) => type === "code") as ChunkedCode[];
  let chunked = 0;
  const same = fc.property(texts, fc.constantFrom(1, 7, 150, 5000), (text, step) => {
    const whole = new Lexer({ ...getDefaults(), breaks: true }).lex(text);
    const tokens = streamed(text, step);
    expect(shape(tokens)).toBe(shape(whole));
    const drawn = code(tokens).map(({ text, chunks = [], rest = text }) => chunks.join("") + rest);
    const copied = code(tokens).map(({ text }) => text);
    expect(drawn).toEqual(copied);
    expect(copied).toEqual(code(whole).map(({ text }) => text));
    chunked += code(tokens).filter(({ chunks }) => chunks).length;
  });
  fc.assert(same, { seed: 20_270_109, numRuns: 300 });
  expect(chunked).toBeGreaterThan(150);
}, 60_000);

test("a long list that is settled in parts goes on counting", () => {
  const lists = streamed("1. an item\n".repeat(70), 50);
  expect(lists).toMatchObject([{ start: 1 }, { start: 31 }, { start: 61 }]);
});

test.each([7, 300])("a long table goes on under its header, read by %i", (step) => {
  const numbers = Array.from({ length: 120 }, (_, row) => String(row));
  const rows = numbers.map((row) => `| ${row} | a \\| b |\n`).join("");
  const tokens = streamed(`Before\n\n| n | x |\n| -: | - |\n${rows}\nAfter`, step);
  const table = { header: [{ text: "n" }, { text: "x" }], align: ["right", null] };
  expect(tokens).toMatchObject([{ text: "Before" }, table, table, table, { text: "After" }]);
  const cells = tokens.flatMap((token) => (token.type === "table" ? token.rows : []));
  expect(cells).toMatchObject(numbers.map((text) => [{ text }, { text: "a | b" }]));
});

test("a withdrawn text leaves no block behind", () => {
  const blocks = new Blocks();
  blocks.read("One.\n\nTwo.\n\nThree.\n\nFour", true);
  expect([blocks.read("Other", true), blocks.settled]).toMatchObject([[{ text: "Other" }], []]);
});

test("nesting that would overflow the stack is still shown", () => {
  expect(
    JSON.stringify(streamed(`${">".repeat(20_000)} deep`, 50_000).map(({ raw }) => raw)),
  ).toContain("deep");
}, 60_000);

test.each([
  ["It is **very", "It is **very**"],
  ["It is **very*", "It is **very**"],
  ["It is **", "It is "],
  ["Run `npm te", "Run `npm te`"],
  ["See [the docs](https://exa", "See the docs"],
  ["2 * 3 and a[1", "2 * 3 and a[1"],
  ["A line\n-", "A line"],
  ["Here:\n| a | b |\n| - |", "Here:"],
  ["| a |\n| - |\n| **1", "| a |\n| - |\n| **1**"],
  ["```\na **b\n``", "```\na **b"],
  ["````\n```\nsee [a](b", "````\n```\nsee [a](b"],
  ["~~~\n```js\n~~~\nIt is **very", "~~~\n```js\n~~~\nIt is **very**"],
  ["````\na\n```", "````\na"],
  ["```a``` is code.\nIt is **very", "```a``` is code.\nIt is **very**"],
])("half-written %j is shown as %j", (written, shown) => {
  expect(mend(written)).toBe(shown);
});

test.each([
  "javascript:alert(1)",
  " JaVa\tScript:alert(1)",
  "&#106;avascript:alert(1)",
  "data:text/html,hello",
  "blob:https://shop.example/1",
  "http://[",
])("%j is no link", (href) => {
  expect(safeAddress(href, "https://shop.example/")).toBeUndefined();
});

test("a relative link is the page's, and entities are decoded once", () => {
  expect(safeAddress("/a?b&amp;c", "https://shop.example/x")).toBe("https://shop.example/a?b&c");
  expect(decode("&amp;lt; &#x1F375; &#9999999; &what;")).toBe("&lt; 🍵 \ufffd &what;");
});
