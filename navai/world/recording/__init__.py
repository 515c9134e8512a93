"""Writing a recording, and what `replay` needs to read one.

Calls from outside are logged as calls. Before each of them, and before each step, the world is compared with a copy
of what the log leads to, and any difference is stored too. So nothing depends on the list of calls being complete.
"""
