import { Braces, Rows3 } from 'lucide-react';
import type { PiiFinding, ReviewState } from '../../shared/contract/pii.ts';
import { formatSome, plural } from '../../shared/format.ts';
import { KIND_LABELS, REVIEW_TAGS, tagForKind } from '../../shared/metadata/pii.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { TopicLink } from '../catalog/links.tsx';
import { TagList } from '../metadata/labels.tsx';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/inputs.tsx';
import { Properties, Property } from '../ui/layout.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { Age, None } from '../ui/values.tsx';
import { Confidence, fieldRoute, recordsRoute } from './finding-columns.tsx';
import { VERBS } from './queue-store.ts';

export const VERDICTS = [
  { state: 'accepted', label: 'Accept', key: 'a' },
  { state: 'rejected', label: 'Reject', key: 'r' },
  { state: 'open', label: 'Reopen', key: 'o' },
] as const;

const EFFECTS: Record<ReviewState, string> = {
  open: 'Accepting tags the field, which masks it for the whole team. Rejecting holds for later scans too.',
  accepted: 'Rejecting or reopening leaves the tag, and so the mask. Remove it on the field’s page.',
  rejected: 'It stays rejected after every scan, until someone reopens it.',
};

function Details({ finding }: { finding: PiiFinding }) {
  const { cluster, topic, field, kind, confidence, reason, tags, lastSeen, state, reviewedBy, reviewedAt } =
    finding;
  return (
    <>
      <div className="stack">
        <h2>{KIND_LABELS[kind]}</h2>
        <p className="mono finding-path">{readablePath(field)}</p>
        <p className="soft">{reason}</p>
      </div>
      <Properties>
        <Property label="Topic">
          <TopicLink cluster={cluster} name={topic} />
        </Property>
        <Property label="Confidence">
          <Confidence value={confidence} />
        </Property>
        <Property label="Tags">{tags.length > 0 ? <TagList tags={tags} /> : <None />}</Property>
        <Property label="Last seen">
          {lastSeen ? (
            <span>
              <Age time={lastSeen} />
              {finding.inService && ' by the service'}
            </span>
          ) : (
            <None />
          )}
        </Property>
        {reviewedAt && (
          <Property label={VERBS[state]}>
            <span>
              <Age time={reviewedAt} /> by {reviewedBy}
            </span>
          </Property>
        )}
      </Properties>
      <div className="row wrap">
        <Button small icon={Braces} aria-keyshortcuts="f" onClick={() => navigate(fieldRoute(finding))}>
          Open the field
        </Button>
        <Button small icon={Rows3} aria-keyshortcuts="m" onClick={() => navigate(recordsRoute(finding))}>
          See its records
        </Button>
      </div>
    </>
  );
}

function Summary({ findings }: { findings: PiiFinding[] }) {
  return (
    <>
      <div className="stack">
        <h2>{plural(findings.length, 'finding')} selected</h2>
        <p className="soft finding-path">
          In {formatSome([...new Set(findings.map(({ topic }) => topic))])}.
        </p>
      </div>
      <Properties>
        {[...Map.groupBy(findings, ({ kind }) => kind)].map(([kind, { length }]) => (
          <Property key={kind} label={KIND_LABELS[kind]}>
            {length}
          </Property>
        ))}
      </Properties>
    </>
  );
}

interface PanelProps {
  /** The selection, or else the row at the cursor. */
  findings: PiiFinding[];
  state: ReviewState;
  /** Empty for each kind's own. */
  tag: string;
  onTag: (tag: string) => void;
  onVerdict: (state: ReviewState) => void;
}

export function FindingPanel({ findings, state, tag, onTag, onVerdict }: PanelProps) {
  const [only] = findings;
  const defined = useQuery('tags.list', { cluster: only?.cluster }).data ?? [];
  const tags = new Set([
    ...REVIEW_TAGS,
    ...defined.flatMap(({ name, sensitive }) => (sensitive ? name : [])),
  ]);
  const usual = [...new Set(findings.map(({ kind }) => tagForKind(kind)))].join(', ');
  return (
    <SidePanel className="side-panel finding-panel" kind="finding" label="Finding">
      {only && findings.length === 1 ? <Details finding={only} /> : <Summary findings={findings} />}
      <div className="stack finding-verdicts">
        {state !== 'accepted' && (
          <Select
            label="Tag to give"
            value={tag}
            onChange={onTag}
            options={[
              { value: '', label: `Tag by kind: ${usual}` },
              ...[...tags].map((value) => ({ value, label: `Tag as ${value}` })),
            ]}
          />
        )}
        <div className="row">
          {VERDICTS.filter((verdict) => verdict.state !== state).map(({ state: next, label, key }) => (
            <Button
              key={key}
              variant={next === 'accepted' ? 'primary' : 'default'}
              aria-keyshortcuts={key}
              onClick={() => onVerdict(next)}
            >
              {label}
            </Button>
          ))}
        </div>
        <p className="muted">{EFFECTS[state]}</p>
      </div>
    </SidePanel>
  );
}
