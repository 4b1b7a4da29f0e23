import { EVERYONE } from '../../../shared/contract/access.ts';
import type { Hop, Leak } from '../../../shared/contract/sensitivity.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { fieldName } from '../../../shared/metadata/field-paths.ts';
import { nameOf, otherLogins } from '../../../shared/wording/sensitivity.ts';
import { environmentId, teamId } from './clearance.ts';
import { placesOf, type Exposure, type Found } from './leaks.ts';
import { splitId } from './paths.ts';
import { isTopic, storeOf } from './places.ts';
import type { Scene } from './scene.ts';
import { entityAt, trailTo } from './trails.ts';

const MAX_PLACES = 50;
const distinct = (texts: string[]) => [...new Set(texts)];

/** A sensitivity is an adjective. */
const asNoun = (tag: string) => (/^(confidential|restricted)$/i.test(tag) ? `${tag} data` : tag);

const fieldsOf = (exposures: Exposure[]) =>
  distinct(exposures.flatMap(({ carrier }) => (carrier.path ? fieldName(carrier.path) : [])));

function ofDataset(scene: Scene, { kind, certainty, tag, destination, exposures }: Found) {
  const verb = certainty === 'certain' ? 'reaches' : 'may reach';
  const fields = fieldsOf(exposures);
  const sources = distinct(exposures.flatMap(({ step }) => step?.from.dataset ?? []));
  const from = formatSome(sources.map(nameOf));
  const owner = scene.ownerOf(destination);
  const what =
    fields.length > 0
      ? `${formatSome(fields, 5)} ${fields.length > 1 ? 'come' : 'comes'}`
      : certainty === 'certain'
        ? 'It comes'
        : 'It would come';
  if (kind === 'environment')
    return {
      title: `Production ${asNoun(tag.name)} ${verb} ${nameOf(destination)} in ${scene.environmentOf(destination)}`,
      text: `${what} from ${from}. That environment is not cleared for ${tag.name}.`,
    };
  const held = owner === null ? 'has no owner' : `belongs to ${owner}, who is not cleared`;
  return {
    title: `${asNoun(tag.name)} ${verb} ${nameOf(destination)}`,
    text: `${what} from ${from}. The destination is not tagged ${tag.name} there, and ${held}.`,
  };
}

function ofReader(scene: Scene, { kind, certainty, tag, destination, exposures, datasets }: Found) {
  const logins = distinct(exposures.flatMap(({ reading }) => reading?.grants.map(({ name }) => name) ?? []));
  const isEveryone = logins.length === 1 && [EVERYONE, 'PUBLIC'].includes(logins[0] ?? '');
  const who = isEveryone
    ? `Everyone (${logins[0]})`
    : nameOf(destination).replace(/^(role|group) /, (word) =>
        word.replace(/./, (first) => first.toUpperCase()),
      );
  const others = otherLogins(scene.entityOf(destination, '').name, logins);
  const fields = fieldsOf(exposures);
  const names = formatSome([...datasets].map(nameOf));
  const where = datasets.size === 1 ? names : plural(datasets.size, 'dataset');
  const verb = { certain: 'reads', permitted: 'may read', possible: 'possibly gets' }[certainty];
  const [owner, environment] = [scene.ownerOf(destination), scene.environmentOf(destination)];
  const reasons = [
    datasets.size > 1 && `Those are ${names}.`,
    fields.length > 0 &&
      `It can see ${formatSome(fields, 5)}${others.length > 0 ? `, as ${formatSome(others)}` : ''}.`,
    certainty === 'permitted' &&
      ([...datasets].some(isTopic) ? 'No read was seen.' : 'Headwater cannot see whether it does.'),
    kind === 'environment'
      ? `It runs in ${environment}, which is not cleared for ${tag.name}.`
      : owner === null
        ? 'It is not cleared, and no team is known to own it.'
        : `Neither it nor its team, ${owner}, is cleared.`,
  ];
  return {
    title: `${who} ${verb} ${kind === 'environment' ? 'production ' : ''}${asNoun(tag.name)} in ${where}`,
    text: reasons.filter(Boolean).join(' '),
  };
}

function toLeak(scene: Scene, found: Found): Leak {
  const { id, cluster, kind, certainty, tag, destination: subject, exposures, accepted } = found;
  const [{ carrier, step, reading }] = exposures;
  const entityOf = (each: string) => scene.entityOf(each, cluster);
  const [owner, environment] = [scene.ownerOf(subject), scene.environmentOf(subject)];
  const destination = entityOf(subject);
  const lastHop: Hop[] = reading
    ? [
        {
          from: entityAt(scene, carrier),
          to: destination,
          via: null,
          grade: reading.use?.grade ?? 'permitted',
          source: reading.use?.source ?? 'grant',
          doubt: null,
        },
      ]
    : [];
  const wider = kind === 'environment' ? environment && environmentId(environment) : owner && teamId(owner);
  const places = placesOf(found);
  return {
    id,
    cluster,
    kind,
    certainty,
    tag: tag.name,
    ...(reading ? ofReader : ofDataset)(scene, found),
    destination,
    owner,
    environment,
    places: places.slice(0, MAX_PLACES).map((place) => entityAt(scene, splitId(place))),
    total: places.length,
    trail: [...trailTo(scene, carrier, step ?? carrier.step), ...lastHop],
    clearable: [subject, reading ? null : storeOf(subject), wider].flatMap((each) =>
      each ? entityOf(each) : [],
    ),
    accepted,
  };
}

const described = new WeakMap<Found, Leak>();

export const describeLeak = (scene: Scene, found: Found): Leak =>
  described.get(found) ?? (described.set(found, toLeak(scene, found)).get(found) as Leak);

/** Each word must be in its text, its owner or the name of a place. */
export function leakMatcher(scene: Scene, query: string): (found: Found) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (found) => {
    const { id, title, text, owner, kind } = describeLeak(scene, found);
    const all = [id, title, text, owner, kind, ...placesOf(found)].join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  };
}
