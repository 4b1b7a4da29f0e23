import type { decodingMethods, SideDecoding } from '../../../shared/contract/decoding.ts';
import { Side } from '../../../shared/contract/payload.ts';
import { absolutePath } from '../clusters/user-files.ts';
import type { Capability } from '../capability.ts';
import { locate } from '../messages/locate.ts';
import { loadSchemaFiles, planSide, savedDecoding } from './plan.ts';

/** With its format spelled out and its paths absolute. Null when nothing is left to save. */
async function settle(settings: SideDecoding): Promise<SideDecoding | null> {
  const { format, schema, columns, delimiter } = await planSide(settings);
  if (format === 'auto') return null;
  const importRoots = settings.importRoots?.length
    ? settings.importRoots.map((root) => absolutePath(root))
    : undefined;
  return { format, schemaFile: schema?.file, message: schema?.message, importRoots, columns, delimiter };
}

export const decodingCapability: Capability<typeof decodingMethods> = (context) => ({
  methods: {
    'decoding.get'(ref) {
      const { connection, name } = locate(context, ref);
      return savedDecoding(context, connection, name);
    },

    async 'decoding.set'({ key, value, ...ref }) {
      const { connection, name: topic } = locate(context, ref);
      const settled = { key: key && (await settle(key)), value: value && (await settle(value)) };
      const { store } = context;
      store.transaction(() => {
        for (const side of Side.options) {
          const row = { connection: connection.key, topic, side };
          if (settled[side] === null)
            store.run(
              'DELETE FROM decodings WHERE connection = :connection AND topic = :topic AND side = :side',
              row,
            );
          else if (settled[side])
            store.run('INSERT OR REPLACE INTO decodings VALUES (:connection, :topic, :side, :settings)', {
              ...row,
              settings: JSON.stringify(settled[side]),
            });
        }
      });
      return savedDecoding(context, connection, topic);
    },

    async 'decoding.inspect'(file) {
      const { bundle, messages } = (await loadSchemaFiles()).loadSchemaFile(file);
      return { format: bundle.type, messages };
    },
  },
});
