import type { FlinkJob, JobKind, JobState } from '../contract/flink.ts';
import { formatCount, formatSome, plural } from '../format.ts';

export const JOB_KIND_LABELS: Record<JobKind, string> = {
  detect: 'Detect personal data',
  pseudonymise: 'Pseudonymise',
  filter: 'Filter',
};

export const JOB_STATE_LABELS: Record<JobState, string> = {
  running: 'Running',
  starting: 'Starting',
  failing: 'Failing',
  failed: 'Failed',
  stopped: 'Stopped',
  absent: 'Not on Flink',
  unknown: 'Unknown',
};

export const FUNCTIONS_FILE = 'HeadwaterFunctions.java';

export const BUILD_COMMANDS = [
  'javac -proc:none -cp "$FLINK_HOME/lib/*" -d classes HeadwaterFunctions.java',
  'jar cf "$FLINK_HOME/lib/headwater-functions.jar" -C classes .',
];

export const isOnFlink = ({ state }: Pick<FlinkJob, 'state'>): boolean =>
  state === 'running' || state === 'starting' || state === 'failing';

export const describeFlow = ({ sources, target }: FlinkJob): string =>
  `${sources.length > 2 ? plural(sources.length, 'topic') : sources.join(', ')} → ${target ?? 'findings'}`;

/** What needs attention, whatever its state. */
export const concernsOf = ({ kind, outdated, unmasks, leftOut }: FlinkJob): string[] => [
  ...(unmasks.length > 0
    ? [`It lays open ${formatSome(unmasks)}, masked since it was made. Stop it, and make it again.`]
    : []),
  ...(outdated ? ['Flink runs another version of its script. Stop it, and submit this one.'] : []),
  ...(leftOut
    ? [
        `${formatCount(leftOut)} ${leftOut === 1 ? 'record was' : 'records were'} ${kind === 'detect' ? 'not decoded' : 'left out'}. The task managers' logs say why.`,
      ]
    : []),
];
