import { create } from 'zustand';
import { COLORS } from '../../shared/contract/clusters.ts';
import type { Output } from '../../shared/contract/index.ts';
import { tagKey } from '../../shared/metadata/sensitive.ts';
import { watch } from '../api/use-query.ts';

type Look = Output<'tags.defined'>[number];

const useLooks = create(() => ({ byKey: new Map<string, Look>() }));
let latest: string | undefined;

/** One query serves every chip. It starts with the first, and chips render again only when its answer changes. */
export function useDefinedTags(): Map<string, Look> {
  if (latest === undefined) {
    latest = '';
    watch('tags.defined', {}, (reply) => {
      if (!reply.ok || JSON.stringify(reply.value) === latest) return;
      latest = JSON.stringify(reply.value);
      useLooks.setState({ byKey: new Map(reply.value.map((look) => [tagKey(look.name), look])) });
    });
  }
  return useLooks(({ byKey }) => byKey);
}

/** From the text alone, so that a tag with no colour of its own looks the same on every laptop. */
export const defaultColor = (tag: string) =>
  COLORS[
    [...tagKey(tag)].reduce((hash, char) => (hash * 37 + char.charCodeAt(0)) % 9973, 0) % COLORS.length
  ] ?? 'blue';

export function useTagLook(tag: string) {
  const { color, description = null } = useDefinedTags().get(tagKey(tag)) ?? {};
  return { color: color ?? defaultColor(tag), isChosen: Boolean(color), description };
}
