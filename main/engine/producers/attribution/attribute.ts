import { GRADES } from '../../../../shared/contract/lineage.ts';
import type { Attribution, Clue } from '../../../../shared/contract/producers.ts';
import { uniqueBy } from '../../../../shared/lists.ts';
import { byHeaders, headerClue, mayBeCopied } from './by-headers.ts';
import { byIds, claimants, claimsOf, disownsAny, fitsQuietly, type Ids } from './by-ids.ts';
import { aclClue, byTopic, onlyPermitted, saidWriters } from './by-topic.ts';
import { clientsOf, isAlone, isOneProgram, type Clients } from './clients.ts';
import { nextStep } from './next-step.ts';
import {
  cite,
  clue,
  distinct,
  includes,
  namedBy,
  outputOf,
  weakest,
  type KnownApp,
  type Scene,
  type Suspect,
  type Trace,
  type Verdict,
} from './scene.ts';

/** What a producer's own ids say. */
interface Own extends Verdict, Clients {
  ids: Ids[];
  /** How those ids are known. */
  evidence: Clue[];
}

const MAX_TIES_SHOWN = 8;

function byOwnIds(scene: Scene, producer: Trace): Own {
  const { producerId, transactionalId } = producer;
  const clients = clientsOf(scene, producer);
  const ids = (clients.ties.length > 0 ? clients.ties : [{ principal: null, clientId: null }]).map(
    ({ principal, clientId }) => ({ principal, clientId, transactionalId }),
  );
  const verdicts = ids.map((each) => byIds(scene, each));
  const text = `The brokers list producer ${producerId} under the transactional id ${transactionalId}.`;
  return {
    ...clients,
    ids,
    suspects: distinct(verdicts.flatMap(({ suspects }) => suspects)),
    certain: verdicts.every((each) => namedBy(each) !== null),
    evidence: [
      ...(transactionalId === null ? [] : [clue('transactions', 'observed', text, null, scene.surveyedAt)]),
      ...clients.ties.slice(0, MAX_TIES_SHOWN).map((tie) => tie.clue),
    ],
  };
}

function aloneClue({ topic }: Scene, { producerId, firstWrite, lastWrite }: Trace): Clue {
  const text =
    producerId === null
      ? `No recent batch of ${topic} has a producer id, and nothing in them shows a second program.`
      : `It is the only producer in the recent batches of ${topic}.`;
  return clue('batches', 'observed', text, firstWrite, lastWrite);
}

/**
 * A restart gives a program a new producer id. Producers that follow one another are taken for one program only
 * where ACLs admit a single principal, which this application alone claims.
 */
function restartClue(scene: Scene, app: KnownApp): Clue | null {
  const principal = onlyPermitted(scene);
  const holders = principal === null ? [] : claimants(scene.apps, 'principal', principal);
  if (
    !scene.complete ||
    holders.length !== 1 ||
    !includes(holders, app) ||
    scene.sharedPrincipals.has(principal ?? '')
  )
    return null;
  const runs = scene.producers.toSorted((a, b) => (a.lastWrite ?? '').localeCompare(b.lastWrite ?? ''));
  const follows = ({ producerId, firstWrite, codecs }: Trace, at: number) => {
    const before = runs[at - 1];
    if (producerId === null || !before) return producerId !== null;
    const isAlike = before.codecs.length === 0 || before.codecs.join() === codecs.join();
    return isAlike && before.lastWrite !== null && firstWrite !== null && before.lastWrite < firstWrite;
  };
  const text = `The producers of ${scene.topic} follow one another, as after a restart, and ACLs let only ${principal} write to it.`;
  return runs.every(follows) ? clue('batches', 'inferred', text, null, scene.surveyedAt) : null;
}

/** Its own ids outrank its headers, and those outrank what is known of the topic. */
function judge(scene: Scene, producer: Trace, own: Own, topic: Verdict, unplaced: Suspect[]): Verdict {
  const header = byHeaders(scene, producer);
  if (namedBy(own)) {
    if (own.exhaustive && isOneProgram(producer)) return own;
    const rivals = own.exhaustive ? header.suspects : [...unplaced, ...header.suspects];
    return { suspects: distinct([...own.suspects, ...rivals]), certain: isOneProgram(producer) };
  }
  // Several clients behind one row are several programs, unless their ids say otherwise.
  const isOneClient = own.ids.length === 1;
  const fits = ({ app }: Suspect) =>
    isOneClient && own.ids.every((ids) => fitsQuietly(own.suspects, app, ids));
  const vouches = ({ app }: Suspect) =>
    isOneClient &&
    outputOf(app, scene) !== undefined &&
    (own.suspects.length === 0 || includes(own.suspects, app)) &&
    !own.ids.some((ids) => disownsAny(app, ids));

  const byHeader = namedBy(header);
  if (byHeader && (fits(byHeader) || vouches(byHeader))) return header;
  const writer = namedBy(topic);
  const unrivalled = writer && (isAlone(scene) ? aloneClue(scene, producer) : restartClue(scene, writer.app));
  if (writer && unrivalled && fits(writer) && header.suspects.every(({ app }) => app === writer.app))
    return {
      suspects: [{ ...writer, evidence: [unrivalled, ...writer.evidence] }],
      certain: true,
    };

  const others = topic.suspects.filter(({ app }) => own.ids.some((ids) => !disownsAny(app, ids)));
  const wider = own.suspects.length > 0 ? [] : others.length > 0 ? others : topic.suspects;
  return { suspects: distinct([...own.suspects, ...header.suspects, ...wider]), certain: false };
}

