// What each kind of event has to say. Anyone may write to the topic, so what does not parse says nothing.
import { z } from 'zod';
import { INCIDENT_STATES } from '../../../../../shared/wording/alert.ts';
import { PiiKind } from '../../../../../shared/contract/pii.ts';
import { describeState, INCIDENT_PREFIX } from '../../../../../shared/metadata/data-incidents.ts';
import { isMemberField, tagOf } from '../../../../../shared/metadata/fields.ts';
import {
  formatCount,
  formatDuration,
  formatSome,
  formatValue,
  plural,
} from '../../../../../shared/format.ts';
import { authorOf, parseId } from '../../../../../shared/ids.ts';
import { FINDING_PREFIX, KIND_LABELS, REVIEW_PREFIX } from '../../../../../shared/metadata/pii.ts';
import { ALERT_OPENED, ALERT_RESOLVED, AlertEvent } from '../../../../../shared/service/alert-event.ts';
import type { SlackDestination } from '../../../../../shared/service/destinations/slack.ts';
import { readablePath } from '../../../../../shared/store-ids.ts';
import { tokenSource } from '../../../../../shared/tokens.ts';
import { labelOf } from '../../../../../shared/wording/topology.ts';
import { readFacts } from '../../../evidence/facts.ts';
import { parseJson } from '../../../formats/parse-json.ts';
import { spreadIncidents } from '../../../inbound/incidents/spread.ts';
import { holds } from '../../../pii/findings.ts';
import { entityOf } from '../../filter.ts';
import type { Outgoing, SenderScope } from '../../sender.ts';
import type { Notice } from './message.ts';
import type { OwnerBook } from './owners.ts';

export interface Reading extends SenderScope {
  settings: SlackDestination;
  book: OwnerBook;
}

interface NoticeKind {
  wants(event: Outgoing): boolean;
  /** The same for two events that would say the same. */
  keyOf(event: Outgoing): string;
  write(events: Outgoing[], reading: Reading): Notice[];
}

const MAX_LINES = 15;
const MAX_VALUE_CHARS = 100;
/** A finding is written again when its confidence changes, and once a day. */
const NEW_FOR_MS = 3_600_000;

const isFor = ({ owners }: SlackDestination, ...given: (string | null)[]) =>
  !owners || given.some((owner) => owner !== null && owners.includes(owner));

const some = (lines: string[]) =>
  lines.length <= MAX_LINES
    ? lines
    : [...lines.slice(0, MAX_LINES), `… and ${formatCount(lines.length - MAX_LINES)} more`];

const alerts: NoticeKind = {
  wants: ({ type }) => type === ALERT_OPENED || type === ALERT_RESOLVED,
  keyOf: ({ id }) => id,
  write: (events, { settings, book }) =>
    events.flatMap((event) => {
      const { type, data: alert } = AlertEvent.safeParse(parseJson(event.record)).data ?? {};
      const owner = alert?.entity ? book.ownerOf(alert.entity) : null;
      if (!alert || !isFor(settings, owner)) return [];
      const { title, detail, since, closedAt, ending, cluster } = alert;
      const about = { keys: [event.id], notes: [`Cluster: ${cluster}`, ...book.notesOn(owner)] };
      if (type === ALERT_OPENED) {
        const started = `Since ${since.slice(0, 16).replace('T', ' ')} UTC.`;
        return { ...about, sign: '🔴', title, lines: [detail, started] };
      }
      const lastedMs = Date.parse(closedAt ?? '') - Date.parse(since);
      return {
        ...about,
        sign: ending === 'gone' || ending === 'rule-changed' ? '⚪' : '✅',
        title: `${INCIDENT_STATES[ending ?? 'resolved']}: ${title}`,
        lines: lastedMs >= 0 ? [`It was open for ${formatDuration(lastedMs)}.`] : [],
      };
    }),
};

const incidents: NoticeKind = {
  wants: ({ subject, field, value }) =>
    Boolean(subject?.startsWith(INCIDENT_PREFIX)) &&
    (field === 'opened' || field === 'status') &&
    Boolean(value),
  keyOf: ({ offset }) => `at ${offset}`,
  write(events, { context, connection, settings, book }) {
    const spreads = spreadIncidents(context, [connection], { all: true });
    return [...Map.groupBy(events, ({ subject }) => subject)].flatMap(([id, own]) => {
      const { incident, reached } = spreads.find((each) => each.incident.id === id) ?? {};
      const placed = incident?.tables.flatMap(({ entity }) => entity ?? []) ?? [];
      if (!incident || !reached) return [];
      const owners = [...new Set(placed.map(book.ownerOf))];
      const affected = new Set([...reached.keys()].flatMap((each) => book.ownerOf(each) ?? []));
      if (!isFor(settings, ...affected)) return [];
      const { title, severity, tables, downstream, url, state } = incident;
      const isOpening = state === 'open' && own.some(({ field }) => field === 'opened');
      const names = formatSome(tables.map(({ name }) => name));
      const others = [...affected].filter((owner) => !owners.includes(owner)).sort();
      return {
        keys: own.map(incidents.keyOf),
        sign: state === 'closed' ? '✅' : isOpening ? '🟠' : '🔎',
        title: `${severity ?? 'Data'} incident${isOpening ? '' : ` (${describeState(incident)})`}${names && ` on ${names}`}`,
        lines: [
          title,
          downstream
            ? `${formatCount(downstream)} downstream${others.length > 0 ? `, owned by ${formatSome(others)}` : ''}.`
            : '',
          url ?? '',
        ],
        notes: ['From Monte Carlo', ...(owners.length > 0 ? owners : [null]).flatMap(book.notesOn)],
      };
    });
  },
};

