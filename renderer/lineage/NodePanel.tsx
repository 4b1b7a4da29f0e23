import { Crosshair, Megaphone, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Topology, TopologyNode } from '../../shared/contract/topology.ts';
import { plural } from '../../shared/format.ts';
import { storePlaceOf } from '../../shared/store-ids.ts';
import { describeKinds } from '../../shared/wording/ingest.ts';
import { nodeCaption, nodeLabel } from '../../shared/wording/topology.ts';
import type { Edge, Evidence, LineageNode } from '../../shared/contract/lineage.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { EntityLink } from '../catalog/links.tsx';
import { ClusterLink } from '../clusters/labels.tsx';
import { NodeIncidents } from '../incidents/IncidentNotices.tsx';
import { NoValue } from '../metadata/absence.tsx';
import { Sensitivity, TagList } from '../metadata/labels.tsx';
import { MineMark } from '../personal/labels.tsx';
import { StateBadge } from '../quality/labels.tsx';
import { routeOf } from '../shell/navigation.ts';
import { GradeBadge } from '../evidence/labels.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { ImpactDialog } from './ImpactDialog.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Properties, Property, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Age } from '../ui/values.tsx';

const MAX_NEIGHBOURS = 50;

const SOURCES = new Map([
  ['group-assignment', 'Assigned partitions'],
  ['operator', 'Registered'],
  ['producers', 'Writing'],
  ['group-commit', 'Holds committed offsets'],
]);

const EvidenceLine = ({ source, current, firstSeen, lastSeen }: Evidence) => (
  <li title={`First seen by this laptop: ${new Date(firstSeen).toLocaleString()}`}>
    {SOURCES.get(source) ?? describeKinds([source])}, {current ? 'seen' : 'last seen'} <Age time={lastSeen} />
  </li>
);

function Neighbour({ node, edge }: { node: LineageNode; edge: Edge }) {
  return (
    <li className="neighbour">
      <div className="row">
        <span className="grow">
          <EntityLink entity={node} withIcon />
        </span>
        <GradeBadge grade={edge.grade} />
      </div>
      <ul className="muted">
        {edge.evidence.map((evidence) => (
          <EvidenceLine key={evidence.source} {...evidence} />
        ))}
      </ul>
    </li>
  );
}

/** Asks for the node's own neighbours: the graph on show may stop short of them. */
function Neighbours({ node, direction }: { node: LineageNode; direction: 'upstream' | 'downstream' }) {
  const { data } = useQuery('topology.graph', {
    cluster: node.cluster,
    entity: node.id,
    direction,
    depth: 1,
    collapse: false,
  });
  if (!data) return null;
  const [near, far] = direction === 'upstream' ? (['to', 'from'] as const) : (['from', 'to'] as const);
  const nodes = new Map(data.nodes.map((each) => [each.id, each]));
  const rows = data.edges.flatMap((edge) => {
    const other = edge[near] === node.id && nodes.get(edge[far]);
    return other ? <Neighbour key={`${other.id} ${edge.relation}`} node={other} edge={edge} /> : [];
  });
  const unknowns: Record<string, ReactNode> = {
    'topic upstream': (
      <>
        Unknown. Its{' '}
        <Link to={routeOf(node, 'producers')} className="link text-link">
          Producers
        </Link>{' '}
        tab says what would tell.
      </>
    ),
    'group downstream': 'Unknown: Kafka does not record where a group sends what it reads.',
  };
  const whenEmpty = unknowns[`${node.kind} ${direction}`];
  return (
    <Section title={direction === 'upstream' ? 'Upstream' : 'Downstream'}>
      {rows.length > 0 ? (
        <ul className="stack">{rows.slice(0, MAX_NEIGHBOURS)}</ul>
      ) : (
        <p className="muted">{whenEmpty ?? 'None seen.'}</p>
      )}
      {rows.length > MAX_NEIGHBOURS && <p className="muted">And {rows.length - MAX_NEIGHBOURS} more.</p>}
    </Section>
  );
}

interface NodePanelProps {
  node: TopologyNode;
  onFocus: (() => void) | undefined;
  onClose: (() => void) | undefined;
}

