import aws4 from 'aws4';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePorts, LOOPBACK } from '../kafka/ports.ts';
import { ensureSeaweed } from '../setup/stores.ts';
import { launch, type LaunchOptions } from './launch.ts';

export const S3_REGION = 'us-east-1';

export interface S3Login {
  port: number;
  accessKeyId: string;
  secretAccessKey: string;
}

/** One signed request with no body. */
export function askS3({ port, ...keys }: S3Login, method: string, path: string): Promise<Response> {
  const host = `${LOOPBACK}:${port}`;
  const { headers } = aws4.sign({ service: 's3', region: S3_REGION, host, method, path }, keys);
  return fetch(`http://${host}${path}`, { method, headers: headers as Record<string, string> });
}

/** Starts SeaweedFS on loopback with its data in `dir`. Its S3 port takes just this login. */
export async function launchS3({ dir, ...login }: S3Login & { dir: string }, options?: LaunchOptions) {
  const [data, identities] = [join(dir, 'data'), join(dir, 'identities.json')];
  mkdirSync(data, { recursive: true });
  const credentials = [{ accessKey: login.accessKeyId, secretKey: login.secretAccessKey }];
  const identity = { name: 'archive', credentials, actions: ['Admin', 'Read', 'Write', 'List'] };
  writeFileSync(identities, JSON.stringify({ identities: [identity] }), { mode: 0o600 });
  const inner = ['master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const flags = {
    ip: LOOPBACK,
    'ip.bind': LOOPBACK,
    ...(await freePorts(...inner, 's3.port.grpc')),
    'master.peers': 'none',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 64,
    'volume.max': 32,
    'volume.preStopSeconds': 0,
    s3: true,
    's3.port': login.port,
    's3.port.iceberg': 0,
    's3.config': identities,
    dir: data,
  };
  return launch(
    {
      what: 'SeaweedFS',
      command: await ensureSeaweed(),
      args: ['server', ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)],
      cwd: dir,
      logFile: `${dir}.log`,
      isReady: async () => (await askS3(login, 'GET', '/')).ok,
    },
    options,
  );
}
