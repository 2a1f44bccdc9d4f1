// The entry of the code that loads with the engine. It imports the whole panel, so that a bundler leaves the code that
// the two share in the panel's file.
import './panel/panel.js';
import './transcript/transcript.js';

export { Draft } from './composer/draft.js';
// Markdown and the cards share these, which would otherwise be a file of their own.
export * from './controls/content.styles.js';
export { english } from './locales/english.js';
export { Attention } from './panel/attention.js';
export { ConversationView } from './panel/conversation-view.js';
export { Conversation } from './session/conversation.js';
export { preloadReplyParts } from './transcript/lazy-parts.js';
