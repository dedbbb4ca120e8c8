// React Router. A frame has no address of its own to change, so every router keeps its place in memory.
import * as router from "react-router-dom";

const { MemoryRouter, createMemoryRouter } = router;
const inMemory = { BrowserRouter: MemoryRouter, HashRouter: MemoryRouter, createBrowserRouter: createMemoryRouter, createHashRouter: createMemoryRouter };
Object.assign(window, { ReactRouterDOM: { ...router, ...inMemory } });
