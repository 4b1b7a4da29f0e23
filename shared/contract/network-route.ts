import { z } from 'zod';
import { OptionalSource, Path } from './secret-source.ts';

/** A host or `[v6]`, with or without a port. */
function hostAndPort(name: string, error: string) {
  const form = new RegExp(`^(?:\\[[\\da-f:.]+\\]|${name})(?::(\\d{1,5}))?$`, 'i');
  return z
    .string()
    .trim()
    .refine((text) => {
      const match = form.exec(text);
      const port = Number(match?.[1] ?? 1);
      return match !== null && port >= 1 && port <= 65_535;
    }, error);
}

const Place = hostAndPort('[\\w.-]+', 'Write the address as host or host:port');
const Pattern = hostAndPort(
  '[\\w.*-]+',
  'Write the address as host or host:port, where * stands for any text',
);

/** The first entry that fits is used. One whose `reachable` has no port keeps the advertised port. */
export const AddressMap = z.array(z.object({ advertised: Pattern, reachable: Place })).max(200);
export type AddressMap = z.infer<typeof AddressMap>;

const common = {
  address: Place,
  password: OptionalSource,
  /** Hosts that are reached without the tunnel, such as a public token endpoint. */
  bypass: z.array(Pattern).max(50).optional(),
};

export const SSH_LOGINS = ['agent', 'key', 'password'] as const;

export const SshTunnel = z
  .object({
    type: z.literal('ssh'),
    ...common,
    username: z.string().min(1, 'SSH needs a user name, as in user@host'),
    login: z.enum(SSH_LOGINS),
    key: OptionalSource,
    keyPassword: OptionalSource,
    /** The fingerprint that the user confirmed. With it, no known_hosts file is read. */
    hostKey: z
      .string()
      .regex(/^SHA256:[A-Za-z\d+/]{43}$/, 'Write the fingerprint as ssh-keygen -l prints it: SHA256:…')
      .optional(),
    /** In place of ~/.ssh/known_hosts. */
    knownHosts: Path.optional(),
  })
  .refine(({ login, key }) => login !== 'key' || key, { path: ['key'], error: 'This login needs its key' })
  .refine(({ login, password }) => login !== 'password' || password, {
    path: ['password'],
    error: 'This login needs its password',
  });
export type SshTunnel = z.infer<typeof SshTunnel>;

export const SocksTunnel = z
  .object({ type: z.literal('socks'), ...common, username: z.string().min(1).optional() })
  .refine(({ username, password }) => Boolean(username) === Boolean(password), {
    path: ['username'],
    error: "Give both the proxy's user name and its password, or neither",
  });
export type SocksTunnel = z.infer<typeof SocksTunnel>;

export const Tunnel = z.discriminatedUnion('type', [SshTunnel, SocksTunnel]);
export type Tunnel = z.infer<typeof Tunnel>;

export const describeTunnel = (tunnel: Tunnel): string =>
  tunnel.type === 'ssh' ? `SSH to ${tunnel.username}@${tunnel.address}` : `SOCKS5 at ${tunnel.address}`;
