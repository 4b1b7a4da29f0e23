import type { Command } from 'commander';
import { addRuleCommands } from './glossary-rules.ts';
import { addTagCommands } from './glossary-tags.ts';
import { addTermCommands } from './glossary-terms.ts';

export function addGlossaryCommands(program: Command): void {
  addTermCommands(program);
  addTagCommands(program);
  addRuleCommands(program);
}
