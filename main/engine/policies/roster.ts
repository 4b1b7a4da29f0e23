// The team's policies beside this laptop's approvals, from SQLite alone.
import { hash } from 'node:crypto';
import type { Basis } from '../../../shared/contract/policies.ts';
import type { Definition } from '../../../shared/policies/definition.ts';
import { fail, unwrap } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Store } from '../store/store.ts';
import type { Target } from './action.ts';
import { approvalsOf, type Approval } from './approvals.ts';
import { candidatesOf, loadTagged, splitByScope, wholeOf, type Tagged } from './targets.ts';
import { definitionOf, teamPolicies, type TeamPolicy } from './team.ts';

/** A text, and the entities that it is to be carried out on. */
export interface Mandate {
  of: Basis;
  connection: Subject;
  name: string;
  text: string;
  definition: Definition;
  approval: Approval | undefined;
  targets: Target[];
  outside: Target[];
}

export const digest = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 12);

export class Roster {
  readonly connection: Subject;
  readonly team: Map<string, TeamPolicy>;
  readonly approvals: Map<string, Approval>;
  readonly #store: Store;
  #tagged: Tagged | undefined;

  constructor(store: Store, connection: Subject) {
    this.#store = store;
    this.connection = connection;
    this.team = teamPolicies(store, connection.workspace);
    this.approvals = approvalsOf(store, connection);
  }

  get tagged(): Tagged {
    return (this.#tagged ??= loadTagged(this.#store, this.connection));
  }

  /** Approved here, and not removed by the team. */
  runs(name: string): boolean {
    return Boolean(this.approvals.get(name)?.active) && this.team.has(name);
  }

  /** Those that run, and whose text this version can read. */
  running(): Mandate[] {
    return [...this.approvals.values()]
      .filter(({ name, text }) => this.runs(name) && definitionOf(name, text).ok)
      .map(({ name }) => this.mandate(name, 'approved'));
  }

  usualBasis(name: string): Basis {
    return this.runs(name) ? 'approved' : this.team.has(name) ? 'latest' : 'withdraw';
  }

  /** What a text would be about if it were approved now. */
  offer(name: string, text: string): Mandate {
    const { connection } = this;
    const definition = unwrap(definitionOf(name, text));
    const targets = candidatesOf(definition, this.tagged, connection.clusterId);
    return {
      of: 'latest',
      connection,
      name,
      text,
      definition,
      approval: this.approvals.get(name),
      targets,
      outside: [],
    };
  }

  mandate(name: string, of: Basis): Mandate {
    const [team, approval] = [this.team.get(name), this.approvals.get(name)];
    if (!team && (!approval || of !== 'withdraw')) noSuchPolicy(name);
    if (team && of === 'latest') return this.offer(name, team.text);
    if (!approval || (of === 'approved' && !approval.active))
      fail(
        'not-approved',
        `${name} is not approved on this computer for ${this.connection.name}.`,
        `Read it, and approve it: headwater policy approve ${name}`,
      );
    const pinned = this.offer(name, approval.text);
    if (of === 'approved') return { ...pinned, of, ...splitByScope(pinned.targets, approval.scope) };
    if (this.runs(name))
      fail(
        'still-approved',
        `${name} runs here, so it would make again what is withdrawn.`,
        `Revoke it first: headwater policy revoke ${name} --withdraw`,
      );
    return { ...pinned, of, targets: [] };
  }

  /** Differs once a plan of this mandate is out of date: by its approval, its targets, or the tags on their columns. */
  signature({ name, text, approval, targets }: Mandate): string {
    const tables = new Set(targets.flatMap(({ id, kind }) => (kind === 'topic' ? [] : wholeOf(id))));
    const tags = [...(tables.size > 0 ? this.tagged : [])].flatMap(([tag, ids]) =>
      ids.filter((id) => tables.has(wholeOf(id))).map((id) => `${id} ${tag}`),
    );
    return digest([
      this.runs(name),
      text,
      approval?.scope,
      approval?.automatic,
      targets.map(({ id }) => id),
      tags,
    ]);
  }
}

export function noSuchPolicy(name: string): never {
  fail('not-found', `There is no policy called ${name}.`, 'To list them: headwater policy list');
}
