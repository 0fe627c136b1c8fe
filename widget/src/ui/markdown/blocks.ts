import { getDefaults, Lexer, type Links, type Token, type Tokens } from "marked";
import { mend } from "./mend";

// The lexer's time grows faster than its input on some text, so it is never given much at once.
const SLICE_CHARS = 3000;
const LONG_LIST_ITEMS = 30;
const LONG_TABLE_ROWS = 50;
const LINES = /(?<=\n)/;

/** A long code block. Its `text` is all of `chunks` and then `rest`. */
export interface ChunkedCode extends Tokens.Code {
  chunks?: string[];
  rest?: string;
}

/** Forty lines at a time. A last line that has not ended is a chunk of its own. */
export function chunksOf(code: string): string[] {
  return code.match(/(?:[^\n]*\n){1,40}|[^\n]+/g) ?? [];
}

/** Splits growing Markdown into blocks, and lexes again only those that more text could change. */
export class Blocks {
  /** Only ever added to, until `read` is given a text that does not continue the last. */
  settled: Token[] = [];
  #source = "";
  #settledChars = 0;
  #readChars = 0;
  #links: Links = Object.create(null);
  #linked = false;
  #nextNumber?: number;
  /** The header of a table, or the fence of a code block, whose first lines have settled. */
  #opening = "";
  #codeChunks: string[] = [];

  /** Returns the blocks that follow `settled`. */
  read(text: string, growing: boolean): Token[] {
    const source = text.replace(/\r\n?/g, "\n");
    if (!source.startsWith(this.#source)) this.#restart(Object.create(null));
    this.#source = source;
    while (this.#readChars < source.length) {
      // A long quotation settles only as a whole, so the slices grow with it.
      const step = Math.max(SLICE_CHARS, this.#readChars - this.#settledChars);
      this.#readChars = Math.min(source.length, this.#readChars + step);
      while (this.#settle(this.#tail()));
    }
    const tail = this.#tail();
    const tokens = this.#lex(growing ? mend(tail) : tail, !growing);
    if (tokens[0]) tokens[0] = this.#withChunks(tokens[0]);
    if (growing || this.#linked || !Object.keys(this.#links).length) return tokens;
    // A reference link is often defined after its use.
    this.#restart(this.#links);
    this.#linked = true;
    return this.read(text, false);
  }

  #tail(): string {
    // A copy: through a slice, each settled block would keep alive the whole text of its time.
    return this.#opening + structuredClone(this.#source.slice(this.#settledChars, this.#readChars));
  }

  #restart(links: Links): void {
    this.settled = [];
    this.#settledChars = this.#readChars = 0;
    this.#links = links;
    this.#linked = false;
    this.#beginBlock();
  }

  #beginBlock(): void {
    this.#nextNumber = undefined;
    this.#opening = "";
    this.#codeChunks = [];
  }

  /** Settles the start of the tail. Returns whether it is worth trying again at once. */
  #settle(tail: string): boolean {
    const tokens = this.#lex(tail, false);
    // A last line such as "2" may yet join the block before it, so that one waits for a whole line.
    const last = tokens.at(-1);
    const open =
      last?.raw.trimStart().includes("\n") || (last?.raw.length ?? 0) > 40 ? last : tokens.at(-2);
    let at = 0;
    for (const token of open ? tokens.slice(0, tokens.indexOf(open)) : []) {
      const found = tail.indexOf(token.raw.trim(), at);
      if (found < 0) return false;
      const end = found + token.raw.trim().length;
      const lineEnd = tail.indexOf("\n", end) + 1;
      if (!lineEnd) return false;
      this.#keep(token, lineEnd - at);
      at = lineEnd;
    }
    return at ? tail.length - at > SLICE_CHARS : !!open && this.#split(open, tail);
  }

  /** Settles the first part of a list, table, code block or paragraph that goes on and on. */
  #split(token: Token, tail: string): boolean {
    const start = tail.indexOf(token.raw.slice(0, 40));
    if (start < 0) return false;
    if (token.type === "list" && token.items.length > LONG_LIST_ITEMS + 1) {
      const { items, start: first } = token as Tokens.List;
      let end = start;
      for (const { raw } of items.slice(0, LONG_LIST_ITEMS)) {
        const found = tail.indexOf(raw.trim(), end);
        if (found < 0) return false;
        end = found + raw.trim().length;
      }
      this.#keep({ ...token, items: items.slice(0, LONG_LIST_ITEMS) }, tail.indexOf("\n", end) + 1);
      this.#nextNumber = Number(first) + LONG_LIST_ITEMS;
      return true;
    }
    if (token.type === "table" && token.rows.length > LONG_TABLE_ROWS + 1) {
      const lines = tail.slice(start).split(LINES, LONG_TABLE_ROWS + 2);
      const rows = token.rows.slice(0, LONG_TABLE_ROWS);
      this.#keep({ ...token, rows }, start + lines.join("").length);
      this.#opening = lines.slice(0, 2).join("");
      return true;
    }
    if (token.type === "code" && !token.codeBlockStyle) {
      const [chunk = "", ...later] = chunksOf(token.text);
      // A whole line must follow: the unfinished one may turn out to be the closing fence.
      if (later.length < 2) return false;
      const lines = tail.slice(start).split(LINES, 1 + chunk.split(LINES).length);
      this.#settledChars += start + lines.join("").length - this.#opening.length;
      this.#opening = lines[0] ?? "";
      this.#codeChunks = [...this.#codeChunks, chunk];
      return true;
    }
    if (token.type !== "paragraph" || token.raw.length <= SLICE_CHARS) return false;
    const head = tail.slice(0, start + SLICE_CHARS);
    const breaks = [head.lastIndexOf("\n"), head.lastIndexOf(". ") + 1, head.lastIndexOf(" ")];
    const end = (breaks.find((index) => index > start + SLICE_CHARS / 2) ?? head.length - 1) + 1;
    const cut = /[\ud800-\udbff]/.test(tail.charAt(end - 1)) ? end - 1 : end;
    this.#keep(this.#lex(tail.slice(start, cut), false)[0] ?? token, cut);
    return true;
  }

  #keep(token: Token, chars: number): void {
    if (token.type === "def") this.#links[token.tag] ??= { href: token.href, title: token.title };
    this.settled.push(this.#withChunks(token));
    this.#settledChars += chars - this.#opening.length;
    this.#beginBlock();
  }

  #withChunks(token: Token): Token {
    const chunks = this.#codeChunks;
    if (token.type !== "code" || !chunks.length) return token;
    // Unlike `join`, adding strings copies nothing until the sum is read.
    const before = chunks.reduce((sum, chunk) => sum + chunk);
    const { raw, text } = token;
    return { ...token, raw: before + raw, text: before + text, chunks, rest: text };
  }

  #lex(source: string, keepLinks: boolean): Token[] {
    const lexer = new Lexer({ ...getDefaults(), breaks: true });
    lexer.tokens.links = keepLinks ? this.#links : Object.create(this.#links);
    let tokens: Token[];
    try {
      tokens = lexer.lex(source).filter(({ type }) => type !== "space");
    } catch {
      // Thousands of nested quotes overflow the stack.
      return [{ type: "paragraph", raw: source, text: source }];
    }
    const [first] = tokens;
    if (first?.type === "list" && first.ordered) first.start = this.#nextNumber ?? first.start;
    return tokens;
  }
}
