import { ChevronsUpDown } from 'lucide-react';
import { useState } from 'react';
import type { DiffLine } from '../../shared/contract/schemas.ts';
import { plural } from '../../shared/format.ts';
import './schemas.css';

const CONTEXT_LINES = 3;
const LINES_AT_ONCE = 2000;
const MARKS = { added: '+', removed: '−', same: '' };

/** Comments, strings and the keys among them, and Protobuf's keywords. */
const TOKEN =
  /(\/\/.*)|("(?:[^"\\]|\\.)*")(:)?|\b(syntax|package|import|option|message|enum|oneof|repeated|optional|required|reserved|map)\b/g;

function Colored({ text }: { text: string }) {
  let at = 0;
  const parts = [...text.matchAll(TOKEN)].flatMap(({ 0: token, 1: comment, 2: string, 3: colon, index }) => {
    const before = text.slice(at, index);
    at = index + token.length;
    const kind = comment ? 'comment' : colon ? 'key' : string ? 'string' : 'keyword';
    return [
      before,
      <span key={index} data-token={kind}>
        {token}
      </span>,
    ];
  });
  return (
    <code>
      {parts}
      {text.slice(at)}
    </code>
  );
}

/** Runs of lines. In a diff, those far from any change are folded. */
function runsOf(lines: DiffLine[], isDiff: boolean): { start: number; folded: boolean; lines: DiffLine[] }[] {
  const runs: ReturnType<typeof runsOf> = [];
  let shown = 0;
  for (const [index, line] of lines.entries()) {
    const near = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    const folded = shown >= LINES_AT_ONCE || (isDiff && near.every(({ change }) => change === 'same'));
    if (!folded) shown++;
    const last = runs.at(-1);
    if (last?.folded === folded && last.lines.length < LINES_AT_ONCE) last.lines.push(line);
    else runs.push({ start: index, folded, lines: [line] });
  }
  return runs;
}

export function SchemaText({ lines, isDiff = false }: { lines: DiffLine[]; isDiff?: boolean }) {
  const [opened, setOpened] = useState<number[]>([]);
  return (
    <div className="schema-text" data-diff={isDiff || undefined}>
      {runsOf(lines, isDiff).map(({ start, folded, lines }) =>
        folded && lines.length > 2 && !opened.includes(start) ? (
          <button
            key={start}
            type="button"
            className="schema-fold"
            onClick={() => setOpened([...opened, start])}
          >
            <ChevronsUpDown />
            {plural(lines.length, 'more line')}
          </button>
        ) : (
          lines.map(({ change, text, from, to }, index) => (
            <div key={start + index} className="schema-line" data-change={change}>
              {isDiff && <span className="schema-number">{from}</span>}
              <span className="schema-number">{to}</span>
              <span className="schema-mark">{MARKS[change]}</span>
              <Colored text={text} />
            </div>
          ))
        ),
      )}
    </div>
  );
}
