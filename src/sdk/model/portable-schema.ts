export { portableSchema } from '../../shared/portable-schema.js';
