// Which grants to make and which to withdraw. The same for ACLs and for PostgreSQL.
import { plural } from '../../../../shared/format.ts';
import type { Made, PolicyScene, Standing } from '../action.ts';

export interface Books<Want extends Made> {
  wants: Want[];
  made: Made[];
  /** Whether the server has it, whoever gave it. */
  isThere(want: Want): boolean;
  /** Whether the server still has what the policy made. */
  stands(made: Made): boolean;
  /** The other policy that wants each key. */
  heirs: Map<string, string>;
}

/** Only what the policy made is ever withdrawn, and only if no other policy here wants it. */
export function reconcile<Want extends Made>(
  scene: Pick<PolicyScene<unknown>, 'forget' | 'handOver'>,
  books: Books<Want>,
): { make: Want[]; withdraw: Made[] } {
  const wanted = new Map(books.wants.map((want) => [want.key, want]));
  const withdraw: Made[] = [];
  for (const made of books.made) {
    const heir = books.heirs.get(made.key);
    if (!books.stands(made)) scene.forget(made.key);
    else if (wanted.has(made.key)) continue;
    else if (heir === undefined) withdraw.push(made);
    else scene.handOver(made.key, heir);
  }
  return { withdraw, make: [...wanted.values()].filter((want) => !books.isThere(want)) };
}

/** For each entity, how many of its grants are the policy's own. */
export function standingsOf(wants: Made[], made: Made[]): Standing[] {
  const own = new Set(made.map(({ key }) => key));
  return [...Map.groupBy(wants, ({ entity }) => entity)].map(([entity, grants]) => {
    const ours = grants.filter(({ key }) => own.has(key)).length;
    const others = grants.length - ours;
    const parts = [
      ours > 0 && `${plural(ours, 'grant')} made by this policy.`,
      others > 0 && `${plural(others, 'grant')} made elsewhere, which it leaves alone.`,
    ];
    return { entity, state: 'ok', detail: parts.filter(Boolean).join(' ') };
  });
}

export const entitiesIn = (grants: Made[]): string[] => [...new Set(grants.map(({ entity }) => entity))];
