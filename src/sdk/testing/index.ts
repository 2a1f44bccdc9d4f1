export { checkJournal } from './check-journal.js';
export {
  type Script,
  type ScriptedModel,
  type ScriptedReply,
  type ScriptedTurn,
  scriptedModel,
} from './scripted-model.js';
