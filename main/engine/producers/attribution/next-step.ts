import type { NextStep } from '../../../../shared/contract/producers.ts';
import { chosenIds, claimants, KIND_WORDS, loginOf, type Ids } from './by-ids.ts';
import { isAlone, isOneProgram } from './clients.ts';
import type { Scene, Suspect, Trace } from './scene.ts';

/** A producer that was silent for this long will hardly show in a log that starts now. */
const STOPPED_AFTER_MS = 15 * 60_000;

function claimStep(scene: Scene, clients: Ids[]): NextStep | null {
  const unclaimed = clients.flatMap((ids) => {
    const login = loginOf(ids);
    const chosen = chosenIds(ids);
    const isOwnLogin = login !== null && chosen.length === 0 && !scene.sharedPrincipals.has(login);
    const claims = isOwnLogin ? [{ kind: 'principal', name: login } as const] : chosen;
    return claims.filter(({ kind, name }) =>
      claimants(scene.apps, kind, name).every(({ claim }) => claim.name !== name),
    );
  });
  const [claim] = unclaimed;
  if (!claim) return null;
  return {
    kind: 'claim',
    claim,
    text: `Say which application has the ${KIND_WORDS[claim.kind]} ${claim.name}.`,
  };
}

function logStep(scene: Scene, { lastWrite }: Trace): NextStep {
  const hasStopped = Date.parse(scene.surveyedAt) - Date.parse(lastWrite ?? '') > STOPPED_AFTER_MS;
  if (hasStopped)
    return {
      kind: 'ingest',
      text: 'It has stopped, so only a request log from the time that it wrote would tell.',
    };
  return scene.canLogRequests
    ? {
        kind: 'request-log',
        text: "Turn the brokers' request log on for a minute. It names each batch's client.",
      }
    : { kind: 'ingest', text: "Ingest a broker's request log. It names each batch's client." };
}

/** The cheapest step that would tell. `clients` are those that a log ties to the producer. */
export function nextStep(scene: Scene, producer: Trace, clients: Ids[], suspects: Suspect[]): NextStep {
  const { producerId, transactionalId } = producer;
  const known = clients.length > 0 ? clients : [{ transactionalId, clientId: null, principal: null }];
  const claim = claimStep(scene, known);
  if (claim) return claim;
  if (producerId === null && (clients.length > 1 || (clients.length > 0 && !isOneProgram(producer))))
    return {
      kind: 'configure',
      text: 'Several clients write with no producer id. With enable.idempotence=true, each would have its own row.',
    };
  const stranger = suspects.find(({ app }) => !scene.apps.includes(app));
  if (stranger)
    return {
      kind: 'register',
      text: `If ${stranger.app.name} writes to ${scene.topic}, register it with that output.`,
    };
  if (clients.some(({ clientId }) => clientId !== null) && (producerId !== null || suspects.length !== 1))
    return known.some((ids) => chosenIds(ids).length > 0)
      ? {
          kind: 'correct',
          text: 'The registrations disagree about its ids. Leave each id with one application.',
        }
      : {
          kind: 'configure',
          text: 'It has a default client id and no principal of its own. Have its owner set client.id.',
        };
  if (isAlone(scene) && suspects.length === 0)
    return {
      kind: 'register',
      text: `It is the only producer. Register the application that writes to ${scene.topic}.`,
    };
  return logStep(scene, producer);
}
