import { Download, Play, Square, Workflow } from 'lucide-react';
import { useState } from 'react';
import type { FlinkJob } from '../../shared/contract/flink.ts';
import {
  BUILD_COMMANDS,
  concernsOf,
  FUNCTIONS_FILE,
  isOnFlink,
  JOB_KIND_LABELS,
} from '../../shared/wording/flink.ts';
import { formatSome } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { navigate } from '../shell/navigation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { Page, Properties, Property, Scroll, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { Age } from '../ui/values.tsx';
import { JobsCrumb, JobStatus, routeToJob } from './labels.tsx';
import { openRunDialog } from './run-dialogs.tsx';
import { ScriptView } from './ScriptView.tsx';

/** With no name, the functions. */
async function save(cluster: string, name?: string): Promise<void> {
  const chosen = await window.desktop.chooseFile(name === undefined ? FUNCTIONS_FILE : `${name}.sql`);
  if (chosen && (await act('flink.save', { cluster, name, ticket: chosen.ticket })))
    showToast({ tone: 'ok', title: `Saved ${chosen.name}` });
}

function Summary({ job }: { job: FlinkJob }) {
  const { cluster, name, sources, target, checkedAt } = job;
  const topic = (each: string) => <Link to={{ page: 'topic', cluster, name: each }}>{each}</Link>;
  return (
    <Properties>
      <Property label="State">
        <span className="row">
          <JobStatus job={job} />
          <span className="soft">{job.reason}</span>
        </span>
      </Property>
      {checkedAt && (
        <Property label="Checked">
          <span>
            <Age time={checkedAt} />, by {job.checkedBy === 'service' ? 'the service' : 'this laptop'}
          </span>
        </Property>
      )}
      <Property label="Reads">{sources.length === 1 ? topic(sources.join()) : formatSome(sources)}</Property>
      <Property label="Writes">
        {target === null ? (
          <Link to={{ page: 'privacy', cluster }}>Findings, for review</Link>
        ) : (
          topic(target)
        )}
      </Property>
      <Property label="Application">
        <Link to={{ page: 'app', cluster, name }}>{name}</Link>
      </Property>
    </Properties>
  );
}

function Script({ job: { cluster, name } }: { job: FlinkJob }) {
  const { data: script, problem } = useQuery('flink.script', { cluster, name });
  if (!script) return problem ? <ProblemNotice tone="neutral" problem={problem} /> : <Loading />;
  const commands = [
    ...BUILD_COMMANDS,
    '# Restart Flink. Then submit it from here, or:',
    `"$FLINK_HOME/bin/sql-client.sh" -f ${name}.sql`,
  ];
  const saveButton = (label: string, job?: string) => (
    <TaskButton small icon={Download} task={() => save(cluster, job)}>
      {label}
    </TaskButton>
  );
  return (
    <>
      <Section title="To run it" aside={saveButton('Save the functions…')}>
        <pre className="flink-code">{commands.join('\n')}</pre>
      </Section>
      <ScriptView
        script={{ ...script, warnings: script.warnings.map((warning) => `When it was made: ${warning}`) }}
        actions={
          <span className="row">
            <CopyButton text={script.sql} label="Copy the script" />
            {saveButton('Save the script…', name)}
          </span>
        }
      />
    </>
  );
}

export function JobPage({ job }: { job: FlinkJob }) {
  const { cluster, name } = job;
  const [removing, setRemoving] = useState(false);
  const servers = useQuery('endpoints.list', { cluster }).data ?? [];
  const has = (wanted: string) => servers.some(({ kind }) => kind === wanted);
  async function remove(): Promise<void> {
    if (await act('flink.remove', { cluster, name })) navigate({ page: 'jobs', cluster }, { replace: true });
  }
  return (
    <Page
      title={name}
      icon={Workflow}
      crumbs={<JobsCrumb cluster={cluster} />}
      badges={<Badge>{JOB_KIND_LABELS[job.kind]}</Badge>}
      actions={
        <>
          <Button onClick={() => setRemoving(true)}>Remove…</Button>
          <Button onClick={() => navigate(routeToJob(job, 'again'))}>Make again</Button>
          {has('flink') && isOnFlink(job) && (
            <Button icon={Square} onClick={() => openRunDialog({ action: 'Stop', job, servers })}>
              Stop…
            </Button>
          )}
          {has('flink') && has('flink-gateway') && job.spec && !isOnFlink(job) && (
            <Button
              variant="primary"
              icon={Play}
              onClick={() => openRunDialog({ action: 'Submit', job, servers })}
            >
              Submit…
            </Button>
          )}
        </>
      }
    >
      <Scroll>
        <div className="flink-stack">
          {concernsOf(job).map((concern) => (
            <Notice key={concern} tone="warning" title={concern} />
          ))}
          <Summary job={job} />
          <Script job={job} />
        </div>
      </Scroll>
      {removing && (
        <Dialog
          danger
          title={`Remove ${name} from the catalog?`}
          description="The team no longer sees it, and its lineage ends. This stops nothing on Flink, and its findings stay."
          submitLabel="Remove"
          onSubmit={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </Page>
  );
}
