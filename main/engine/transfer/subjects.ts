import { canonicalId, kafkaId, namedId, parseId } from '../../../shared/ids.ts';
import { fail, toProblem } from '../../../shared/problem.ts';
import { BUILT_IN_TAGS } from '../../../shared/metadata/sensitive.ts';
import { resolveEntity } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import { checkedLabel, loadDefinitions, nameIndex, type Scheme } from '../glossary/definitions.ts';
import { listTerms } from '../glossary/terms.ts';
import type { Members } from '../glossary/workspace.ts';
import { stemOf, type Cell, type Row } from './columns.ts';

const KINDS = 'topic group principal app team term tag rule policy store table index environment'.split(' ');
const KIND_WORDS = new Map([
  ...KINDS.map((kind) => [kind, kind] as const),
  ...Object.entries({
    kafkatopic: 'topic',
    field: 'topic',
    column: 'table',
    consumergroup: 'group',
    application: 'app',
  }),
]);
const PREFIX = new RegExp(`^(${KINDS.join('|')}):\\s*(.*)$`, 'is');

export const isScheme = (kind: string | undefined): kind is Scheme =>
  kind === 'term' || kind === 'tag' || kind === 'rule';

export function textOf({ label, value }: Cell): string {
  if (typeof value !== 'string') fail('bad-input', `${label} is a list or an object.`, 'Give one text.');
  return value;
}

/** Finds the entity that a row is about, and returns the cells that say something of it. */
export function subjectFinder(context: Context, members: Members) {
  const { store } = context;
  const [via] = members;
  const defined = (scheme: Scheme) =>
    loadDefinitions(store, via.workspace, scheme).filter(({ deleted }) => !deleted);
  const known = {
    term: nameIndex(listTerms(store, via)),
    rule: nameIndex(defined('rule')),
    tag: nameIndex([...defined('tag'), ...BUILT_IN_TAGS.map((name) => ({ name }))]),
  };
  const topics = store.all<{ name: string }>(
    "SELECT name FROM cache_entities WHERE connection = @key AND kind = 'topic'",
    { key: via.key },
  );
  const findTopic = nameIndex(topics);

  function connectionNamed(name: string) {
    const remedy = `Use ${members.map((each) => each.name).join(' or ')}, or leave the cluster out.`;
    return (
      nameIndex(members)(name) ??
      fail('bad-input', `No connection of this workspace is named ${name}.`, remedy)
    );
  }

  function resolve(connection: Members[number], kind: string, name: string): string {
    if (isScheme(kind)) return namedId(kind, known[kind](name)?.name ?? checkedLabel(name, kind));
    const [topic = ''] = name.split('#');
    const alike = kind === 'topic' && connection === via ? findTopic(topic)?.name : undefined;
    if (alike === name && via.clusterId) return kafkaId(via.clusterId, 'topic', name);
    try {
      return resolveEntity(context, { cluster: connection.name, entity: `${kind}:${name}` }).id;
    } catch (error) {
      const { code, message } = toProblem(error);
      if (code === 'not-found' && alike)
        fail(code, message, `Letter case matters to Kafka. Did you mean ${alike}?`);
      throw error;
    }
  }

  return ({ kind: implied, cells }: Row): { id: string; cells: Cell[] } => {
    const cellFor = (wanted: Cell['meaning']) => cells.find(({ meaning }) => meaning === wanted);
    const [entity, path, cluster, kindCell] = (['entity', 'path', 'cluster', 'kind'] as const).map(cellFor);
    if (!entity) fail('bad-input', 'The row names no entity.', 'Give its name on every row.');
    const typed = textOf(entity);
    const asId = canonicalId(typed);
    const [, prefix, rest = typed] =
      (!asId && (implied === null || implied === 'topic') && PREFIX.exec(typed)) || [];
    const stated = KIND_WORDS.get(stemOf(kindCell ? textOf(kindCell) : ''));
    const given = asId ? parseId(asId)?.kind : (prefix?.toLowerCase() ?? implied);
    if (!given && kindCell && !stated && kindCell.label !== 'type')
      fail('bad-input', `There is no kind ${textOf(kindCell)}.`, `Use one of ${KINDS.join(', ')}.`);
    const kind = given ?? stated ?? 'topic';

    const field = path && textOf(path);
    const isPayload = kind === 'topic' && !/^(key|value|headers)($|\.|\[)/.test(field ?? '');
    const suffix =
      field && !isScheme(kind) ? `#${isPayload ? 'value.' : ''}${field.replace(/^(#|\$\.)/, '')}` : '';
    if (suffix && rest.includes('#'))
      fail('bad-input', `${typed} is a field already.`, `Leave out ${field}, or the part after #.`);
    const id = asId
      ? (canonicalId(asId + suffix) as string)
      : resolve(cluster ? connectionNamed(textOf(cluster)) : via, kind, rest + suffix);
    const used = [
      entity,
      cluster,
      suffix ? path : null,
      stated && (!given || stated === given) ? kindCell : null,
    ];
    return { id, cells: cells.filter((cell) => !used.includes(cell)) };
  };
}
