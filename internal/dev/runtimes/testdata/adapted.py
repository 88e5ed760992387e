"""What bare.py does, through the adapter."""

import json

import compatcheck

compatcheck.Adapter(resave=lambda save: json.dumps(json.loads(save))).serve()
