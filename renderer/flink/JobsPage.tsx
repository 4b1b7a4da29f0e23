import { Plus, Workflow } from 'lucide-react';
import { useState } from 'react';
import type { FlinkJob } from '../../shared/contract/flink.ts';
import { concernsOf, describeFlow, JOB_KIND_LABELS } from '../../shared/wording/flink.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { EndpointDialog } from '../endpoints/EndpointDialog.tsx';
import { EndpointRow } from '../endpoints/EndpointsTab.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { navigate, type GovernRoute } from '../shell/navigation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Page, Scroll, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import './flink.css';
import { JobPage } from './JobPage.tsx';
import { JobStatus, routeToJob } from './labels.tsx';
import { NewJobPage } from './NewJobPage.tsx';

const KINDS = ['flink', 'flink-gateway'] as const;

const JobRow = ({ job }: { job: FlinkJob }) => (
  <li>
    <div className="grow">
      <div className="row">
        <strong>
          <Link to={routeToJob(job)}>{job.name}</Link>
        </strong>
        <Badge>{JOB_KIND_LABELS[job.kind]}</Badge>
        <span className="muted truncate">{describeFlow(job)}</span>
      </div>
      <p className="soft">{job.reason}</p>
      {concernsOf(job).map((concern) => (
        <p key={concern} className="flink-concern">
          {concern}
        </p>
      ))}
    </div>
    <JobStatus job={job} />
  </li>
);

function Servers({ cluster }: { cluster: string }) {
  const endpoints = useQuery('endpoints.list', { cluster }).data?.filter(({ kind }) =>
    kind.startsWith('flink'),
  );
  const [adding, setAdding] = useState(false);
  if (!endpoints) return null;
  return (
    <Section
      title="Flink, as this laptop reaches it"
      aside={
        <Button small icon={Plus} onClick={() => setAdding(true)}>
          Add a server…
        </Button>
      }
    >
      <Card>
        <ul className="card-list" aria-label="Servers">
          {endpoints.map((each) => (
            <EndpointRow key={each.name} endpoint={each} />
          ))}
          {endpoints.length === 0 && (
            <li className="soft">
              Flink’s REST API tells how the jobs are doing. With its SQL Gateway too, you can submit them
              from here.
            </li>
          )}
        </ul>
      </Card>
      {adding && <EndpointDialog cluster={cluster} kinds={KINDS} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function JobList({ cluster, jobs }: { cluster: string; jobs: FlinkJob[] }) {
  const checkNow = (
    <TaskButton small task={() => act('flink.check', { cluster })}>
      Check now
    </TaskButton>
  );
  return (
    <Scroll>
      <Section title="Jobs" aside={jobs.length > 0 && checkNow}>
        <Card>
          {jobs.length > 0 ? (
            <ul className="card-list" aria-label="Flink jobs">
              {jobs.map((job) => (
                <JobRow key={job.name} job={job} />
              ))}
            </ul>
          ) : (
            <NoEdits cluster={cluster}>
              <EmptyState icon={Workflow} title="No job has been made">
                For more traffic than one machine can read, Flink can look for personal data in every record,
                keep a pseudonymised copy, or run a saved query without end.
              </EmptyState>
            </NoEdits>
          )}
        </Card>
      </Section>
      <Servers cluster={cluster} />
    </Scroll>
  );
}

/** `item` is the job on the tabs `job` and `again`, and a saved query on `new`. */
export function JobsPage({ tab, item, ...route }: GovernRoute) {
  const cluster = useOneCluster(route.cluster);
  const { data: jobs, problem } = useQuery('flink.jobs', cluster === undefined ? null : { cluster });
  const job = jobs?.find(({ name }) => name === item);
  if (cluster !== undefined && tab === 'new')
    return <NewJobPage key={cluster} cluster={cluster} query={item} />;
  if (job && tab === 'again') return <NewJobPage cluster={job.cluster} earlier={job} />;
  if (job && tab === 'job') return <JobPage job={job} />;
  return (
    <Page
      title="Flink jobs"
      icon={Workflow}
      actions={
        cluster !== undefined && (
          <>
            <ClusterSelect
              value={cluster}
              onChange={(chosen) => navigate({ page: 'jobs', cluster: chosen })}
            />
            <Button
              variant="primary"
              icon={Plus}
              onClick={() => navigate({ page: 'jobs', cluster, tab: 'new' })}
            >
              New job
            </Button>
          </>
        )
      }
    >
      {jobs && cluster !== undefined ? (
        <JobList cluster={cluster} jobs={jobs} />
      ) : (
        <Pending problem={problem} />
      )}
    </Page>
  );
}
