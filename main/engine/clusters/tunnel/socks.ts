import { SocksClient } from 'socks';
import type { SocksTunnel } from '../../../../shared/contract/clusters.ts';
import { problem, ProblemError } from '../../../../shared/problem.ts';
import { formatAddress, parseWithPort, type Address } from '../../kafka/address.ts';
import { CONNECT_TIMEOUT_MS } from '../../kafka/link.ts';
import { beyondReach, dialServer, type Carrier, type TunnelSecrets } from './carrier.ts';

const SOCKS_PORT = 1080;

/** The library's errors hold its options, password included, so only their text is used. */
function socksError({ message }: Error, proxy: string, target: Address, hasLogin: boolean): ProblemError {
  const refusal = (code: string, text: string, remedy: string) =>
    new ProblemError(problem(code, text, remedy));
  if (/authentication/i.test(message)) {
    return refusal(
      'tunnel-login',
      `The SOCKS proxy ${proxy} ${hasLogin ? 'refused the login' : 'wants a login'}.`,
      'Check its user name and password. Kerberos (GSSAPI) is not supported.',
    );
  }
  if (/invalid/i.test(message)) {
    const remedy = 'Check its port. HTTP and SOCKS4 proxies are not supported.';
    return refusal('tunnel-not-socks', `${proxy} does not answer as a SOCKS5 proxy.`, remedy);
  }
  if (/NotAllowed/.test(message)) {
    const text = `The SOCKS proxy ${proxy} does not allow connections to ${formatAddress(target)}.`;
    return refusal('forwarding-denied', text, 'Ask its administrator.');
  }
  const reason = message.replace(/^.* - /, '').replace(/([a-z])([A-Z])/g, '$1 $2');
  return beyondReach(target, `the proxy ${proxy}`, reason.toLowerCase());
}

export async function openSocks(
  { address: written, username }: SocksTunnel,
  { password }: TunnelSecrets,
  closing: AbortSignal,
): Promise<Carrier> {
  const address = parseWithPort(written, SOCKS_PORT);
  const dial = () => dialServer(address, 'SOCKS proxy', closing);
  (await dial()).destroy();
  return {
    summary: `${formatAddress(address)} accepts connections`,
    isOpen: () => !closing.aborted,
    async open(target) {
      const socket = await dial();
      try {
        await SocksClient.createConnection({
          command: 'connect',
          proxy: { ...address, type: 5, userId: username, password },
          destination: target,
          existing_socket: socket,
          timeout: CONNECT_TIMEOUT_MS,
        });
        return socket;
      } catch (error) {
        socket.destroy();
        throw socksError(error as Error, formatAddress(address), target, username !== undefined);
      }
    },
  };
}
