import aws4 from 'aws4';

export interface AwsKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

const LIFETIME_S = 900;

/** What MSK takes as a bearer token: a URL for `kafka-cluster:Connect`, presigned with Signature Version 4. */
export function mskToken(
  keys: AwsKeys,
  region: string,
  nowMs: number,
): { token: string; expiresAtMs: number } {
  const leftS = Math.floor(((keys.expiration?.getTime() ?? Infinity) - nowMs) / 1000);
  const lifetimeS = Math.max(1, Math.min(LIFETIME_S, leftS));
  const host = `kafka.${region}.amazonaws.com`;
  const query = new URLSearchParams({
    Action: 'kafka-cluster:Connect',
    'X-Amz-Date': new Date(nowMs).toISOString().replace(/[:-]|\.\d+/g, ''),
    'X-Amz-Expires': String(lifetimeS),
  });
  const request = { host, path: `/?${String(query)}`, service: 'kafka-cluster', region, signQuery: true };
  const url = `https://${host}${aws4.sign(request, keys).path}&User-Agent=headwater`;
  return { token: Buffer.from(url).toString('base64url'), expiresAtMs: nowMs + lifetimeS * 1000 };
}
