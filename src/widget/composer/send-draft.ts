import type { RunResult, SendOptions, Session } from '../../sdk/index.js';
import type { Draft } from './draft.js';

type Send = (text: string, options: SendOptions) => Promise<RunResult>;

/**
 * Sends the draft, whose saved copy stays until the message is stored. If the message is refused, and the
 * draft is still the same person's, it is put back and the refusal is thrown.
 */
export async function sendDraft(draft: Draft, session: Session, send: Send, isOnShow: () => boolean) {
  if (draft.files.reading) {
    await draft.files.reading;
    // The visitor pressed Send before they could know that a file was refused.
    if (draft.files.notes.length || !isOnShow()) return;
  }
  if (draft.isEmpty) return;
  const { scope } = draft;
  const taken = draft.take();
  const stored = new Set(session.state.runs.map((run) => run.id));
  let question = session.state.pending.find(({ kind }) => kind === 'question');
  const unsubscribe = session.subscribe(({ runs, pending }) => {
    // A message that answers a question is stored in the run that asked, and starts none.
    if (question && !pending.some(({ id }) => id === question?.id)) {
      question = undefined;
      draft.save();
    }
    const id = runs.at(-1)?.id;
    if (!id || stored.has(id)) return;
    stored.add(id);
    draft.save();
  });
  let refusal: unknown;
  try {
    const { id, error } = await send(taken.text.trim(), { attachments: taken.attachments });
    const isStored = stored.has(id) || session.state.runs.some((run) => run.id === id);
    if (!isStored) refusal = error;
  } catch (error) {
    refusal = error;
  }
  unsubscribe();
  if (!refusal) return;
  if (isOnShow()) {
    draft.putBack(taken);
    throw refusal;
  }
  if (Object(refusal).code === 'user_changed' && scope) draft.disown(scope);
}
