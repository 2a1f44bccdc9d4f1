export { questionTool } from '../../../features/questions/question-kind.js';
