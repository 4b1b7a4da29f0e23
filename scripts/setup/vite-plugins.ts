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
  applyToEnvironment: ({ name }) => name === 'main',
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
