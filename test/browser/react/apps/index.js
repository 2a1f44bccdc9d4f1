export * from './chats.jsx';
export * from './routes.jsx';
export * from './tools.jsx';
export * from './views.jsx';
