import type { IncomingEvent } from '../../../shared/contract/intake.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { canonicalId, kafkaId } from '../../../shared/ids.ts';
import { attempt, ProblemError, toProblem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { normalizeChange } from '../governance/edits.ts';
import { OBSERVATION_TYPE, sortableTime } from '../governance/events.ts';
import { ErrorCode } from '../kafka/codes.ts';
import { resolveInWorkspace, sightOf } from '../tokens/sight.ts';
import { refuseAt, type Draft } from './draft.ts';

/** A later time would win every conflict until it had passed. */
const MAX_FUTURE_MS = 86_400_000;

const isText = (text: string) => text.isWellFormed() && !text.includes('\0');

/** A pipeline tags a topic right after making it, so one that the cache lacks is looked for on the broker. */
async function idOfName(context: Context, connection: Connection, name: string): Promise<string> {
  const known = await attempt(() => resolveInWorkspace(context, connection, name));
  if (known.ok) return known.value;
  const [, topic, field = ''] = /^(?:topic:)?([\w.-]{1,249})(#.+)?$/s.exec(name) ?? [];
  if (topic && known.problem.code === 'not-found') {
    const { clusterId, topics } = await context.connections.client(connection).metadata([topic]);
    const id =
      topics[0]?.errorCode === ErrorCode.NONE && canonicalId(kafkaId(clusterId, 'topic', topic) + field);
    if (id && sightOf(context, { cluster: connection.name, barredTags: [] }).shows(id)) return id;
  }
  throw new ProblemError(known.problem);
}

function toDraft(event: IncomingEvent, subject: string, at: string, nowMs: number): Draft {
  const refuse: (path: string, message: string, remedy: string) => never = (path, message, remedy) =>
    refuseAt(`${at}.${path}`, 'bad-input', message, remedy);
  const [{ field, value, supersedes }, inside] = event.data ? [event.data, 'data.'] : [event, ''];
  const { id, time } = event;
  if (/^(service|incident):/.test(subject))
    refuse('subject', 'Only the service writes about this.', 'Choose another entity.');
  if (field === undefined) refuse('field', 'It is missing.', 'Name a field, such as owner or tag:PII.');
  if (value === undefined)
    refuse(`${inside}value`, 'It is missing.', 'Give a value, or null to clear the field.');
  if (!isText(field)) refuse(`${inside}field`, 'It is not valid text.', 'Use a name such as owner.');
  if (field.startsWith('edge:') && !edgeOf(subject, field))
    refuse(`${inside}field`, 'It names no entity.', 'End it with an id, as in edge:writes:s3://lake/orders.');
  if (id !== undefined && !isText(id)) refuse('id', 'It is not valid text.', 'Use a UUID, or leave it out.');
  if (supersedes && !supersedes.every(isText))
    refuse(`${inside}supersedes`, 'An id is not valid text.', "Take the ids from the entity's history.");
  if (time !== undefined) {
    const sortable =
      sortableTime(time) ??
      refuse('time', 'It is not an RFC 3339 time.', 'Write it like 2026-12-25T10:00:00Z.');
    if (Date.parse(sortable) > nowMs + MAX_FUTURE_MS)
      refuse('time', 'It is more than a day ahead.', "Correct the sender's clock, or leave it out.");
  }
  let change;
  try {
    change = normalizeChange({ field, value });
  } catch (error) {
    const { message, remedy } = toProblem(error);
    refuse(inside + (message.endsWith('true or false.') ? 'value' : 'field'), message, remedy);
  }
  return event.type === OBSERVATION_TYPE
    ? { kind: 'observed', subject, field: change.field, value: change.value, id, time }
    : {
        kind: 'set',
        subject,
        field: change.field,
        value: change.value,
        id,
        time,
        supersedes: supersedes ?? undefined,
      };
}

/** Checks what a client sent. One bad event refuses them all, with its path. */
export async function draftsOf(
  context: Context,
  connection: Connection,
  events: IncomingEvent[],
): Promise<Draft[]> {
  const [named, drafts, nowMs] = [new Map<string, string>(), [] as Draft[], Date.parse(context.now())];
  for (const event of events) {
    const at = `events.${drafts.length}`;
    let subject = canonicalId(event.subject) ?? named.get(event.subject);
    if (!subject) {
      const found = await attempt(() => idOfName(context, connection, event.subject));
      if (!found.ok && found.problem.retriable) throw new ProblemError(found.problem);
      if (!found.ok) refuseAt(`${at}.subject`, 'bad-input', found.problem.message, found.problem.remedy);
      named.set(event.subject, (subject = found.value));
    }
    drafts.push(toDraft(event, subject, at, nowMs));
  }
  return drafts;
}
