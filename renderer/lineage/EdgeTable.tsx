import { useMemo } from 'react';
import { GRADES } from '../../shared/contract/lineage.ts';
import type { Topology, TopologyEdge, TopologyNode } from '../../shared/contract/topology.ts';
import { nodeCaption } from '../../shared/wording/topology.ts';
import { EntityLink } from '../catalog/links.tsx';
import { GradeBadge } from '../evidence/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Age } from '../ui/values.tsx';

type Row = TopologyEdge & { source: TopologyNode; target: TopologyNode; firstSeen: string; lastSeen: string };

const endColumn = (end: 'source' | 'target', header: string): ArrayColumn<Row> => ({
  id: end,
  header,
  width: 'minmax(200px, 2fr)',
  sortBy: (row) => row[end].name,
  cell: ({ [end]: node }) => (
    <span className="row edge-end" title={nodeCaption(node)}>
      <EntityLink entity={node} withIcon />
      <span className="muted truncate">{nodeCaption(node).replace(/^[^·]*(· |$)/, '')}</span>
    </span>
  ),
});

const timeColumn = (key: 'firstSeen' | 'lastSeen', header: string): ArrayColumn<Row> => ({
  id: key,
  header,
  width: '96px',
  optional: true,
  sortBy: (row) => row[key],
  cell: (row) => row[key] && <Age time={row[key]} />,
});

const COLUMNS: ArrayColumn<Row>[] = [
  endColumn('source', 'From'),
  endColumn('target', 'To'),
  {
    id: 'grade',
    header: 'Grade',
    width: '160px',
    sortBy: ({ grade, change }) => GRADES.indexOf(grade) - (change ? GRADES.length : 0),
    cell: ({ grade, change }) => (
      <span className="row tight">
        <GradeBadge grade={grade} />
        {change && <Badge tone={change === 'added' ? 'ok' : 'danger'}>{change}</Badge>}
      </span>
    ),
  },
  timeColumn('lastSeen', 'Last seen'),
  timeColumn('firstSeen', 'First seen'),
  {
    id: 'sources',
    header: 'Sources',
    width: 'minmax(140px, 1.4fr)',
    optional: true,
    cell: ({ evidence }) => <span className="soft">{evidence.map(({ source }) => source).join(', ')}</span>,
  },
];

/** Every edge, with none bundled. Enter focuses on the node that an edge leads to. */
export function EdgeTable({ graph, onFocus }: { graph: Topology; onFocus: (id: string) => void }) {
  const rows = useMemo(() => {
    const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
    return graph.edges.flatMap((edge): Row[] => {
      const [source, target] = [nodes.get(edge.from), nodes.get(edge.to)];
      const times = edge.evidence.flatMap(({ firstSeen, lastSeen }) => [firstSeen, lastSeen]).sort();
      return source && target
        ? [{ ...edge, source, target, firstSeen: times[0] ?? '', lastSeen: times.at(-1) ?? '' }]
        : [];
    });
  }, [graph]);
  return (
    <ArrayTable
      label="Edges"
      columns={COLUMNS}
      rows={rows}
      onOpen={({ from, to }) => onFocus(to === graph.focus ? from : to)}
    />
  );
}
