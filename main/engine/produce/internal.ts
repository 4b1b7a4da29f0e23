import type { Context } from '../context.ts';

/** Kafka's and the registry's start with an underscore; the others are those of Connect, MirrorMaker and Streams. */
const INTERNAL =
  /^_|(^|[-._])connect[-._](.*[-._])?(configs?|offsets?|status(es)?)$|[-.]internal$|-changelog$/;

export const isInternal = ({ connections }: Context, topic: string): boolean =>
  INTERNAL.test(topic) || connections.list().some(({ governanceTopic }) => governanceTopic === topic);
