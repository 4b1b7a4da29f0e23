import { useState } from 'react';
import type { CheckStatus } from '../../shared/contract/quality.ts';
import { describeCheck, describeSample } from '../../shared/wording/quality.ts';
import { act } from '../api/act.ts';
import { Dialog } from '../ui/Dialog.tsx';

export function ApproveDialog(props: { status: CheckStatus; onApproved: () => void; onClose: () => void }) {
  // What is approved is what was shown, even if an edit arrives meanwhile.
  const [status] = useState(props.status);
  const { cluster, topic, name, digest, check } = status;
  async function approve(): Promise<void> {
    if (await act('quality.approve', { cluster, topic, name, digest })) props.onApproved();
    props.onClose();
  }
  return (
    <Dialog
      title="Let this check read masked fields?"
      description="Anyone on the team can write a check, and sees whether it passes. That tells them something about the masked values, so approve only a question that they may ask. An edit ends the approval."
      submitLabel="Approve on this computer"
      onSubmit={approve}
      onClose={props.onClose}
    >
      {check && (
        <p className="quality-question">
          <strong>{describeCheck(check, Infinity)}</strong>, in {describeSample(check)}.
        </p>
      )}
    </Dialog>
  );
}
