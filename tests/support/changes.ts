import { expect } from 'vitest';
import { patternOf } from '../../shared/wording/acl.ts';
import type { Rule } from '../../shared/contract/access.ts';
import type { ChangeInput, Plan } from '../../shared/contract/changes.ts';
import type { Input } from '../../shared/contract/index.ts';
import { connectedLaptop, type Laptop } from './laptop.ts';

/** Short forms of the methods that change the connection `test`. */
export function operatorOf(laptop: Laptop) {
  const cluster = 'test';
  const plan = (change: ChangeInput) => laptop.call('changes.plan', { change });
  const asApplied = ({ id, confirm }: Plan) => ({ cluster, plan: id, typed: confirm ?? undefined });
  const apply = (planned: Plan) => laptop.call('changes.apply', asApplied(planned));
  async function done(planned: Plan) {
    const record = await apply(planned);
    expect(record).toMatchObject({ outcome: 'done', problem: null });
    return record;
  }
  return {
    ...laptop,
    plan,
    apply,
    /** Plans and applies, and expects it to be read back. */
    change: async (change: ChangeInput) => done(await plan(change)),
    undo: async ({ id }: { id: string }, overwrite = false) =>
      done(await laptop.call('changes.planUndo', { id, overwrite })),
    planRefusal: (change: ChangeInput) => laptop.refusal('changes.plan', { change }),
    applyRefusal: (planned: Plan) => laptop.refusal('changes.apply', asApplied(planned)),
  };
}

export const operator = async (settings: Partial<Input<'clusters.add'>> = {}) =>
  operatorOf(await connectedLaptop({ mode: 'full', ...settings }));

/** From words such as `ALLOW billing READ TOPIC orders.* 10.0.0.7`. */
export function acl(words: string): Rule {
  const [permission, user, operation, resourceType, name, host = '*'] = words.split(' ');
  return { principal: `User:${user}`, permission, operation, resourceType, ...patternOf(name), host } as Rule;
}

export const diffOf = ({ steps }: Pick<Plan, 'steps'>) =>
  steps.map(({ what, before, after }) => [what, before, after]);
