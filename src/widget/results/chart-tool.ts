import { type Tool, ToolError } from '../../sdk/index.js';
import type { ChartView } from './renderer.js';

const text = { type: 'string' };
const listOf = (items: object) => ({ type: 'array', items });
const record = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });

/** Lets the model show a chart in the conversation. Pass it to `registerTool`. */
export const chartTool: Tool = {
  name: 'showChart',
  title: 'Show a chart',
  description: 'Show the user a chart of figures that other tools returned. One value for each label.',
  effect: 'read',
  inputSchema: record({
    type: { ...text, enum: ['line', 'bar', 'pie'] },
    title: text,
    labels: listOf({ type: ['string', 'number'] }),
    series: listOf(record({ name: text, values: listOf({ type: ['number', 'null'] }) })),
  }),
  async execute(chart: unknown) {
    const fault = (await import('./check-view.js')).chartFault(chart as ChartView);
    if (fault) throw new ToolError(fault);
    return 'The user sees the chart.';
  },
};
