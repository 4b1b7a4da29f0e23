/** Confluent's wildcards: `**` is anything, `*` anything but a dot, `?` one character. Never exponential. */
function matches(pattern: string, text: string): boolean {
  let ends = new Set([0]);
  for (const token of pattern.match(/\*\*|./gs) ?? []) {
    const next = new Set<number>();
    for (const start of ends) {
      if (!token.startsWith('*')) {
        if (start < text.length && (token === '?' || token === text[start])) next.add(start + 1);
        continue;
      }
      for (let end = start; end <= text.length && !next.has(end); end++) {
        next.add(end);
        if (token === '*' && text[end] === '.') break;
      }
    }
    ends = next;
  }
  return ends.has(text.length);
}

/** The tags whose pattern fits any of a field's names. */
export const tagsForNames = (pathTags: Record<string, string[]> | undefined, names: string[]): string[] =>
  Object.entries(pathTags ?? {}).flatMap(([pattern, tags]) =>
    names.some((name) => matches(pattern, name)) ? tags : [],
  );
