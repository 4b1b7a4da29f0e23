// For a deep run: HEADWATER_FUZZ_RUNS=5000 HEADWATER_FUZZ_SEED=1 npx vitest run tests/fuzz
import { test } from 'vitest';
import { ANSWER_PARSERS } from './answers.ts';
import { BROKER_PARSERS } from './broker-answers.ts';
import { fuzz, FUZZ_TIMEOUT_MS } from './harness.ts';
import { INGESTED, openIngester, openLenses } from './ingested.ts';
import { KEY_STORE_PARSERS } from './key-stores.ts';
import { PAYLOAD_PARSERS } from './payloads.ts';
import { TYPED_PARSERS } from './typed.ts';

const options = { timeout: FUZZ_TIMEOUT_MS };
const PARSERS = {
  ...PAYLOAD_PARSERS,
  ...TYPED_PARSERS,
  ...KEY_STORE_PARSERS,
  ...ANSWER_PARSERS,
  ...BROKER_PARSERS,
};

for (const [name, parser] of Object.entries(PARSERS))
  test(`any input is read or clearly refused as ${name}`, options, () => fuzz(parser));

test('any input is read or clearly refused as an application for Lenses', options, async () =>
  fuzz(await openLenses()),
);

for (const [name, samples] of Object.entries(INGESTED))
  test(`any input is ingested or clearly refused as ${name}`, options, async () => {
    await fuzz({ samples, parse: await openIngester(name.includes('Streams') ? 'billing' : null) });
  });
