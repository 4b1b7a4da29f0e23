import { WandSparkles } from 'lucide-react';
import type { RuleInfo } from '../../shared/contract/glossary.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { describePattern, RULE_KIND_PLURALS } from '../../shared/wording/glossary.ts';
import { labelOf } from '../catalog/kinds.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { TagLine } from '../metadata/labels.tsx';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Notice } from '../ui/Notice.tsx';
import { confirmDeletion } from './DeleteDialog.tsx';
import { ListTab, type Listed } from './ListTab.tsx';
import { RuleDialog } from './RuleDialog.tsx';

const COLUMNS: ArrayColumn<RuleInfo>[] = [
  textColumn('name', 'Rule', 'minmax(130px, 1fr)'),
  {
    id: 'kind',
    header: 'Applies to',
    width: '96px',
    sortBy: ({ rule }) => rule?.kind ?? null,
    cell: ({ rule }) => rule && labelOf(RULE_KIND_PLURALS[rule.kind]),
  },
  {
    id: 'pattern',
    header: 'Pattern',
    width: 'minmax(150px, 1.6fr)',
    cell: ({ rule }) =>
      rule && (
        <span className="mono" title={describePattern(rule)}>
          {describePattern(rule)}
        </span>
      ),
  },
  {
    id: 'owner',
    header: 'Owner',
    width: 'minmax(170px, 1.2fr)',
    sortBy: ({ rule }) => rule?.owner ?? null,
    cell: ({ rule, disputed }) => (
      <span className="row tight">
        <span className="truncate">{rule?.owner}</span>
        {disputed > 0 && (
          <Badge tone="warning" title="A rule of the same priority names another owner, so these get none.">
            {formatCount(disputed)} disputed
          </Badge>
        )}
      </span>
    ),
  },
  {
    id: 'tags',
    header: 'Tags',
    width: 'minmax(130px, 1.2fr)',
    cell: ({ rule }) => rule && <TagLine tags={rule.tags} />,
  },
  {
    id: 'priority',
    header: 'Priority',
    width: '80px',
    numeric: true,
    optional: true,
    sortBy: ({ rule }) => rule?.priority ?? null,
    cell: ({ rule }) => rule?.owner && rule.priority,
  },
  figureColumn('matches', 'Matches', 84),
];

export const RulesTab = ({ cluster, query, item }: Listed<RuleInfo>) => (
  <ListTab
    noun="rule"
    label="Rules"
    query={query}
    item={item}
    columns={COLUMNS}
    textsOf={({ rule }) => (rule ? [rule.kind, describePattern(rule), rule.owner, ...rule.tags] : [])}
    empty={(add) => (
      <NoEdits cluster={cluster}>
        <EmptyState icon={WandSparkles} title="No rules yet" action={add}>
          A rule gives an owner and tags to everything whose name fits a pattern, now and later: payments.*
          belongs to payments, and every *email* field is PII.
        </EmptyState>
      </NoEdits>
    )}
    notices={query.data?.map(
      ({ name, trouble }) =>
        trouble && (
          <Notice key={name} banner tone="warning" title={`The rule ${name} needs a look.`}>
            {trouble}
          </Notice>
        ),
    )}
    footnote="Tags add up. The owner comes from the rule with the highest priority; if those disagree, there is none."
    onEdit={(saved) => openDialog((close) => <RuleDialog cluster={cluster} saved={saved} onClose={close} />)}
    onDelete={({ name, matches }) =>
      confirmDeletion({
        cluster,
        noun: 'rule',
        name,
        effect: `What it gives ${plural(matches, 'entity', 'entities')} goes with it, also any mask that rests on it. What people set stays.`,
      })
    }
  />
);
