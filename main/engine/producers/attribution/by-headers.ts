// Headers travel with records, so the name in one may be that of an application further upstream.
import { byIds } from './by-ids.ts';
import { isBarred, saidWriters } from './by-topic.ts';
import { isDefaultClientId } from './naming.ts';
import {
  clue,
  distinct,
  includes,
  NOBODY,
  outputOf,
  type HeaderName,
  type KnownApp,
  type Scene,
  type Suspect,
  type Trace,
  type Verdict,
} from './scene.ts';

/** An application that only a header speaks of. */
const stranger = (name: string): KnownApp => ({
  name,
  owner: null,
  environment: null,
  type: null,
  registered: false,
  grade: 'declared',
  claims: [],
  inputs: [],
  outputs: [],
});

export const headerClue = ({ headers, firstWrite, lastWrite }: Trace, { header, value }: HeaderName) =>
  clue(
    'header',
    'declared',
    `${headers.mixed ? 'Some of its' : 'Its'} records have the header ${header}: ${value}.`,
    firstWrite,
    lastWrite,
  );

function readName(scene: Scene, producer: Trace, name: HeaderName): Verdict {
  const first = headerClue(producer, name);
  if (name.kind === 'app') {
    const app = scene.apps.find((each) => each.name === name.value);
    return {
      suspects: [{ app: app ?? stranger(name.value), evidence: [first] }],
      certain: app !== undefined,
    };
  }
  const { suspects, certain } = byIds(scene, {
    clientId: name.value,
    principal: null,
    transactionalId: null,
  });
  return {
    suspects: suspects.map(({ app, evidence }) => ({ app, evidence: [first, ...evidence] })),
    certain: certain || isDefaultClientId(name.value),
  };
}

/** The applications that its records can reach, by what each is known to read and write. */
function downstreamOf(origin: KnownApp, apps: KnownApp[]): Set<KnownApp> {
  const reached = new Set([origin]);
  for (const { outputs } of reached) {
    const written = new Set(outputs.map(({ id }) => id));
    for (const app of apps) if (app.inputs.some(({ id }) => written.has(id))) reached.add(app);
  }
  reached.delete(origin);
  return reached;
}

export const mayBeCopied = ({ headers, mayEcho }: Trace): boolean =>
  headers.mixed || headers.forwarded || mayEcho;

export function byHeaders(scene: Scene, producer: Trace): Verdict {
  const verdicts = producer.headers.names.map((name) => readName(scene, producer, name));
  const named = distinct(verdicts.flatMap(({ suspects }) => suspects));
  if (named.length === 0) return NOBODY;
  const said = saidWriters(scene);
  const relaysOf = ({ app }: Suspect) => {
    const downstream = downstreamOf(app, scene.apps);
    return said.filter((writer) => downstream.has(writer.app));
  };
  // A known writer of the topic reads what that application writes elsewhere, which explains the header.
  const unexplained = named.filter((each) => includes(said, each.app) || relaysOf(each).length === 0);
  const [only] = unexplained;
  if (!only) return NOBODY;

  const isWriter = outputOf(only.app, scene) !== undefined;
  const rivals = isWriter ? unexplained.flatMap(relaysOf) : said;
  const { mixed, forwarded } = producer.headers;
  const isPlausible = isWriter
    ? !mixed && !forwarded
    : only.app.outputs.length === 0 && !mayBeCopied(producer);
  return {
    suspects: distinct([...unexplained, ...rivals]),
    certain:
      isPlausible &&
      named.length === 1 &&
      verdicts.every(({ certain }) => certain) &&
      !isBarred(only.app, scene),
  };
}
