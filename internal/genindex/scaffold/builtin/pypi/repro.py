import sys
import traceback
from importlib.metadata import version


def reproduce():
    """Return the result that it got, the one that the bug gives, and the right one. Such as:

        import library
        return dict(result=library.round(1.005, 2), wrong=1.0, right=1.01)

    Any other result, or an error, is no verdict. If the bug is an error, return its message.
    """
    raise NotImplementedError("TODO: replace this line with the reproduction")


def judge(result, wrong, right):
    """Return the exit code, and the last line of standard error."""
    print("result:", repr(result))
    if wrong == right:
        return 3, "the wrong result and the right one must differ"
    if result == wrong:
        return 0, "verdict=reproduced"
    if result == right:
        return 1, "verdict=unreproduced"
    return 3, f"{result!r} is neither the wrong result, {wrong!r}, nor the right one, {right!r}"


try:
    print("{{PACKAGE}}", version("{{PACKAGE}}"))
    exit_code, message = judge(**reproduce())
except Exception:
    exit_code, message = 3, traceback.format_exc()
print(message, file=sys.stderr)
sys.exit(exit_code)
