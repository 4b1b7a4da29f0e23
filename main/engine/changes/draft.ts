import type { Affected, Change, ChangeOf, Step } from '../../../shared/contract/changes.ts';
import { attempt, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import type { KafkaClient } from '../kafka/client.ts';

/** Values on the cluster, by names that people can read. What is absent there is absent here. */
export type State = Map<string, string>;

/** All that one kind of change has to say. Checking, applying, reading back and recording are the same for every kind. */
export interface Draft {
  title: string;
  topic?: string;
  /** The id of what it changes, if that is neither its topic nor the cluster. */
  subject?: string;
  /** Reads all that the plan rests on. */
  read(): Promise<State>;
  /** What `read` gave when it was planned. */
  seen: State;
  steps: Step[];
  affected: Affected[];
  warnings: string[];
  confirm?: string | undefined;
  /** The change that takes it back, given the state after it, or else why there is none. */
  undo: ((after: State) => Change) | string;
  write(): Promise<void>;
  /** Whether a value shows that a step is done. By default, if it is the step's `after`. */
  shows?(step: Step, value: string | null): boolean;
  /** Why a change that was accepted does not show, where waiting would not help. */
  setback?(after: State): Problem | null;
  /** For an undo: what has happened since the change that its steps do not show. */
  since?: string[];
  /** Values that must not be shown or stored, by the name of their step. */
  secret?: Set<string>;
  /** The part of the cache that it outdates, if not all of it. */
  refresh?(): Promise<unknown>;
}

export interface Scene {
  context: Context;
  connection: Subject;
  /** Asked for each time, since a connection may be edited between the plan and its use. */
  client(): KafkaClient;
}

export type Planner<Kind extends Change['kind']> = (scene: Scene, change: ChangeOf<Kind>) => Promise<Draft>;

interface Wording {
  /** Null for a value that needs no words. */
  show?: (value: string | null, what: string) => string | null;
  note?: (step: Pick<Step, 'what' | 'before' | 'after'>) => string | null;
}

/** The wanted values that do not hold yet. */
export const stepsTo = (
  seen: State,
  wanted: Iterable<readonly [string, string | null]>,
  { show = (value) => value, note }: Wording = {},
): Step[] =>
  [...new Map(wanted)].flatMap(([what, after]) => {
    const before = seen.get(what) ?? null;
    if (before === after) return [];
    return {
      what,
      before,
      after,
      beforeText: show(before, what),
      afterText: show(after, what),
      note: note?.({ what, before, after }) ?? null,
    };
  });

/** The values that the steps replace. */
export const reversed = (steps: Step[]): Record<string, string | null> =>
  Object.fromEntries(steps.map(({ what, before }) => [what, before]));

/**
 * Has the server try a change without making it. A bad value is a failure. A missing right is a warning, since the
 * plan is still worth reading.
 */
export async function validated<Result>(
  { connection }: Scene,
  tryOut: () => Promise<Result>,
): Promise<{ result?: Result; warnings: string[] }> {
  if (connection.mode === 'read-only')
    return {
      warnings: [
        'The values are unchecked: a read-only connection does not even ask the server to try them.',
      ],
    };
  const reply = await attempt(tryOut);
  if (reply.ok) return { result: reply.value, warnings: [] };
  if (reply.problem.code !== 'denied') throw new ProblemError(reply.problem);
  return { warnings: [`${reply.problem.message} ${reply.problem.remedy}`] };
}

export const when = (condition: unknown, warning: string): string[] => (condition ? [warning] : []);

/** For a change that the server cannot try out. */
export const lacks = (isLacking: boolean, right: string): string[] =>
  when(
    isLacking,
    `This connection lacks ${right}, so the brokers will refuse it. Ask a Kafka administrator for that.`,
  );
