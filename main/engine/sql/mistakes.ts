import { problem, ProblemError } from '../../../shared/problem.ts';

export interface Span {
  start: number;
  end: number;
}

/** Throws a problem that points at a part of the text as it was typed. */
export function failAt(text: string, { start, end }: Span, message: string, remedy: string): never {
  const lines = text.slice(0, start).split('\n');
  const where = `line ${lines.length}, column ${Array.from(lines.at(-1) ?? '').length + 1}`;
  throw new ProblemError({
    ...problem('bad-sql', `${message} (${where}).`, remedy),
    place: { text, start, end },
  });
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The known word that was probably meant. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const within = (edits: number) =>
    [...known].find((each) => editDistance(word.toLowerCase(), each.toLowerCase()) <= edits);
  return word.length > 40 || word.length < 3
    ? undefined
    : (within(1) ?? (word.length > 4 ? within(2) : undefined));
}
