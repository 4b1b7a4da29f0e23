import { isMailAddress } from '../../../shared/metadata/contact-links.ts';
import { tagField } from '../../../shared/metadata/fields.ts';
import { namedId } from '../../../shared/ids.ts';
import { isTopicName } from '../audit/event.ts';
import { objectOf, textOf, type Json } from '../audit/parse/json.ts';
import { readFacts } from '../evidence/facts.ts';
import { scalarOf, stateAsyncApi } from './asyncapi.ts';
import type { Reading } from './reading.ts';
import { valuesOf } from './values.ts';

const COMPONENT = 'backstage/component/';
const GROUPS = 'kafka.apache.org/consumer-groups';

const textsOf = (value: unknown) => [value].flat().map(scalarOf).filter(Boolean);
/** A reference is `[kind:][namespace/]name`. */
const nameIn = (reference: unknown) => scalarOf(reference).replace(/^([^:/]*:)?([^/]*\/)?/, '');

interface Entity {
  kind: string;
  namespace: string;
  name: string;
  metadata: Json;
  spec: Json;
}

function toEntity(value: unknown): Entity {
  const { kind, metadata, spec } = objectOf(value);
  return {
    kind: textOf(kind).toLowerCase(),
    namespace: scalarOf(objectOf(metadata).namespace).trim() || 'default',
    name: scalarOf(objectOf(metadata).name).trim(),
    metadata: objectOf(metadata),
    spec: objectOf(spec),
  };
}

const sourceOf = ({ namespace, name }: Entity) =>
  COMPONENT + (namespace === 'default' ? name : `${namespace}/${name}`);

/** Namesakes in two namespaces are two applications, each with its own owner. */
function appNameOf(entity: Entity, namesakes: Entity[], { context, subject }: Reading): string {
  const { namespace, name } = entity;
  const known = readFacts(context.store, subject.workspace, {
    subject: namedId('app', name),
    fieldPrefix: 'exists',
  })
    .flatMap(({ evidence }) => evidence)
    .flatMap(({ source, current }) => (current && source.startsWith(COMPONENT) ? source : []));
  const isShared = [...known, ...namesakes.map(sourceOf)].some((source) => source !== sourceOf(entity));
  return isShared ? `${namespace}/${name}` : name;
}

function readComponent(entity: Entity, all: Entity[], reading: Reading): void {
  const { namespace, name, metadata, spec } = entity;
  const namesakes = all.filter((each) => each.kind === 'component' && each.name === name);
  const said = reading.statement(sourceOf(entity), appNameOf(entity, namesakes, reading)).say('exists');
  said
    .say('owner', nameIn(spec.owner))
    .say('type', textOf(spec.type))
    .say('description', textOf(metadata.description));
  said.say('service', nameIn(spec.system));
  for (const tag of textsOf(metadata.tags)) said.say(tagField(tag));
  const saved = reading.context.connections.select(undefined);
  for (const entry of textOf(objectOf(metadata.annotations)[GROUPS]).split(',')) {
    const [, cluster, group = ''] = /^(?:([^/]*)\/)?(.*)$/s.exec(entry.trim()) ?? [];
    if (saved.some((each) => each.name === cluster && each.workspace !== reading.subject.workspace))
      reading.skip('a group on another cluster');
    else said.claim('group', group);
  }
  const provided = textsOf(spec.providesApis).map(
    (each) => `${/(?<![^:/])([^:/]+)\//.exec(each)?.[1] ?? namespace}/${nameIn(each)}`,
  );
  for (const { spec: api, name: apiName } of all.filter(
    (each) => each.kind === 'api' && provided.includes(`${each.namespace}/${each.name}`),
  )) {
    if (api.type !== 'asyncapi') continue;
    if (typeof api.definition === 'string')
      stateAsyncApi(objectOf(valuesOf(`The API ${apiName}`, api.definition).values[0]), said, reading);
    else reading.skip('an API whose definition is in another file');
  }
}

export function readBackstage(documents: unknown[], reading: Reading): void {
  const all = documents.map(toEntity);
  for (const entity of all) {
    const { kind, name, spec } = entity;
    const statement = () => reading.statement(`backstage/${kind}/${name}`, name);
    const mail = textOf(objectOf(spec.profile).email);
    if (name && kind === 'component') readComponent(entity, all, reading);
    else if (name && kind === 'group' && isMailAddress(mail))
      statement().say('mail', mail, {}, namedId('team', name));
    else if (kind === 'resource' && /^(kafka[-_ ]?)?topic$/i.test(textOf(spec.type)) && isTopicName(name))
      statement().say('owner', nameIn(spec.owner), {}, reading.topics.idOf(name));
    else {
      if (kind !== 'api') reading.skip('an entity that is no component, team or topic');
      continue;
    }
    reading.count();
  }
}
