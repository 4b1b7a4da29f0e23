import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import { builtinModules } from 'node:module';
import ts from 'typescript-eslint';

const ban = (regex, message) => ({ regex, message });
const folder = (name) => ban(`^(\\.\\./)+(main/)?${name}/`, `This layer must not import ${name}/.`);
const node = ban(`^(node:.*|${builtinModules.join('|')})$`, 'This layer does not run on Node.');
const electron = ban('^electron($|/)', 'Only main/desktop and preload may import Electron.');
const kafkaLibraries = ban(
  '^(kafkajs|@platformatic/|@kafka-codecs/)',
  'Kafka libraries stay behind main/engine/kafka.',
);
const tooling = [folder('scripts'), folder('tests')];
const page = [folder('renderer'), folder('preload')];
const hosts = [folder('desktop'), folder('cli'), folder('service')];

const layer = (files, ...patterns) => ({
  files: [files],
  ignores: ['**/*.test.ts'],
  rules: { 'no-restricted-imports': ['error', { patterns: [...patterns, ...tooling] }] },
});

export default defineConfig(
  globalIgnores(['dist', 'release', '.sandbox', 'test-results']),
  js.configs.recommended,
  ts.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['{main,shared,renderer,preload}/**/*.{ts,tsx}'],
    ignores: ['**/*.test.ts'],
    languageOptions: {
      parserOptions: {
        project: ['./tsconfig.json', './renderer/tsconfig.json'],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
    },
  },
  {
    files: ['tests/**', '**/*.test.ts'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    files: ['renderer/**'],
    plugins: { 'react-hooks': reactHooks },
    languageOptions: { globals: globals.browser },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(JSXIdentifier, Identifier)[name=/^(dangerouslySetInnerHTML|innerHTML)$/]',
          message: 'Names and payloads are untrusted: render them as text.',
        },
      ],
    },
  },
  {
    files: ['**/*.test.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await it, or the test ends before the property has failed.',
        },
      ],
    },
  },
  layer('shared/**', node, electron, kafkaLibraries, folder('main'), ...page),
  layer('renderer/**', node, electron, kafkaLibraries, folder('main'), folder('preload')),
  layer('preload/**', node, kafkaLibraries, folder('main'), folder('renderer')),
  layer('main/desktop/**', kafkaLibraries, folder('cli'), ...page),
  layer('main/cli/**', electron, kafkaLibraries, folder('desktop'), ...page),
  layer('main/service/**', electron, kafkaLibraries, folder('desktop'), folder('cli'), ...page),
  layer('main/engine/**', electron, kafkaLibraries, ...hosts, ...page),
  layer('main/engine/kafka/**', electron, ...hosts, ...page),
);
