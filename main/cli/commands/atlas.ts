import type { Command } from 'commander';
import {
  ATLAS_THING_LABELS,
  describeAtlasProgress,
  describeAtlasReport,
} from '../../../shared/wording/atlas.ts';
import type { AtlasChange, AtlasReport, AtlasScope, AtlasSource } from '../../../shared/contract/atlas.ts';
import { formatAge, formatCount, formatSome } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { reachedCluster, sync } from '../cache.ts';
import { figure, NONE } from '../columns.ts';
import { tableLines, type Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { addEndpoint, withEndpointOptions, type EndpointOptions } from './endpoints.ts';
import { EXIT_INTERRUPTED, untilInterrupted } from './message-output.ts';

const nameOf = (id: string) => parseId(id)?.name ?? id;

const CHANGE_COLUMNS: Column<AtlasChange>[] = [
  { header: 'CHANGE', cell: ({ action, thing }) => `${action} ${ATLAS_THING_LABELS[thing]}` },
  { header: 'ENTITY', cell: ({ entity }) => nameOf(entity) },
  { header: 'DETAIL', cell: ({ detail }) => detail },
];
const SOURCE_COLUMNS: Column<AtlasSource>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  figure('FACTS', ({ facts }) => facts),
  { header: 'LAST NEWS', cell: ({ lastSeen }) => (lastSeen ? formatAge(lastSeen) : NONE) },
  { header: 'FOLLOWS', cell: ({ service }) => service?.following ?? NONE },
  {
    header: 'SERVICE',
    cell: ({ service }) =>
      service?.problem?.message ?? (service?.importedAt ? `imported ${formatAge(service.importedAt)}` : NONE),
  },
];

function print({ out }: Session, report: AtlasReport): number {
  const { dryRun, changes, omitted, refused, unshared } = report;
  out.result(report, [
    ...(dryRun && changes.length > 0 ? [...tableLines(changes, CHANGE_COLUMNS), ''] : []),
    ...describeAtlasReport(report),
    ...omitted.map(
      ({ reason, count, names }) => `Left out ${formatCount(count)}. ${reason}: ${formatSome(names, 5)}`,
    ),
  ]);
  for (const { entity, problem } of refused)
    out.problem({ ...problem, message: `${nameOf(entity)}: ${problem.message}` });
  if (unshared)
    out.problem(
      { ...unshared, message: `It is saved here, but the team does not have it yet. ${unshared.message}` },
      'warning',
    );
  return refused.length > 0 ? Exit.FAILED : Exit.DONE;
}

const running = (direction: AtlasReport['direction']) =>
  withSession(async (session, name: string | undefined, { dryRun = false }: { dryRun?: boolean }) => {
    const { engine, out } = session;
    const cluster = await reachedCluster(session);
    if (direction === 'push' && !dryRun)
      await session.confirm(`Write ${cluster}'s catalog to Atlas? --dry-run lists the changes.`);
    // The schemas say which fields there are.
    await sync(session, cluster, 'none');
    return untilInterrupted(out, async (signal) => {
      let report: AtlasReport | null = null;
      try {
        for await (const item of engine.stream(`atlas.${direction}`, { cluster, name, dryRun }, signal)) {
          out.progress(describeAtlasProgress(item));
          report = item.report;
        }
      } finally {
        out.progress(null);
      }
      if (report) return print(session, report);
      out.note(
        `Stopped. ${direction === 'push' && !dryRun ? 'What Atlas took stays; push again to finish.' : 'Nothing was changed.'}`,
      );
      return EXIT_INTERRUPTED;
    });
  });

type AddOptions = EndpointOptions & Pick<AtlasScope, 'namespace' | 'glossary'> & { topic?: string[] };

export function addAtlasCommands(program: Command): void {
  const atlas = program.command('atlas').description('import from Apache Atlas, or push the catalog to it');
  withEndpointOptions(atlas.command('add <url>'))
    .description('save an Atlas on this laptop, and ask it; `endpoint` lists and removes it')
    .option('--namespace <name>', 'what follows the @ of its qualified names', 'primary')
    .option('--glossary <name>', 'where new terms go', 'Headwater')
    .option('--topic <pattern...>', 'only these topics; * and ? are wildcards')
    .addHelpText(
      'after',
      examples('atlas add https://atlas:21443 --namespace prod --user ana --password-env ATLAS_PASSWORD'),
    )
    .action(
      withSession(
        (session, url: string, { namespace, glossary, topic: topics = [], ...options }: AddOptions) =>
          addEndpoint(session, 'atlas', url, { ...options, atlas: { namespace, glossary, topics } }),
      ),
    );
  for (const [direction, description, example] of [
    ['import', 'take in its tags, descriptions, owners, terms and lineage', 'atlas import'],
    ['push', 'write topics, schemas, applications, lineage, tags and terms to it, once', 'atlas push --yes'],
  ] as const)
    atlas
      .command(`${direction} [name]`)
      .description(description)
      .option('--dry-run', 'list what would change')
      .addHelpText('after', examples(`atlas ${direction} --dry-run`, example))
      .action(running(direction));
  atlas
    .command('forget <name>')
    .description('take back all that was imported from it')
    .action(
      withSession(async (session, name: string) => {
        await session.confirm(`Take back all that came from ${name}, for the team too?`);
        await session.call('atlas.forget', { cluster: await reachedCluster(session), name });
        session.out.result({ name }, [`Forgot what came from ${name}.`]);
      }),
    );
  atlas
    .command('status')
    .description('list what the workspace has from each Atlas, and how a service is doing with it')
    .action(
      withSession(async (session) => {
        const cluster = await reachedCluster(session);
        await session.call('governance.exchange', { cluster });
        session.out.list(
          await session.call('atlas.sources', { cluster }),
          SOURCE_COLUMNS,
          'Nothing has been imported from an Atlas.',
        );
      }),
    );
}
