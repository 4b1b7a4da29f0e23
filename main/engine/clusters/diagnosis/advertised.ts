import type { AddressMap, Finding, Security, Suggestion } from '../../../../shared/contract/clusters.ts';
import { plural } from '../../../../shared/format.ts';
import { attempt, problem, type Problem } from '../../../../shared/problem.ts';
import { formatAddress, parseAddress, type Address } from '../../kafka/address.ts';
import type { BrokerLink, Credentials } from '../../kafka/link.ts';
import type { ClusterMetadata } from '../../kafka/metadata.ts';
import { mapAddress } from '../address-map.ts';
import { failure, flawed, found, metadataOf, type Outcome, type Probe } from './probe.ts';

const FIRST_FORWARDED_PORT = 19_100;

interface Survey {
  probe: Probe;
  credentials: Credentials;
  security: Security;
  session: BrokerLink;
  metadata: ClusterMetadata;
}

async function faultOf(
  { probe, credentials, metadata }: Survey,
  { host, port }: Address,
): Promise<Problem | null> {
  const { link, reply } = await probe.connect({ host, port }, credentials);
  const answer = reply.ok ? await attempt(() => metadataOf(link)) : reply;
  if (!answer.ok) return answer.problem;
  if (answer.value.clusterId === metadata.clusterId) return null;
  return problem(
    'other-cluster',
    `From here, ${link.address} leads to another cluster (${answer.value.clusterId}).`,
    'Stop the other broker or port-forward that has this address.',
  );
}

/**
 * A lone broker is the one that answered. Of several, nothing tells which one an address leads to, so each is
 * given a local port for the user to forward.
 */
async function suggestMap(survey: Survey, lost: Address[]): Promise<Suggestion | undefined> {
  const { credentials, security, session, metadata } = survey;
  const [only] = lost;
  if (only && metadata.brokers.length === 1) {
    const answered = parseAddress(session.address);
    const route = async () => credentials.route?.(answered) ?? answered;
    const answers = !(await faultOf({ ...survey, credentials: { ...credentials, route } }, only));
    const reachable = formatAddress(mapAddress(security.addressMap, answered));
    return { kind: 'address-map', entries: [{ advertised: formatAddress(only), reachable }], answers };
  }
  // A local port would be dialled from the far end.
  if (security.tunnel) return undefined;
  const taken = security.addressMap?.map(({ reachable }) => parseAddress(reachable).port) ?? [];
  const first = Math.max(
    FIRST_FORWARDED_PORT,
    ...taken.filter((port) => port < 60_000).map((port) => port + 1),
  );
  const entries: AddressMap = lost.map((address, index) => ({
    advertised: formatAddress(address),
    reachable: `127.0.0.1:${first + index}`,
  }));
  return { kind: 'address-map', entries, answers: false };
}

/** With TLS, one address can serve them all by the name that is asked for. */
function sharedForwards({ security, metadata }: Survey): Finding[] {
  if (security.tls) return [];
  const byPlace = Map.groupBy(metadata.brokers, (broker) =>
    formatAddress(mapAddress(security.addressMap, broker)),
  );
  return [...byPlace]
    .filter(([, brokers]) => brokers.length > 1)
    .map(([place, brokers]) =>
      flawed(place, 'warning', {
        message: `Brokers ${brokers.map(({ id }) => id).join(', ')} are all dialled here, but one address leads to one broker.`,
        remedy: 'Give each a port-forward of its own.',
      }),
    );
}

/** Logs in at each broker's advertised address, as a client must. */
export async function checkAdvertised(survey: Survey): Promise<Outcome> {
  const { security, session, metadata } = survey;
  const { clusterId, brokers } = metadata;
  const checked = await Promise.all(
    brokers.map(async (broker) => ({ broker, fault: await faultOf(survey, broker) })),
  );
  const findings = checked.map(({ broker, fault }) => {
    if (fault) return flawed(`Broker ${broker.id}`, 'failed', fault);
    const places = new Set([broker, mapAddress(security.addressMap, broker)].map(formatAddress));
    return found(`Broker ${broker.id}`, [...places].join(' at '));
  });
  findings.push(...sharedForwards(survey));
  const failed = checked.filter(({ fault }) => fault);
  if (failed.length === 0)
    return { summary: `${plural(brokers.length, 'broker')} in cluster ${clusterId}`, findings };
  // A broker that is mapped already, and not reached, most likely waits for its port-forward.
  const lost = failed
    .filter(({ fault }) =>
      /^(unreachable|timeout|other-cluster|not-kafka|forwarding-denied)$/.test(fault?.code ?? ''),
    )
    .map(({ broker }) => broker)
    .filter((broker) => mapAddress(security.addressMap, broker) === broker);
  const outcome = failure(
    {
      code: 'advertised-unreachable',
      message: `${session.address} answers, but ${failed.length} of the ${plural(brokers.length, 'address', 'addresses')} that it advertises cannot be used from here.`,
      remedy:
        "Clients read from each broker at its advertised address. Map each to a port-forward, use a tunnel or the VPN, or correct the brokers' advertised.listeners.",
      retriable: true,
    },
    findings,
  );
  return lost.length > 0 ? { ...outcome, suggestion: await suggestMap(survey, lost) } : outcome;
}
