import { AgentError, type Fault } from '../base/errors.js';
import { attachmentLimits } from './limits.js';

/** A file that comes with a message. An image's `url` is a base64 `data:` URL of a PNG, JPEG, WebP or GIF. */
export type Attachment =
  { kind: 'text'; name: string; text: string } | { kind: 'image'; name: string; url: string };

const imageStart = /^data:image\/(png|jpeg|webp|gif);base64,/;
const maxNameCharacters = 200;

/** A plain copy of what a caller gave. Throws if it is not a list of attachments. */
export function readAttachments(given: unknown = []): Attachment[] {
  const invalid = (message: string) => new AgentError('invalid_attachment', message);
  if (!Array.isArray(given)) throw invalid('attachments must be an array.');
  return given.map((item, index): Attachment => {
    const { kind, name, text, url } = Object(item);
    if (typeof name !== 'string' || !name.trim()) throw invalid(`attachments[${index}] needs a name.`);
    const short = [...name.slice(0, 2 * maxNameCharacters)].slice(0, maxNameCharacters).join('');
    if (kind === 'text' && typeof text === 'string') return { kind, name: short, text };
    if (kind === 'image' && typeof url === 'string' && isImageUrl(url)) return { kind, name: short, url };
    throw invalid(
      `attachments[${index}] must be { kind: 'text', name, text } or { kind: 'image', name, url }, where url is a base64 data: URL of a PNG, JPEG, WebP or GIF.`,
    );
  });
}

export function isImageUrl(url: string): boolean {
  return imageStart.test(url) && !/[^A-Za-z0-9+/=]/.test(url.slice(url.indexOf(',') + 1));
}

export function imageBytesOf(attachments: readonly Attachment[] = []): number {
  const bytesOf = (url: string): number =>
    Math.floor((url.replace(/==?$/, '').length - url.indexOf(',') - 1) * 0.75);
  return attachments.reduce((sum, file) => sum + (file.kind === 'image' ? bytesOf(file.url) : 0), 0);
}

/** The error for files that exceed `attachmentLimits`, if they do. */
export function attachmentFault(attachments: readonly Attachment[]): Fault | undefined {
  const { files, textCharacters, imageBytes } = attachmentLimits;
  const length = attachments.reduce((sum, file) => sum + (file.kind === 'text' ? file.text.length : 0), 0);
  const excess =
    (attachments.length > files && `${files} files`) ||
    (length > textCharacters && `${textCharacters} characters of attached text`) ||
    (imageBytesOf(attachments) > imageBytes && `${imageBytes} bytes of images`);
  if (!excess) return undefined;
  return { code: 'attachments_too_large', message: `A message may have at most ${excess}.` };
}
