"""The sqlnb command as a real process."""

import signal
import subprocess
import sys

# Only a hang takes this long, however busy the machine.
PATIENCE_SECONDS = 120


def start(*arguments, file_limit=None, **options):
    """With `file_limit`, no file may grow beyond so many bytes, as on a full disk."""

    def prepare():
        import resource

        # A test run in the background would pass on its deafness to Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if file_limit is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-B", "-m", "sqlnb", *map(str, arguments)]
    return subprocess.Popen(command, preexec_fn=prepare, **pipes | options)


def finish(child, stdin=None):
    """Its exit status, output and notices, which never hold a traceback."""
    try:
        output, notices = child.communicate(stdin, PATIENCE_SECONDS)
    finally:
        child.kill()
    assert b"Traceback" not in notices, notices.decode()
    return child.returncode, (output or b"").decode(), notices.decode()


def run(*arguments, stdin=None, **options):
    return finish(start(*arguments, **options), stdin)


def error(*arguments, **options):
    """The line with which a command fails."""
    status, _, notices = run(*arguments, **options)
    last = notices.splitlines()[-1] if notices else ""
    assert (status, last[:7]) == (1, "Error: "), notices
    return last
