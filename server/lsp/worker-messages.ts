import type { Answer, Call, Update } from '../protocol/requests';

export type ToWorker =
  { type: 'call'; call: Call } | { type: 'cancel' } | { type: 'confirmed'; question: number; agreed: boolean };

export type FromWorker =
  Update | { type: 'confirm'; question: number; text: string } | { type: 'answer'; answer: Answer };
