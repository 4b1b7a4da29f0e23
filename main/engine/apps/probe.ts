import { nodeHttp, nodeHttps } from '../node-network.ts';
import type { Runner } from '../../../shared/contract/apps.ts';
import { transportError } from '../registry/problems.ts';
import { hostOf } from './hosts.ts';

export type Answer = Pick<Runner, 'state' | 'reason'>;

const TIMEOUT_MS = 5000;
const MAX_REDIRECTS = 3;

/** Hangs up after the headers, so a body is never read. */
const ask = (url: URL, signal: AbortSignal) =>
  new Promise<{ status: number; location: string | undefined }>((resolve, reject) => {
    (url.protocol === 'https:' ? nodeHttps() : nodeHttp())
      .get(url, { signal, agent: false, headers: { 'user-agent': 'Headwater' } }, (response) => {
        resolve({ status: response.statusCode ?? 0, location: response.headers.location });
        response.destroy();
      })
      .on('error', reject)
      // A switch of protocols ends the request with neither an answer nor an error.
      .on('close', () => reject(Object.assign(new Error('closed'), { code: 'ECONNRESET' })));
  });

const silent = (reason: string): Answer => ({ state: 'silent', reason });

function judge(status: number): Answer {
  const reason = `It answered HTTP ${status}.`;
  if (status >= 200 && status < 300) return { state: 'up', reason };
  if (status >= 500) return { state: 'failing', reason };
  return silent(status === 401 || status === 403 ? `It wants a login (HTTP ${status}).` : reason);
}

/** Asks a health URL. Every hop must be allowed, and none is sent a login. */
export async function probe(
  address: string,
  isAllowed: (url: URL) => boolean,
  signal: AbortSignal,
  timeoutMs = TIMEOUT_MS,
): Promise<Answer> {
  const deadline = AbortSignal.timeout(timeoutMs);
  let url = URL.parse(address);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    if (!url?.hostname) return silent('It leads to an invalid address.');
    if (!isAllowed(url)) return silent(`It leads to ${hostOf(url)}, which this laptop does not allow.`);
    url.username = url.password = '';
    try {
      const { status, location } = await ask(url, AbortSignal.any([signal, deadline]));
      if (status < 300 || status >= 400 || !location) return judge(status);
      url = URL.parse(location, url.href);
    } catch (error) {
      return silent(
        transportError('The runner', 'runner', url as URL, error, deadline.aborted ? timeoutMs : null)
          .message,
      );
    }
  }
  return silent('It redirects too often.');
}
