import { defineTool, ToolError } from 'agent-chat';
import { t } from '../../language.js';
import { anomaliesIn, baselineMonths } from '../analytics/anomalies.js';
import { addMonths, isDay } from '../data/calendar.js';
import type { SalesStore } from '../data/sales-store.js';
import { unlessAll } from './arguments.js';
import { dollars, input, listOf, number, record, region, text } from './schemas.js';

export const findAnomalies = (store: SalesStore) =>
  defineTool({
    name: 'findAnomalies',
    title: t('Scan for anomalies', '扫描异常'),
    description: 'Unusual drops and refund spikes, worst first.',
    effect: 'read',
    inputSchema: input({ month: text, region }),
    outputSchema: record({ month: text, rows: listOf({ name: text, finding: text, impact: number }) }),
    execute({ month = addMonths(store.today, -1), region }) {
      const earliest = addMonths(store.firstDay, baselineMonths);
      const latest = addMonths(store.today, -1);
      if (!isDay(`${month}-01`) || month < earliest || month > latest) {
        throw new ToolError(`Cannot scan "${month}". Give a complete month from ${earliest} to ${latest}.`);
      }
      return {
        month,
        usual: `The median of the ${baselineMonths} months before.`,
        rows: anomaliesIn(store.orders(), month, unlessAll(region)).map(({ impactCents, ...anomaly }) => ({
          ...anomaly,
          impact: dollars(impactCents),
        })),
      };
    },
  });
