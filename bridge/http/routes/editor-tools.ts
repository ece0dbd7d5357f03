import type { Route } from '../route.js';

export const EDITOR_TOOL_ROUTES: readonly Route[] = [];
