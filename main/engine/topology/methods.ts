import { TopologyView, type topologyMethods } from '../../../shared/contract/topology.ts';
import { fail } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { resolveEntity } from '../catalog/entities.ts';
import { openExportFile } from '../export/file.ts';
import { topologyOf, type View } from './graph.ts';
import { ownersOf } from './owners.ts';
import { toMermaid, toSvg } from './pictures.ts';

export const topologyCapability: Capability<typeof topologyMethods> = (context, { tickets }) => {
  const render = (view: View, format: 'svg' | 'mermaid') =>
    (format === 'svg' ? toSvg : toMermaid)(topologyOf(context, view));
  return {
    methods: {
      'topology.graph': (view) => topologyOf(context, view),
      'topology.impact'(ref) {
        const { id, connection } = resolveEntity(context, ref);
        const view = TopologyView.parse({ ...ref, entity: id, direction: 'downstream', collapse: false });
        const { focus, nodes } = topologyOf(context, view);
        const affected = nodes.filter((node) => node.id !== focus);
        return {
          focus: focus ?? id,
          affected,
          owners: ownersOf(context.store, connection.workspace, affected),
        };
      },
      'topology.render': ({ format, ...view }) => render(view, format),
      async 'topology.save'({ file: ticket, format, png, ...view }) {
        if (format === 'png' && !png)
          fail('bad-input', 'Only the window can draw a PNG.', 'Export an SVG instead.');
        const content = format === 'png' ? Buffer.from(png ?? '', 'base64') : await render(view, format);
        const file = await openExportFile(tickets.toWrite(ticket));
        try {
          await file.write(content);
          await file.keep();
        } catch (error) {
          await file.discard();
          throw error;
        }
        return null;
      },
    },
  };
};
