// Passes the list of what policies made from one holder to the next. The list is on the governance topic, where anyone
// could forge it or put an old one back, so it counts only if the group's commit names it under the config's key.
import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { fail } from '../../../shared/problem.ts';
import { readSecret } from '../clusters/secrets/place.ts';
import { Serial } from '../timing/serial.ts';
import type { SqlParams } from '../store/store.ts';
import type { Duty } from './duty.ts';
import { statusOf, tombstonesOf } from './post.ts';
import { readStatuses, statusId } from './status.ts';

const MIN_KEY_LENGTH = 32;
/** Characters, each of which may take six bytes in a record. */
const PART_LENGTH = 40_000;
const NOTHING = '[]';

export type Inheritance = 'whole' | 'lost';

export class Custody {
  readonly #duty: Duty;
  readonly #serial = new Serial<0>();
  #key: string | null = null;
  #pinned: string | null = null;
  #mustCommit = false;

  constructor(duty: Duty) {
    this.#duty = duty;
  }

  get hasKey(): boolean {
    return this.#key !== null;
  }

  /** Throws if the commit is signed with another key, since going on would give up all that was made. */
  async inherit(): Promise<Inheritance> {
    const { context, serving, connection, note, speaker } = this.#duty;
    const place = serving.config.policyKey;
    this.#key = place ? (await readSecret(place, 'policy key')).trim() : null;
    if (this.#key !== null && this.#key.length < MIN_KEY_LENGTH)
      fail(
        'weak-key',
        `The policy key has fewer than ${MIN_KEY_LENGTH} characters.`,
        'Make one with `openssl rand -hex 32`.',
      );
    if (note === '') return this.#parts().some(({ data }) => data.text !== NOTHING) ? 'lost' : 'whole';
    const [digest = ''] = note.split('.');
    const [given, expected] = [Buffer.from(note), Buffer.from(this.#sign(digest))];
    if (!this.hasKey || given.length !== expected.length || !timingSafeEqual(given, expected))
      fail(
        'policy-key-changed',
        'The list of what the policies made is not signed with this policyKey, so they do not run.',
        `Give every instance the earlier key. Or stop them and delete group ${speaker.group}, after which what was made stays for good.`,
      );
    const text = this.#textOf(digest);
    if (hash('sha256', text) !== digest) return 'lost';
    context.store.transaction(() => {
      for (const { policy, text: approved, ...made } of JSON.parse(text) as SqlParams[]) {
        const approval = context.store.count(
          `INSERT INTO policy_approvals (workspace, cluster_id, policy, text, scope, automatic, approved_at)
           VALUES (@workspace, @clusterId, @policy, @approved, '{"entities":[],"patterns":[]}', 0, @time)
           ON CONFLICT DO UPDATE SET policy = policy RETURNING id`,
          {
            workspace: connection.workspace,
            clusterId: connection.clusterId,
            policy: policy ?? '',
            approved: approved ?? '',
            time: context.now(),
          },
        );
        context.store.run(
          'INSERT OR REPLACE INTO policy_made VALUES (@approval, @key, @entity, @label, @data, @change, @settled, @time)',
          { ...made, approval },
        );
      }
    });
    this.#pinned = digest;
    return 'whole';
  }

  /** Returns once the next holder would get the list as it is now. With `fence`, also proves that this one still holds. */
  save(fence = false): Promise<void> {
    this.#mustCommit ||= fence;
    return this.#serial.run(0, () => this.#publish());
  }

  async #publish(): Promise<void> {
    const { context, connection, post, saveNote } = this.#duty;
    if (!this.hasKey) return;
    if (this.#mustCommit) [this.#pinned, this.#mustCommit] = [null, false];
    const text = JSON.stringify(
      context.store.all(
        `SELECT policy, iif(row_number() OVER (PARTITION BY policy ORDER BY key) = 1, text, NULL) AS text,
           key, entity, label, data, change_id AS change, settled, time
         FROM policy_made m JOIN policy_approvals a ON a.id = m.approval
         WHERE workspace = @workspace AND cluster_id = @clusterId ORDER BY policy, key`,
        { workspace: connection.workspace, clusterId: connection.clusterId },
      ),
    );
    const digest = hash('sha256', text);
    // Also if someone has removed it from the topic.
    if (this.#textOf(digest) !== text)
      await post(
        Array.from({ length: Math.ceil(text.length / PART_LENGTH) }, (_, at) =>
          statusOf(context, statusId('made', connection.clusterId, digest, String(at).padStart(6, '0')), {
            text: text.slice(at * PART_LENGTH, (at + 1) * PART_LENGTH),
          }),
        ),
      );
    if (this.#pinned === digest) return;
    // A commit that fails may have counted all the same.
    this.#pinned = null;
    await saveNote(this.#sign(digest));
    this.#pinned = digest;
    await post(tombstonesOf(this.#parts().filter(({ id }) => !id.includes(digest))));
  }

  #parts(...under: string[]) {
    const { context, connection } = this.#duty;
    return readStatuses(context.store, connection.workspace, 'made', connection.clusterId, ...under);
  }

  /** It stops at the first part with which the digest fits, so a part that someone has added spoils nothing. */
  #textOf(digest: string): string {
    let text = '';
    for (const { id, data } of this.#parts(digest)) {
      if (!/\/\d{6}$/.test(id)) continue;
      text += data.text;
      if (hash('sha256', text) === digest) break;
    }
    return text;
  }

  #sign(digest: string): string {
    const { connection, speaker } = this.#duty;
    const signed = JSON.stringify([speaker.group, connection.clusterId, digest]);
    return `${digest}.${createHmac('sha256', this.#key ?? '')
      .update(signed)
      .digest('hex')}`;
  }
}
