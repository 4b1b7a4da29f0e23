import { Grid3x3 } from 'lucide-react';
import { EVERYONE, type Rights } from '../../shared/contract/access.ts';
import { plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { inWords } from '../catalog/kinds.ts';
import { Badge } from '../ui/Badge.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Input } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { useForm } from '../ui/use-form.ts';

const MARKS = [
  { letter: 'R', label: 'read', tone: 'accent', operations: ['READ'] },
  { letter: 'W', label: 'write', tone: 'ok', operations: ['WRITE'] },
  {
    letter: 'M',
    label: 'manage',
    tone: 'warning',
    operations: ['CREATE', 'DELETE', 'ALTER', 'ALTER_CONFIGS'],
  },
] as const;

function Cell({ allowed, fromSomeHosts, denied, unknown = [] }: Rights) {
  const sentence = (label: string, operations: string[]) =>
    operations.length > 0 ? `${label}: ${operations.map(inWords).join(', ')}.` : [];
  const title = [
    sentence('Allowed', allowed),
    sentence('From some hosts', fromSomeHosts),
    sentence('Perhaps', unknown),
    sentence('Denied', denied),
  ]
    .flat()
    .join(' ');
  const marks = MARKS.flatMap(({ letter, tone, operations }) => {
    const has = (some: string[]) => operations.some((each) => some.includes(each));
    if (has(allowed) || has(fromSomeHosts) || has(unknown))
      return (
        <Badge key={letter} tone={tone}>
          {letter}
          {has(allowed) ? '' : has(fromSomeHosts) ? '*' : '?'}
        </Badge>
      );
    return has(denied) ? (
      <Badge key={letter} tone="danger">
        <s>{letter}</s>
      </Badge>
    ) : (
      []
    );
  });
  return (
    <span className="matrix-marks" role="img" aria-label={title || 'Nothing'} title={title}>
      {marks.length > 0 ? marks : allowed.length > 0 && <span className="muted">·</span>}
    </span>
  );
}

export function MatrixTab({ cluster, byRanger }: { cluster: string; byRanger: boolean }) {
  const [wanted, bind] = useForm({ topic: '', principal: '' });
  const { data, problem } = useQuery('access.matrix', { cluster, ...wanted }, { keepPrevious: true });
  if (!data) return <Pending problem={problem} />;
  const { topics, principals, cells, omitted } = data;
  const byPlace = new Map(cells.map((cell) => [`${cell.resourceName} ${cell.principal}`, cell]));
  const left = [
    omitted.topics > 0 && plural(omitted.topics, 'more topic'),
    omitted.principals > 0 && plural(omitted.principals, 'more principal'),
  ]
    .filter(Boolean)
    .join(' and ');
  return (
    <>
      <Toolbar>
        <Filter label="Filter the topics" {...bind('topic')} />
        <span>
          <Input
            aria-label="Filter the principals"
            placeholder="Filter the principals"
            value={wanted.principal}
            onChange={({ target }) => bind('principal').onChange(target.value)}
          />
        </span>
        <span className="grow" />
        {MARKS.map(({ letter, label, tone }) => (
          <span key={letter} className="row tight muted">
            <Badge tone={tone}>{letter}</Badge>
            {label}
          </span>
        ))}
      </Toolbar>
      {principals.length === 0 && (wanted.topic || wanted.principal) ? (
        <NoMatch
          noun={byRanger ? 'policy' : 'ACL'}
          onClear={() => {
            bind('topic').onChange('');
            bind('principal').onChange('');
          }}
        />
      ) : principals.length === 0 ? (
        <EmptyState
          icon={Grid3x3}
          title={`No ${byRanger ? 'policy' : 'ACL'} joins a topic and a principal`}
        />
      ) : (
        <div className="matrix-scroll" tabIndex={0}>
          <table className="matrix" aria-label="Access matrix">
            <thead>
              <tr>
                <td />
                {principals.map((name) => (
                  <th key={name} scope="col">
                    <Link to={{ page: 'principal', cluster, name }} title={name}>
                      {name === EVERYONE ? 'everyone' : name.replace(/^User:/, '')}
                    </Link>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {topics.map((name) => (
                <tr key={name}>
                  <th scope="row">
                    <Link to={{ page: 'topic', cluster, name, tab: 'access' }} title={name}>
                      {name}
                    </Link>
                  </th>
                  {principals.map((principal) => {
                    const cell = byPlace.get(`${name} ${principal}`);
                    return <td key={principal}>{cell && <Cell {...cell} />}</td>;
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <p className="footnote">
        {left && `Filter to see ${left}. `}A star is from some hosts alone, red is denied, and a dot may only
        describe.{' '}
        {byRanger
          ? 'A question mark rests on something that only the brokers know.'
          : 'Super users need no ACL and are not shown.'}
      </p>
    </>
  );
}
