// Loaded when it is first needed, so that a read does not pay for it.
export { partitionOfKey } from '../kafka/produce-partition.ts';
export { applyDraft } from './apply.ts';
export { draftRedrive, draftResend } from './draft-copies.ts';
export { draftInput } from './draft-input.ts';
export { Draft } from './draft.ts';
export { sideEncoder } from './encoders.ts';
export { openTarget } from './target.ts';
