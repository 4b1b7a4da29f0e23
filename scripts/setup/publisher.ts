import type { Configuration } from 'electron-builder';
import { z } from 'zod';
import { SetupError } from './error.ts';

const AzureSigning = z.object({
  publisherName: z.string(),
  endpoint: z.url(),
  codeSigningAccountName: z.string(),
  certificateProfileName: z.string(),
});

function azureSigning(json: string) {
  try {
    return AzureSigning.parse(JSON.parse(json));
  } catch {
    throw new SetupError(
      'HEADWATER_AZURE_SIGNING is not understood.',
      `Give a JSON object with ${Object.keys(AzureSigning.shape).join(', ')}.`,
    );
  }
}

/** What differs from one publisher to the next. electron-builder reads the certificates' variables itself. */
export function publisherConfig(env: NodeJS.ProcessEnv): Configuration {
  const {
    HEADWATER_UPDATE_URL: url,
    HEADWATER_HOMEPAGE: homepage,
    HEADWATER_MAINTAINER: maintainer,
    HEADWATER_AZURE_SIGNING: azure,
  } = env;
  if (url && URL.parse(url)?.protocol !== 'https:')
    throw new SetupError(
      'HEADWATER_UPDATE_URL is not an https address.',
      'Give the folder that will hold latest.yml and the packages.',
    );
  return {
    ...(url && { publish: { provider: 'generic', url } }),
    ...(homepage && { extraMetadata: { homepage } }),
    ...(maintainer && { linux: { maintainer } }),
    ...(azure && { win: { azureSignOptions: azureSigning(azure) } }),
  };
}
