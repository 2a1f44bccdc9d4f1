import { pick } from '../../shared/repair-request.js';
import { type Fields, invalid, type PinnedRequest } from './pinned-request.js';

const maxInputs = 256;

/** Keeps the allowed fields of an embeddings body. */
export function pinEmbeddings(given: Fields): PinnedRequest {
  const inputs = Array.isArray(given.input) ? given.input : [given.input];
  if (
    !inputs.length ||
    inputs.length > maxInputs ||
    inputs.some((text) => typeof text !== 'string' || !text)
  ) {
    throw invalid(`\`input\` must be some text, or an array of 1 to ${maxInputs} texts.`, 'input');
  }
  return { route: 'embeddings', body: pick(given, ['input', 'dimensions', 'encoding_format']) };
}
