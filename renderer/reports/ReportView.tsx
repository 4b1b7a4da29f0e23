import type { ReactNode } from 'react';
import type { Caveat, Report } from '../../shared/contract/report-model.ts';
import { CAVEAT_HEADINGS, figureText, provenanceOf, signsOf } from '../../shared/wording/report.ts';
import { Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Charts } from './Charts.tsx';
import './reports.css';
import { TableView } from './TableView.tsx';

function Caveats({ caveats, level }: { caveats: Caveat[]; level: Caveat['level'] }) {
  const own = caveats.filter((caveat) => caveat.level === level);
  if (own.length === 0) return null;
  return (
    <div className="report-caveats" data-level={level}>
      <Section title={CAVEAT_HEADINGS[level]}>
        <ul className="soft">
          {own.map(({ text }) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      </Section>
    </div>
  );
}

/** `children` stand above the figures. */
export function ReportView({ report, children }: { report: Report; children?: ReactNode }) {
  const { title, scope, figures, charts, tables, caveats, currency } = report;
  return (
    <Scroll>
      <header className="report-header">
        <h2>{title}</h2>
        <p className="soft">{scope}</p>
        <p className="muted">{provenanceOf(report).join(' · ')}</p>
      </header>
      {children}
      <div className="report-figures">
        <Stats>
          {figures.map((figure) => (
            <Stat key={figure.key} label={figure.label} note={figure.note}>
              <span
                className={
                  figure.mark === 'concern' ? 'report-concern' : figure.value === null ? 'muted' : undefined
                }
              >
                {figureText(figure, currency)}
              </span>
            </Stat>
          ))}
        </Stats>
        <p className="muted">{signsOf(report)}</p>
      </div>
      <Caveats caveats={caveats} level="gap" />
      {charts.length > 0 && <Charts charts={charts} currency={currency} />}
      {tables.map((table) => (
        <TableView key={table.key} table={table} currency={currency} />
      ))}
      <Caveats caveats={caveats} level="method" />
    </Scroll>
  );
}
