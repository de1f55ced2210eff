// Every widget, for pages that may draw any scheme.

import "./chains.js";
import "./choice.js";
import "./derived.js";
import "./flag.js";
import "./pick.js";
import "./reference.js";
import "./scale.js";
import "./scene.js";
import "./spans.js";
import "./text.js";
