"""The signals on which a run clears up and ends."""

import signal

# Windows has no hang-up.
STOP_SIGNALS = [signal.Signals[name] for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
