import { fail } from '../../../shared/problem.ts';
import { isTopicName } from '../audit/event.ts';
import { objectOf, textOf, type Json } from '../audit/parse/json.ts';
import type { Statement } from '../evidence/statement.ts';
import type { Reading } from './reading.ts';

interface Use {
  writes: boolean;
  address: string;
  channel: Json;
  operation: Json;
}

const MAX_REFERENCES = 20;
const MAX_EXPANSIONS = 200;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? (value as unknown[]) : []);
export const scalarOf = (value: unknown): string =>
  typeof value === 'number' ? String(value) : textOf(value);

/** Follows references within the document. One to another file or a URL is never fetched, and gives nothing. */
const resolver =
  (document: Json) =>
  (value: unknown): Json => {
    let found = objectOf(value);
    for (let hops = 0; typeof found.$ref === 'string'; hops++) {
      if (!found.$ref.startsWith('#/') || hops > MAX_REFERENCES) return {};
      const steps = found.$ref.slice(2).split('/');
      const keyOf = (step: string) =>
        step
          .replace(/%([0-7][\da-f])/gi, decodeURIComponent)
          .replaceAll('~1', '/')
          .replaceAll('~0', '~');
      found = steps.reduce((holder, step) => objectOf(holder[keyOf(step)]), document);
    }
    return found;
  };
type Resolve = ReturnType<typeof resolver>;

function usesOf(document: Json, resolve: Resolve): Use[] {
  if (scalarOf(document.asyncapi).startsWith('3')) {
    return Object.values(objectOf(document.operations))
      .map(resolve)
      .map((operation) => {
        const channel = resolve(operation.channel);
        return { writes: operation.action === 'send', address: textOf(channel.address), channel, operation };
      })
      .flatMap((use) => {
        const channel = resolve(resolve(use.operation.reply).channel);
        return use.operation.reply
          ? [use, { writes: !use.writes, address: textOf(channel.address), channel, operation: {} }]
          : use;
      });
  }
  // Version 2 speaks from the other side: others subscribe to what the application sends.
  return Object.entries(objectOf(document.channels)).flatMap(([address, value]) => {
    const channel = resolve(value);
    return (['subscribe', 'publish'] as const).flatMap((verb) =>
      verb in channel
        ? { writes: verb === 'subscribe', address, channel, operation: resolve(channel[verb]) }
        : [],
    );
  });
}

/** The values that a schema allows, if it lists them. */
const valuesIn = (schema: Json): string[] =>
  [schema.const, ...listOf(schema.enum)].map(scalarOf).filter(Boolean);

function expand(address: string, parameters: Json, resolve: Resolve): string[] {
  let names = [address];
  for (const [key, value] of Object.entries(parameters)) {
    const values = [...valuesIn(resolve(value)), ...valuesIn(resolve(resolve(value).schema))];
    if (values.length > 0)
      names = names
        .flatMap((name) => values.map((each) => name.split(`{${key}}`).join(each)))
        .slice(0, MAX_EXPANSIONS);
  }
  return [...new Set(names)];
}

/** A parameter stands for some text within one step of a name. */
function fits(template: string, name: string): boolean {
  const [steps, own] = [template.split('.'), name.split('.')];
  return steps.length === own.length && steps.every((step, index) => stepFits(step, own[index] ?? ''));
}

function stepFits(step: string, text: string): boolean {
  const [start = '', ...between] = step.split(/\{[^{}]*\}/);
  const end = between.pop();
  if (end === undefined) return text === step;
  let at = start.length;
  for (const part of between) {
    const found = text.indexOf(part, at + 1);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(start) && text.endsWith(end) && at < text.length - end.length;
}

export function stateAsyncApi(document: Json, said: Statement, { topics, skip }: Reading): void {
  const resolve = resolver(document);
  const kafkaOf = (holder: Json) => resolve(resolve(holder.bindings).kafka);
  const servers = objectOf(document.servers);
  for (const { writes, address, channel, operation } of usesOf(document, resolve)) {
    const own = listOf(channel.servers).map((each) => (typeof each === 'string' ? servers[each] : each));
    const protocols = (own.length > 0 ? own : Object.values(servers))
      .map((each) => textOf(resolve(each).protocol))
      .filter(Boolean);
    if (protocols.length > 0 && !protocols.some((each) => /kafka/i.test(each))) {
      skip('a channel that is not on Kafka');
      continue;
    }
    for (const template of expand(
      textOf(kafkaOf(channel).topic) || address,
      objectOf(channel.parameters),
      resolve,
    )) {
      const isOpen = template.includes('{');
      const hasFixedText = /[^.]/.test(template.replace(/\{[^{}]*\}/g, ''));
      const names = isOpen
        ? [...topics.names].filter((name) => hasFixedText && fits(template, name))
        : [template].filter(isTopicName);
      if (names.length === 0)
        skip(
          template
            ? `a channel that names no topic here (${template.slice(0, 120)})`
            : 'a channel with no address, or in another file',
        );
      for (const name of names)
        said[writes ? 'writes' : 'reads'](
          topics.idOf(name),
          isOpen ? { grade: 'inferred', detail: { pattern: template } } : {},
        );
    }
    for (const binding of [operation, ...listOf(operation.traits).map(resolve)].map(kafkaOf)) {
      for (const [kind, value] of [
        ['group', binding.groupId],
        ['clientId', binding.clientId],
      ] as const)
        for (const name of typeof value === 'string' ? [value] : valuesIn(resolve(value)))
          said.claim(kind, name);
    }
  }
}

export function readAsyncApi(documents: unknown[], reading: Reading): void {
  for (const document of documents.map(objectOf)) {
    const [version, info] = [scalarOf(document.asyncapi), objectOf(document.info)];
    if (!version) {
      reading.skip('not an AsyncAPI document');
      continue;
    }
    if (!/^[23]\b/.test(version))
      fail(
        'bad-file',
        `This is AsyncAPI ${version}, and Headwater reads 2 and 3.`,
        'Convert it with asyncapi convert.',
      );
    const title = scalarOf(info.title).trim();
    const name = reading.app ?? title;
    if (!name)
      fail('needs-app', 'The document has no info.title to name its application.', 'Name the application.');
    // An application may have several documents, and one must not replace another.
    const source = title && title !== name ? `asyncapi/${name}/${title}` : `asyncapi/${name}`;
    const said = reading.statement(source, name).say('exists');
    said.say('version', scalarOf(info.version)).say('description', textOf(info.description));
    // `info.contact` is whom to ask about the document, often a help desk.
    said.say('owner', textOf(info['x-owner']) || textOf(document['x-owner']));
    stateAsyncApi(document, said, reading);
    reading.count();
  }
}