const Confidence = z.object({ confidence: z.number().min(0).max(1) });

/** Null unless it holds, is new to every source, and has not been reviewed. */
function describeFinding({ subject, field, appendedAt }: Outgoing, { context, workspace }: Reading) {
  const kind = PiiKind.safeParse(field?.slice(FINDING_PREFIX.length)).data;
  if (!kind || !subject) return null;
  const facts = readFacts(context.store, workspace, { subject });
  const found = facts.find((fact) => fact.field === field && holds(fact));
  const isReviewed = facts.some(
    (fact) => fact.field === REVIEW_PREFIX + kind && holds(fact) && fact.value !== 'open',
  );
  const isOld = found?.evidence.some(
    ({ firstSeen, lastSeen }) =>
      Math.min(appendedAt, Date.parse(lastSeen)) - Date.parse(firstSeen) > NEW_FOR_MS,
  );
  if (!found || isReviewed || isOld) return null;
  const confidence = Confidence.safeParse(found.value).data?.confidence;
  const sure = confidence === undefined ? '' : ` (${Math.round(confidence * 100)}% confidence)`;
  return `${readablePath(subject.slice(subject.indexOf('#') + 1))}: ${KIND_LABELS[kind]}${sure}`;
}

const findings: NoticeKind = {
  wants: ({ kind, subject, field, value }) =>
    kind === 'observation' && Boolean(value && subject?.includes('#') && field?.startsWith(FINDING_PREFIX)),
  keyOf: ({ subject, field }) => `${subject} ${field}`,
  write: (events, reading) =>
    [...Map.groupBy(events, ({ subject }) => entityOf(subject ?? ''))].flatMap(([dataset, own]) => {
      const owner = reading.book.ownerOf(dataset);
      const news = own.flatMap((event) => {
        const line = describeFinding(event, reading);
        return line ? { line, key: findings.keyOf(event) } : [];
      });
      if (news.length === 0 || !isFor(reading.settings, owner)) return [];
      return {
        keys: news.map(({ key }) => key),
        sign: '🔒',
        title: `Possible personal data in ${labelOf(dataset)}`,
        lines: some(news.map(({ line }) => line)),
        notes: ['Not reviewed yet', ...reading.book.notesOn(owner)],
      };
    }),
};

function describeAuthor(event: Outgoing): string {
  const isToken = event.source.startsWith(tokenSource(''));
  return isToken ? `The token ${parseId(event.source)?.name.slice('token/'.length)}` : authorOf(event);
}

function describeChange(event: Outgoing): string {
  const { field, value } = event;
  const { kind = '', name = '' } = parseId(event.subject ?? '') ?? {};
  const [who, what, tag] = [describeAuthor(event), `${kind} ${name}`, tagOf(field ?? '')];
  if (tag !== null)
    return value === true ? `${who} tagged ${what} ${tag}` : `${who} untagged ${tag} from ${what}`;
  if (field === 'exists') return `${who} ${value === true ? 'created' : 'deleted'} ${what}`;
  if (isMemberField(field ?? ''))
    return value === true ? `${who} added ${field} to ${what}` : `${who} removed ${field} from ${what}`;
  if (value === null) return `${who} cleared ${field} of ${what}`;
  const text = formatValue(value);
  const shown = text.length > MAX_VALUE_CHARS ? `${text.slice(0, MAX_VALUE_CHARS)}…` : text;
  return `${who} set ${field} of ${what} to “${shown}”`;
}

const changes: NoticeKind = {
  wants: ({ kind, subject }) => kind === 'decision' && subject !== null,
  keyOf: ({ id }) => id,
  /** One notice for a batch, so that a bulk edit neither floods the channel nor holds an alert up. */
  write(all, { settings, book }) {
    const ownerOf = ({ subject }: Outgoing) => book.ownerOf(subject ?? '');
    const events = settings.owners ? all.filter((event) => isFor(settings, ownerOf(event))) : all;
    const [first] = events;
    if (!first) return [];
    const isOneEntity = events.every(({ subject }) => subject === first.subject);
    return [
      {
        keys: events.map(({ id }) => id),
        sign: '✏️',
        title: plural(events.length, 'metadata change'),
        lines: some(events.map(describeChange)),
        notes: isOneEntity ? book.notesOn(ownerOf(first)) : [],
      },
    ];
  },
};

/** The most urgent first. */
export const NOTICE_KINDS = { alerts, incidents, findings, changes };
