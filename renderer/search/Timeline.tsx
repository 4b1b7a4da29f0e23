import { useMemo } from 'react';
import type { TopicMessage } from '../../shared/contract/messages.ts';
import { formatCount, formatDuration, plural } from '../../shared/format.ts';
import { localClock } from '../messages/values.tsx';
import { Badge } from '../ui/Badge.tsx';
import { timeAxis } from './time-axis.ts';

/** Records closer than this share of the axis are drawn as one. */
const SLOTS = 240;

const percent = (share: number) => `${100 * share}%`;
const timeOf = ({ timestampMs }: TopicMessage) => Number(timestampMs);
const clock = (timeMs: number) => `${localClock(new Date(timeMs))}.${String(timeMs % 1000).padStart(3, '0')}`;

interface TimelineProps {
  /** By time. */
  rows: TopicMessage[];
  selected: TopicMessage | null;
  onSelect: (row: TopicMessage) => void;
}

/** A lane for each topic, in the order in which the matches reached them. The list below serves the keyboard. */
export function Timeline({ rows, selected, onSelect }: TimelineProps) {
  const { axis, lanes, last } = useMemo(() => {
    const dated = rows.filter(({ timestamp }) => timestamp !== null);
    return {
      axis: timeAxis(dated.map(timeOf)),
      lanes: Map.groupBy(dated, ({ topic }) => topic),
      last: dated.at(-1),
    };
  }, [rows]);
  const [first] = axis.stretches;
  if (!first || !last) return null;
  const { place, stretches } = axis;
  const waits = stretches.slice(1).map(({ fromMs }, index) => {
    const sinceMs = stretches[index]?.toMs ?? fromMs;
    const style = { left: percent(place(sinceMs)), right: percent(1 - place(fromMs)) };
    return { fromMs, style, label: formatDuration(fromMs - sinceMs) };
  });

  return (
    <section className="timeline" aria-label="Timeline" tabIndex={0}>
      <div className="timeline-lane timeline-axis figure">
        <span>
          {plural(lanes.size, 'topic')} in {formatDuration(timeOf(last) - first.fromMs)}
        </span>
        <div>
          <span>{clock(first.fromMs)}</span>
          {timeOf(last) > first.fromMs && <span>{clock(timeOf(last))}</span>}
        </div>
      </div>
      {[...lanes].map(([topic, records]) => (
        <div key={topic} className="timeline-lane" data-current={topic === selected?.topic || undefined}>
          <span className="row">
            <span className="truncate grow" title={topic}>
              {topic}
            </span>
            {records.length > 1 && <Badge title="Matches in this topic">{formatCount(records.length)}</Badge>}
            <span className="muted figure" title="From the first match to the first in this topic">
              +{formatDuration(timeOf(records[0] ?? last) - first.fromMs)}
            </span>
          </span>
          <div>
            {waits.map(({ fromMs, style }) => (
              <span key={fromMs} className="timeline-wait" style={style} />
            ))}
            {[...Map.groupBy(records, (row) => Math.round(place(timeOf(row)) * SLOTS))].map(
              ([slot, near]) => {
                const at = selected ? near.indexOf(selected) : -1;
                const row = near[(at + 1) % near.length] as TopicMessage;
                const label = `${topic}, ${clock(timeOf(row))}${near.length > 1 ? `, ${plural(near.length, 'record')}` : ''}`;
                return (
                  <button
                    key={slot}
                    type="button"
                    tabIndex={-1}
                    aria-label={label}
                    title={label}
                    aria-pressed={at >= 0}
                    style={{ left: percent(slot / SLOTS) }}
                    onClick={() => onSelect(row)}
                  />
                );
              },
            )}
          </div>
        </div>
      ))}
      {waits.length > 0 && (
        <div className="timeline-lane timeline-waits figure">
          <span />
          <div>
            {waits.map(({ fromMs, style, label }) => (
              <span key={fromMs} style={style} title="This wait is not drawn to scale.">
                {label}
              </span>
            ))}
          </div>
        </div>
      )}
    </section>
  );
}
