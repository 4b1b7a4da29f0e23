import type { AddressInfo } from 'node:net';
import { createSecureContext, Server as TlsServer, type SecureContextOptions } from 'node:tls';
import { fail } from '../../shared/problem.ts';
import type { ServiceConfig } from '../../shared/service/config.ts';
import { readSecret } from '../engine/clusters/secrets/place.ts';
import { absolutePath, readUserFile } from '../engine/clusters/user-files.ts';
import type { App } from './routes/routes.ts';

const RENEW_TLS_MS = 60_000;

const TLS_REASONS: [RegExp, string][] = [
  [/mismatch/i, 'the key is not the one of this certificate'],
  [/decrypt|passphrase|interrupted/i, "the key's password is missing or wrong"],
  [/./, 'one of them is not PEM'],
];

export async function readTls({ tls }: ServiceConfig): Promise<SecureContextOptions | undefined> {
  if (!tls) return undefined;
  const options: SecureContextOptions = {
    cert: readUserFile(absolutePath(tls.certificate), 'certificate'),
    key: readUserFile(absolutePath(tls.key), 'key'),
    passphrase: tls.keyPassword ? await readSecret(tls.keyPassword, "TLS key's password") : '',
    minVersion: 'TLSv1.2',
  };
  try {
    createSecureContext(options);
  } catch (error) {
    const reason = TLS_REASONS.find(([words]) => words.test((error as Error).message))?.[1];
    fail(
      'bad-config',
      `Cannot use ${tls.certificate} with ${tls.key}: ${reason}.`,
      'Give tls.certificate and tls.key as PEM files, and tls.keyPassword if the key is encrypted.',
    );
  }
  return options;
}

/** Certificates are renewed in place. A pair that is only half replaced fails, and the old one serves on. */
export function renewTls({ server, log }: App, config: ServiceConfig): void {
  if (!(server instanceof TlsServer)) return;
  const renew = () =>
    readTls(config).then(
      (options) => options && server.setSecureContext(options),
      (error: Error) => log.warn({ reason: error.message }, 'The certificate could not be read again'),
    );
  setInterval(() => void renew(), RENEW_TLS_MS).unref();
}

function explainListen({ code, message }: NodeJS.ErrnoException, { host, port }: ServiceConfig): never {
  if (code === 'EADDRINUSE')
    fail(
      'port-in-use',
      `Port ${port} is in use on ${host}.`,
      'Stop what uses it, or choose another with --port.',
    );
  if (code === 'EACCES')
    fail('port-denied', `This user may not listen on port ${port}.`, 'Choose one above 1023 with --port.');
  fail(
    'bad-host',
    `Cannot listen on ${host}: ${code ?? message}.`,
    'Give --host an address of this machine, or 0.0.0.0 for all of them.',
  );
}

export async function listen(app: App, config: ServiceConfig) {
  await app.listen({ host: config.host, port: config.port }).catch((error) => explainListen(error, config));
  const { address, family, port } = app.server.address() as AddressInfo;
  return {
    url: `${config.tls ? 'https' : 'http'}://${family === 'IPv6' ? `[${address}]` : address}:${port}`,
    port,
    isLoopback: /^(127\.|::1$|::ffff:127\.)/.test(address),
  };
}
