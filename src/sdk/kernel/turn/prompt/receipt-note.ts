import type { ReceiptItem } from '../../../api/session-state.js';
import { withoutBinary } from '../../../tools/binary-data.js';
import type { Run } from '../../fold/conversation.js';
import { isUnfinished } from '../../fold/queries.js';
import { plainSummary, receiptOf } from '../../view/receipt.js';
import { startOf } from './shorten.js';

const mostItems = 8;

/** The run's receipt, as the visitor sees it. Summaries are quoted as JSON, so none can close a block. */
export function receiptNote(run: Run): string {
  const { changed = [], notChanged = [], unknown = [] } = receiptOf(run) ?? {};
  const quote = ({ id, title, summary, outcome }: ReceiptItem): string => {
    const call = run.calls.get(id);
    // What passes between a workflow's steps is not the model's to read.
    const isPlain = call && summary === plainSummary(title, call);
    const words = isPlain
      ? plainSummary(title, { args: call.parent ? {} : withoutBinary(call.args) })
      : summary;
    const how = outcome === 'done' || outcome === 'unknown' ? '' : ` (${outcome.replace('-', ' ')})`;
    return JSON.stringify(startOf(words, 160)).replaceAll('</', '<\\/') + how;
  };
  const line = (heading: string, items: readonly ReceiptItem[]): string[] => {
    const more = items.length > mostItems ? ` and ${items.length - mostItems} more` : '';
    return items.length ? [`${heading}: ${items.slice(0, mostItems).map(quote).join(', ')}${more}`] : [];
  };
  return [
    ...line('Changed', changed),
    ...line('Not changed', notChanged),
    ...line('May have changed', unknown),
  ].join('\n');
}

/** For an earlier request whose own messages may mislead: it was cut short, or not every write simply succeeded. */
export function pastReceipt(run: Run): string {
  const isEventful = run.calls
    .all()
    .some((call) => call.writes && (call.status !== 'succeeded' || (call.kind === 'tool' && call.late)));
  const note = !isUnfinished(run) && (run.status !== 'completed' || isEventful) && receiptNote(run);
  return note
    ? `<receipt>\nWhat came of the request before this one, as it is known now.\n${note}\n</receipt>`
    : '';
}
