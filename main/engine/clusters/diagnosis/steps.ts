import net from 'node:net';
import {
  describeSecurity,
  type ClusterSettings,
  type Finding,
  type IamLogin,
  type OAuthLogin,
  type Tunnel,
  type TestStepName,
} from '../../../../shared/contract/clusters.ts';
import { attempt, fail, ProblemError, unwrap, type Reply } from '../../../../shared/problem.ts';
import { formatAddress, normalizeAddresses, parseAddress, type Address } from '../../kafka/address.ts';
import { KafkaClient } from '../../kafka/client.ts';
import { mechanismAdvice, tlsNotOffered } from '../../kafka/link-problems.ts';
import type { BrokerLink, Credentials } from '../../kafka/link.ts';
import { mapAddress } from '../address-map.ts';
import { clusterChanged, type Connection, type Connections } from '../connections.ts';
import { resolveCredentials } from '../credentials.ts';
import { checkToken, checkTunnel } from './access.ts';
import { checkAdvertised } from './advertised.ts';
import { failure, flawed, found, metadataOf, type Outcome, type Probe } from './probe.ts';
import { checkRights } from './rights.ts';

export interface Subject {
  settings: ClusterSettings;
  saved: Connection | undefined;
  connections: Connections;
}

const EXPIRY_WARNING_MS = 14 * 86_400_000;
const UNCHECKED = {
  'ca-only':
    'The host name is not checked, so any certificate from the same CA could stand in for the broker.',
  none: 'The certificate is not checked, so anyone on the way could pose as the broker.',
};

const isLoopback = ({ host }: Address) => /^(localhost|127(\.\d+){3}|::1)$/i.test(host);

function tlsFindings({ peer }: BrokerLink, verify: 'full' | keyof typeof UNCHECKED): Finding[] {
  const findings: Finding[] = [];
  if (verify !== 'full') {
    const remedy = 'Turn the check on, unless you reach the broker through a tunnel that you trust.';
    findings.push(flawed('Verification', 'warning', { message: UNCHECKED[verify], remedy }));
  }
  const expiry = new Date(peer?.certificate.valid_to ?? NaN);
  if (expiry.getTime() - Date.now() < EXPIRY_WARNING_MS) {
    const message = `The broker's certificate is valid only until ${expiry.toISOString().slice(0, 10)}.`;
    findings.push(flawed('Expiry', 'warning', { message, remedy: "Tell the cluster's administrator." }));
  }
  return findings;
}

