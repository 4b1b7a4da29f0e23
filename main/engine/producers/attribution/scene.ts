// What attribution is given, as plain data, and what its parts hand each other.
import type { App } from '../../../../shared/contract/apps.ts';
import { GRADES, type Evidence, type Grade } from '../../../../shared/contract/lineage.ts';
import type { Clue, Writing } from '../../../../shared/contract/producers.ts';

export type KnownApp = Pick<
  App,
  'name' | 'owner' | 'environment' | 'type' | 'registered' | 'grade' | 'claims' | 'inputs' | 'outputs'
>;

export interface Client {
  principal: string | null;
  clientId: string | null;
}

/** A client that a log shows to be behind one producer. */
export interface Tie extends Client {
  clue: Clue;
}

/** A client that a log shows writing to the topic. */
export interface LoggedWriter extends Client {
  transactionalId: string | null;
  source: string;
  firstSeen: string;
  lastSeen: string;
  zoneKnown: boolean;
}

export interface HeaderName {
  header: string;
  kind: 'app' | 'client';
  value: string;
}

export interface HeaderMarks {
  names: HeaderName[];
  /** The records do not all give the same names. */
  mixed: boolean;
  /** They have the headers of dead letters or of a replicator, which keep those of the original. */
  forwarded: boolean;
}

export interface Trace extends Pick<
  Writing,
  'producerId' | 'transactionalId' | 'codecs' | 'firstWrite' | 'lastWrite'
> {
  headers: HeaderMarks;
  ties: Tie[];
  /** The names in its headers may have come from a topic that it reads. */
  mayEcho: boolean;
}

/** Whom ACLs allow to write. Super users need none, and cannot be seen. */
export interface Permitted {
  /** What lets them, if not ACLs. */
  by?: string;
  /** `everywhere` if only by an ACL on all topics. */
  principals: { name: string; everywhere: boolean }[];
  everyone: boolean;
  readAt: string;
}

export interface Scene {
  topic: string;
  topicId: string;
  surveyedAt: string;
  producers: Trace[];
  /** Every partition was read, so `producers` lacks none. */
  complete: boolean;
  apps: KnownApp[];
  logged: LoggedWriter[];
  /** Those that the logs show in use by clients with unrelated names. */
  sharedPrincipals: ReadonlySet<string>;
  /** Null if ACLs are off or could not be read. */
  permitted: Permitted | null;
  canLogRequests: boolean;
}

export interface Suspect {
  app: KnownApp;
  evidence: Clue[];
}

/** One suspect is not enough to be `certain`: its rival may be a program that nobody registered. */
export interface Verdict {
  suspects: Suspect[];
  certain: boolean;
}

export const NOBODY: Verdict = { suspects: [], certain: false };

export const namedBy = ({ suspects, certain }: Verdict): Suspect | null =>
  certain && suspects.length === 1 ? (suspects[0] ?? null) : null;

export const includes = (suspects: Suspect[], app: KnownApp): boolean =>
  suspects.some((each) => each.app.name === app.name);

/** Keeps each application's first chain of evidence. */
export const distinct = (suspects: Suspect[]): Suspect[] =>
  [...Map.groupBy(suspects, ({ app }) => app.name).values()].flatMap((same) => same.slice(0, 1));

export const clue = (
  source: string,
  grade: Grade,
  text: string,
  firstSeen: string | null = null,
  lastSeen = firstSeen,
): Clue => ({ source, grade, text, firstSeen, lastSeen });

/** A clue that repeats what the catalog holds. */
export function cite(
  { grade, evidence: [best] }: { grade: Grade; evidence: Evidence[] },
  text: string,
): Clue {
  const source = !best || best.source === 'operator' ? 'registration' : best.source;
  return clue(source, grade, text, best?.firstSeen ?? null, best?.lastSeen ?? null);
}

export const weakest = (clues: Clue[]): Grade =>
  GRADES.findLast((grade) => clues.some((each) => each.grade === grade)) ?? 'permitted';

export const outputOf = (app: KnownApp, { topicId }: Scene) => app.outputs.find(({ id }) => id === topicId);

export const describeClient = ({ principal, clientId }: Client): string =>
  [clientId && `client ${clientId}`, principal].filter(Boolean).join(' as ') || 'a client with no name';
