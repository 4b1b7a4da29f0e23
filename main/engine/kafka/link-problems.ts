import type { PeerCertificate } from 'node:tls';
import { KERBEROS_UNSUPPORTED } from '../../../shared/connections/platforms.ts';
import { passingProblem, problem, ProblemError, type Problem } from '../../../shared/problem.ts';

/** `hello` is the ApiVersions exchange. A link is `unproven` until it has answered a real request. */
export type Phase = 'tcp' | 'tls' | 'hello' | 'login' | 'unproven' | 'open';

/** How far a link had come, which tells what the same socket error means. */
export interface LinkState {
  address: string;
  phase: Phase;
  usesTls: boolean;
  hasClientCertificate: boolean;
  mechanism: string | null;
  /** As the broker listed them in its SASL handshake. */
  enabledMechanisms: string[];
}

type LinkError = NodeJS.ErrnoException & { type?: string; cert?: PeerCertificate };

const CHECK_NETWORK = 'Check the network or VPN, and that the broker is running.';
const TURN_TLS_OFF =
  "Turn TLS off (security.protocol PLAINTEXT or SASL_PLAINTEXT), or use the broker's TLS port.";
const GIVE_CERTIFICATE =
  'Give a keystore, or a certificate and its key, signed by a CA that the broker trusts.';
const CHECK_PORT =
  "Check the port: it must be one of the broker's listeners, not its registry, REST or JMX port.";

const UNKNOWN_CA = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED|CERT_SIGNATURE_FAILURE/;
const CERTIFICATE_ALERT =
  /ALERT_(BAD_CERTIFICATE|CERTIFICATE_|UNKNOWN_CA|UNSUPPORTED_CERT)|CERTIFICATE_REQUIRED/;
const MAX_HELLO_BYTES = 1024 * 1024;

function networkProblem({ code, message }: LinkError, address: string): Problem {
  const unreachable = (why: string, remedy: string) =>
    passingProblem('unreachable', `Cannot reach ${address}: ${why}.`, remedy);
  if (code === 'ENOTFOUND')
    return unreachable('its name is not known', 'Check the spelling. A private name may need the VPN.');
  if (code === 'EAI_AGAIN') return unreachable('the name server did not answer', CHECK_NETWORK);
  if (code === 'ECONNREFUSED')
    return unreachable(
      'nothing listens on that port',
      'Check the port, and that the broker or your port-forward is running.',
    );
  if (code === 'EHOSTUNREACH' || code === 'ENETUNREACH')
    return unreachable('no route leads to it', CHECK_NETWORK);
  return unreachable(code ?? message, CHECK_NETWORK);
}

function tlsProblem({ code = '', cert }: LinkError, link: LinkState): Problem | null {
  const { address } = link;
  if (UNKNOWN_CA.test(code)) {
    return problem(
      'tls-unknown-ca',
      `The certificate of ${address} is signed by an authority that this connection does not trust.`,
      "Give the CA certificate or the truststore that the cluster's administrator hands out.",
    );
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    const names = cert?.subjectaltname?.replace(/DNS:|IP Address:/g, '') ?? cert?.subject?.CN;
    return problem(
      'tls-wrong-host',
      `The certificate of ${address} is for ${names ? String(names).slice(0, 300) : 'another host'}.`,
      'Connect by a name that the certificate has. Through a port-forward, map that name to the forwarded address.',
    );
  }
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') {
    return problem(
      'tls-expired',
      `The certificate of ${address}, or of its CA, ${code === 'CERT_HAS_EXPIRED' ? 'has expired' : 'is not valid yet'}.`,
      "Check this computer's clock. If it is right, the certificate must be renewed.",
    );
  }
  if (CERTIFICATE_ALERT.test(code)) {
    return link.hasClientCertificate
      ? problem('tls-certificate-refused', `${address} refused the client certificate.`, GIVE_CERTIFICATE)
      : problem('tls-certificate-required', `${address} requires a client certificate.`, GIVE_CERTIFICATE);
  }
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code)) return tlsNotOffered(address);
  if (!/^ERR_(SSL|TLS|OSSL)_|CERT|^INVALID_(CA|PURPOSE)/.test(code)) return null;
  return problem(
    'tls-failed',
    `The TLS handshake with ${address} failed: ${code
      .replace(/^ERR_(SSL_)?/, '')
      .replaceAll('_', ' ')
      .toLowerCase()}.`,
    'The broker must offer TLS 1.2 or later, and may want a client certificate. Its log has the reason.',
  );
}

export const tlsNotOffered = (address: string): Problem =>
  problem('tls-not-offered', `${address} does not speak TLS.`, TURN_TLS_OFF);

/** What to do about a listener that takes these mechanisms. */
export function mechanismAdvice(enabled: string[]): string {
  const usable = enabled.filter((mechanism) => mechanism !== 'GSSAPI');
  if (usable.length === 0)
    return `It takes only Kerberos (GSSAPI), which is not supported. ${KERBEROS_UNSUPPORTED.remedy}`;
  const kerberos = usable.length < enabled.length ? ` ${KERBEROS_UNSUPPORTED.message}` : '';
  return `Use a mechanism that it has: ${usable.join(', ')}.${kerberos}`;
}