const BundlePanel = ({ node, onFocus, onClose }: NodePanelProps) => (
  <SidePanel kind="graph" label="Chosen node">
    <div className="section">
      <header className="row">
        <h2 className="grow truncate">{node.name}</h2>
        <Button small onClick={onFocus}>
          Open
        </Button>
        <IconButton small icon={X} label="Close" onClick={onClose} />
      </header>
      <p className="soft">{nodeCaption(node)}</p>
    </div>
  </SidePanel>
);

export function NodePanel({ node, onFocus, onClose }: NodePanelProps) {
  const [showsImpact, setShowsImpact] = useState(false);
  if (node.kind === 'bundle') return <BundlePanel {...{ node, onFocus, onClose }} />;
  const notSet = (
    <NoValue cluster={node.cluster}>
      <span className="muted">Not set</span>
    </NoValue>
  );
  return (
    <SidePanel kind="graph" label="Chosen node">
      <div className="section">
        <header className="row">
          <h2 className="grow">
            <EntityLink entity={node} withIcon />
          </h2>
          {onFocus && (
            <Button small icon={Crosshair} onClick={onFocus}>
              Focus
            </Button>
          )}
          {onClose && <IconButton small icon={X} label="Close" onClick={onClose} />}
        </header>
        {!node.visible && <p className="muted">The last refresh did not see it.</p>}
        {node.description && <p className="soft node-description">{node.description}</p>}
        <Properties>
          <Property label="Cluster">
            <ClusterLink name={node.cluster} />
          </Property>
          <Property label="Owner">{node.owner ?? notSet}</Property>
          <Property label="Sensitivity">
            {node.sensitivity ? <Sensitivity value={node.sensitivity} /> : notSet}
          </Property>
          {node.holds.length + node.mayHold.length + node.leaks > 0 && (
            <Property label="Holds">
              <Link
                to={
                  node.kind === 'topic' || storePlaceOf(node.id)
                    ? routeOf(node, 'sensitivity')
                    : { page: 'privacy', tab: 'leaks' }
                }
                className="link text-link"
              >
                {[
                  ...node.holds,
                  ...node.mayHold.map((tag) => `possibly ${tag}`),
                  ...(node.leaks > 0 ? [plural(node.leaks, 'leak')] : []),
                ].join(', ')}
              </Link>
            </Property>
          )}
          {node.quality && (
            <Property label="Quality">
              <Link to={routeOf(node, 'quality')}>
                <StateBadge state={node.quality} />
              </Link>
            </Property>
          )}
        </Properties>
        {node.tags.length > 0 && <TagList tags={node.tags} />}
        <Button icon={Megaphone} onClick={() => setShowsImpact(true)}>
          Who is affected…
        </Button>
      </div>
      {node.incident && <NodeIncidents entity={node} />}
      <Neighbours node={node} direction="upstream" />
      <Neighbours node={node} direction="downstream" />
      {showsImpact && <ImpactDialog entity={node} onClose={() => setShowsImpact(false)} />}
    </SidePanel>
  );
}

/** With no node chosen: the way to find one, also by keyboard. */
export function NodeList({ graph, onChoose }: { graph: Topology; onChoose: (id: string) => void }) {
  const [filter, setFilter] = useState('');
  const nodes = graph.nodes
    .filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()))
    .sort(
      (a, b) =>
        Number(b.mine) - Number(a.mine) || b.kind.localeCompare(a.kind) || a.name.localeCompare(b.name),
    );
  return (
    <SidePanel className="side-panel node-list" kind="graph" label="Nodes">
      <Filter label="Find in the graph" value={filter} onChange={setFilter} />
      <ul>
        {nodes.map((node) => {
          const { id, kind, name, owner } = node;
          const Icon = iconOf(kind);
          return (
            <li key={id}>
              <button type="button" className="row" onClick={() => onChoose(id)}>
                <Icon />
                <span className="truncate grow" title={name}>
                  {nodeLabel(node) || '(empty name)'}
                </span>
                <span className="truncate muted">{owner}</span>
                <MineMark entity={node} />
              </button>
            </li>
          );
        })}
        {nodes.length === 0 && (
          <li className="muted">
            {graph.total.nodes > graph.nodes.length
              ? 'No drawn node matches. Search finds the others.'
              : 'Nothing matches.'}
          </li>
        )}
      </ul>
    </SidePanel>
  );
}
