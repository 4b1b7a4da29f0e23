import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { serveHttp } from './http-server.ts';
import { scratchDir } from './scratch.ts';

export const secretOf = (keyId: string) => `secret-of-${keyId}`;
export const profile = (name: string, keyId: string) =>
  `[${name}]\naws_access_key_id = ${keyId}\naws_secret_access_key = ${secretOf(keyId)}\n`;

/** Until the test ends, AWS is files of the test's own and a stand-in for STS. Nothing of the machine's is used. */
export async function standInForAws({ lifetimeMs = 3_600_000 } = {}) {
  const home = scratchDir();
  const assumed: { form: Record<string, string>; keyId: string | undefined }[] = [];
  const { url } = await serveHttp(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    if (form.RoleArn?.endsWith('forbidden')) {
      const error = '<Code>AccessDenied</Code><Message>Not authorized to perform sts:AssumeRole</Message>';
      return void response.writeHead(403).end(`<ErrorResponse><Error>${error}</Error></ErrorResponse>`);
    }
    assumed.push({ form, keyId: /Credential=(\w+)/.exec(request.headers.authorization ?? '')?.[1] });
    const keyId = `ASIA${assumed.length}`;
    response.end(
      `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>${keyId}</AccessKeyId>
       <SecretAccessKey>${secretOf(keyId)}</SecretAccessKey><SessionToken>a+b/c=</SessionToken>
       <Expiration>${new Date(Date.now() + lifetimeMs).toISOString()}</Expiration>
       </Credentials></AssumeRoleResult></AssumeRoleResponse>`,
    );
  });
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  const variables = {
    HOME: home,
    AWS_CONFIG_FILE: join(home, 'config'),
    AWS_SHARED_CREDENTIALS_FILE: join(home, 'credentials'),
    AWS_ENDPOINT_URL: url,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return {
    assumed,
    write: (file: 'config' | 'credentials', content: string | Buffer) =>
      writeFileSync(join(home, file), content),
  };
}
