import type { ReactNode } from 'react';
import type { JobScript } from '../../shared/contract/flink.ts';
import { Card, Section } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';

/** Every second part is a literal, whose words are no keywords. */
const LITERALS = /('(?:[^']|'')*')/;
const KEYWORDS = /\b([A-Z]{2,}(?:_[A-Z]+)*)\b/;

function highlighted(statement: string): ReactNode {
  const marked = (
    text: string,
    pattern: RegExp,
    className: string,
    rest = (part: string): ReactNode => part,
  ) =>
    text.split(pattern).map((part, at) => (
      <span key={at} className={at % 2 ? className : undefined}>
        {at % 2 ? part : rest(part)}
      </span>
    ));
  return marked(statement, LITERALS, 'flink-literal', (part) => marked(part, KEYWORDS, 'flink-keyword'));
}

export function ScriptView({ script, actions }: { script: JobScript; actions?: ReactNode }) {
  const { notes, warnings, needs, statements } = script;
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning" title="">
          {warning}
        </Notice>
      ))}
      <Section title="What it does">
        <Card>
          <ul className="flink-notes">
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
            {needs.map(({ variable, holds }) => (
              <li key={variable}>
                Flink’s environment needs <code>{variable}</code>: {holds}.
              </li>
            ))}
          </ul>
        </Card>
      </Section>
      <Section title="Flink SQL" aside={actions}>
        <pre className="flink-code">
          {statements.map((statement) => (
            <span key={statement}>{highlighted(`${statement};`)}</span>
          ))}
        </pre>
      </Section>
    </>
  );
}
