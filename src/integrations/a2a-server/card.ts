import type { A2aServerOptions } from './options.js';

export const cardPath = '/.well-known/agent-card.json';

const bearer = {
  securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
  securityRequirements: [{ schemes: { bearer: { list: [] } } }],
};

/** The card as JSON. Only the owner can say which credentials an `auth` function wants. */
export function cardOf({ card, auth, url }: A2aServerOptions, request: Request): object {
  const { origin, pathname } = new URL(request.url);
  const { name, description, skills = [{ id: 'default', name, description }] } = card;
  const takesTokens = [auth].flat().some((way) => typeof way === 'object');
  const address = url ?? origin + (pathname.slice(0, -cardPath.length) || '/');
  return {
    version: '1.0.0',
    ...(takesTokens && bearer),
    ...card,
    skills: skills.map((skill) => ({ tags: ['assistant'], ...skill })),
    supportedInterfaces: [{ url: address, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true, pushNotifications: false },
    defaultInputModes: ['text/plain', 'application/json'],
    defaultOutputModes: ['text/plain', 'application/json'],
  };
}
