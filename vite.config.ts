import react from '@vitejs/plugin-react';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };
import {
  clientPackage,
  compiledWhole,
  lazyBuiltins,
  leanKafkaUtilities,
  webAssemblyText,
} from './scripts/setup/vite-plugins.ts';
import { leanContract } from './scripts/setup/lean-contract.ts';

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** The package exports only its index, which takes 0.7 s to load; the alias reaches single codecs. */
export const alias = { '@kafka-codecs': fromRoot('node_modules/@platformatic/kafka/dist') };

// `dependencies` lists what cannot be bundled. Everything else is bundled, so it is a dev dependency.
const external = ['electron', ...Object.keys(manifest.dependencies)];

// The licences of what is bundled travel with it.
const license = { fileName: 'LICENSES.md' };

// What the page needs at its start, in three scripts that it compiles side by side. The screens have their own.
const FIRST_SCRIPTS = [
  { name: 'react', test: /node_modules[\\/](react|react-dom|scheduler)[\\/]/ },
  // Its setting goes with it, and so comes before the first schema.
  { name: 'zod', test: /node_modules[\\/]zod[\\/]|no-eval\.ts$/ },
  { name: 'shell', tags: ['$initial' as const] },
];

export default defineConfig({
  root: fromRoot('renderer'),
  plugins: [
    react(),
    webAssemblyText,
    leanKafkaUtilities,
    lazyBuiltins,
    leanContract,
    compiledWhole,
    clientPackage(manifest),
  ],
  resolve: { alias },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: fromRoot('dist/renderer'),
        emptyOutDir: true,
        license,
        // The content security policy allows no data: URLs.
        assetsInlineLimit: 0,
        // One sheet, so that no screen's look depends on which were opened before it.
        cssCodeSplit: false,
        rolldownOptions: { output: { codeSplitting: { groups: FIRST_SCRIPTS } } },
      },
    },
    main: {
      consumer: 'server',
      resolve: { noExternal: true, external },
      build: {
        outDir: fromRoot('dist/main'),
        emptyOutDir: true,
        license,
        target: 'node22',
        rolldownOptions: {
          input: {
            desktop: fromRoot('main/desktop/main.ts'),
            cli: fromRoot('main/cli/start.ts'),
            'scan-thread': fromRoot('main/engine/messages/threads/entry.ts'),
            'sql-thread': fromRoot('main/engine/sql/thread-entry.ts'),
            'pii-thread': fromRoot('main/engine/pii/thread-entry.ts'),
            // For the demo, which writes its sample metadata through the engine.
            engine: fromRoot('main/engine/index.ts'),
          },
          output: { chunkFileNames: '[name]-[hash].js' },
        },
      },
    },
    // The window's engine, apart: sharing with the commands would cut it into 150 files, which load far slower than one.
    engine: {
      consumer: 'server',
      resolve: { noExternal: true, external },
      build: {
        outDir: fromRoot('dist/engine'),
        emptyOutDir: true,
        target: 'node22',
        rolldownOptions: {
          input: {
            start: fromRoot('main/desktop/engine-start.ts'),
            process: fromRoot('main/desktop/engine-process.ts'),
          },
          preserveEntrySignatures: false,
          checks: { ineffectiveDynamicImport: false },
          output: {
            // With no hash in a name, an update replaces the compiled code that was kept.
            chunkFileNames: '[name].js',
            codeSplitting: {
              groups: [{ name: 'core', tags: ['$initial'], test: (id) => !id.endsWith('engine-start.ts') }],
            },
            // Names and lines stay, for the log. Text that is all ASCII is quicker to read.
            comments: false,
            minify: { compress: true, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
          },
        },
      },
    },
    // What applications import as `headwater/client`.
    library: {
      consumer: 'server',
      build: {
        outDir: fromRoot('dist/client'),
        emptyOutDir: true,
        target: 'node20',
        rolldownOptions: { input: fromRoot('client/index.ts') },
      },
    },
    preload: {
      consumer: 'server',
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        outDir: fromRoot('dist/preload'),
        emptyOutDir: true,
        rolldownOptions: {
          input: fromRoot('preload/index.ts'),
          // A sandboxed preload cannot be an ES module.
          output: { format: 'cjs', entryFileNames: 'index.cjs' },
        },
      },
    },
  },
});
