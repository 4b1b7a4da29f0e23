// The manual's pages, parsed, for the tests that hold them to the product.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsers } from 'prettier/plugins/markdown';
import { ROOT } from '../../scripts/setup/boot/paths.js';

interface MarkdownNode {
  type: string;
  value?: string;
  url?: string;
  lang?: string | null;
  children?: MarkdownNode[];
}

export const PAGES = ['README.md', ...globSync('docs/**/*.md', { cwd: ROOT }).sort()];

const flatten = (node: MarkdownNode): MarkdownNode[] => [node, ...(node.children ?? []).flatMap(flatten)];

/** One command: a line, with any continued lines and any here-document. */
const COMMAND = /^(?:.*\\\n)*.*<<'?(\w+)'?\n[^]*?^\1$|^(?:.*\\\n)*.+$/gm;

/** As GitHub makes them, with a number for a heading that repeats. */
function anchorsOf(headings: MarkdownNode[]): string[] {
  const slugs = headings.map((heading) =>
    flatten(heading)
      .map(({ value = '' }) => value)
      .join('')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

export async function readPage(path: string) {
  const nodes = flatten(await parsers.markdown.parse(readFileSync(join(ROOT, path), 'utf8'), {} as never));
  const all = (type: string) => nodes.filter((node) => node.type === type);
  return {
    path,
    anchors: anchorsOf(all('heading')),
    links: [
      ...nodes.flatMap(({ url }) => url ?? []),
      ...all('html').flatMap(({ value = '' }) => value.match(/(?<=\bsrc(?:set)?=")[^"]+/g) ?? []),
    ],
    /** From the shell blocks. */
    commands: all('code').flatMap(({ lang, value = '' }) => (lang === 'sh' && value.match(COMMAND)) || []),
    yamlBlocks: all('code').flatMap(({ lang, value = '' }) => (lang === 'yaml' ? value : [])),
    /** The code inside sentences and tables. */
    spans: all('inlineCode').map(({ value = '' }) => value),
  };
}
