import { parseSync, Visitor, type ESTree, type Plugin } from 'vite';

type Edit = { start: number; end: number; text: string };

const propertyOf = ({ properties }: ESTree.ObjectExpression, name: string) =>
  properties
    .filter((each) => each.type === 'Property')
    .find(({ key }) => key.type === 'Identifier' && key.name === name);

/** Takes the methods' `output` away, and marks each schema as free of side effects, so that the bundler drops the unused. */
export function withoutOutputs(code: string): string {
  const { program } = parseSync('contract.js', code);
  const edits: Edit[] = [];
  new Visitor({
    ObjectExpression(method) {
      const output =
        propertyOf(method, 'effect') && propertyOf(method, 'input') && propertyOf(method, 'output');
      if (output) edits.push({ start: output.start, end: output.end, text: 'output: undefined' });
    },
  }).visit(program);
  for (const statement of program.body) {
    const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (declaration?.type !== 'VariableDeclaration') continue;
    for (const { init } of declaration.declarations) {
      if (init?.type !== 'CallExpression' && init?.type !== 'ObjectExpression') continue;
      edits.push({ start: init.start, end: init.start, text: '/*@__PURE__*/ (() => (' });
      edits.push({ start: init.end, end: init.end, text: '))()' });
    }
  }
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), code);
}

/** The window uses the contract's outputs as types alone, and building their schemas would slow its start. */
export const leanContract: Plugin = {
  name: 'lean-contract',
  enforce: 'post',
  applyToEnvironment: ({ name }) => name === 'engine' || name === 'client',
  transform: { filter: { id: /\/shared\/contract\/[^/]+\.ts$/ }, handler: withoutOutputs },
};
