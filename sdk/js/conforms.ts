// Only for the type checker: the source has what index.d.ts declares.

import type * as declared from "./index.js";
import * as source from "./src/tailrace.js";

source satisfies typeof declared;
