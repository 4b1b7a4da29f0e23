import type { FlinkJob, JobState } from '../../shared/contract/flink.ts';
import { JOB_STATE_LABELS } from '../../shared/wording/flink.ts';
import type { Route } from '../shell/navigation.ts';
import { Status, type Tone } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';

const TONES: Record<JobState, Tone> = {
  running: 'ok',
  starting: 'accent',
  failing: 'danger',
  failed: 'danger',
  stopped: 'warning',
  absent: 'neutral',
  unknown: 'neutral',
};

export const routeToJob = ({ cluster, name }: Pick<FlinkJob, 'cluster' | 'name'>, tab = 'job'): Route => ({
  page: 'jobs',
  cluster,
  tab,
  item: name,
});

export const JobStatus = ({ job: { state } }: { job: FlinkJob }) => (
  <Status tone={TONES[state]}>{JOB_STATE_LABELS[state]}</Status>
);

export const JobsCrumb = ({ cluster }: { cluster: string }) => (
  <span>
    <Link to={{ page: 'jobs', cluster }}>Flink jobs</Link>
  </span>
);
