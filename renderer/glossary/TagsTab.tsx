import { EyeOff, Lock, Waypoints } from 'lucide-react';
import type { TagInfo } from '../../shared/contract/glossary.ts';
import { act } from '../api/act.ts';
import { Tag } from '../metadata/labels.tsx';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Notice } from '../ui/Notice.tsx';
import { None } from '../ui/values.tsx';
import { confirmDeletion } from './DeleteDialog.tsx';
import { ListTab, type Listed } from './ListTab.tsx';
import { TagDialog } from './TagDialog.tsx';

function Sensitive({ builtIn, held, sensitive }: TagInfo) {
  if (builtIn)
    return (
      <Badge icon={Lock} title="Nothing can make it not sensitive.">
        Always
      </Badge>
    );
  if (held)
    return (
      <Badge tone="warning" icon={EyeOff}>
        Only here
      </Badge>
    );
  return sensitive ? <Badge icon={EyeOff}>Yes</Badge> : <None />;
}

const COLUMNS: ArrayColumn<TagInfo>[] = [
  {
    id: 'name',
    header: 'Tag',
    width: 'minmax(150px, 1fr)',
    sortBy: ({ name }) => name.toLowerCase(),
    cell: ({ name }) => <Tag tag={name} />,
  },
  textColumn('description', 'Description', 'minmax(200px, 4fr)'),
  {
    id: 'sensitive',
    header: 'Sensitive',
    width: '110px',
    sortBy: ({ sensitive }) => Number(!sensitive),
    cell: (tag) => <Sensitive {...tag} />,
  },
  {
    id: 'spreads',
    header: 'Spreads',
    width: '90px',
    sortBy: ({ spreads }) => Number(!spreads),
    cell: ({ spreads }) => (spreads ? <Badge icon={Waypoints}>Yes</Badge> : <None />),
  },
  figureColumn('uses', 'Uses', 72),
];

function HeldNotice({ cluster, name }: { cluster: string; name: string }) {
  const ask = () =>
    openDialog((close) => (
      <Dialog
        danger
        title={`Stop masking ${name}?`}
        description="Fields that have no other sensitive tag will be shown in the clear on this computer. The activity log records it."
        submitLabel="Stop masking"
        onSubmit={async () => (await act('tags.accept', { cluster, name })) && close()}
        onClose={close}
      />
    ));
  return (
    <Notice
      banner
      tone="warning"
      title={`Someone else made ${name} not sensitive.`}
      action={
        <Button small onClick={ask}>
          Accept…
        </Button>
      }
    >
      Its fields stay masked here until you accept that.
    </Notice>
  );
}

export const TagsTab = ({ cluster, query, item }: Listed<TagInfo>) => (
  <ListTab
    noun="tag"
    label="Tags"
    query={query}
    item={item}
    columns={COLUMNS}
    textsOf={({ description }) => [description]}
    notices={query.data?.map(
      ({ name, held }) => held && <HeldNotice key={name} cluster={cluster} name={name} />,
    )}
    footnote="Any word can be a tag. A definition gives it a meaning, a colour and rules."
    onEdit={(tag) => openDialog((close) => <TagDialog cluster={cluster} tag={tag} onClose={close} />)}
    canDelete={({ defined }) => defined}
    onDelete={({ name, sensitive, builtIn }) =>
      confirmDeletion({
        cluster,
        noun: 'tag',
        name,
        effect: `Entities keep the tag.${sensitive && !builtIn ? ' It is no longer sensitive, so its fields are shown in the clear here.' : ''}`,
      })
    }
  />
);
