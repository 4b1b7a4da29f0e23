import type { glossaryMethods } from '../../../shared/contract/glossary.ts';
import { termField, termOf } from '../../../shared/metadata/fields.ts';
import type { Capability } from '../capability.ts';
import { entityVia, resolveEntity } from '../catalog/entities.ts';
import { currentFields } from '../governance/derive.ts';
import { plain } from '../governance/publisher.ts';
import { changesOf, checkedLabel, deletionOf, failOnTaken, failOnUnknown, nameIndex } from './definitions.ts';
import { explainRules, listRules, previewRule } from './rule-views.ts';
import { checkedRule, loadRules } from './rules.ts';
import { settleRules } from './settle.ts';
import { acceptTag, definedTags, listTags, tagChanges, tagRemoval } from './tags.ts';
import { linkedTo } from './term-links.ts';
import { listTerms, requireTerm, termChanges, termRemoval } from './terms.ts';
import { chooseWorkspace, workspaceEditor } from './workspace.ts';

const SETTLE_EVERY_MS = 1000;

export const glossaryCapability: Capability<typeof glossaryMethods> = (context, { courier, refresher }) => {
  const { store, connections } = context;
  const edit = workspaceEditor(context, courier);
  const viaOf = (cluster: string | undefined) => chooseWorkspace(context, cluster)[0];
  const findRule = (workspace: number | null, name: string) => nameIndex(loadRules(store, workspace))(name);

  /** What fails stays due, and is tried again. */
  function settle(): undefined {
    try {
      if (!context.closing.aborted && settleRules(store)) context.emit({ type: 'changed' });
    } catch (error) {
      context.logError('rules', error);
    }
  }
  refresher.onRefreshed(settle);

  return {
    keeper: () => () => settle() ?? SETTLE_EVERY_MS,
    afterSync: () => Promise.resolve(settle()),
    // A command may have found fields or tables, and has no keeper.
    beforeClose: settle,
    methods: {
      'terms.list': ({ cluster }) => listTerms(store, viaOf(cluster)),
      'terms.get'({ cluster, name }) {
        const members = chooseWorkspace(context, cluster);
        const terms = listTerms(store, members[0]);
        const term = requireTerm(terms, name);
        return {
          term,
          children: terms.filter(({ parent, inCycle }) => parent === term.name && !inCycle),
          linked: linkedTo(store, members[0].workspace, term.name).map((id) => plain(entityVia(members, id))),
        };
      },
      'terms.of'(ref) {
        const { id, connection } = resolveEntity(context, ref);
        const names = currentFields(store, connection.workspace, id).flatMap(
          ({ field, value }) => (value === true && termOf(field)) || [],
        );
        return names.length === 0
          ? []
          : listTerms(store, connection).filter(({ name }) => names.includes(name));
      },
      'terms.save': (input) => edit(input, (via) => termChanges(store, via, input)),
      'terms.delete': (input) => edit(input, (via) => termRemoval(store, via, input.name)),
      'terms.link': ({ name, entities, linked, ...input }) =>
        edit(input, (via) => {
          const field = termField(requireTerm(listTerms(store, via), name).name);
          return entities.map((entity) => ({
            subject: resolveEntity(context, { cluster: input.cluster, entity }).id,
            field,
            value: linked,
          }));
        }),

      'tags.list': ({ cluster }) => listTags(store, viaOf(cluster).workspace),
      'tags.defined'() {
        const workspaces = new Set(connections.list().map(({ workspace }) => workspace));
        return [...definedTags(store, [...workspaces]).values()].map(({ defined, ...look }) => look);
      },
      'tags.save': (input) => edit(input, ({ workspace }) => tagChanges(store, workspace, input)),
      'tags.delete': (input) => edit(input, ({ workspace }) => tagRemoval(store, workspace, input.name)),
      'tags.accept'({ cluster, name }) {
        acceptTag(context, viaOf(cluster), name);
        return null;
      },

      'rules.list': ({ cluster }) => listRules(store, viaOf(cluster).workspace),
      'rules.preview': (input) => previewRule(store, chooseWorkspace(context, input.cluster), input),
      'rules.explain'(ref) {
        const { id, connection } = resolveEntity(context, ref);
        return explainRules(store, connection.workspace, id);
      },
      'rules.save': ({ name, rule, create, ...input }) =>
        edit(input, ({ workspace }) => {
          const known = findRule(workspace, name);
          if (known && create) failOnTaken('rule', known.name);
          const saved = known?.name ?? checkedLabel(name, 'rule’s name');
          return changesOf('rule', saved, { exists: true, rule: checkedRule(rule) });
        }),
      'rules.delete': ({ name, ...input }) =>
        edit(input, ({ workspace }) => deletionOf(findRule(workspace, name) ?? failOnUnknown('rule', name))),
    },
  };
};
