import ssh2, { type AnyAuthMethod } from 'ssh2';
import type { SshTunnel } from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import type { TunnelSecrets } from './carrier.ts';

const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent';

const agentPath = (): string =>
  process.env.SSH_AUTH_SOCK ||
  (process.platform === 'win32' && WINDOWS_AGENT) ||
  fail(
    'tunnel-agent',
    'There is no SSH agent here: SSH_AUTH_SOCK is not set.',
    'Start Headwater from a terminal that has an agent, or give the key file.',
  );

function openKey({ key = '', keyPassword }: TunnelSecrets) {
  const parsed = ssh2.utils.parseKey(key.replace(/\r\n?/g, '\n'), keyPassword);
  if (!(parsed instanceof Error)) {
    if (parsed.isPrivateKey()) return parsed;
    fail('tunnel-key', 'The SSH key is a public key.', 'Give the private one: the file without .pub.');
  }
  if (/passphrase/i.test(parsed.message) || (keyPassword && /Proc-Type:.*ENCRYPTED/.test(key))) {
    const message = keyPassword
      ? 'The passphrase does not open the SSH key.'
      : 'The SSH key has a passphrase.';
    fail('tunnel-key', message, 'Give its passphrase, or log in through the agent.');
  }
  fail(
    'tunnel-key',
    'The SSH key is not in a format that Headwater reads.',
    "Give a private key in OpenSSH's format (ssh-keygen -p -f FILE rewrites one), or log in through the agent.",
  );
}

/** The one way that was chosen, so that a server which counts failures sees no others. */
export function loginMethods({ login, username }: SshTunnel, secrets: TunnelSecrets): AnyAuthMethod[] {
  if (login === 'agent') return [{ type: 'agent', username, agent: agentPath() }];
  if (login === 'key') return [{ type: 'publickey', username, key: openKey(secrets) }];
  const { password = '' } = secrets;
  return [
    { type: 'password', username, password },
    // How servers with PAM ask for it. Any other question, such as for a one-time code, gets no answer.
    {
      type: 'keyboard-interactive',
      username,
      prompt: (_name, _instructions, _language, prompts, answer) =>
        answer(prompts.map(({ prompt }) => (/password/i.test(prompt) ? password : ''))),
    },
  ];
}
