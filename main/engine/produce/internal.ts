import type { Context } from '../context.ts';

/** Kafka's and the registry's start with an underscore; the others are those of Connect, MirrorMaker and Streams. */
const INTERNAL =
  /^_|(^|[-._])connect[-._](.*[-._])?(configs?|offsets?|status(es)?)$|[-.]internal$|-changelog$/;

/** For many topics: it reads the connections once. */
export function internalTest({ connections }: Context): (topic: string) => boolean {
  const governanceTopics = new Set(connections.list().map(({ governanceTopic }) => governanceTopic));
  return (topic) => INTERNAL.test(topic) || governanceTopics.has(topic);
}

export const isInternal = (context: Context, topic: string): boolean => internalTest(context)(topic);
