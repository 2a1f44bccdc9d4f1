import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith('agent-') } } })],
  server: { proxy: { '/api': process.env.SERVER_URL ?? 'http://localhost:3000' } },
});