type Found = { name: string; clue?: Clue } | null;

function sole(names: (string | null)[]): Found {
  const [name = null] = names;
  return name !== null && names.every((each) => each === name) ? { name } : null;
}

/** The one name of this kind that the application has, as far as it could be this producer's. */
function soleClaim(app: KnownApp | undefined, kind: 'clientId' | 'principal', label: string): Found {
  const [claim, ...more] = app
    ? claimsOf(app, kind).filter(({ name }) => !/^consumer-|-consumer\b/.test(name))
    : [];
  if (!app || !claim || more.length > 0 || claim.name.endsWith('*')) return null;
  return { name: claim.name, clue: cite(claim, `${app.name} has one ${label}, ${claim.name}.`) };
}

function clientIdOf(scene: Scene, producer: Trace, own: Own, app: KnownApp | undefined): Found {
  const logged = own.ties.map(({ clientId }) => clientId);
  if (logged.some((name) => name !== null)) return isOneProgram(producer) ? sole(logged) : null;
  const header = producer.headers.names.find(({ kind }) => kind === 'client');
  const ids = { clientId: header?.value ?? null, principal: null, transactionalId: null };
  const isItsOwn = app ? namedBy(byIds(scene, ids))?.app === app : saidWriters(scene).length === 0;
  if (header && isItsOwn && !mayBeCopied(producer))
    return { name: header.value, clue: headerClue(producer, header) };
  return soleClaim(app, 'clientId', 'client id');
}

function principalOf(scene: Scene, producer: Trace, own: Own, app: KnownApp | undefined): Found {
  if (own.ties.length > 0)
    return isOneProgram(producer) ? sole(own.ties.map(({ principal }) => principal)) : null;
  const claimed = soleClaim(app, 'principal', 'principal');
  const allowed = isAlone(scene) && scene.logged.length === 0 ? onlyPermitted(scene) : null;
  return claimed ?? (allowed === null ? null : { name: allowed, clue: aclClue(scene, allowed) });
}

/** Who each of a topic's producers is, in their order. It never names an application that has a rival. */
export function attribute(scene: Scene): Attribution[] {
  const topic = byTopic(scene);
  const traced = scene.producers.map((producer) => ({ producer, own: byOwnIds(scene, producer) }));
  const placed = traced.flatMap(
    ({ producer, own }) => (producer.producerId !== null && own.exhaustive && namedBy(own)) || [],
  );
  const unplaced = saidWriters(scene).filter(({ app }) => !includes(placed, app));

  return traced.map(({ producer, own }) => {
    const verdict = judge(scene, producer, own, topic, unplaced);
    const named = namedBy(verdict);
    const clientId = clientIdOf(scene, producer, own, named?.app);
    const principal = principalOf(scene, producer, own, named?.app);
    const chain = [...own.evidence, ...(named?.evidence ?? [])];
    const isTold = ({ name }: NonNullable<Found>) => chain.some(({ text }) => text.endsWith(` ${name}.`));
    const asides = [clientId, principal].flatMap((found) =>
      found?.clue && !isTold(found) ? found.clue : [],
    );
    return {
      app: named?.app.name ?? null,
      owner: named?.app.owner ?? null,
      environment: named?.app.environment ?? null,
      clientId: clientId?.name ?? null,
      principal: principal?.name ?? null,
      grade: named && weakest(chain),
      evidence: uniqueBy([...chain, ...asides], (each) => each.text),
      candidates: (named ? [] : verdict.suspects)
        .map(({ app, evidence }) => ({
          app: app.name,
          owner: app.owner,
          known: scene.apps.includes(app),
          grade: weakest(evidence),
          evidence,
        }))
        .sort((a, b) => GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade) || a.app.localeCompare(b.app)),
      nextStep: named
        ? null
        : nextStep(scene, producer, own.ties.length > 0 ? own.ids : [], verdict.suspects),
    };
  });
}
