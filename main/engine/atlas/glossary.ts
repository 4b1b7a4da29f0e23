import type { AtlasClient } from './client.ts';
import { textMark } from './marks.ts';
import { Glossary, Term } from './wire.ts';

export const termPath = (guid: string): string => `/glossary/term/${encodeURIComponent(guid)}`;

/** Every glossary's terms: those of the preferred one first, then by the glossary's name. */
export async function readGlossaries(client: AtlasClient, preferred: string) {
  const glossaries = (await client.list(Glossary, '/glossary')).sort(
    (a, b) => Number(b.name === preferred) - Number(a.name === preferred) || (a.name < b.name ? -1 : 1),
  );
  const terms: { glossary: Glossary; term: Term }[] = [];
  for (const glossary of glossaries)
    for (const term of await client.list(Term, `/glossary/${encodeURIComponent(glossary.guid)}/terms`))
      terms.push({ glossary, term });
  return { glossaries, terms };
}

/** Its short description, unless these marks claim it. */
export function unmarkedSummary({ shortDescription }: Term, marks: Set<string>): string {
  const text = shortDescription ?? '';
  return marks.has(textMark('description', text)) ? '' : text.trim();
}
