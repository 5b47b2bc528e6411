"""The stated limits. Each is checked before the memory is spent."""

MAX_FILE_BYTES = 1024**3
MAX_TERMS = 50_000
MAX_TERMS_WITHOUT_PENALTY = 6000  # of sparse rows. Their standard errors need a dense matrix of that size.
# Past this many of both rows and terms, a decomposition would take far longer than a penalised path.
LARGEST_DECOMPOSED = 1500
MAX_CELLS = 250_000_000
FEWEST_ROWS = 3
FEWEST_EVENTS = 2  # of the rarer of two outcomes, so that every fold can be trained on one
