// Does what bare.cjs does, on the adapter.
"use strict";

const { serve } = require("./compatcheck.cjs");

serve({ resave: (save) => JSON.stringify(JSON.parse(save.text)) });
