import { AgentInspector } from './element/agent-inspector.js';
import { AgentSupport } from './support/agent-support.js';

export type { InspectorSource } from './element/live-sessions.js';
export { type SendTracesOptions, sendTraces } from './otlp/send-traces.js';
export { type OtlpOptions, type OtlpRequest, toOtlp } from './otlp/to-otlp.js';
export type { Span, SpanKind, SpanStatus, SpanUsage, Trace } from './trace/span.js';
export { type PlanCheckTotals, sumPlanChecks, traceSession } from './trace/trace-session.js';
export { AgentInspector, AgentSupport };

declare global {
  interface HTMLElementTagNameMap {
    'agent-inspector': AgentInspector;
    'agent-support': AgentSupport;
  }
}

if (globalThis.document && !customElements.get('agent-inspector')) {
  customElements.define('agent-inspector', AgentInspector);
  customElements.define('agent-support', AgentSupport);
}
