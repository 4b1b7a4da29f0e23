import { fromEnv, fromIni, fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import type { IamLogin } from '../../../../shared/contract/clusters.ts';
import { shellWord } from '../../../../shared/format.ts';
import { passingProblem, problem, ProblemError, type Problem } from '../../../../shared/problem.ts';
import { secretReader } from '../secrets/reader.ts';
import type { Vault } from '../secrets/vault.ts';
import type { AwsKeys } from './msk-token.ts';
import { renewingBy, type Lease } from './renewing.ts';

/** Keys that state no end are read again after this long, so that rotated ones are picked up. */
const REREAD_MS = 60_000;
const RENEW_AT = 0.8;
/** MSK refuses a re-authentication that changes the principal, of which the session's name is a part. */
const SESSION_NAME = 'headwater';
const CLIENT = {
  requestHandler: { connectionTimeout: 5000, requestTimeout: 10_000, throwOnRequestTimeout: true },
  maxAttempts: 2,
  // With "auto" in the user's config, the SDK would ask the instance metadata address where it runs.
  defaultsMode: 'standard',
} as const;

const keys = renewingBy<AwsKeys>();

type AwsError = Error & { code?: string; $metadata?: { httpStatusCode?: number } };

function awsProblem(error: AwsError, what: string, remedy: string): Problem {
  // The SDK quotes a credential_process's command and output, which may hold secrets.
  const [reason = ''] = error.message
    .replace(/Command failed: .*/, 'its credential_process failed')
    .split('\n');
  const message = `AWS gave no credentials for ${what}: ${reason.slice(0, 300).replace(/\.$/, '')}.`;
  const isPassing =
    /^(E[A-Z_]+|TimeoutError|Throttling\w*)$/.test(error.code ?? error.name) ||
    (error.$metadata?.httpStatusCode ?? 0) >= 500;
  return isPassing
    ? passingProblem(
        'token-unreachable',
        message,
        'Check the network. AWS is never reached through the tunnel.',
      )
    : problem('token-login', message, remedy);
}

const explained = (asking: Promise<AwsKeys>, what: string, remedy: string): Promise<AwsKeys> =>
  asking.catch((error: AwsError) => Promise.reject(new ProblemError(awsProblem(error, what, remedy))));

/** Not the SDK's default chain, which ends by asking the instance metadata address. */
async function ownKeys(
  { accessKeyId, awsSecret, awsToken, profile }: IamLogin,
  region: string,
  vault: Vault,
): Promise<AwsKeys> {
  if (accessKeyId && awsSecret) {
    const { text } = secretReader(vault);
    return {
      accessKeyId,
      secretAccessKey: (await text(awsSecret, 'sasl.awsSecret')).trim(),
      sessionToken: awsToken ? (await text(awsToken, 'sasl.awsToken')).trim() : undefined,
    };
  }
  if (!profile && process.env.AWS_ACCESS_KEY_ID)
    return explained(fromEnv()(), 'the environment', 'Set AWS_SECRET_ACCESS_KEY beside AWS_ACCESS_KEY_ID.');
  const name = profile ?? (process.env.AWS_PROFILE || 'default');
  return explained(
    fromIni({ profile: name, ignoreCache: true, clientConfig: CLIENT, parentClientConfig: { region } })(),
    `the profile ${name}`,
    `Check the profile in ~/.aws, or name another or give keys. If it uses single sign-on: aws sso login --profile ${shellWord(name)}`,
  );
}

export function awsKeys(
  login: IamLogin,
  region: string,
  vault: Vault,
  fresh: boolean,
): Promise<Lease<AwsKeys>> {
  return keys(vault, [login, region]).get(async () => {
    const askedAtMs = Date.now();
    let value = await ownKeys(login, region, vault);
    const { roleArn, externalId, sessionName = SESSION_NAME } = login;
    if (roleArn) {
      const assume = fromTemporaryCredentials({
        masterCredentials: value,
        params: { RoleArn: roleArn, RoleSessionName: sessionName, ExternalId: externalId },
        clientConfig: { ...CLIENT, region },
      });
      value = await explained(
        assume(),
        `the role ${roleArn}`,
        "Check the role's trust policy, and any external id.",
      );
    }
    const expiresAtMs = value.expiration?.getTime() ?? Infinity;
    const heldMs = value.expiration ? (expiresAtMs - askedAtMs) * RENEW_AT : REREAD_MS;
    return { value, expiresAtMs, renewAtMs: askedAtMs + heldMs };
  }, fresh);
}
