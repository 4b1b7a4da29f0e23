import type { copyMethods } from '../../../shared/contract/copies.ts';
import type { Capability } from '../capability.ts';
import { chooseKey, keyStatus, loadKey } from './key.ts';
import { tokenOf } from './rewrite.ts';

export const copyCapability: Capability<typeof copyMethods> = (context) => ({
  methods: {
    'pseudonyms.key': () => keyStatus(context),
    async 'pseudonyms.setKey'({ key, replace }) {
      await chooseKey(context, key, replace);
      return keyStatus(context);
    },
    'pseudonyms.token': async ({ value }) => ({ token: tokenOf((await loadKey(context)).secret, value) }),
  },
});
