import { Color } from '../../../shared/contract/clusters.ts';
import type { TagDraft, TagInfo } from '../../../shared/contract/glossary.ts';
import { parseId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { BUILT_IN_TAGS, isSensitiveTag, tagKey } from '../../../shared/metadata/sensitive.ts';
import { recordActivity } from '../activity/log.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { allMarks } from '../masking/marks.ts';
import { releaseMask } from '../masking/held.ts';
import type { Store } from '../store/store.ts';
import {
  changesOf,
  checkedLabel,
  deletionOf,
  failOnTaken,
  loadDefinitions,
  textIn,
  type SubjectChange,
} from './definitions.ts';
import { inScheme, loadTagRules } from './tag-rules.ts';

const BUILT_IN_DESCRIPTIONS = new Map([
  ['pii', 'Personal data: it tells who a person is, alone or with other data.'],
  ['phi', 'Health information about a person.'],
  ['pci', 'Payment card data.'],
  ['sensitive', 'Masked, with no kind given.'],
]);

type Look = Pick<TagInfo, 'name' | 'description' | 'color'>;

/** The built-in tags and the defined ones, by key. Definitions that differ in letter case alone count as one. */
export function definedTags(store: Store, workspaces: (number | null)[]) {
  const definitions = workspaces
    .flatMap((workspace) => loadDefinitions(store, workspace, 'tag'))
    .filter(({ deleted }) => !deleted);
  const byKey = Map.groupBy(definitions, ({ name }) => tagKey(name));
  const looks = new Map<string, Look & { defined: boolean }>();
  for (const name of [...BUILT_IN_TAGS, ...definitions.map((each) => each.name)]) {
    const key = tagKey(name);
    const first = (field: string) => byKey.get(key)?.flatMap((each) => textIn(each, field) ?? [])[0];
    looks.set(key, {
      name: looks.get(key)?.name ?? name,
      description: first('description') ?? BUILT_IN_DESCRIPTIONS.get(key) ?? null,
      color: Color.safeParse(first('color')?.toLowerCase()).data ?? null,
      defined: byKey.has(key),
    });
  }
  return looks;
}

/** Every spelling under which this laptop has seen a tag made sensitive. */
const heldSpellings = (store: Store, workspace: number | null) =>
  store
    .all<{ subject: string }>(
      `SELECT subject FROM held_masks WHERE workspace = @workspace AND ${inScheme('tag')}`,
      { workspace },
    )
    .map(({ subject }) => ({ subject, name: parseId(subject)?.name ?? subject }));

export function listTags(store: Store, workspace: number | null): TagInfo[] {
  const [looks, rules] = [definedTags(store, [workspace]), loadTagRules(store, workspace)];
  const used = store.all<{ key: string; name: string; uses: number }>(
    `SELECT fold(t.value) AS key, min(t.value) AS name, count(DISTINCT a.id) AS uses
     FROM annotations a, json_each(a.metadata, '$.tags') t WHERE a.workspace = @workspace GROUP BY 1`,
    { workspace },
  );
  const uses = new Map(used.map((each) => [each.key, each.uses]));
  for (const { name } of [...heldSpellings(store, workspace), ...used])
    if (!looks.has(tagKey(name)))
      looks.set(tagKey(name), { name, description: null, color: null, defined: false });
  return [...looks]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, look]) => ({
      ...look,
      sensitive: rules.isSensitive(key),
      spreads: rules.spreads(key),
      builtIn: isSensitiveTag(key),
      held: rules.isHeld(key),
      uses: uses.get(key) ?? 0,
    }));
}

export function checkSensitivity(name: string, sensitive: unknown): void {
  if (sensitive === false && isSensitiveTag(name))
    fail('bad-input', `${name} is always sensitive.`, 'Use a tag of your own for data that needs no mask.');
}

const spellingsOf = (store: Store, workspace: number | null, name: string) =>
  loadDefinitions(store, workspace, 'tag').filter(
    (each) => tagKey(each.name) === tagKey(name) && (!each.deleted || each.fields.get('sensitive') === true),
  );

export function tagChanges(
  store: Store,
  workspace: number | null,
  {
    name: typed,
    create,
    description,
    color,
    sensitive,
    spreads,
  }: TagDraft & { name: string; create: boolean },
): SubjectChange[] {
  const name = BUILT_IN_TAGS.find((tag) => tagKey(tag) === tagKey(typed)) ?? checkedLabel(typed, 'tag');
  checkSensitivity(name, sensitive);
  const known = spellingsOf(store, workspace, name).map((each) => each.name);
  if (create && known[0] !== undefined) failOnTaken('tag', known[0]);
  return (known.length > 0 ? known : [name]).flatMap((spelling) =>
    changesOf('tag', spelling, { exists: true, description, color, sensitive, spreads }),
  );
}

export function tagRemoval(store: Store, workspace: number | null, name: string): SubjectChange[] {
  const known = spellingsOf(store, workspace, name);
  if (known.length === 0)
    fail(
      'not-found',
      `The tag ${name} has no definition to delete.`,
      'To take it off an entity: headwater untag ENTITY TAG',
    );
  return known.flatMap(deletionOf);
}

/** Lets a teammate's change unmask here, and records which fields it laid open. */
export function acceptTag(context: Context, connection: Connection, name: string): void {
  const { store } = context;
  const { workspace } = connection;
  const masked = () =>
    new Set(allMarks(store, connection).flatMap(({ topic, path }) => (path ? `${topic}#${path}` : [])));
  store.transaction(() => {
    if (!loadTagRules(store, workspace).isHeld(name))
      fail(
        'not-waiting',
        `No change to the tag ${name} waits to be accepted.`,
        'Only a tag that someone else made not sensitive can be accepted.',
      );
    const before = masked();
    for (const { subject } of heldSpellings(store, workspace).filter(
      (each) => tagKey(each.name) === tagKey(name),
    ))
      releaseMask(store, { workspace, subject, field: 'sensitive' });
    const after = masked();
    recordActivity(context, connection, {
      action: 'unmask',
      topic: null,
      fields: [...before].filter((field) => !after.has(field)),
      detail: `Accepted that the tag ${name} is no longer sensitive.`,
      outcome: 'done',
    });
  });
}