/** The request that waited for this was never sent. */
export const renewalProblem = (address: string): Problem =>
  passingProblem('login-renewal', `The login at ${address} could not be renewed.`, 'Try again.');

function loginProblem({ name, type, message }: LinkError, link: LinkState): Problem | null {
  const { address, mechanism, enabledMechanisms } = link;
  if (type === 'ILLEGAL_SASL_STATE') {
    return problem(
      'login-not-expected',
      `${address} takes no SASL login.`,
      "Turn the login off, or use the port of the broker's SASL listener.",
    );
  }
  if (enabledMechanisms.length > 0 && !enabledMechanisms.includes(mechanism ?? '')) {
    return problem(
      'login-mechanism',
      `${address} does not have ${mechanism} enabled.`,
      mechanismAdvice(enabledMechanisms),
    );
  }
  if (name !== 'KafkaJSSASLAuthenticationError') return null;
  // kafkajs gives this name also to a socket that broke during the login.
  if (/Closed connection|Connection error|Not connected/.test(message)) return hangUpProblem(link);
  return problem(
    'login-failed',
    `${address} refused the user name or the password (${mechanism}).`,
    'Check both: they may have been changed. An account exists for one mechanism only, unless it was created for each.',
  );
}

/** A hang-up carries no reason, and a restart looks the same, so these name the usual cause and stay retriable. */
export function hangUpProblem({
  address,
  phase,
  usesTls,
  hasClientCertificate,
  mechanism,
}: LinkState): Problem {
  if (phase === 'tls') {
    return passingProblem(
      'tls-hang-up',
      `${address} hung up during the TLS handshake, as a plaintext listener does.`,
      `${TURN_TLS_OFF} If it did work with TLS, check the broker and any tunnel to it.`,
    );
  }
  if (phase === 'hello' && usesTls) {
    return passingProblem(
      'tls-hang-up',
      `${address} hung up right after the TLS handshake, as a broker does that ${hasClientCertificate ? 'refuses the' : 'requires a'} client certificate.`,
      GIVE_CERTIFICATE,
    );
  }
  if (phase === 'unproven' && mechanism === null) {
    return passingProblem(
      'login-required',
      `${address} hung up at the first request, as a listener does that requires a login.`,
      'Add a SASL login to the connection.',
    );
  }
  return passingProblem(
    'connection-closed',
    `${address} closed the connection${phase === 'hello' ? ' without answering' : ''}.`,
    phase === 'hello'
      ? 'The port may expect TLS, belong to another service, or be a tunnel with no broker behind it.'
      : 'If it keeps happening, test the connection.',
  );
}

export function timeoutProblem(
  { address, phase }: Pick<LinkState, 'address' | 'phase'>,
  timeoutMs: number,
): Problem {
  const within = `within ${timeoutMs / 1000} seconds`;
  return phase === 'tls' || phase === 'hello'
    ? passingProblem(
        'timeout',
        `${address} accepted the connection but did not answer ${within}.`,
        `The broker, or the network or VPN on the way, may be stalled. ${CHECK_PORT}`,
      )
    : passingProblem('timeout', `${address} did not answer ${within}.`, CHECK_NETWORK);
}

export const silenceProblem = (address: string, silentMs: number): Problem =>
  passingProblem(
    'silent',
    `${address} has sent nothing for more than ${silentMs / 1000} seconds.`,
    `${CHECK_NETWORK} The read goes on when it answers.`,
  );

export const droppedProblem = (address: string): Problem =>
  passingProblem(
    'connection-closed',
    `The connection to ${address} was dropped when this computer slept.`,
    'Try again.',
  );

/** Judges the first bytes that a server sent. Null if they may begin Kafka's first answer. */
export function greetingProblem(bytes: Buffer, address: string): Problem | null {
  if (/^1[56]03/.test(bytes.toString('hex', 0, 2))) {
    return problem(
      'tls-required',
      `${address} speaks TLS, and this connection does not.`,
      "Turn TLS on (security.protocol SSL or SASL_SSL), or use the broker's plaintext port.",
    );
  }
  const size = bytes.length < 4 ? null : bytes.readUInt32BE(0);
  const correlationId = bytes.length < 8 ? 0 : bytes.readInt32BE(4);
  if (size === null || (size >= 6 && size <= MAX_HELLO_BYTES && correlationId === 0)) return null;
  const kind = { HTTP: 'a web server', 'SSH-': 'an SSH server' }[bytes.toString('latin1', 0, 4)];
  return problem(
    'not-kafka',
    `${address} is not a Kafka broker${kind ? `: it answers as ${kind}` : ''}.`,
    CHECK_PORT,
  );
}

/** Why a connection to one broker failed, from the socket's or kafkajs's error. */
export function linkProblem(thrown: unknown, link: LinkState): Problem {
  if (thrown instanceof ProblemError) return thrown.problem;
  const error = thrown as LinkError;
  const known = tlsProblem(error, link) ?? loginProblem(error, link);
  if (known) return known;
  const hungUp =
    error.name === 'KafkaJSConnectionClosedError' || /^(ECONNRESET|EPIPE)$/.test(error.code ?? '');
  return hungUp && link.phase !== 'tcp' ? hangUpProblem(link) : networkProblem(error, link.address);
}

export const dialProblem = (error: unknown, address: string): Problem =>
  error instanceof ProblemError ? error.problem : networkProblem(error as LinkError, address);
