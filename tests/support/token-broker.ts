import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Provider from 'oidc-provider';
import { startCluster } from '../../scripts/kafka/cluster.ts';
import { jaasConfig, type Listener } from '../../scripts/kafka/config.ts';
import { kafkaTool } from '../../scripts/kafka/java.ts';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { brokerTools } from './broker-tools.ts';
import { makeCertificates } from './certificates.ts';
import { serveHttp } from './http-server.ts';
import { javaSource } from './messages.ts';

const ISSUER = 'https://localhost';
export const CLIENT = { id: 'console', secret: 'the client+secret/1' };
export const SESSION_MS = 4000;

/** A broker whose sessions end after seconds, with TLS listeners for OAuth, IAM and SCRAM. */
export async function startTokenBroker() {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-broker-'));
  const { certificates, storesWritten } = makeCertificates(join(dir, 'certificates'));
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const [privateKey, publicKey] = [pair.privateKey, pair.publicKey].map((key) => ({
    ...key.export({ format: 'jwk' }),
    kid: 'one',
  }));
  const jwksUrl = pathToFileURL(join(dir, 'jwks.json'));
  writeFileSync(jwksUrl, JSON.stringify({ keys: [publicKey] }));
  const sources = ['IamValidator', 'OAuthValidator'].map(javaSource);
  await kafkaTool('com.sun.tools.javac.Main', ['-proc:none', '-d', dir, ...sources]);

  const ports = await freePorts('controller', 'plain', 'oauth', 'iam', 'scram');
  const secured = (name: 'oauth' | 'iam' | 'scram'): Listener => ({
    name: name.toUpperCase(),
    protocol: 'SASL_SSL',
    port: ports[name],
    advertisedHost: 'localhost',
  });
  const bearer = (listener: string, handler: string) => ({
    [`listener.name.${listener}.sasl.enabled.mechanisms`]: 'OAUTHBEARER',
    [`listener.name.${listener}.oauthbearer.sasl.server.callback.handler.class`]: handler,
    [`listener.name.${listener}.oauthbearer.sasl.jaas.config`]:
      'org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;',
  });
  const cluster = await startCluster({
    dir,
    plugins: dir,
    authorizer: false,
    scramUsers: { ana: 'ana-secret' },
    javaFlags: [`-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=${jwksUrl.href}`],
    nodes: [
      {
        id: 1,
        controllerPort: ports.controller,
        listeners: [
          { name: 'PLAINTEXT', protocol: 'PLAINTEXT', port: ports.plain },
          secured('oauth'),
          secured('iam'),
          secured('scram'),
        ],
      },
    ],
    properties: {
      'connections.max.reauth.ms': SESSION_MS,
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': certificates.server.pem,
      ...bearer('oauth', 'OAuthValidator'),
      ...bearer('iam', 'IamValidator'),
      'sasl.oauthbearer.jwks.endpoint.url': jwksUrl.href,
      'sasl.oauthbearer.expected.audience': 'kafka',
      'sasl.oauthbearer.expected.issuer': ISSUER,
      'sasl.oauthbearer.clock.skew.seconds': 0,
      'listener.name.scram.sasl.enabled.mechanisms': 'SCRAM-SHA-512',
      'listener.name.scram.scram-sha-512.sasl.jaas.config': jaasConfig('scram'),
    },
  });
  await storesWritten;

  /** A real OpenID provider over TLS, until the test ends. */
  async function startIssuer({ lifetimeS = 600, audience = 'kafka' } = {}) {
    const provider = new Provider(ISSUER, {
      jwks: { keys: [privateKey!] },
      clients: [
        {
          client_id: CLIENT.id,
          client_secret: CLIENT.secret,
          grant_types: ['client_credentials'],
          redirect_uris: [],
          response_types: [],
        },
      ],
      features: {
        clientCredentials: { enabled: true },
        devInteractions: { enabled: false },
        resourceIndicators: {
          defaultResource: () => 'urn:kafka',
          getResourceServerInfo: () => ({ audience, scope: 'kafka', accessTokenFormat: 'jwt' }),
        },
      },
      ttl: { ClientCredentials: lifetimeS },
    });
    const state = { scopes: [] as (string | undefined)[], isDown: false, refused: 0 };
    provider.on('client_credentials.issued', ({ scope }) => state.scopes.push(scope));
    const [handle, pem] = [provider.callback(), readFileSync(certificates.server.pem)];
    const { url } = await serveHttp(
      (request, response) => {
        if (!state.isDown) return void handle(request, response);
        state.refused++;
        response.writeHead(503).end();
      },
      { key: pem, cert: pem },
    );
    return Object.assign(state, { tokenUrl: `${url}/token` });
  }

  return {
    ...brokerTools(() => `${LOOPBACK}:${ports.plain}`),
    at: (listener: 'oauth' | 'iam' | 'scram') => `localhost:${ports[listener]}`,
    ca: certificates.ca.cert,
    startIssuer,
    async dispose() {
      await cluster.kill();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
