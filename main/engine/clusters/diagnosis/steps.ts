import net from 'node:net';
import {
  describeSecurity,
  type ClusterSettings,
  type Finding,
  type TestStepName,
} from '../../../../shared/contract/clusters.ts';
import { plural } from '../../../../shared/format.ts';
import { attempt, fail, ProblemError, unwrap, type Reply } from '../../../../shared/problem.ts';
import { formatAddress, normalizeAddresses, parseAddress, type Address } from '../../kafka/address.ts';
import { sendRequest } from '../../kafka/bridge.ts';
import { KafkaClient } from '../../kafka/client.ts';
import { tlsNotOffered } from '../../kafka/link-problems.ts';
import type { BrokerLink, Credentials } from '../../kafka/link.ts';
import { toClusterMetadata } from '../../kafka/metadata.ts';
import { Metadata } from '../../kafka/requests.ts';
import { clusterChanged, type Connection, type Connections } from '../connections.ts';
import { resolveCredentials } from '../credentials.ts';
import { failure, flawed, found, type Outcome, type Probe } from './probe.ts';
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
const metadataOf = async (link: BrokerLink) =>
  toClusterMetadata(await sendRequest(link, Metadata, [], false, false));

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
  const { tls, sasl } = settings.security;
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
      greetings.get(address) ?? (await probe.connect(address, { ...credentials, sasl: undefined }));
    greetings.set(address, greeting);
    return greeting;
  }

  async function checkTls(address: Address): Promise<string> {
    const { link, reply } = await greet(address);
    if (!reply.ok && (reply.problem.code.startsWith('tls-') || (tls && !link.peer))) {
      const isPlaintext =
        reply.problem.code === 'tls-hang-up' && !link.peer && (await probe.connect(address, {})).reply.ok;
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
      `Add a SASL user name and password. The listener takes ${link.enabledMechanisms.join(', ')}.`,
    );
  }

  return {
    async settings() {
      credentials = await resolveCredentials(settings.security, connections.vault);
      if (!tls && !sasl) return { state: 'skipped', summary: 'None given' };
      return { summary: describeSecurity(settings.security) };
    },

    async dns() {
      if (addresses.every(({ host }) => net.isIP(host)))
        return { state: 'skipped', summary: 'No name to look up' };
      return eachAddress(async (address) => `${address.host} is ${(await probe.lookUp(address)).join(', ')}`);
    },

    tcp: () => eachAddress(async (address) => `Connected in ${await probe.dial(address)} ms`),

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
      const exposed = sasl.mechanism === 'PLAIN' && !tls && !addresses.every(isLoopback);
      const warning = {
        message: 'PLAIN without TLS sends the password in clear.',
        remedy: 'Use TLS or SCRAM.',
      };
      return {
        summary: `Logged in as ${(credentials.sasl as { username: string }).username}`,
        findings: exposed ? [flawed('Password', 'warning', warning)] : [],
      };
    },

    async brokers() {
      const { clusterId, brokers } = await metadataOf(session);
      if (saved?.clusterId && saved.clusterId !== clusterId) return failure(clusterChanged(saved, clusterId));
      const findings = await Promise.all(
        brokers.map(async ({ id, host, port }) => {
          const { link, reply } = await probe.connect({ host, port }, credentials);
          const answer = reply.ok ? await attempt(() => metadataOf(link)) : reply;
          if (!answer.ok) return flawed(`Broker ${id}`, 'failed', answer.problem);
          if (answer.value.clusterId === clusterId) return found(`Broker ${id}`, link.address);
          return flawed(`Broker ${id}`, 'failed', {
            message: `From here, ${link.address} leads to another cluster (${answer.value.clusterId}).`,
            remedy: 'Stop the other broker or port-forward that has this address.',
          });
        }),
      );
      const failed = findings.filter(({ state }) => state === 'failed').length;
      if (failed === 0)
        return { summary: `${plural(brokers.length, 'broker')} in cluster ${clusterId}`, findings };
      return failure(
        {
          code: 'advertised-unreachable',
          message: `${session.address} answers, but ${failed} of the ${plural(brokers.length, 'address', 'addresses')} that it advertises cannot be used from here.`,
          remedy:
            "Clients read from each broker at its advertised address. Make those reachable (VPN, DNS, a port-forward for each), or correct the brokers' advertised.listeners.",
          retriable: true,
        },
        findings,
      );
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
