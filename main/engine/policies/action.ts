// What an action has to say. Approval, scope, applying, ownership, the log and retries are the same for all of them.
import type { ChangeInput } from '../../../shared/contract/changes.ts';
import type { EntityState } from '../../../shared/contract/policies.ts';
import type { TargetKind } from '../../../shared/policies/spec.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Context } from '../context.ts';

export interface Target {
  id: string;
  kind: TargetKind;
  /** For a topic, its name. */
  name: string;
}

/** Something on a server that a policy made from this data folder, and so may take away. */
export interface Made {
  /** Names it among all that the action makes on a cluster. */
  key: string;
  /** The id of the entity that it was made for. */
  entity: string;
  /** As people read it. */
  label: string;
  /** Any JSON that the action needs to find it again. No secret. */
  data?: unknown;
}

export interface PolicyScene<Settings> {
  context: Context;
  services: Services;
  connection: Subject;
  /** `automatic` is whether its changes may apply by themselves. */
  policy: { name: string; tag: string; automatic: boolean };
  /** From the approved text, except in the dry run of another. */
  settings: Settings;
  /** The tagged entities in the approved scope. None when the policy is being withdrawn. */
  targets: Target[];
  /** Recorded before the write, so after a crash it may name something that never came to be. */
  made: Made[];
  /** Gives up something that the server no longer has, or that is to stay for good. */
  forget(key: string): void;
  /** The other policies with this action that are approved here. */
  peers(): { name: string; tag: string; settings: Settings; targets: Target[] }[];
  /** Leaves something that it made to a peer that wants it too. */
  handOver(key: string, peer: string): void;
}

export interface Proposal {
  change: ChangeInput;
  /** The ids of the entities that wait for it. */
  entities: string[];
  /** With `step`, it is owned only if the plan has that step, so that what was there already is never adopted. */
  makes?: (Made & { step?: string })[];
  /** What it takes away, of all that the policy made. */
  drops?: { key: string; step?: string }[];
  /** It waits for a person even where changes may apply by themselves. */
  manual?: boolean;
  /** The same in pieces, so that one which needs a name typed holds up no other where changes apply by themselves. */
  parts?: Proposal[];
}

export interface Standing {
  entity: string;
  state: Extract<EntityState, 'ok' | 'working' | 'failed'>;
  /** One sentence. For a failure, the cause and the cure. */
  detail: string;
}

export const inWords = ({ message, remedy }: Problem): string => `${message} ${remedy}`;

export const failing = (entities: string[], cause: Problem): Standing[] =>
  entities.map((entity) => failed(entity, inWords(cause)));

export const failed = (entity: string, detail: string): Standing => ({ entity, state: 'failed', detail });

export interface Intent {
  /** None once the servers are as wanted. */
  proposals?: Proposal[];
  /** What `work` would do, for the dry run. */
  work?: { entity: string; text: string }[];
  /** Leave out an entity on which `work` reports. One that has `failed` is kept from `work`. */
  states?: Standing[];
}

export interface Shift {
  /** Aborted when the targets, the text, the approval or the mode change, or the engine closes. */
  signal: AbortSignal;
  /** Catch up and return. Otherwise keep going until the signal. */
  once: boolean;
  /** Sets an entity's state, and counts as a run. The log gets a line when `state` changes. */
  report(standing: Standing): void;
  /** Adds a line to the policy's log. No payload value. */
  log(text: string, entity?: string): void;
}

export interface PolicyAction<Settings> {
  /**
   * The dry run: it reads, and changes no server. It is repeated about once a minute, and when a tag changes.
   * Whatever is in `made` for no entity in `targets` has lost its tag or its approval: propose to remove it, or forget it.
   */
  plan(scene: PolicyScene<Settings>, signal: AbortSignal): Intent | Promise<Intent>;
  /** What else `plan` goes by, from SQLite alone. It is asked every few seconds, and a change brings a pass at once. */
  restsOn?(scene: Pick<PolicyScene<Settings>, 'context' | 'connection' | 'targets'>): unknown;
  /** Its `targets` are those that wait for no change, and never none. If it throws, it is logged and started again later. */
  work?(scene: PolicyScene<Settings>, shift: Shift): Promise<void>;
  /** `work` writes to the cluster, so it takes `full` mode. */
  workWrites?: boolean;
  /** An entity that `work` had has lost its tag or its approval. Clears what is kept for it on this laptop. */
  release?(
    scene: Pick<PolicyScene<Settings>, 'context' | 'connection'> & { policy: string },
    entity: string,
  ): void;
}
