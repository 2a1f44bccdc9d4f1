import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith('agent-') } } })],
  server: { proxy: { '/api/agent': process.env.PROXY_URL ?? 'http://127.0.0.1:8787' } },
});
