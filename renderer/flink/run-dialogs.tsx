import type { Endpoint } from '../../shared/contract/endpoints.ts';
import type { FlinkJob } from '../../shared/contract/flink.ts';
import { ChangeDialog } from '../changes/ChangeDialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { useForm } from '../ui/use-form.ts';

interface RunProps {
  action: 'Submit' | 'Stop';
  job: FlinkJob;
  servers: Endpoint[];
}

/** Asks which servers only if there is a choice. */
function RunDialog({ action, job: { cluster, name }, servers, onClose }: RunProps & { onClose: () => void }) {
  const optionsOf = (wanted: Endpoint['kind']) =>
    servers.flatMap(({ kind, name }) => (kind === wanted ? { value: name, label: name } : []));
  const [flinks, gateways] = [optionsOf('flink'), action === 'Submit' ? optionsOf('flink-gateway') : []];
  const [{ endpoint, gateway }, bind] = useForm({
    endpoint: flinks[0]?.value ?? '',
    gateway: gateways[0]?.value ?? '',
  });
  const hasChoice = flinks.length > 1 || gateways.length > 1;
  return (
    <ChangeDialog
      title={`${action} ${name}`}
      cluster={cluster}
      onClose={onClose}
      change={
        action === 'Stop'
          ? { kind: 'flink-stop', job: name, endpoint }
          : { kind: 'flink-submit', job: name, endpoint, gateway }
      }
    >
      {hasChoice ? (
        <>
          <SelectEntry label="Flink" options={flinks} {...bind('endpoint')} />
          {gateways.length > 0 && (
            <SelectEntry label="Its SQL Gateway" options={gateways} {...bind('gateway')} />
          )}
        </>
      ) : undefined}
    </ChangeDialog>
  );
}

export const openRunDialog = (props: RunProps): void =>
  openDialog((close) => <RunDialog {...props} onClose={close} />);
