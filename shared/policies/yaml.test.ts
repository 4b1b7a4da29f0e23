import { expect, test } from 'vitest';
import { toProblem } from '../problem.ts';
import { readPolicies, readPolicy } from './read-yaml.ts';
import { writePolicy } from './write-yaml.ts';

const TEXT = `# For the data team
name: analysts
when:
  tag: shared # agreed in May
do: grant-access
with:
  kafka:
    principals: [User:bi]
    operations: [READ]
`;
const { definition } = readPolicy(TEXT);

function refusal(text: string): string {
  try {
    return JSON.stringify(readPolicies(text));
  } catch (error) {
    const { message, remedy } = toProblem(error);
    return `${message} ${remedy}`;
  }
}

test.each([
  ['Windows line ends and a BOM', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['a lone value for a list, in any case', TEXT.replace('[User:bi]', 'bi').replace('[READ]', 'read')],
  ['keys without values', `${TEXT}    groups:\n  postgres:\ndescription:\n`],
  ['JSON', JSON.stringify(definition, null, '\t')],
  ['a list', JSON.stringify([definition])],
  ['document marks', `---\n${TEXT}...\n`],
])('%s reads the same, and so does the text that is kept', (_, text) => {
  const written = readPolicy(text);
  expect([written.definition, readPolicy(written.text).definition]).toEqual([definition, definition]);
});

test('a number is text as it was written', () => {
  expect(readPolicy(TEXT.replace('shared', '1.10').replace('User:bi', '007')).definition).toMatchObject({
    when: { tag: '1.10' },
    with: { kafka: { principals: ['User:007'] } },
  });
});

test.each([
  [
    TEXT.replace('principals', 'principal'),
    'Line 8: with.kafka has no key called principal. Check its spelling',
  ],
  [
    TEXT.replace('READ', 'PEEK'),
    'Line 9: with.kafka.operations cannot have that value. Use one of: READ, WRITE',
  ],
  [TEXT.replace('grant-access', 'grant'), 'Line 5: do cannot have that value. Use one of: grant-access'],
  [TEXT.replace('name: analysts\n', ''), 'Line 2: name is missing.'],
  [TEXT.replace('\n  tag:', ''), 'Line 3: when must be a set of keys and values.'],
  [
    TEXT.replace('  tag', '\ttag'),
    'Line 4: It is not valid YAML. Tabs are not allowed as indentation. Indent with spaces.',
  ],
  [TEXT.replace('[User:bi]', '[]'), 'Line 8: with.kafka.principals: Name at least one principal.'],
  [TEXT.replace('[User:bi]', '*bi'), 'Put quotes around a value that starts with *.'],
  [TEXT.replace(/with:.*/s, ''), 'Give kafka with principals, postgres with roles, or both.'],
  [`${TEXT}---\n${TEXT}`, 'Line 12: Two policies are named analysts. Rename one.'],
  [`\`\`\`yaml\n${TEXT}\`\`\`\n`, 'Remove the lines of backticks'],
  [TEXT.replace('do: ', 'do:\u00A0'), 'The line has a no-break space'],
  ['# nothing\n', 'The text holds no policy.'],
])('mistake %# is named with its line and its cure', (text, words) => {
  expect(refusal(text)).toContain(words);
});

test('each document keeps its own comments', () => {
  const second = TEXT.replace('analysts', 'others').replace('data', 'other');
  expect(readPolicies(`${TEXT}---\n${second}`).map(({ text }) => text)).toEqual([TEXT, second]);
});

test("a form's edit keeps the comments, and what it writes reads back", () => {
  const edited = { ...definition, description: 'no: #1', when: { tag: 'true', names: ['*.eu'] } };
  const text = writePolicy(edited, TEXT);
  expect(text).toMatch(/^# For the data team\n.*# agreed in May/s);
  expect([readPolicy(text).definition, readPolicy(writePolicy(edited)).definition]).toEqual([edited, edited]);
  expect(writePolicy(definition, TEXT)).toBe(TEXT);
});
