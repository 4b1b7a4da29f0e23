import { hash } from 'node:crypto';
import type { JobScript, JobSpec } from '../../../shared/contract/flink.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { BUILT_IN_TAGS, tagKey } from '../../../shared/metadata/sensitive.ts';
import { subjectOf, type Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import { catchUp } from '../masking/catch-up.ts';
import { maskedPaths } from '../masking/plan.ts';
import { Description, laidOpen, loadJobs, type Job } from './description.ts';
import { detectJob } from './detect-job.ts';
import { PLAN_VERSION, type JobDraft, type Scene } from './draft.ts';
import { filterJob } from './filter-job.ts';
import { pseudonymiseJob } from './pseudonymise-job.ts';
import { flinkNameOf, jobGroup } from './runs.ts';
import { comment, setting } from './sql-text.ts';
import { clientOf, sourceTable } from './tables.ts';

const CHECKPOINT_SECONDS = 10;
const DELIVERY = `Delivery is at least once, of committed records: after a failure or a new submit, those since the last checkpoint (every ${CHECKPOINT_SECONDS} s) come again.`;

function draftOf(scene: Scene): Promise<JobDraft> {
  const { spec } = scene;
  if (spec.kind === 'detect') return detectJob({ ...scene, spec });
  return spec.kind === 'filter' ? filterJob({ ...scene, spec }) : pseudonymiseJob({ ...scene, spec });
}

function sqlOf({ name, notes, warnings, needs, unmasks, statements }: Omit<JobScript, 'sql'>): string {
  const heading = [
    `${name}, a Flink job made by Headwater. It needs the Kafka SQL connector and Headwater's functions in Flink's lib folder.`,
    ...(unmasks.length > 0 ? [`IT LAYS OPEN MASKED FIELDS: ${unmasks.join(', ')}.`] : []),
    ...notes,
    ...warnings,
    ...(needs.length > 0
      ? [`Flink's environment must have ${needs.map(({ variable }) => variable).join(', ')}.`]
      : []),
  ];
  const body = statements
    .map((statement) => `${statement};\n${statement.startsWith('SET') ? '' : '\n'}`)
    .join('');
  return `${heading.map(comment).join('\n')}\n\n${body.replace(/^(SET .*\n)(?=CREATE)/gm, '$1\n').trimEnd()}\n`;
}

/** A copy cannot be taken back, so no job is made or started on tags that may be out of date. */
export async function caughtUp(context: Context, cluster: string | undefined): Promise<Subject> {
  const { connection, problem } = await catchUp(context, context.connections.choose(cluster));
  if (problem) throw new ProblemError(problem);
  return subjectOf(context, connection.name);
}

/** The group goes with the name, so a job that is made again does not go back to the start. */
function gapWarning({ store }: Context, { workspace }: Subject, { name, target, sources }: Job): string[] {
  const earlier = loadJobs(store, workspace).find((job) => job.name === name);
  if (target === null || !earlier || earlier.target === target || !earlier.sources.includes(sources[0] ?? ''))
    return [];
  return [
    `It goes on from where the earlier ${name} stands, so ${target} will lack what that has read. For every record, choose a new name.`,
  ];
}

export async function generate(context: Context, connection: Subject, spec: JobSpec) {
  const client = clientOf(connection, 'HEADWATER_KAFKA', spec.bootstrap);
  const registry = spec.registry ?? connection.registryUrl;
  const tags = [...BUILT_IN_TAGS.map(tagKey), ...loadTagRules(context.store, connection.workspace).defined];
  const plan = { version: PLAN_VERSION, ...(registry && { registry, tags }) };
  const draft = await draftOf({ context, connection, spec, client, plan });
  const { sources, target } = draft.description;
  const group = jobGroup(connection, spec.name);
  const settings = draft.statements.filter((each) => each.startsWith('SET'));
  const body = [
    setting('execution.checkpointing.interval', `${CHECKPOINT_SECONDS} s`),
    ...settings,
    sourceTable(client, sources, group, spec.from),
    ...draft.statements.filter((each) => !settings.includes(each)),
  ];
  const digest = hash('sha256', JSON.stringify(body)).slice(0, 12);
  const described = Description.parse({
    ...draft.description,
    kind: spec.kind,
    clusterId: connection.clusterId,
    digest,
  });
  const masked = (topic: string | null | undefined) => (topic ? maskedPaths(context, connection, topic) : []);
  const unmasks = target === null ? [] : laidOpen(described, masked(sources[0]), masked(target));
  const job: Job = { ...described, name: spec.name, confirmed: unmasks };

  const { registry: basic, registryBearer, registryOAuth } = connection.security;
  const registryLogin = {
    variable: 'HEADWATER_REGISTRY_AUTHORIZATION',
    holds: "the registry's Authorization header, such as Basic …",
  };
  const script = {
    name: spec.name,
    statements: [setting('pipeline.name', flinkNameOf(connection, job)), ...body],
    notes: [
      ...draft.notes,
      DELIVERY,
      `It starts where the group ${group} stands, or else at the ${spec.from} record.`,
    ],
    warnings: [...(draft.warnings ?? []), ...gapWarning(context, connection, job), ...client.warnings],
    needs: [
      ...client.needs,
      ...(draft.needs ?? []),
      ...(registry && (basic ?? registryBearer ?? registryOAuth) ? [registryLogin] : []),
    ],
    unmasks,
  };
  return { job, script: { ...script, sql: sqlOf(script) } };
}
