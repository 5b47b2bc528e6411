"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path

from regression_core.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    final = Path(path).resolve()
    draft = final.with_name(f".{secrets.token_hex(8)}.part")
    try:
        if final.exists() and not final.is_file():  # a pipe or a device cannot be replaced
            final.write_bytes(content)
            return
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if final.exists():
            draft.chmod(final.stat().st_mode)
        draft.replace(final)
    except OSError as error:
        raise InputError("cli.cannot_write", name=str(path), reason=error.strerror) from None
    finally:
        draft.unlink(missing_ok=True)
