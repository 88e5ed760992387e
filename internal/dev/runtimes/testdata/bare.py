"""The least that resaves JSON over the protocol, to measure the adapter against."""

import json
import os
import sys

token = os.environ["COMPATCHECK_TOKEN"].encode()
requests, replies = sys.stdin.buffer, sys.stdout.buffer
replies.write(b"@%s hello protocol=1 verb=6\n1resave" % token)
replies.flush()
for header in requests:
    save = json.dumps(json.loads(requests.read(int(header.rpartition(b"=")[2])))).encode()
    replies.write(b"@%s ok save=%d\n%s" % (token, len(save), save))
    replies.flush()
