import { join } from 'node:path';

export const tokensPath = (dataDir: string, config?: { tokensFile?: string | undefined }): string =>
  config?.tokensFile ?? join(dataDir, 'tokens.json');
