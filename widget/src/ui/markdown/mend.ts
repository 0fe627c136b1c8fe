/** Makes half-written Markdown look as it will when whole, so that marks do not flash by. */
export function mend(tail: string): string {
  const lines = tail.split("\n");
  const last = lines.at(-1) ?? "";
  if (endsInCode(lines)) return /^\s*(`+|~+)$/.test(last) ? lines.slice(0, -1).join("\n") : tail;
  if (/^\s*(```|~~~)/.test(last)) return tail;

  // A table is one only once the line under its header is whole.
  const whole = last ? lines : lines.slice(0, -1);
  const tableStart = whole.findLastIndex((line) => !/^\s*\|/.test(line)) + 1;
  if (tableStart < whole.length && lines.length - tableStart <= 2) {
    return lines.slice(0, tableStart).join("\n");
  }
  // Marks with nothing after them yet. A lone "-" would make a heading of the line above.
  if (/^[\s\-=*_#>+`|~]*$/.test(last) || /^\s*\d+[.)]\s*$/.test(last)) {
    return lines.slice(0, -1).join("\n");
  }
  return [...lines.slice(0, -1), closeMarks(last)].join("\n");
}

function endsInCode(lines: string[]): boolean {
  let open = "";
  for (const line of lines) {
    const [, fence = "", info] = /^\s*(`{3,}(?!.*`)|~{3,})\s*(.?)/.exec(line) ?? [];
    if (!open) open = fence;
    else if (!info && fence.startsWith(open)) open = "";
  }
  return !!open;
}

function closeMarks(line: string): string {
  if (line.split("`").length % 2 === 0) {
    return line.endsWith("`") ? closeMarks(line.slice(0, -1)) : closeEmphasis(`${line}\``);
  }
  return closeEmphasis(
    line
      .replace(/(?<![\w\]])!?\[([^[\]`]{0,200})(\](\([^)\s]*)?)?$/, "$1")
      .replace(/[*~]{1,3}$/, ""),
  );
}

function closeEmphasis(line: string): string {
  const open: string[] = [];
  const prose = line.replace(/`[^`]*`|\\./g, "x");
  for (const { 0: mark, index } of prose.matchAll(/\*\*|\*|~~/g)) {
    const before = prose.charAt(index - 1);
    if (open.includes(mark) && /\S/.test(before)) open.splice(open.indexOf(mark), 1);
    else if (/\S/.test(prose.charAt(index + mark.length)) && !/\w/.test(before)) open.push(mark);
  }
  return open.length ? line.trimEnd() + open.slice(-3).reverse().join("") : line;
}
