import { text as readText } from 'node:stream/consumers';
import { z } from 'zod';
import { serveHttp } from './http-server.ts';

const PATH = '/services/T0/B0/hook-secret';
/** Slack says a second. A timer may fire a little early. */
const MIN_GAP_MS = 950;

/** With a bare `<`, `>` or `&`, Slack would find a mention, a link or an entity. */
const escaped = (most: number) =>
  z
    .string()
    .min(1)
    .max(most)
    .refine((text) => text.isWellFormed() && !/[<>]|&(?!amp;|lt;|gt;)/.test(text));
const plain = (most: number) =>
  z.strictObject({ type: z.literal('plain_text'), text: escaped(most), emoji: z.literal(false) });

export const SlackMessage = z.strictObject({
  text: escaped(4000),
  blocks: z
    .array(
      z.discriminatedUnion('type', [
        z.strictObject({ type: z.literal('header'), text: plain(150) }),
        z.strictObject({ type: z.literal('section'), text: plain(3000) }),
        z.strictObject({ type: z.literal('context'), elements: z.array(plain(3000)).min(1).max(10) }),
      ]),
    )
    .min(1)
    .max(50)
    .refine((blocks) => JSON.stringify(blocks).length < 13_000),
  mrkdwn: z.literal(false),
  parse: z.literal('none'),
  unfurl_links: z.literal(false),
  unfurl_media: z.literal(false),
});

/** An incoming webhook that holds to Slack's limits, and also refuses all that could mention or link. */
export async function startSlack() {
  const messages: z.infer<typeof SlackMessage>[] = [];
  const refused: string[] = [];
  let lastAtMs = -Infinity;
  const slack = {
    messages,
    refused,
    /** With so many messages taken, the next request is told to wait, once. */
    busyAfter: -1,
    /** The text of each block, in order. */
    lines: () =>
      messages
        .flatMap(({ blocks }) => blocks)
        .map((block) =>
          'text' in block ? block.text.text : block.elements.map(({ text }) => text).join(' | '),
        ),
  };

  function judge(path: string | undefined, type: string | undefined, body: string): [number, string] {
    if (path !== PATH) return [404, 'no_service'];
    const gapMs = performance.now() - lastAtMs;
    lastAtMs = performance.now();
    if (gapMs < MIN_GAP_MS) return [429, 'rate_limited'];
    if (slack.busyAfter === messages.length) return ((slack.busyAfter = -1), [429, 'busy']);
    if (!type?.startsWith('application/json')) return [400, 'invalid_payload'];
    const message = SlackMessage.safeParse(JSON.parse(body)).data;
    if (!message) return [400, 'invalid_blocks'];
    messages.push(message);
    return [200, 'ok'];
  }

  const { url } = await serveHttp(async (request, response) => {
    const [status, word] = judge(request.url, request.headers['content-type'], await readText(request));
    if (status !== 200) refused.push(word);
    response.writeHead(status, status === 429 ? { 'retry-after': '1' } : {}).end(word);
  });
  return Object.assign(slack, { url: url + PATH });
}
