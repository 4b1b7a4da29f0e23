const SECRET_NAME =
  /passw|passphrase|secret|token|credential|jaas|private|user\.?info|authorization|(api|access|account|sas|ssl|keystore|license|app|auth|client|encryption|signing|master|shared|data)[._-]?key|keyfile|webhook|(^|[._-])(pwd|pass|headers?|license)$/i;
/** A login inside an address, a JDBC URL or a connection string, or key material. */
const SECRET_VALUE =
  /:\/\/[^/\s]*(:[^\s]*)?@|\w\/[^\s/@]+@|(password|pwd|secret|token|sig|key)"?\s*[=:]|-----BEGIN|^(bearer|basic) /i;
/** It only points at a secret, which a config provider fills in on the worker. */
export const REFERENCE = /^\$\{[^{}]*\}$/;

/** Connect gives passwords back in the clear. `typed` are the settings that the plugin declares as passwords. */
export const isSecret = (name: string, value: string, typed: Set<string>): boolean =>
  value !== '' &&
  !REFERENCE.test(value) &&
  (typed.has(name) || SECRET_NAME.test(name) || SECRET_VALUE.test(value));

/** Connect's complaints quote values, whole or in part. */
export function scrub(text: string, secrets: string[]): string {
  const parts = secrets.flatMap((secret) => [
    secret,
    ...secret.split(/[\s"'=:;&@?/,]+/).filter((part) => part.length >= 4),
  ]);
  return parts.sort((a, b) => b.length - a.length).reduce((left, part) => left.replaceAll(part, '…'), text);
}