/** The steps of one test, to be run in order: each works with what the earlier ones found. */
export function testSteps(subject: Subject, probe: Probe): Record<TestStepName, () => Promise<Outcome>> {
  const { settings, saved, connections } = subject;
  const { tls, sasl, tunnel, addressMap } = settings.security;
  let addresses = normalizeAddresses(settings.bootstrap).map(parseAddress);
  let credentials: Credentials = {};
  const greetings = new Map<Address, { link: BrokerLink; reply: Reply<void> }>();
  let session: BrokerLink;

  /** One bootstrap address is enough, so those that fail are dropped with a warning while another is left. */
  async function eachAddress(check: (address: Address) => Promise<string>): Promise<Outcome> {
    const results = await Promise.all(
      addresses.map(async (address) => ({ address, reply: await attempt(() => check(address)) })),
    );
    const total = addresses.length;
    addresses = results.filter(({ reply }) => reply.ok).map(({ address }) => address);
    const findings = results.map(({ address, reply }) =>
      reply.ok
        ? found(formatAddress(address), reply.value)
        : flawed(formatAddress(address), addresses.length > 0 ? 'warning' : 'failed', reply.problem),
    );
    const [problem] = results.flatMap(({ reply }) => (reply.ok ? [] : [reply.problem]));
    if (problem && addresses.length === 0) return failure(problem, total > 1 ? findings : []);
    if (total === 1) return { summary: findings[0]?.detail ?? '' };
    return { summary: `${addresses.length} of ${total} addresses`, findings };
  }

  /** Speaks to the listener without a login, so that a fault is found before any password is sent. */
  async function greet(address: Address) {
    const greeting =
      greetings.get(address) ??
      (await probe.connect(address, { ...credentials, sasl: undefined, bearer: undefined }));
    greetings.set(address, greeting);
    return greeting;
  }

  async function checkTls(address: Address): Promise<string> {
    const { link, reply } = await greet(address);
    if (!reply.ok && (reply.problem.code.startsWith('tls-') || (tls && !link.peer))) {
      const isPlaintext =
        reply.problem.code === 'tls-hang-up' &&
        !link.peer &&
        (await probe.connect(address, { route: credentials.route })).reply.ok;
      throw new ProblemError(isPlaintext ? tlsNotOffered(link.address) : reply.problem);
    }
    const { CN, O } = link.peer?.certificate.issuer ?? {};
    return `${link.peer?.protocol?.replace('v', ' ')}, certificate from ${String(CN ?? O ?? 'an unnamed issuer')}`;
  }

  /** A handshake for a mechanism that no broker has is answered with those that it does have. */
  async function confirmLoginRequired(address: Address): Promise<void> {
    const unknown = { mechanism: 'none' } as unknown as Credentials['sasl'];
    const { link } = await probe.connect(address, { ...credentials, sasl: unknown });
    if (link.enabledMechanisms.length === 0) return;
    fail(
      'login-required',
      `${link.address} requires a login.`,
      `Add a SASL login. ${mechanismAdvice(link.enabledMechanisms)}`,
    );
  }

  return {
    async settings() {
      credentials = await resolveCredentials(settings, connections.vault);
      if (!tls && !sasl) return { state: 'skipped', summary: 'None given' };
      return { summary: describeSecurity(settings.security) };
    },

    tunnel: () => checkTunnel(tunnel as Tunnel, connections.vault),

    async dns() {
      if (tunnel) return { state: 'skipped', summary: 'Left to the far end of the tunnel' };
      if (addresses.every((address) => net.isIP(mapAddress(addressMap, address).host)))
        return { state: 'skipped', summary: 'No name to look up' };
      return eachAddress(async (address) => {
        const mapped = mapAddress(addressMap, address);
        return `${mapped.host} is ${(await probe.lookUp(mapped)).join(', ')}`;
      });
    },

    tcp: () =>
      eachAddress(async (address) => `Connected in ${await probe.dial(address, credentials.route)} ms`),

    async tls() {
      const outcome = await eachAddress(checkTls);
      if (outcome.problem || !addresses[0]) return outcome;
      if (!tls) {
        const findings = outcome.findings?.filter(({ state }) => state !== 'ok') ?? [];
        return { summary: 'Not used', findings, ...(findings.length === 0 && { state: 'skipped' }) };
      }
      const { link } = await greet(addresses[0]);
      return { ...outcome, findings: [...(outcome.findings ?? []), ...tlsFindings(link, tls.verify)] };
    },

    kafka: () =>
      eachAddress(async (address) => {
        unwrap((await greet(address)).reply);
        return 'Answers as a Kafka broker';
      }),

    token: () => checkToken(sasl as OAuthLogin | IamLogin, settings, connections.vault),

    // At one address only: repeating a wrong password can lock the account.
    async login() {
      const [address] = addresses as [Address];
      const { link, reply } = sasl ? await probe.connect(address, credentials) : await greet(address);
      unwrap(reply);
      session = link;
      if (!sasl) {
        const first = await attempt(() => metadataOf(link));
        if (!first.ok && first.problem.code === 'login-required') await confirmLoginRequired(address);
        unwrap(first);
        if (credentials.hasClientCertificate)
          return { summary: 'No password needed with the client certificate' };
        return { state: 'skipped', summary: 'The listener asks for none' };
      }
      const isClear = !tls && (Boolean(tunnel) || !addresses.every(isLoopback));
      const exposed = (label: string, message: string, remedy: string) =>
        isClear ? [flawed(label, 'warning', { message, remedy })] : [];
      if (!credentials.sasl) {
        const findings = exposed('Token', 'Without TLS, the token is sent in clear.', 'Use TLS.');
        return { summary: 'The broker accepts the token', findings };
      }
      return {
        summary: `Logged in as ${(credentials.sasl as { username: string }).username}`,
        findings:
          sasl.mechanism === 'PLAIN'
            ? exposed('Password', 'PLAIN without TLS sends the password in clear.', 'Use TLS or SCRAM.')
            : [],
      };
    },

    async brokers() {
      const metadata = await metadataOf(session);
      if (saved?.clusterId && saved.clusterId !== metadata.clusterId)
        return failure(clusterChanged(saved, metadata.clusterId));
      return checkAdvertised({ probe, credentials, security: settings.security, session, metadata });
    },

    async rights() {
      const client = new KafkaClient({
        bootstrap: addresses,
        credentials: async () => credentials,
        readOnly: true,
      });
      probe.closeLater(() => client.close());
      const { governanceCluster } = settings;
      const isGuest = governanceCluster !== null && ![settings.name, saved?.name].includes(governanceCluster);
      const findings = await checkRights(client, settings.governanceTopic, () => {
        if (!isGuest) return { client, mode: settings.mode };
        const host = connections.choose(governanceCluster);
        const mode = host.mode === 'read-only' ? host.mode : settings.mode;
        return { client: connections.client(host), mode };
      });
      const granted = findings.filter(({ state }) => state === 'ok').length;
      return { summary: `${granted} of ${findings.length} confirmed`, findings };
    },

    async registry() {
      const { checkRegistry } = await import('./registry.ts');
      const stop = new AbortController();
      probe.closeLater(() => stop.abort());
      return checkRegistry(settings, connections.vault, stop.signal);
    },
  };
}
