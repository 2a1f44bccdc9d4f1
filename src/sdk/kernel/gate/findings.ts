import type { Finding } from '../../features/rules/rule.js';

export function error(code: string, message: string, step?: string): Finding {
  return { code, severity: 'error', message, ...(step && { step }) };
}

export function isError({ severity }: Finding): boolean {
  return severity === 'error';
}

/** Several checks may find the same thing. */
export function distinct(findings: Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [`${finding.step} ${finding.message}`, finding])).values()];
}
