import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['.tools', 'target', 'dist', 'pkg', 'test-results', 'fuzz', '**/node_modules'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['web/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
