import { readFile } from 'node:fs/promises';
import type { Plugin } from 'vite';

/** An imported .wat file is its assembled bytes. */
export const webAssemblyText: Plugin = {
  name: 'web-assembly-text',
  transform: {
    filter: { id: /\.wat$/ },
    async handler(source, id) {
      const { default: loadWabt } = await import('wabt');
      const parsed = (await loadWabt()).parseWat(id, source, { simd: true });
      parsed.validate();
      return `export default Buffer.from('${Buffer.from(parsed.toBinary({}).buffer).toString('base64')}', 'base64');`;
    },
  },
};

/** The codecs use two small functions of a module that would also load Ajv and set it up, in every thread. */
export const leanKafkaUtilities: Plugin = {
  name: 'lean-kafka-utilities',
  transform: {
    filter: { id: /@platformatic\/kafka\/dist\/utils\.js$/ },
    handler: (source) => source.match(/^export function (groupByProperty|humanize)\b[^]*?^\}/gm)?.join('\n'),
  },
};

/** Importing one of Node's modules also loads every part of it that Node would leave until it is used. */
export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  applyToEnvironment: ({ name }) => name === 'main' || name === 'engine',
  renderChunk: (code) =>
    code.replace(
      /^import (?:([\w$]+),? )?(?:(\{[^}]*\}) )?from ("node:[^"]+");$/gm,
      (_, whole?: string, named?: string, id?: string) =>
        [whole, named?.replaceAll(' as ', ': ')]
          .flatMap((binding) =>
            binding ? `const ${binding} = globalThis.process.getBuiltinModule(${id});` : [],
          )
          .join(' '),
    ),
};

/** Chromium keeps only the code that it compiled before a script ran. V8's hint has it compile every function by then. */
export const compiledWhole: Plugin = {
  name: 'compiled-whole',
  applyToEnvironment: ({ name }) => name === 'client',
  generateBundle: {
    // The hint counts only on the first line.
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && (file.isEntry || file.name === 'react'))
          file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

/** Adds the client's types, and a manifest with which its folder installs without the app's dependencies. */
export const clientPackage = ({ name, version }: { name: string; version: string }): Plugin => ({
  name: 'client-package',
  applyToEnvironment: (environment) => environment.name === 'library',
  async generateBundle() {
    const { default: typescript } = await import('typescript');
    const source = await readFile(new URL('../../client/index.ts', import.meta.url), 'utf8');
    const { outputText, diagnostics: [fault] = [] } = typescript.transpileDeclaration(source, {});
    if (fault) this.error(typescript.flattenDiagnosticMessageText(fault.messageText, '\n'));
    const exports = { './client': { types: './index.d.ts', default: './index.js' } };
    const manifest = { name, version, type: 'module', exports, files: ['index.js', 'index.d.ts'] };
    this.emitFile({ type: 'asset', fileName: 'index.d.ts', source: outputText });
    this.emitFile({ type: 'asset', fileName: 'package.json', source: JSON.stringify(manifest, null, 2) });
  },
});
