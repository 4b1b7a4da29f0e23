export const KAFKA_KINDS = ['topic', 'group', 'principal'] as const;
export type KafkaKind = (typeof KAFKA_KINDS)[number];

export interface ParsedId {
  /** `topic`, `group`, `principal`, `field`, or the scheme of any other id, such as `app`. */
  kind: string;
  name: string;
  /** Kafka's own cluster id, for what lives on a cluster. */
  clusterId: string | null;
}

/** Percent-encodes all but `A-Za-z0-9._~-`. */
export const encodeName = (name: string): string =>
  encodeURIComponent(name.toWellFormed()).replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );

function decodeName(encoded: string): string {
  if (!encoded.includes('%')) return encoded;
  try {
    return decodeURIComponent(encoded);
  } catch {
    // A stray percent sign, from a writer that did not encode: the text is the name.
    return encoded;
  }
}

export const kafkaId = (clusterId: string, kind: KafkaKind, name: string): string =>
  `kafka://${encodeName(clusterId)}/${kind}/${encodeName(name)}`;

export const namedId = (scheme: string, name: string): string => `${scheme}://${encodeName(name)}`;

const ID = /^([a-z][a-z0-9+.-]*):\/\/([^#]+)(?:#(.+))?$/s;
const KAFKA_PATH = /^([^/]+)\/(topic|group|principal)\/(.*)$/s;

/** Dots separate the steps of a payload path, so a dot inside a name stays encoded. */
function canonicalFieldPath(path: string): string {
  const steps = path.split('.').map((step) => {
    let end = step.length;
    while (step.endsWith('[]', end)) end -= 2;
    return encodeName(decodeName(step.slice(0, end))).replaceAll('.', '%2E') + step.slice(end);
  });
  return steps.join('.');
}

const PLAIN_ID = /^(kafka:\/\/[\w.~-]+\/(topic|group|principal)|(?!kafka:)[a-z]+:\/)\/[\w.~-]+$/;

/** One spelling per entity, however another program chose to percent-encode it. Null if it is no id. */
export function canonicalId(text: string): string | null {
  if (PLAIN_ID.test(text)) return text;
  const [, scheme, path, field] = ID.exec(text) ?? [];
  if (!scheme || !path) return null;
  const kafkaPath = scheme === 'kafka' ? KAFKA_PATH.exec(path)?.slice(1) : undefined;
  const segments = (kafkaPath ?? path.split('/')).map((segment) => encodeName(decodeName(segment)));
  return `${scheme}://${segments.join('/')}${field ? `#${canonicalFieldPath(field)}` : ''}`;
}

export function parseId(id: string): ParsedId | null {
  const [, scheme, path, field] = ID.exec(id) ?? [];
  if (!scheme || !path) return null;
  const [, clusterId, kind = scheme, name = path] = (scheme === 'kafka' && KAFKA_PATH.exec(path)) || [];
  return {
    kind: field ? 'field' : kind,
    name: decodeName(name) + (field ? `#${field}` : ''),
    clusterId: clusterId === undefined ? null : decodeName(clusterId),
  };
}

const USER_SOURCE = 'headwater://user/';

/** The `source` of the events that a user writes. */
export const userSource = (user: string): string => USER_SOURCE + encodeName(user);

/** The user or token that an event claims to be from, or the whole source if another program wrote it. */
export function authorOf({ source }: { source: string }): string {
  const [, kind, name = ''] = /^headwater:\/\/(user|token)\/(.+)$/s.exec(source) ?? [];
  if (!kind) return source;
  return kind === 'token' ? `${decodeName(name)} (token)` : decodeName(name);
}
