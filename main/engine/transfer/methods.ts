import type { transferMethods } from '../../../shared/contract/transfer.ts';
import { plural } from '../../../shared/format.ts';
import { attempt, fail, type Problem } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { readPiped, readUserFile } from '../clusters/user-files.ts';
import { openExportFile } from '../export/file.ts';
import { chooseWorkspace, workspaceEditor } from '../glossary/workspace.ts';
import { catchUp } from '../masking/catch-up.ts';
import { planImport } from './plan.ts';
import { readRows } from './read.ts';
import { writeMetadata } from './write.ts';

const MAX_FILE_BYTES = 32 * 1024 * 1024;

export const transferCapability: Capability<typeof transferMethods> = (context, { courier, tickets }) => {
  const edit = workspaceEditor(context, courier);
  /** It can be read only once, and is needed for the preview and again to apply it. */
  let standardInput: Promise<Buffer> | undefined;

  async function rowsOf(ticket: string) {
    const path = tickets.toRead(ticket);
    const bytes =
      path === null
        ? await (standardInput ??= readPiped('metadata file', MAX_FILE_BYTES))
        : readUserFile(path, 'metadata file', MAX_FILE_BYTES);
    return readRows(bytes, path);
  }

  /** Both work offline too, and then say what they may lack. */
  async function readTeamsEdits(cluster: string | undefined): Promise<Problem[]> {
    const reply = await attempt(() => catchUp(context, chooseWorkspace(context, cluster)[0]));
    const cause = reply.ok ? reply.value.problem : reply.problem;
    const message = 'The governance topic could not be read, so this rests on what is known here.';
    return cause ? [{ ...cause, code: 'not-current', message }] : [];
  }

  return {
    methods: {
      async 'import.preview'({ cluster, file, replace }) {
        const rows = await rowsOf(file);
        const warnings = await readTeamsEdits(cluster);
        const plan = planImport(context, chooseWorkspace(context, cluster), rows, replace);
        return { ...plan, warnings: [...warnings, ...plan.warnings] };
      },
      async 'import.apply'({ cluster, file, replace, digest }) {
        const rows = await rowsOf(file);
        const result = await edit({ cluster, wait: true }, () => {
          const plan = planImport(context, chooseWorkspace(context, cluster), rows, replace);
          const [first] = plan.badRows;
          if (first) {
            const count = plural(plan.badRows.length, 'row is', 'rows are');
            fail(
              'bad-rows',
              `Nothing was imported, since ${count} bad. Line ${first.line}: ${first.message}`,
              first.remedy,
            );
          }
          if (plan.digest !== digest)
            fail(
              'outdated',
              'The file or the metadata has changed since the preview. Nothing was imported.',
              'Preview it again.',
            );
          return plan.changes.map(({ id, field, after }) => ({
            subject: id,
            field,
            value: after,
            always: true,
          }));
        });
        return { ...result, entities: [] };
      },
      async 'metadata.export'({ cluster, format, file }) {
        const warnings = await readTeamsEdits(cluster);
        const { text, rows } = await writeMetadata(
          context.store,
          chooseWorkspace(context, cluster)[0],
          format,
        );
        // An empty export would pass for a workspace with nothing in it, and could replace a good backup.
        if (rows === 0 && warnings[0])
          fail(
            'not-current',
            'The governance topic could not be read, and nothing is known here. Nothing was exported.',
            warnings[0].remedy,
          );
        if (file === undefined) return { text, rows, warnings };
        const target = await openExportFile(tickets.toWrite(file));
        try {
          // Without the mark, Excel reads UTF-8 as the system's code page.
          await target.write(format === 'csv' && /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text);
          await target.keep();
        } finally {
          await target.discard();
        }
        return { text: null, rows, warnings };
      },
    },
  };
};
